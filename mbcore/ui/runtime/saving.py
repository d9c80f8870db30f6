"""The visitor's study as a .mbcore file, and such a file as their study."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

from mbcore.core.errors import DataError
from mbcore.core.methods.preparation import STEPS
from mbcore.core.result import Result
from mbcore.data.dataset import Dataset
from mbcore.data.targets import as_target
from mbcore.export.answer import present
from mbcore.export.study import SavedStudy, study_bytes
from mbcore.ui.runtime.session import session, tab
from mbcore.ui.runtime.state import PreparationChoices, Session, Source

# For a study that was saved outside the dashboard: each function's page, and the control of its method.
_VIEWS = {
    "rank": ("Ranked genes", "ranker"),
    "blanket": ("Markov blanket", "method"),
    "pc": ("Causal graph", "method"),
}


def study_writer(data: Dataset, result: Result | None = None) -> Callable[[], bytes]:
    """Writes the study as it is now, whenever it is called. `data` is what `result` was computed from."""
    current = session()
    settings = {
        "page": tab().page,
        "controls": dict(current.controls),
        "preparation": current.preparation.options(),
    }
    target = result.outcome if result else None
    if target is None and current.target is not None:
        target = as_target(data, current.target)
    return partial(study_bytes, SavedStudy(data, result, target, current.source.data, settings))


def reopened(study: SavedStudy) -> tuple[Session, str]:
    """The session that a file describes, and the title of its page."""
    try:
        settings = study.settings if study.as_read else _settings_of(study)
        controls = {str(name): str(text) for name, text in settings["controls"].items()}
        preparation = PreparationChoices.from_options(settings["preparation"])
        page = str(settings["page"])
    except (KeyError, TypeError, AttributeError):
        raise DataError("The dashboard's settings in this study are damaged. Save it again.") from None
    source = Source(study.as_read or study.data, uuid4().hex)
    return Session(source, study.target or source.data.target, preparation, controls), page


def _settings_of(study: SavedStudy) -> dict[str, Any]:
    """Its data was prepared, if at all, before it was saved. Controls go by their parameters' names."""
    settings: dict[str, Any] = {"page": "Data", "controls": {}, "preparation": dict.fromkeys(STEPS, False)}
    if (result := study.result) and (view := _VIEWS.get(present(result, study.data).function)):
        given = result.parameters
        arrows = [[*pair, rule] for rule in ("required", "forbidden") for pair in given.get(rule, ())]
        tiers = [[gene, str(tier)] for tier, genes in enumerate(given.get("tiers", ()), 1) for gene in genes]
        knowledge = {"arrows": json.dumps(arrows), "tiers": json.dumps(tiers)}
        near = {"near": given.get("around") is not None}
        settings |= {"page": view[0], "controls": {**given, **knowledge, **near, view[1]: result.method}}
    return settings
