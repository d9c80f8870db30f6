"""Many samples: several small kernels in place of one that would not fit."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mbcore.core.notes import Caveat
from mbcore.core.progress import Progress
from mbcore.rankers.problem import Problem, Scores


def in_groups(
    problem: Problem,
    progress: Progress,
    score: Callable[[Problem, Progress], list[Scores]],
    size: int,
    power: int = 0,
    most: int | None = None,
) -> list[Scores]:
    """The mean of `score` over random groups of samples, for a measure that grows as samples**power.

    Time then grows only in step with the samples, and memory not at all. Beyond the `most` groups, the other
    samples are not used: fewer large groups find weak genes better than many small ones do in the same time.
    """
    groups = -(-problem.samples // size)
    if groups == 1:
        return score(problem, progress)
    # Dealing in order of the target gives each group its share of every class.
    order = np.argsort(problem.target, kind="stable")
    units = problem.design.units[order]
    small = np.bincount(units).max() <= size // 10  # pairs must stay whole; a large batch can be shared out
    turns = pd.factorize(units)[0] if small else np.arange(len(order))
    used = np.linspace(0, groups, min(groups, most or groups), endpoint=False).astype(int)
    members = [order[turns % groups == group] for group in used]
    results = [score(problem.of_samples(each), part) for each, part in progress.staged(members)]
    note = f"The scores are approximate: they are averaged over {len(used)} random groups of the samples."
    if len(used) < groups:
        note += f" These hold {sum(map(len, members)):,} of the {problem.samples:,}; IncD uses them all."
    return [
        Scores(
            score=groups**power * np.mean([each.score for each in alike], axis=0),
            gain=groups**power * np.mean([each.gain for each in alike], axis=0),
            estimated=True,
            notes=[Caveat(note)],
            noise=groups**power * np.max([each.noise for each in alike]),
        )
        for alike in zip(*results, strict=True)
    ]
