"""What is to be explained: which column it is, what kind of outcome, and how it is coded."""

from mbcore.data.targets.base import Quantity, Target
from mbcore.data.targets.classes import SMALLEST_CLASS, Classes, Contrast, Ordered
from mbcore.data.targets.recognition import MOST_CLASSES, as_target, is_class
from mbcore.data.targets.survival import Survival

__all__ = [
    "KINDS",
    "MOST_CLASSES",
    "SMALLEST_CLASS",
    "Classes",
    "Contrast",
    "Ordered",
    "Quantity",
    "Survival",
    "Target",
    "as_target",
    "is_class",
]

KINDS: dict[str, type[Target]] = {  # as links and the command line spell them
    "class": Classes,
    "continuous": Quantity,
    "contrast": Contrast,
    "ordered": Ordered,
    "survival": Survival,
}
