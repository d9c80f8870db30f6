"""Conditional independence tests, behind one interface."""

from mbcore.core.methods.graphs import TEST, TESTS
from mbcore.data.variables import Variables
from mbcore.independence.base import IndependenceTest, Separation

__all__ = ["IndependenceTest", "Separation", "choose_test", "make_test"]


def choose_test(variables: Variables, test: str = "auto") -> str:
    """Settle "auto": G² for categories, Fisher's z for numbers, and the mixed test for both."""
    if TEST.check(test) != "auto":
        return test
    return "g2" if variables.is_discrete() else "mixed" if variables.levels.any() else "fisher-z"


def make_test(variables: Variables, test: str = "auto") -> IndependenceTest:
    name = choose_test(variables, test)
    made: IndependenceTest = TESTS[name].load()(variables)
    made.name = name
    return made
