"""Means with intervals, and paired tests, for scores of several methods on the same samples."""

from collections.abc import Sequence
from math import inf, nan

import pandas as pd
from scipy.special import stdtrit

from mbcore.core.errors import DataError


def intervals(
    table: pd.DataFrame, by: Sequence[str], measure: str, limits: tuple[float, float] = (-inf, inf)
) -> pd.DataFrame:
    """For each group: mean, the low and high ends of its 95% t interval, and how many runs it rests on.

    The ends stop at the `limits` of the measure, beyond which its true mean cannot lie.
    """
    scores = table.dropna(subset=measure).groupby(list(by), sort=False)[measure]
    mean, runs = scores.mean(), scores.count()
    reach = scores.sem() * stdtrit(runs.to_numpy(float) - 1, 0.975)
    low, high = (mean - reach).clip(*limits), (mean + reach).clip(*limits)
    return pd.DataFrame({"mean": mean, "low": low, "high": high, "runs": runs}).reset_index()


def paired_p(differences: pd.Series, test: str = "wilcoxon") -> float:
    """The two-sided p-value that paired scores do not differ, by Wilcoxon's signed ranks or by t."""
    from scipy import stats

    if test not in ("wilcoxon", "t"):
        raise DataError(f"test cannot be {test!r}. Use 'wilcoxon' or 't'.")
    values = differences.dropna().round(10)  # so that equal differences tie
    if len(values) < 2:
        return nan
    if not values.any():
        return 1.0
    if test == "wilcoxon":
        return float(stats.wilcoxon(values).pvalue)
    return float(stats.ttest_1samp(values, 0).pvalue) if values.nunique() > 1 else 0.0
