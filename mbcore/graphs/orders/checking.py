"""Whether a graph's arrows can be believed.

An arrow rests on a collider, and a collider on there being no hidden cause of its genes. Real tissue is full
of small ones, such as an operon's promoter, and there the arrows point against known regulation more often
than with it. Hidden causes leave two marks, which a true graph lacks.
"""

import math

import numpy as np

from mbcore.core.compute import Floats, Ints, jit
from mbcore.core.notes import Note
from mbcore.data.equivalents import EQUIVALENT
from mbcore.graphs.colliders import Votes
from mbcore.graphs.orders.evidence import Measurements
from mbcore.graphs.orders.screen import Lists, columns_of, listed

NO_DIRECTIONS = Note(
    "No directions were inferred. Causes that were not measured seem to tie these genes together, as is "
    "usual in real tissue, and arrows would then be wrong as often as right."
)
_MOST_LEFT_OVER = 0.35  # a mean z: under 0.1 in networks, about 1 in the genomes of real tissue
_FEWEST_EXPLAINED = 0.68  # a share of colliders: over 0.75 in networks, about half in panels of real genes
_FEWEST_COLLIDERS = 20  # fewer have mostly one child, and so pass or fail together
_MOST_PATHS = 2000


def arrows_hold(evidence: Measurements, arrows: Ints, votes: Votes, has_factors: bool) -> bool:
    """With hidden factors the graph must clearly lack the marks. Without, it must not clearly have them."""
    some = slice(None, None, 1 + len(votes.triples) // _MOST_PATHS)
    paths, is_collider = evidence.starts[votes.triples[some]], votes.holding[some] == 0
    if not len(paths):
        return True
    first, second, ends = (_products(evidence.rows, paths[:, pair]) for pair in ([0, 1], [1, 2], [0, 2]))
    through = first * second

    # The ends of a path still move together, in the way that a cause of all three would move them.
    left = residuals(evidence, arrows, evidence.rows)
    left_over = math.sqrt(evidence.samples) * np.mean(_products(left, paths[:, ::2]) * np.sign(through))
    doubt = 2 / math.sqrt(len(paths))
    if left_over + (doubt if has_factors else -doubt) > _MOST_LEFT_OVER:
        return False

    # Given their effect, two causes explain each other away. Two of its siblings do not.
    explained = ((ends - through) * through < 0)[is_collider]
    if len(explained) < _FEWEST_COLLIDERS:
        return True
    return bool(explained.mean() + 0.5 / math.sqrt(len(explained)) > _FEWEST_EXPLAINED)


def residuals(evidence: Measurements, arrows: Ints, rows: Floats) -> Floats:
    """What the links, as fitted to the evidence, leave of these rows, in units of the evidence's noise."""
    parents = Lists.of(arrows[:, 1], arrows[:, 0], evidence.size)
    return _residuals(evidence.rows, evidence.starts, parents, rows)


@jit
def _residuals(fitted: Floats, starts: Ints, parents: Lists, rows: Floats) -> Floats:
    left = rows.copy()
    for child in range(len(starts) - 1):
        given = columns_of(listed(parents, child), starts)
        if not len(given):
            continue
        terms = fitted[given]
        inverse = np.linalg.inv(terms @ terms.T + EQUIVALENT * np.eye(len(given)))
        for own in range(starts[child], starts[child + 1]):
            shared = terms @ fitted[own]
            weights = inverse @ shared
            noise = math.sqrt(max(1 - weights @ shared, EQUIVALENT))
            left[own] = (rows[own] - weights @ rows[given]) / noise
    return left


@jit(fastmath=True)
def _products(rows: Floats, pairs: Ints) -> Floats:
    products = np.zeros(len(pairs))
    for place in range(len(pairs)):
        products[place] = rows[pairs[place, 0]] @ rows[pairs[place, 1]]
    return products
