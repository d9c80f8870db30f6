"""Two familiar rankings that the causal methods have to beat."""

import numpy as np

from mbcore.core.progress import Progress
from mbcore.data.variables import Variables
from mbcore.rankers.problem import Scores

TREES = 100
_TREES_A_STEP = 10


def correlation(variables: Variables, progress: Progress) -> Scores:
    """Each gene's r² with the target. With categories, the sum of the squared canonical correlations."""
    centred, target = (
        variables.design.residuals(variables.values),
        variables.contrasts(variables.target_row).T,
    )
    scores = ((centred @ target) ** 2).sum(axis=1) / np.vecdot(centred, centred).clip(1e-300)
    for row in np.flatnonzero(variables.levels > 2).tolist():
        progress.check()
        scores[row] = ((variables.contrasts(row) @ target) ** 2).sum()
    scores = np.delete(scores, variables.target_row)
    return Scores(scores, scores)


def trees(variables: Variables, progress: Progress) -> Scores:
    """Each gene's importance in a random forest that tries √p genes at each split, as GENIE3 does."""
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    row = variables.target_row
    kind = RandomForestClassifier if variables.levels[row] else RandomForestRegressor
    forest = kind(max_features="sqrt", warm_start=True, random_state=0)
    genes = np.delete(variables.values, row, axis=0)
    genes = (genes - genes.mean(axis=1, keepdims=True)) / genes.std(axis=1, keepdims=True)
    single = genes.astype(np.float32).T  # the forest's own precision, which the scaling makes safe
    for grown in range(_TREES_A_STEP, TREES + 1, _TREES_A_STEP):
        progress.check()
        forest.set_params(n_estimators=grown).fit(single, variables.values[row])
    importance = forest.feature_importances_
    return Scores(importance, importance)
