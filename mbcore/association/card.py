"""How a gene relates to the target, alone or with other genes held fixed: the numbers behind its plots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.variables import Variables, encode
from mbcore.evaluation.sampling import rows_with
from mbcore.graphs.effects import as_numbers
from mbcore.independence import make_test

_DIRECTED = 500  # genes


@dataclass(frozen=True, eq=False)
class Association:
    """Categories stay categorical. Numbers are what is left after regression on the genes held fixed."""

    gene: pd.Series
    target: pd.Series
    given: list[str]
    p_value: float  # NaN if the test could not be run
    excess: pd.DataFrame | None  # for two categories: samples in each cell, less those that chance predicts


def association(
    data: Dataset,
    gene: str,
    target: str,
    given: Sequence[str] = (),
    target_type: str | None = None,
    *,
    spouse: bool = False,
) -> Association | None:
    """Holds fixed as many of `given`, from the first, as the samples allow. None if the gene is constant.

    For a `spouse`, the first of `given` is the shared child.
    """
    variables, rows = _subset(data, [gene, *given], target, target_type)
    if gene not in variables.position:
        return None
    fixed = [variables.position[name] for name in given if name in variables.position]
    pair, test = [variables.position[gene], variables.position[target]], make_test(variables)
    while np.isnan(log_p := test.log_p(pair[0], np.array(pair[1:]), fixed)[0]) and len(fixed) > 1:
        fixed.pop()
    given = [variables.names[row] for row in fixed]

    design = np.column_stack([np.ones(variables.samples), *(as_numbers(variables, row).T for row in fixed)])
    series = []
    for row in pair:
        name, values = variables.names[row], variables.values[row]
        if variables.levels[row]:
            values = _labels(data.column(name).iloc[rows], values)
        elif fixed:
            values = values - design @ np.linalg.lstsq(design, values)[0]
        series.append(pd.Series(values, data.frame.index[rows], name=name))
    excess = None
    if variables.levels[pair].all():
        groups = pd.DataFrame({gene: series[0].array})
        if (
            spouse and fixed and variables.levels[fixed[0]]
        ):  # summed over the child's values, its pattern cancels
            groups.insert(0, given[0], _labels(data.column(given[0]).iloc[rows], variables.values[fixed[0]]))
        excess = _excess(groups, series[1], variables, fixed)
    return Association(series[0], series[1], given, float(np.exp(log_p)), excess)


def closest_genes(
    data: Dataset,
    gene: str,
    alpha: float,
    target: str | None = None,
    target_type: str | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """The few variables most associated with `gene` on their own, of those that pass at `alpha`."""
    variables = encode(data, target, target_type)
    row = variables.position[gene]
    others = np.delete(np.arange(len(variables.names)), row)
    log_p = make_test(variables).log_p(row, others)
    return [variables.names[others[place]] for place in np.argsort(log_p)[:8] if log_p[place] < np.log(alpha)]


def with_direction(
    table: pd.DataFrame, data: Dataset, target: str, target_type: str | None = None
) -> pd.DataFrame:
    """`table` with the way that its leading numeric genes go, each on its own.

    For a class target: the class in which the gene is `highest`, and the `difference` from its lowest class.
    Otherwise its `correlation` with the target.
    """
    genes = [gene for gene in table["gene"].head(_DIRECTED) if data.frame[gene].dtype.kind in "fiu"]
    if not genes:
        return table
    variables, rows = _subset(data, genes, target, target_type)
    values = pd.DataFrame(variables.values.T, columns=variables.names)
    outcome = values.pop(target)
    if variables.levels[variables.target_row]:
        means = values.groupby(
            _labels(data.column(target).iloc[rows], outcome.to_numpy()), observed=True
        ).mean()
        ways = {"highest": means.idxmax().astype(str), "difference": means.max() - means.min()}
    else:
        scores, outcome = (values - values.mean()) / values.std(), (outcome - outcome.mean()) / outcome.std()
        ways = {"correlation": outcome @ scores / (len(outcome) - 1)}
    return table.join(pd.DataFrame(ways), on="gene")


def levels_by_target(
    data: Dataset, genes: list[str], target: str, target_type: str | None = None
) -> tuple[pd.DataFrame, pd.Series]:
    """The genes in standard deviations, and the target, with the samples in the target's order."""
    variables, rows = _subset(data, genes, target, target_type)

    def shown(name: str) -> pd.Series:
        row = variables.position[name]
        values = variables.values[row]
        return pd.Series(_labels(data.column(name).iloc[rows], values) if variables.levels[row] else values)

    levels = pd.DataFrame({name: shown(name) for name in genes})
    levels = levels.apply(lambda gene: gene.cat.codes if gene.dtype == "category" else gene)
    ordered = shown(target).rename(target).sort_values(kind="stable")
    return ((levels - levels.mean()) / levels.std()).loc[ordered.index], ordered


def _subset(
    data: Dataset, genes: list[str], target: str, target_type: str | None
) -> tuple[Variables, np.ndarray]:
    """These genes and the target as the methods see them, and the positions of the samples used."""
    rows = rows_with(data, target)
    few = replace(data, frame=data.frame[data.frame.columns.intersection([*genes, target])], genes=genes)
    return encode(replace(few, candidates=[]), target, target_type), rows


def _labels(column: pd.Series, codes: np.ndarray) -> pd.Categorical:
    """The label of each code, so that a filled gap shows as the category that it was given."""
    names = column.groupby(codes).first()
    return pd.Categorical(names.loc[codes]).remove_unused_categories()


def _excess(groups: pd.DataFrame, target: pd.Series, variables: Variables, fixed: list[int]) -> pd.DataFrame:
    """Chance is worked out within each group of samples that agree on the genes held fixed."""
    values = variables.values[fixed]
    halves = values > np.median(values, axis=1, keepdims=True)
    values = np.where(variables.levels[fixed, None] > 0, values, halves)
    strata = np.unique(values.T, axis=0, return_inverse=True)[1].ravel()
    observed = pd.get_dummies(target.array, dtype=float)
    surplus = observed - observed.groupby(strata).transform("mean")
    return surplus.groupby([groups[name] for name in groups], observed=True).sum().T
