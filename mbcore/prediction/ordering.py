"""An order of the samples, from which the folds are drawn, that no name of a gene has a part in."""

import numpy as np
import pandas as pd

from mbcore.core.compute import CACHED, Floats, spans
from mbcore.data.encoding import of_samples
from mbcore.data.numeric import as_rows
from mbcore.data.variables import Variables


def in_order_of_values(variables: Variables) -> Variables:
    """Rows that `prepare` set aside count too, since symbols turn some probes into such spare rows."""
    data = variables.dataset
    aside = data.untouched.columns.tolist()
    keys = _fingerprints(data.frame, sorted(set(data.genes).difference(aside)))
    if aside:
        keys += _fingerprints(data.untouched, aside)
    among_ties = variables.standard_order().argsort()
    return of_samples(variables, np.lexsort((among_ties, keys[variables.rows].round(7))))


def _fingerprints(frame: pd.DataFrame, names: list[str]) -> Floats:
    """For each sample, a sum that is the same whatever the columns and their labels are called."""
    keys = np.zeros(len(frame))
    for part in spans(len(names), 16 * CACHED // len(frame)):
        values, is_category = as_rows(frame, names[part], skip=None)
        for row in np.flatnonzero(is_category):
            codes = values[row].astype(int) + 1
            values[row] = np.bincount(codes)[codes]
        keys += np.sin(values, where=np.isfinite(values), out=np.zeros_like(values)).sum(axis=0)
    return keys
