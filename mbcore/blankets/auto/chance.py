"""Whether anything is tied to the target at all, by a test that assumes nothing about distributions."""

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.model import Model
from mbcore.core.progress import Progress
from mbcore.data.variables import Variables

_AT_ONCE = 20


def beats_chance(model: Model, variables: Variables, best: float, progress: Progress) -> bool:
    """Whether the `best` gene's evidence exceeds that of the best gene for nearly every shuffled target."""
    random, target, matched = np.random.default_rng(0), variables.target_row, 0
    for done in range(_AT_ONCE, constants.SHUFFLES + 1, _AT_ONCE):
        progress.check()
        gains = model.marginal(target, variables.design.shuffles(_AT_ONCE, random))
        lucky = np.delete(gains, target, axis=1).max(axis=1)
        matched += int((lucky >= best - 1e-5).sum())
        if matched + 1 > constants.FALSE_ALARMS * (constants.SHUFFLES + 1):
            return False
        if not matched and done >= 2 / constants.FALSE_ALARMS and best > lucky.max() + 5:  # no contest
            break
    return True
