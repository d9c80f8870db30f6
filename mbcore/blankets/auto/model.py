"""What `auto` needs of a statistical model: how well a set of parents explains a child.

Evidence is a log marginal likelihood, so a gain of 3 makes a link twenty times as likely.
"""

from abc import ABC, abstractmethod

from mbcore.blankets.auto.families import Extend
from mbcore.core.compute import Floats, Ints


class Model(ABC):
    size: int  # how many variables
    samples: int  # how many independent ones they are worth
    near_copy = 0.99  # the `similarity` from which two variables are one finding

    @abstractmethod
    def link_costs(self) -> Floats:
        """Minus the log prior odds of a first, second... parent. They grow with the number to pick from."""

    @abstractmethod
    def marginal(self, target: int, orders: Ints) -> Floats:
        """The evidence that each variable is tied to the target, for each order of the target's samples."""

    @abstractmethod
    def screen(self, child: int, parents: list[int]) -> Floats:
        """Roughly the evidence that each variable would add as one more parent."""

    def partners(self, child: int, parents: list[int]) -> list[int]:
        """Variables that would add evidence in pairs, though perhaps neither does alone."""
        return []

    @abstractmethod
    def within(self, pool: Ints) -> Extend:
        """The evidence among these variables, which are then numbered from zero."""

    @abstractmethod
    def similarity(self, variable: int) -> Floats:
        """From 0 to 1, how well each variable tells this one: |r| for numbers, Cramér's V for categories."""
