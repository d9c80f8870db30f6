"""Backward elimination: ExcCD again and again, on fewer genes each time."""

import numpy as np

from mbcore.core.notes import Caveat
from mbcore.core.progress import Progress
from mbcore.data.variables import Variables
from mbcore.rankers import exccd
from mbcore.rankers.problem import Scores, pose
from mbcore.rankers.tuning import settle_epsilon


def scores(
    variables: Variables, progress: Progress, *, exact: bool, epsilon: float | str, kernel: str, keep: float
) -> Scores:
    """A gene's score is from the round that dropped it. Its gain counts the rounds it lasted."""
    problem = pose(variables)
    epsilon, notes = settle_epsilon(problem, epsilon, kernel, progress)
    sizes = [problem.genes]
    while sizes[-1]:
        sizes.append(int(sizes[-1] * keep))
    score, gain, estimated = np.empty(problem.genes), np.empty(problem.genes), np.zeros(problem.genes, bool)
    left = np.arange(problem.genes)
    for (rounds, kept), part in progress.staged(list(enumerate(sizes[1:]))):
        # A round decides only who is last, so exact leaders would be wasted.
        (found,) = exccd.path(
            problem.of_genes(left), part, exact=exact, epsilons=[epsilon], kernel=kernel, exact_leaders=False
        )
        order, _ = found.best_first()
        score[left], estimated[left] = found.score, found.estimated
        gain[left[order[kept:]]] = rounds + np.linspace(1, 0, len(left) - kept, endpoint=False)
        left = left[np.sort(order[:kept])]
    if estimated.any():
        notes.append(
            Caveat(
                "The ranking is approximate: the rounds that dropped the marked genes used estimated scores."
            )
        )
    return Scores(score, gain, estimated, notes, settled={"epsilon": epsilon})
