"""Whether the target is related to any gene at all: a ranking has a top ten even on noise.

Normal draws, dealt out in a variable's order with ties broken at random, are exactly independent normals
when that variable is unrelated to the other. So an F test of them is exact for any distribution and any
sample size. Bonferroni's correction counts every gene, so it holds though only the likeliest are tested.
Under a design the same tests run on residuals, and are as exact as a linear model's.
"""

import numpy as np
from scipy.special import fdtrc, ndtri

from mbcore.core.compute import Floats, in_threads
from mbcore.data.design import Design, indicators
from mbcore.rankers.problem import Problem

_TESTED = 12  # genes for each kind of trend


def signal(problem: Problem, enough: float = 0.0) -> float:
    """The p-value for the hypothesis that the target is independent of every gene.

    The tests stop once it is as small as `enough`.
    """
    design = problem.design
    target_terms = _terms(problem.target, problem.is_class, design)
    target_normals = _normals(problem.target, design, seed=0)
    if problem.by_mean:
        target_terms = design.span(problem.target[None]).T
        target_normals = target_terms[:, 0]
    smallest = 1.0
    for gene in _likeliest(problem, target_terms):
        values, is_category = problem.values[gene], problem.mismatch[gene] > 0
        as_it_is = design.keeps_shape(values) and len(np.unique(values)) > design.effective_samples
        normals = design.residuals(values[None])[0] if as_it_is else _normals(values, design, seed=1 + gene)
        smallest = min(
            smallest,
            _f_test(target_normals, _terms(values, is_category, design), design.df),
            _f_test(normals, target_terms, design.df),
        )
        if 2 * problem.genes * smallest <= enough:
            break
    return min(1.0, 2 * problem.genes * smallest)


def _likeliest(problem: Problem, terms: Floats) -> list[int]:
    """The genes whose values, or their squares, follow the target most closely."""
    columns = np.column_stack([np.full(problem.samples, problem.samples**-0.5), terms])

    def follows(rows: Floats) -> Floats:
        along = np.square(rows @ columns)
        return along[:, 1:].sum(axis=1) / np.maximum(np.vecdot(rows, rows) - along[:, 0], 1e-9)

    parts = [problem.values[part] for part in problem.blocks()]
    closeness = np.hstack(in_threads(lambda values: np.array([follows(values), follows(values**2)]), parts))
    tested = min(_TESTED, problem.genes)
    return np.unique(np.argpartition(-closeness, tested - 1)[:, :tested]).tolist()


def _normals(values: Floats, design: Design, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    result = np.empty(len(values))
    result[np.lexsort([random.random(len(values)), values])] = np.sort(random.standard_normal(len(values)))
    return design.residuals(result[None])[0]


def _terms(values: Floats, is_category: bool, design: Design) -> Floats:
    """Adjusted orthonormal columns: a category's indicators, or a number's normal score and its square."""
    if is_category:
        return design.span(indicators(values)).T
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    scores = ndtri((sizes.cumsum() - sizes / 2) / len(values))[codes]
    return design.span(np.vstack([scores, scores**2])).T


def _f_test(normals: Floats, terms: Floats, df: int) -> float:
    used, left = terms.shape[1], df - terms.shape[1]
    if min(used, left) < 1:
        return 1.0
    fitted = terms @ (normals @ terms)
    noise = max(np.square(normals - fitted).sum(), 1e-300)
    return float(fdtrc(used, left, (fitted @ fitted / used) / (noise / left)))
