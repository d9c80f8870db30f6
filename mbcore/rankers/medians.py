"""The median of the non-zero distances between numbers, without listing the pairs."""

import numpy as np

from mbcore.core.compute import Floats, Ints, jit


@jit
def median_distance(ordered: Floats) -> float:
    """For sorted numbers. Narrows a bracket of actual distances by counting those within a trial value."""
    n = len(ordered)
    zeros = run = 0
    for a in range(1, n):
        run = run + 1 if ordered[a] == ordered[a - 1] else 0
        zeros += run
    pairs = n * (n - 1) // 2 - zeros
    if pairs == 0:
        return 0.0
    wanted = (pairs + 1) // 2  # the place of the lower middle distance, from 1
    ends = np.zeros(n, np.int64)
    low, high = 0.0, ordered[-1] - ordered[0]
    trial = 0.707 * (ordered[3 * n // 4] - ordered[n // 4])  # right for a normal distribution
    step = 0
    while True:
        if not low <= trial < high or (step > 8 and step % 2):
            trial = np.sqrt(low) * np.sqrt(high) if low else high / 8
            if not low <= trial < high:
                trial = low
        within, below, above = _count_within(ordered, trial, ends, step == 0)
        missing = wanted - (within - zeros)
        if missing < 0 and below <= low:  # a run of equal distances holds both middles
            return below
        if missing == 0:
            return below if pairs % 2 else (below + above) / 2
        # Aim by the count's rough proportion to the trial, but move by at least one actual distance.
        trial *= 1 + 1.15 * missing / max(within - zeros, wanted / 4)
        if missing > 0:
            low, trial = above, max(trial, above)
        else:
            high, trial = below, min(trial, below * (1 - 1e-15))
        step += 1


@jit
def _count_within(ordered: Floats, reach: float, ends: Ints, first: bool) -> tuple[int, float, float]:
    """How many pairs lie within reach, and the nearest distances on either side of it.

    ends[a] is the last place within reach of place a. It barely moves from one trial to the next.
    """
    last, one = np.uint64(len(ordered) - 1), np.uint64(1)  # unsigned indices skip the test for negatives
    within, below, above, end = 0, 0.0, np.inf, np.uint64(0)
    for a in range(len(ordered)):
        value = ordered[a]
        if not first:
            end = np.uint64(ends[a])
        inside = ordered[end] - value
        while inside > reach:
            end -= one
            inside = ordered[end] - value
        while end < last:
            outside = ordered[end + one] - value
            if outside > reach:
                above = outside if outside < above else above
                break
            end, inside = end + one, outside
        ends[a] = end
        within += int(ends[a]) - a
        below = inside if inside > below else below
    return within, below, above
