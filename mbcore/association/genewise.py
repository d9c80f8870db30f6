"""What the tests of one gene at a time share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mbcore.core.compute import Floats, Ints, in_threads
from mbcore.core.progress import Progress
from mbcore.data.variables import Variables

_BLOCK = 2**16  # values that stay in the processor's cache between passes


class GeneTests(NamedTuple):
    """An entry for each of `measured_rows`."""

    effect: Floats
    statistic: Floats  # t or z, with the effect's sign; F for more than two classes
    p_value: Floats


def measured_rows(variables: Variables) -> Ints:
    """The rows of the genes that are numbers, not categories."""
    rows = np.flatnonzero(variables.levels == 0)
    return rows[rows != variables.target_row]


def by_blocks(function: Callable[[Floats], Floats], variables: Variables, progress: Progress) -> Floats:
    """`function` turns some measured genes into a few figures for each, as figures × genes."""

    def of_rows(rows: Ints) -> Floats:
        progress.check()
        return function(variables.values[rows])

    rows = measured_rows(variables)
    blocks = min(len(rows), 1 + len(rows) * variables.samples // _BLOCK)
    return np.hstack(in_threads(of_rows, np.array_split(rows, max(blocks, 1))))
