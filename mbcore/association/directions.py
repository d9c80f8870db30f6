"""Which way each gene goes with the target, under the design."""

import numpy as np
import pandas as pd

from mbcore.association.genewise import by_blocks, measured_rows
from mbcore.core.compute import Floats
from mbcore.core.progress import Progress
from mbcore.data.targets import Contrast
from mbcore.data.targets.labels import label_of, names_a_reference
from mbcore.data.variables import Variables


class Shifts:
    """Least squares of genes on the target. `classes` has the reference first, and is empty for a number."""

    def __init__(self, variables: Variables) -> None:
        row = variables.target_row
        self.classes: list[str] = []
        self._weights = np.linalg.pinv(variables.terms(row))
        if variables.levels[row]:
            shown = variables.shown(row)
            labels = shown.groupby(variables.values[row]).first().tolist()
            ordered = _reference_first(variables, labels)
            self.classes = list(map(label_of, ordered))
            self._weights = np.insert(self._weights, 0, 0, axis=1)[:, list(map(labels.index, ordered))]

    @property
    def is_signed(self) -> bool:
        return len(self.classes) <= 2

    def means(self, centred: Floats) -> Floats:
        """Genes × classes, up to a constant for each gene."""
        return centred @ self._weights

    def effect(self, centred: Floats) -> Floats:
        """The slope, the second class less the reference, or the highest class less the lowest."""
        means = self.means(centred)
        if not self.classes:
            return means[:, 0]
        return means[:, 1] - means[:, 0] if self.is_signed else np.ptp(means, axis=1)


def directions(variables: Variables, progress: Progress) -> pd.DataFrame:
    """By gene: the class in which it is `highest` and its `difference` from the lowest, or `correlation`."""
    genes = pd.Index([variables.names[row] for row in measured_rows(variables)], dtype=object)
    if variables.levels[variables.target_row]:
        shifts = Shifts(variables)
        means = by_blocks(lambda rows: shifts.means(rows - rows[:, :1]).T, variables, progress)
        highest = np.array(shifts.classes, object)[means.argmax(axis=0)]
        return pd.DataFrame({"highest": highest, "difference": np.ptp(means, axis=0)}, genes)
    target = variables.contrasts(variables.target_row)

    def correlation(rows: Floats) -> Floats:
        centred = rows - rows.mean(axis=1, keepdims=True)
        return target @ centred.T / np.linalg.norm(centred, axis=1)

    return pd.DataFrame({"correlation": by_blocks(correlation, variables, progress)[0]}, genes)


def _reference_first(variables: Variables, labels: list[object]) -> list[object]:
    """Unless a contrast says otherwise, a class named like a control, or else the first in order."""
    outcome = variables.outcome
    own = outcome.read(variables.dataset).cat.categories if outcome else labels
    ordered = [label for label in own if label in labels]
    if isinstance(outcome, Contrast):
        return ordered
    return sorted(ordered, key=lambda label: not names_a_reference(label))
