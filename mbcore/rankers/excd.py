"""ExcD: the dependence between the target and all genes but one, tr(G_Y G_{X∖j})."""

from dataclasses import replace

import numpy as np

from mbcore.core.progress import Progress
from mbcore.data.variables import Variables
from mbcore.rankers import groups, linear
from mbcore.rankers.kernel import Kernel
from mbcore.rankers.matrices import require_memory
from mbcore.rankers.problem import ROUNDING, Problem, Scores, pose
from mbcore.rankers.sums import change_sums
from mbcore.rankers.target import target_factor

GROUP = 5000  # the most samples in one kernel, unless exact scores are asked for


def scores(variables: Variables, progress: Progress, *, exact: bool, kernel: str) -> Scores:
    problem = pose(variables)
    if kernel == "linear":
        alone = linear.dependence(problem, target_factor(problem, kernel))
        return replace(alone, score=alone.gain.sum() - alone.gain)
    if exact:
        require_memory(problem.samples, matrices=3)
        return _rbf(problem, progress)
    return groups.in_groups(problem, progress, lambda group, part: [_rbf(group, part)], GROUP, power=2)[0]


def _rbf(problem: Problem, progress: Progress) -> Scores:
    kernel, target = Kernel(problem, progress), target_factor(problem, "rbf")
    gain = -change_sums(kernel, target, progress)
    noise = kernel.noise(target) + 2 * ROUNDING * np.median(abs(gain))  # where the series is cut
    return Scores(np.vdot(target @ kernel.matrix, target) - gain, gain, noise=noise)
