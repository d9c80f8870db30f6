"""One gene at a time: how each relates to the target."""

from mbcore.association.differences import Differential, differential

__all__ = ["Differential", "differential"]
