"""Choosing candidates from a table that is too large to search whole, such as a pan-cancer cohort.

Some samples choose the genes and the others are searched, so the choice cannot make noise look like signal.
"""

from dataclasses import replace

import numpy as np

from mbcore.core.compute import CACHED, Floats, Ints, in_threads, spans
from mbcore.core.notes import Caveat
from mbcore.data.design import NEGLIGIBLE, indicators
from mbcore.data.encoding import of_samples
from mbcore.data.features import unit
from mbcore.data.numeric import ranks_in_turns
from mbcore.data.variables import Variables

MOST_VALUES = 100_000_000  # genes × samples that are searched whole
FEWEST_SAMPLES = 5000  # with fewer, none can be spared
FEWEST_GENES = 2500  # and fewer than twice as many need no screening
_MOST_FACTORS = 50
_SEARCHED = 0.8  # the share of the samples


def screened(variables: Variables) -> Variables:
    """These variables if they can be searched whole, else the likeliest genes in most of the samples."""
    if variables.values.size <= MOST_VALUES or variables.samples < FEWEST_SAMPLES:
        return variables
    if len(variables.names) < 2 * FEWEST_GENES:
        return variables
    target, order = variables.target_row, variables.standard_order()
    strata = variables.values[target, order] if variables.levels[target] else np.zeros(len(order))
    strata = np.unique(strata, return_inverse=True)[1]
    drawn = variables.design.take(order).subsample(_SEARCHED, strata, np.random.default_rng(0))
    searched, others = np.sort(order[drawn]), np.delete(order, drawn)
    if not len(ties := _ties(variables, others)):
        return variables
    keep = (ranks_in_turns(ties.T) <= FEWEST_GENES + 1) | (variables.levels > 0)
    keep[target] = True
    note = Caveat(
        f"The table is too large to search whole. {len(others):,} samples chose the {keep.sum() - 1:,} of "
        f"{len(keep) - 1:,} genes that are most tied to {variables.names[target]}, and the "
        f"other {len(searched):,} were searched. To choose the genes yourself, list them as the candidates."
    )
    return of_samples(replace(variables.only(keep), notes=[*variables.notes, note]), searched)


def _ties(variables: Variables, samples: Ints) -> Floats:
    """How closely each variable follows the target in these samples, in two rows for each class.

    One is as it stands, straight or curved. The other is beyond the hidden factors, which can mask a cause.
    """
    from sklearn.utils.extmath import randomized_svd

    target = variables.values[variables.target_row, samples]
    if len(np.unique(target)) < 2:
        return np.empty((0, len(variables.names)))
    design = variables.design.take(samples)
    terms = unit(indicators(target) if variables.levels[variables.target_row] else target[None], design)

    others = np.delete(np.arange(len(variables.names)), variables.target_row)
    some = unit(variables.values[np.ix_(others[:: len(others) // FEWEST_GENES], samples)], design)
    factors = randomized_svd(some, min(_MOST_FACTORS, len(samples) // 8, len(some) // 8), random_state=0)[2]
    beyond = unit(terms - terms @ factors.T @ factors, design)

    def of_genes(genes: slice) -> Floats:
        rows = unit(variables.values[genes].take(samples, axis=1), design)
        alone = np.maximum(abs(terms @ rows.T), abs(terms @ unit(rows * rows, design).T))
        own = (1 - np.square(factors @ rows.T).sum(axis=0)).clip(NEGLIGIBLE)
        return np.vstack([alone, abs(beyond @ rows.T) / np.sqrt(own)])

    return np.hstack(in_threads(of_genes, spans(len(variables.names), CACHED // len(samples))))
