"""Partial correlation of ranks, which no outlier or change of scale can sway."""

from dataclasses import replace

import numpy as np
import scipy

from mbcore.data.variables import Variables
from mbcore.independence.fisher import Mixed


class Rank(Mixed):
    """Spearman's correlations in Fisher's z. Categories stay categories."""

    def __init__(self, variables: Variables) -> None:
        values = variables.values.copy()
        numbers = np.flatnonzero(variables.levels == 0)
        for rows in np.array_split(numbers, 1 + values.size // 2**20):  # bounds the working copies
            values[rows] = scipy.stats.rankdata(values[rows], axis=1)
        super().__init__(replace(variables, values=values))
