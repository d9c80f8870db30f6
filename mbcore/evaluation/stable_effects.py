"""Which genes would move the target if they were changed, and how stable is that list?"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.execution import Workers
from mbcore.core.methods.declaration import Parameter
from mbcore.core.methods.graphs import ALPHA, IDA, PC
from mbcore.core.notes import Caveat, Note
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.factors import hidden_factors, without_factors
from mbcore.data.targets import Target
from mbcore.data.variables import Variables
from mbcore.evaluation.baselines import correlation
from mbcore.evaluation.resampling import RESAMPLES, resample
from mbcore.evaluation.sampling import Pool, pool_of
from mbcore.graphs import Graph
from mbcore.graphs.discovery import graph_of
from mbcore.graphs.effects import effect_bounds

MOST_GENES = Parameter(
    "most_genes",
    "Genes in the graph",
    "With more genes than this, only those most correlated with the target are used.",
    5000,
    int,
    limits=(1, 1e6),
)
RESAMPLED_GENES = 500
LEADERS = 30
STABLE = 0.5
_CLEAR_T = 2.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Influence(Result):
    """Each gene's possible effect on the target, from `influence`.

    Attributes
    ----------
    table : DataFrame
        gene, rank, low, high, strength and stability; the most stable first, then the strongest. low and
        high bound the change in the target when the gene is raised by one unit.
    """

    table: pd.DataFrame

    @property
    def candidates(self) -> list[str]:
        """The genes that lead in at least half of the subsamples and have one sign in the whole data."""
        return self.table.query(f"stability >= {STABLE} and strength > 0")["gene"].tolist()


def influence(
    data: Dataset | pd.DataFrame,
    target: str | Target,
    *,
    method: str = "pc",
    alpha: float | None = None,
    most_genes: int = MOST_GENES.default,
    resamples: int = RESAMPLES.default,
    seed: int = 0,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Influence:
    """Signed bounds on each gene's total effect on the target, by local IDA on the graph.

    A gene's stability is the share of half-samples, each with its own graph, in which it is among the 30
    strongest and clearly not zero.

    Parameters
    ----------
    data, target, method, alpha, progress, **options
        As in `graph`: `test`, `max_depth` and prior knowledge. The method is PC unless named.
    most_genes : int
        With more genes than this, only those most correlated with the target are used.
    resamples, seed, executor
        As in `gene_stability`.

    Returns
    -------
    Influence

    Raises
    ------
    DataError
        For categories, which have no units, and for a target of more than two classes.

    References
    ----------
    Maathuis, Kalisch and Bühlmann (2009), Estimating high-dimensional intervention effects from
    observational data, Annals of Statistics 37.

    Examples
    --------
    >>> import mbcore
    >>> list(influence(mbcore.example("ecoli70", n=100), "lacZ", resamples=5).table)
    ['gene', 'rank', 'low', 'high', 'strength', 'stability']
    """
    if options.get("around") is not None:
        raise DataError("Effects need each gene's own parents, which around= leaves out. Use most_genes.")
    progress, most_genes = progress or Progress(), MOST_GENES.check(most_genes)
    pool = pool_of(data, target)
    variables = encode(pool.take(), pool.target)
    sign, notes = _reading(variables)
    if method == PC.name and alpha is None:
        alpha = ALPHA.default
    options = {"method": method, "alpha": alpha, **options}
    find = partial(_leaders, pool, options, min(most_genes, RESAMPLED_GENES))
    shares = resample(pool, find, 0.5, resamples, seed, executor, progress)
    table, learned = IDA.run(variables, progress, {"most": most_genes, **options})

    table["stability"] = table["gene"].map(shares).astype(float).fillna(0.0)
    table[["low", "high"]] = np.sort(sign * table[["low", "high"]].to_numpy() + 0.0)
    table = table.sort_values(["stability", "strength"], ascending=False, kind="stable", ignore_index=True)
    table["rank"] = table.index + 1
    genes = len(variables.names) - 1
    if genes > most_genes:
        notes.append(
            Caveat(f"Of {genes:,} genes, the {most_genes:,} most correlated with {learned.target} were used.")
        )
    if min(genes, most_genes) > RESAMPLED_GENES:
        notes.append(
            Caveat(f"Each half-sample uses its {RESAMPLED_GENES} genes most correlated with the target.")
        )
    return Influence(
        method=IDA.name,
        **pool.basis,
        parameters=options | {"most_genes": most_genes, "resamples": resamples, "seed": seed},
        notes=list(dict.fromkeys([*pool.notes, *learned.notes, *notes])),
        table=table[["gene", "rank", "low", "high", "strength", "stability"]],
    )


def _reading(variables: Variables) -> tuple[int, list[Note]]:
    """The sign that makes effects point to the later of two classes, and what the effects mean."""
    name, target = variables.names[variables.target_row], variables.target_row
    categories = [
        each
        for each, levels in zip(variables.names, variables.levels, strict=True)
        if levels and each != name
    ]
    if variables.is_discrete() or len(categories) == len(variables.names) - 1:
        raise DataError(
            "An effect is the change in the target when a gene is raised by one unit, and categories have no "
            "units. Use the Markov blanket or the graph for this data."
        )
    if (classes := variables.levels[target]) > 2:
        raise DataError(
            f"{name} has {count(classes, 'class', 'classes')}, so an effect on it has no one sign. Keep two "
            "of the classes, or treat it as continuous if they are ordered numbers."
        )
    notes: list[Note] = [
        Caveat(
            "The bounds assume straight-line effects, no feedback and no unmeasured common cause. They span "
            "the directions the graph leaves open, not sampling error: treat them as leads for experiments."
        )
    ]
    if categories:
        notes.append(Note(f"Categories are adjusted for, but have no effect listed: {listing(categories)}."))
    if not classes:
        return 1, notes
    column = variables.shown(target)
    labels = [column.iloc[np.argmax(variables.values[target] == code)] for code in (0, 1)]
    later = max(labels, key=None if column.cat.categories.dtype.kind in "fiub" else str)
    notes.append(Note(f"An effect is the change in the chance that {name} is {later}, as a straight line."))
    return (1 if later == labels[1] else -1), notes


def bounds(variables: Variables, progress: Progress, most: int, **options: Any) -> tuple[pd.DataFrame, Graph]:
    """The effects, and their graph, among the `most` genes that are closest to the target."""
    sample, genes = variables.dataset, variables.genes
    if len(genes) > most:
        closest = np.argsort(-correlation(variables, progress).gain, kind="stable")[:most]
        kept = {genes[place] for place in closest} | _named(sample, options) | set(sample.candidates)
        kept.add(variables.names[variables.target_row])
        variables = variables.only(np.array([name in kept for name in variables.names]))
    learned = graph_of(variables, progress, **options)
    progress.check()
    if learned.factors:  # or they would pass for effects
        variables = without_factors(variables, hidden_factors(variables))
    return effect_bounds(variables, learned.edges), learned


def _named(data: Dataset, options: dict[str, Any]) -> set[str]:
    """The genes that prior knowledge speaks of, which no screening may drop."""
    groups: Iterable[Iterable[str]] = (
        each for kind in ("forbidden", "required", "tiers") for each in options.get(kind, ())
    )
    return {data.resolve(name) for group in groups for name in group}


def _leaders(
    pool: Pool, options: dict[str, Any], most: int, sample: Dataset, progress: Progress
) -> list[str]:
    table, _ = IDA.run(encode(sample, pool.target), progress, {"most": most, **options})
    return table[table["t"] > _CLEAR_T].nlargest(LEADERS, "strength")["gene"].tolist()
