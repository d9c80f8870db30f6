"""Whether the target is related to any gene at all: a ranking has a top ten even on noise.

Normal draws, dealt out in a variable's order with ties broken at random, are exactly independent normals
when that variable is unrelated to the other. So an F test of them is exact for any distribution and any
sample size. Bonferroni's correction counts every gene, so it holds though only the likeliest are tested.
"""

import numpy as np
from scipy.special import fdtrc, ndtri

from mbcore.core.compute import Floats, in_threads
from mbcore.rankers.problem import Problem

_TESTED = 12  # genes for each kind of trend


def signal(problem: Problem) -> float:
    """The p-value for the hypothesis that the target is independent of every gene."""
    target_design = _design(problem.target, problem.is_class)
    target_normals = _normals(problem.target, seed=0)
    smallest = 1.0
    for gene in _likeliest(problem, target_design):
        values = problem.values[gene]
        smallest = min(
            smallest,
            _f_test(target_normals, _design(values, problem.mismatch[gene] > 0)),
            _f_test(_normals(values, seed=1 + gene), target_design),
        )
    return min(1.0, 2 * problem.genes * smallest)


def _likeliest(problem: Problem, design: Floats) -> list[int]:
    """The genes whose values, or their squares, follow the target most closely."""
    columns = np.column_stack([np.full(problem.samples, problem.samples**-0.5), design])

    def follows(rows: Floats) -> Floats:
        along = np.square(rows @ columns)
        return along[:, 1:].sum(axis=1) / np.maximum(np.vecdot(rows, rows) - along[:, 0], 1e-9)

    parts = [problem.values[part] for part in problem.blocks()]
    closeness = np.hstack(in_threads(lambda values: np.array([follows(values), follows(values**2)]), parts))
    tested = min(_TESTED, problem.genes)
    return np.unique(np.argpartition(-closeness, tested - 1)[:, :tested]).tolist()


def _normals(values: Floats, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    result = np.empty(len(values))
    result[np.lexsort([random.random(len(values)), values])] = np.sort(random.standard_normal(len(values)))
    return result - result.mean()


def _design(values: Floats, is_category: bool) -> Floats:
    """Centred orthonormal columns: a category's indicators, or a number's normal score and its square."""
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if is_category:
        columns = 1.0 * (codes[:, None] == np.arange(len(sizes)))
    else:
        columns = ndtri((sizes.cumsum() - sizes / 2) / len(values))[codes, None] ** [1, 2]
    directions, lengths, _ = np.linalg.svd(columns - columns.mean(axis=0), full_matrices=False)
    return directions[:, lengths > 1e-9 * lengths[0]]


def _f_test(normals: Floats, design: Floats) -> float:
    used, left = design.shape[1], len(design) - design.shape[1] - 1
    fitted = design @ (normals @ design)
    return float(fdtrc(used, left, (fitted @ fitted / used) / (np.square(normals - fitted).sum() / left)))
