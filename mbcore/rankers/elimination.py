"""Backward elimination: ExcCD again and again, on fewer genes each time."""

import numpy as np

from mbcore.core.progress import Progress
from mbcore.rankers import exccd
from mbcore.rankers.problem import Problem, Scores
from mbcore.rankers.stages import staged


def scores(
    problem: Problem, progress: Progress, *, exact: bool, epsilon: float, kernel: str, keep: float
) -> Scores:
    """A gene's score is from the round that dropped it. Its gain counts the rounds it lasted."""
    sizes = [problem.genes]
    while sizes[-1]:
        sizes.append(int(sizes[-1] * keep))
    score, gain, estimated = np.empty(problem.genes), np.empty(problem.genes), np.zeros(problem.genes, bool)
    left = np.arange(problem.genes)
    for (rounds, kept), part in staged(list(enumerate(sizes[1:])), progress):
        # A round decides only who is last, so exact leaders would be wasted.
        (found,) = exccd.path(
            problem.of_genes(left), part, exact=exact, epsilons=[epsilon], kernel=kernel, exact_leaders=False
        )
        order, _ = found.best_first()
        score[left], estimated[left] = found.score, found.estimated
        gain[left[order[kept:]]] = rounds + np.linspace(1, 0, len(left) - kept, endpoint=False)
        left = left[np.sort(order[:kept])]
    note = "The ranking is approximate: the rounds that dropped the marked genes used estimated scores."
    return Scores(score, gain, estimated, [note] if estimated.any() else [])
