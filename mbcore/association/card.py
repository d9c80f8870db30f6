"""How a gene relates to the target, alone or with other genes held fixed: the numbers behind its plots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import betainc

from mbcore.core.compute import Floats
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.design import orthonormal
from mbcore.data.encoding import encode
from mbcore.data.targets import Target
from mbcore.data.variables import Variables
from mbcore.independence import make_test

_DIRECTED = 500  # genes
_CLOSEST = 8


@dataclass(frozen=True, eq=False)
class Association:
    """Categories stay categorical. Numbers are what is left after regression on the genes held fixed."""

    gene: pd.Series
    target: pd.Series
    given: list[str]
    p_value: float  # NaN if the test could not be run
    excess: pd.DataFrame | None  # for two categories: samples in each cell, less those that chance predicts


def association(
    data: Dataset, gene: str, target: str | Target, given: Sequence[str] = (), *, spouse: bool = False
) -> Association | None:
    """Holds fixed as many of `given`, from the first, as the samples allow. None if the gene is constant.

    For a `spouse`, the first of `given` is the shared child.
    """
    variables = _subset(data, [gene, *given], target)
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

    series = [variables.shown(row) for row in pair]
    for shown, row, left in zip(series, pair, (first, second), strict=True):
        if fixed and not variables.levels[row]:
            shown[:] = left[0]
    excess = None
    if variables.levels[pair].all():
        groups = pd.DataFrame({gene: series[0].array})
        if spouse and fixed and variables.levels[fixed[0]]:  # summed over the child, its pattern cancels
            groups.insert(0, variables.names[fixed[0]], variables.shown(fixed[0]).array)
        excess = _excess(groups, series[1], variables, fixed)
    return Association(series[0], series[1], [variables.names[row] for row in fixed], p_value, excess)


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
    """`table` with the way that its leading numeric genes go, each on its own.

    For a class target: the class in which the gene is `highest`, and the `difference` from its lowest class.
    Otherwise its `correlation` with the target.
    """
    genes = [gene for gene in table["gene"].head(_DIRECTED) if data.frame[gene].dtype.kind in "fiu"]
    if not genes:
        return table
    variables = _subset(data, genes, target)
    row = variables.target_row
    values = variables.design.residuals(np.delete(variables.values, row, axis=0))
    if variables.levels[row]:
        shifts = np.linalg.lstsq(variables.terms(row).T, values.T)[0]  # from the first class
        labels = variables.shown(row).groupby(variables.values[row]).first()
        means = pd.DataFrame(np.insert(shifts, 0, 0, axis=0), labels.astype(str), variables.genes)
        ways = pd.DataFrame({"highest": means.idxmax(), "difference": means.max() - means.min()})
    else:
        correlation = values @ variables.contrasts(row)[0] / np.linalg.norm(values, axis=1)
        ways = pd.DataFrame({"correlation": correlation}, variables.genes)
    return table.join(ways, on="gene")


def levels_by_target(data: Dataset, genes: list[str], target: str | Target) -> tuple[pd.DataFrame, pd.Series]:
    """The genes in standard deviations, and the target, with the samples in the target's order."""
    variables = _subset(data, genes, target)
    levels = pd.DataFrame({name: variables.shown(variables.position[name]).array for name in genes})
    levels = levels.apply(lambda gene: gene.cat.codes if gene.dtype == "category" else gene)
    ordered = variables.shown(variables.target_row).reset_index(drop=True).sort_values(kind="stable")
    return ((levels - levels.mean()) / levels.std()).loc[ordered.index], ordered


def _subset(data: Dataset, genes: list[str], target: str | Target) -> Variables:
    """These genes and the target as the methods see them."""
    name = target.name if isinstance(target, Target) else target
    # Whether the target is one of the genes decides how an individual's repeats are treated.
    return encode(replace(data, genes=[name] if name in data.genes else [], candidates=genes), target)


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
