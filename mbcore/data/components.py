"""The main directions in which samples differ, which reveal batches and outliers."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from mbcore.core.errors import DataError
from mbcore.data.dataset import Dataset
from mbcore.data.scale import PANEL

MOST_GENES = 500  # the most variable, as is customary


class Components(NamedTuple):
    scores: pd.DataFrame  # samples × 2
    shares: list[float]  # of the variance


def principal_components(data: Dataset) -> Components:
    """The first two. Categories count by their indicators; a small panel of measurements is standardised."""
    some = data.frame.iloc[:: 1 + len(data.frame) // 300][data.genes]
    numbers = some.select_dtypes("number").replace([np.inf, -np.inf], np.nan)
    variable = numbers.var().nlargest(MOST_GENES).index
    chosen = data.frame[[*variable, *some.columns.difference(numbers.columns)[:MOST_GENES]]]
    table = pd.get_dummies(chosen, dtype=float).astype(float).replace([np.inf, -np.inf], np.nan)
    table = (table - table.mean()).loc[:, table.std() > 0]
    if len(variable) == len(data.genes) < PANEL:
        table /= table.std()
    values = table.fillna(0).to_numpy()
    if min(len(values) - 1, values.shape[1]) < 2:
        raise DataError("A map of the samples needs at least three samples and two genes that vary.")
    unit = np.abs(values).max()  # in which squares neither overflow nor vanish
    pca = PCA(2, svd_solver="covariance_eigh")
    scores = unit * pca.fit_transform(values / unit)
    return Components(pd.DataFrame(scores, data.frame.index), pca.explained_variance_ratio_.tolist())
