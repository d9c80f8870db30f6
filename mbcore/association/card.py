"""How a gene relates to the target, alone or with other genes held fixed: the numbers behind its plots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import betainc

from mbcore.association.directions import directions
from mbcore.association.survival import HazardRatio, follow_up_of, hazard_ratio
from mbcore.core.compute import Floats
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.design import indicators, orthonormal
from mbcore.data.encoding import encode
from mbcore.data.factors import without_factors
from mbcore.data.targets import Survival, Target, as_target
from mbcore.data.targets.survival import FollowUp
from mbcore.data.variables import Variables
from mbcore.independence import make_test

_CLOSEST = 8


@dataclass(frozen=True, eq=False)
class Association:
    """Categories stay categorical. Numbers are what is left after regression on the genes held fixed."""

    gene: pd.Series
    target: pd.Series
    given: list[str]
    p_value: float  # NaN if the test could not be run
    excess: pd.DataFrame | None  # for two categories: samples in each cell, less those that chance predicts
    follow_up: FollowUp | None = None  # for survival
    hazard: HazardRatio | None = None


def association(
    data: Dataset,
    gene: str,
    target: str | Target,
    given: Sequence[str] = (),
    *,
    spouse: bool = False,
    factors: Floats | None = None,
) -> Association | None:
    """Holds fixed as many of `given`, from the first, as the samples allow. None if the gene is constant.

    For a `spouse`, the first of `given` is the shared child. The hidden `factors` are held fixed too.
    """
    gene, given = data.resolve(gene), [data.resolve(name) for name in given]
    variables = _subset(data, [gene, *given], target)
    if factors is not None and factors.shape[1] == variables.samples:
        variables = without_factors(variables, factors)
    if gene not in variables.position:
        return None
    fixed = [variables.position[name] for name in given if name in variables.position]
    pair, test = [variables.position[gene], variables.target_row], make_test(variables)
    while np.isnan(log_p := test.log_p(pair[0], np.array(pair[1:]), fixed)[0]) and len(fixed) > 1:
        fixed.pop()
    held = orthonormal(np.vstack([np.empty((0, variables.samples)), *map(variables.contrasts, fixed)]))
    first, second = (terms - terms @ held.T @ held for terms in map(variables.terms, pair))
    p_value = float(np.exp(log_p))
    if len(first) == len(second) == 1 and not (np.isnan(log_p) or variables.is_discrete()):
        p_value = _t_test(first[0], second[0], variables.design.df - len(held) - 1)

    series = [_shown(variables, row) for row in pair]
    for shown, left in zip(series, (first, second), strict=True):
        if fixed and shown.dtype != "category":
            shown[:] = left[0]
    if series[1].dtype == "category" and series[0].dtype != "category" and (fixed or factors is not None):
        # Regression on genes that differ between the classes takes most of that difference with it, even
        # from a gene that has its own. So the difference is the adjusted one, with the scatter that remains.
        slopes = np.linalg.lstsq(second.T, first[0], rcond=None)[0]
        classes = variables.values[pair[1]]
        whole = indicators(classes)[1:] if variables.levels[pair[1]] else classes[None]
        series[0][:] = first[0] + slopes @ (whole - whole.mean(axis=1, keepdims=True) - second)
    excess = None
    if all(shown.dtype == "category" for shown in series):
        groups = pd.DataFrame({gene: series[0].array})
        if spouse and fixed and variables.levels[fixed[0]]:  # summed over the child, its pattern cancels
            groups.insert(0, variables.names[fixed[0]], variables.shown(fixed[0]).array)
        excess = _excess(groups, series[1], variables, fixed)
    found = Association(series[0], series[1], [variables.names[row] for row in fixed], p_value, excess)
    if not isinstance(variables.outcome, Survival):
        return found
    hazard = None if np.isnan(p_value) else hazard_ratio(variables, pair[0], held)
    p_value = hazard.p_value if hazard else p_value
    return replace(found, p_value=p_value, follow_up=follow_up_of(variables), hazard=hazard)


def closest_genes(
    data: Dataset,
    gene: str,
    alpha: float,
    target: str | Target | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """The few variables most associated with `gene` on their own, of those that pass at `alpha`."""
    variables = encode(data, target)
    row = variables.position[gene]
    others = np.delete(np.arange(len(variables.names)), row)
    log_p = make_test(variables).log_p(row, others)
    closest = np.argsort(log_p)[:_CLOSEST]
    return [variables.names[others[place]] for place in closest if log_p[place] < np.log(alpha)]


def with_direction(table: pd.DataFrame, data: Dataset, target: str | Target) -> pd.DataFrame:
    """`table` with the way that its numeric genes go, each on its own: see `directions`."""
    if table.empty:
        return table
    ways = directions(_subset(data, table["gene"].tolist(), target), Progress())
    return table.join(ways, on="gene") if len(ways) else table


def levels_by_target(data: Dataset, genes: list[str], target: str | Target) -> tuple[pd.DataFrame, pd.Series]:
    """The genes in standard deviations, and the target, by sample name and in the target's order."""
    variables = _subset(data, genes, target)
    shown = _shown(variables, variables.target_row)
    levels = pd.DataFrame({name: variables.shown(variables.position[name]).array for name in genes})
    levels = levels.apply(lambda gene: gene.cat.codes if gene.dtype == "category" else gene)
    order = shown.array.argsort(kind="stable")
    return ((levels - levels.mean()) / levels.std()).set_axis(shown.index).iloc[order], shown.iloc[order]


def _shown(variables: Variables, row: int) -> pd.Series:
    """Classes keep their own order and labels, even where the methods see them as steps."""
    if variables.outcome and row == variables.target:
        own = variables.outcome.shown(variables.dataset).iloc[variables.rows]
        if own.dtype == "category":
            return own.cat.remove_unused_categories()
    return variables.shown(row)


def _subset(data: Dataset, genes: list[str], target: str | Target) -> Variables:
    """These genes and the target as the methods see them."""
    outcome = as_target(data, target)
    # Whether the target is one of the genes decides how an individual's repeats are treated.
    own = [outcome.name] if outcome.name in data.genes else []
    return encode(replace(data, genes=own, candidates=genes), outcome)


def _t_test(first: Floats, second: Floats, df: int) -> float:
    """Exact, where Fisher's z would flatter a strong link among a handful of samples."""
    unexplained = 1 - (first @ second) ** 2 / (first @ first * (second @ second))
    return float(betainc(df / 2, 0.5, max(unexplained, 0)))


def _excess(groups: pd.DataFrame, target: pd.Series, variables: Variables, fixed: list[int]) -> pd.DataFrame:
    """Chance is worked out within each block of samples that agree on the genes held fixed."""
    values = variables.values[fixed]
    halves = values > np.median(values, axis=1, keepdims=True)
    values = np.vstack([np.where(variables.levels[fixed, None] > 0, values, halves), variables.design.blocks])
    strata = np.unique(values.T, axis=0, return_inverse=True)[1].ravel()
    observed = pd.get_dummies(target.array, dtype=float)
    surplus = observed - observed.groupby(strata).transform("mean")
    return surplus.groupby([groups[name] for name in groups], observed=True).sum().T
