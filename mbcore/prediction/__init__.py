"""Panels: a few genes and a plain model, scored on samples that had no part in choosing them."""

from mbcore.prediction.building import panel
from mbcore.prediction.results import Panel, Validation

__all__ = ["Panel", "Validation", "panel"]
