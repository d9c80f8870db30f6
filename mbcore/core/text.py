"""Pieces of the plain sentences in notes and refusals."""

from collections.abc import Iterable


def count(number: int, noun: str, plural: str = "") -> str:
    """
    >>> count(1, "gene"), count(1200, "gene"), count(2, "class", "classes")
    ('1 gene', '1,200 genes', '2 classes')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Iterable[object], most: int = 5) -> str:
    """
    >>> listing("abc"), listing("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    shown = [str(name) for name in names]
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)
