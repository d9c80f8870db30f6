"""ExcCD: how badly all genes but one predict the target, tr(G_Y (G_{X∖j} + nεI)⁻¹)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mbcore.core.compute import Floats
from mbcore.core.notes import Caveat, Note
from mbcore.core.progress import Progress
from mbcore.core.text import count
from mbcore.data.variables import Variables
from mbcore.rankers import groups, linear
from mbcore.rankers.estimates import estimate
from mbcore.rankers.kernel import Kernel
from mbcore.rankers.leaders import LEADERS, leading_gains
from mbcore.rankers.matrices import LARGE, require_memory
from mbcore.rankers.problem import Problem, Scores, pose
from mbcore.rankers.ridge import FEW_GENES, KernelRidge
from mbcore.rankers.target import target_factor
from mbcore.rankers.tuning import settle_epsilon

MANY_SAMPLES = LARGE  # beyond this, even the leaders are slow to score exactly
SMALL_GROUP = 1000  # of samples, where each gene must be scored exactly
LARGE_GROUP = 10_000  # where genes are estimated: such a kernel takes about 2 GB
MOST_SCORINGS = 500  # genes × small groups, which take about ten seconds of one core
MOST_STEPS = 5 * 10**11  # genes × samples × the size of a large group, which take about thirty
_QUICK = 2e7  # genes × samples² that are scored exactly in about a quarter of a second


def scores(
    variables: Variables, progress: Progress, *, exact: bool, epsilon: float | str, kernel: str
) -> Scores:
    problem = pose(variables)
    number, notes = settle_epsilon(problem, epsilon, kernel, progress)
    (found,) = path(problem, progress, exact=exact, epsilons=[number], kernel=kernel)
    return replace(found, notes=notes + found.notes, settled={"epsilon": number})


def path(
    problem: Problem,
    progress: Progress,
    *,
    exact: bool,
    epsilons: Sequence[float],
    kernel: str,
    exact_leaders: bool = True,
) -> list[Scores]:
    """The scores at each ε, from one kernel, by the route that suits the table's shape."""
    if kernel == "linear":
        ridges = [problem.samples * epsilon for epsilon in epsilons]
        return linear.conditional_dependence(problem, target_factor(problem, kernel), ridges, progress)
    by = partial(_fit, epsilons=epsilons)
    many, few_genes = problem.samples > MANY_SAMPLES, problem.genes <= FEW_GENES
    if many and few_genes and not exact:
        score = partial(by, leave_out=_all_exact)
        return groups.in_groups(problem, progress, score, SMALL_GROUP, most=MOST_SCORINGS // problem.genes)
    if many and not exact:
        size = min(max(MOST_STEPS // problem.values.size, MANY_SAMPLES), LARGE_GROUP)
        return groups.in_groups(problem, progress, partial(by, leave_out=_all_estimated), size)
    require_memory(problem.samples, matrices=4)
    if exact or few_genes or problem.genes * (problem.samples**2 + 5000) < _QUICK:
        return by(problem, progress, leave_out=_all_exact)
    return by(problem, progress, leave_out=_leaders_exact if exact_leaders else _all_estimated)


def _fit(
    problem: Problem,
    progress: Progress,
    epsilons: Sequence[float],
    leave_out: Callable[[KernelRidge, Progress], Scores],
) -> list[Scores]:
    kernel, target = Kernel(problem, progress), target_factor(problem, "rbf")
    return [
        leave_out(KernelRidge(kernel, target, problem.samples * epsilon, part), part)
        for epsilon, part in progress.staged(epsilons)
    ]


def _all_exact(fit: KernelRidge, progress: Progress) -> Scores:
    return _scores(fit, fit.gains(np.arange(fit.kernel.problem.genes), progress))


def _leaders_exact(fit: KernelRidge, progress: Progress) -> Scores:
    if fit.kernel.problem.genes <= 2 * LEADERS:  # with the probes, the leaders would be most of the table
        return _all_exact(fit, progress)
    gain, estimated = leading_gains(fit, progress)
    note = f"The top {LEADERS} are exact; {count(int(estimated.sum()), 'lower score')} had to be estimated."
    return _scores(fit, gain, estimated, note)


def _all_estimated(fit: KernelRidge, progress: Progress) -> Scores:
    note = "The scores are approximate: with this many samples, each gene's effect is estimated."
    return _scores(fit, estimate(fit, progress).gain, True, note)


def _scores(fit: KernelRidge, gain: Floats, estimated: np.ndarray | bool = False, note: str = "") -> Scores:
    notes: list[Note] = [Caveat(note)] if np.any(estimated) else []
    return Scores(fit.score + gain, gain, estimated, notes, fit.kernel.noise(fit.weights))
