"""Compiling every kernel before it is needed, by using each method once: `python -m mbcore.warm_up`."""

import sys

import numpy as np

import mbcore
from mbcore.blankets.auto.regression import widened_products
from mbcore.data.dataset import Dataset
from mbcore.export.answer import present


def _tables() -> list[tuple[Dataset, str]]:
    """Categories, a tissue with hidden factors, and numbers, each with its target."""
    tables = [mbcore.example("alarm"), mbcore.example("leukemia"), mbcore.example("random")]
    return [(mbcore.prepare(data, top=300), str(data.target)) for data in tables]


def genes() -> None:
    """The methods that explain a target."""
    for data, target in _tables():
        present(mbcore.blanket(data, target), data).figure()
        present(mbcore.rank(data, target), data).figure()
        mbcore.rank(data, target, "incd")
    followed = mbcore.prepare(mbcore.example("leukemia-relapse"), top=50)
    mbcore.differential(followed, str(followed.target))
    widened_products(np.ones((1, 1)), np.ones((1, 1), np.float32))  # only a very large table reaches it


def graphs() -> None:
    """The graph searches, and the independence tests that the classic blanket methods share."""
    for data, _ in _tables():
        present(mbcore.graph(data), data).figure()
        mbcore.pc(data)
    mbcore.pc(data, test="qn")
    mbcore.graph(mbcore.example("random", n=12, p=4100))  # wide enough for single precision


PARTS = {"genes": genes, "graphs": graphs}  # two processes can compile these side by side


def warm_up() -> None:
    for part in PARTS.values():
        part()


if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
