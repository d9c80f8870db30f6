"""The penalised likelihood of many small regressions, from one matrix of correlations."""

import numpy as np

from mbcore.blankets.auto.constants import TIGHT
from mbcore.core.compute import Floats, Ints, jit

CURVES = 3  # for each variable, beside its square
RIDGE = 1e-6  # keeps the evidence finite where some genes fix another exactly
_FAINT = 1e-3  # a curve with less variance of its own than this is a straight line
_IMPOSSIBLE = -1e300


@jit(fastmath=True)
def extend(
    gram: Floats,
    starts: Ints,
    terms: Ints,
    costs: tuple[float, float, float, float, float],
    samples: int,
    child: int,
    parents: Ints,
    ceiling: float = 0.0,
) -> Floats:
    """As `model.Extend`. The costs are of a link, a further contrast and a curve, then of luck and tightness.

    Each feature's gain is the log ratio of two variances: what the features so far leave of it, and what
    they and the child leave. That is Wilks's lambda, so a child of several columns needs nothing more.
    The gains of a category level off at its `ceiling`.
    """
    link_cost, column_cost, term_cost, luckiest, tight_cost = costs
    size, most, width = len(terms), parents.shape[1] + 1, starts[child + 1] - starts[child]
    scores = np.empty((len(parents), size))
    room = starts[-1] + most * (most + CURVES)  # every column once, and a family's curves and products
    features, family = np.empty(room, np.int64), np.empty(most, np.int64)
    without, with_child = np.empty((room, room)), np.empty((room, room))  # the two Cholesky factors
    free, left = np.empty(room), np.empty(room)
    for base in range(len(parents)):
        known = taken = 0
        for parent in parents[base]:
            if parent >= 0:
                family[known], known, taken = parent, known + 1, taken | 1 << parent
        for added in range(size):
            if taken >> added & 1:  # `features` has no room for a parent's columns twice
                scores[base, added] = _IMPOSSIBLE
                continue
            family[known], members, used = added, known + (added != child), 0
            for place in range(-1, members):
                variable = child if place < 0 else family[place]
                for feature in range(starts[variable], starts[variable + 1]):
                    features[used], used = feature, used + 1
            required = used
            if members and required > samples / 2:
                scores[base, added] = _IMPOSSIBLE
                continue
            for place in range(members):
                for curve in range(CURVES):
                    features[used], used = terms[family[place], size + curve], used + 1
                for other in range(place + 1):
                    features[used], used = terms[family[place], family[other]], used + 1
            for place in range(used):
                free[place] = left[place] = 1 + RIDGE
            score = members * (column_cost - link_cost) - column_cost * width * (required - width)
            unexplained, distinct, fit = 1.0, 1.0, 0.0
            for step in range(used):
                pivot = step
                if step >= required:  # the best curve or product, if it earns its cost
                    cost, ratio = term_cost + column_cost * (width - 1), 1.0
                    for place in range(required, used):
                        if free[place] + _FAINT > ratio * (left[place] + _FAINT):
                            pivot, ratio = place, (free[place] + _FAINT) / (left[place] + _FAINT)
                    more = fit + 0.5 * (samples - 2 - step) * np.log(ratio)
                    if step > samples / 4 or levelled(more, ceiling) - levelled(fit, ceiling) < cost:
                        break
                    score -= cost
                if step >= width:
                    luck = (0.5 * width + luckiest) * (step - 1) / (samples - 1 - step)
                    fit += 0.5 * (samples - 2) * np.log(free[pivot] / left[pivot])
                    score -= luck
                    if step < required:
                        unexplained *= left[pivot] / free[pivot]
                        distinct *= free[pivot] + TIGHT
                    _eliminate(gram, features, without, free, step - width, pivot, used)
                _eliminate(gram, features, with_child, left, step, pivot, used)
            score += levelled(fit, ceiling)
            # Links cost more in a tight cluster, where its members pass for one another. Like the
            # likelihood, this term is the same for all networks that data cannot tell apart.
            scores[base, added] = score + tight_cost * np.log(
                distinct * (unexplained + TIGHT) ** (members + 1)
            )
    return scores


@jit(fastmath=True)
def levelled(gain: float, ceiling: float) -> float:
    """No genes can explain more of a category than its entropy, though a straight line may seem to.

    For normal genes this is close to the gain of logistic regression. A `ceiling` of 0 is none.
    """
    return ceiling * np.tanh(gain / ceiling) if ceiling > 0 and gain > 0 else gain


@jit(fastmath=True, inline="always")
def _eliminate(
    gram: Floats, features: Ints, factor: Floats, rest: Floats, step: int, pivot: int, used: int
) -> None:
    """One more row of a Cholesky factor, and what it leaves of each feature's variance."""
    row, source, scale = factor[step], gram[features[pivot]], 1 / np.sqrt(rest[pivot])
    for place in range(used):
        row[place] = source[np.uint64(features[place])]
    for earlier in range(step):
        weight, other = factor[earlier, pivot], factor[earlier]
        for place in range(used):
            row[place] -= weight * other[place]
    for place in range(used):
        row[place] *= scale
        rest[place] = max(rest[place] - row[place] * row[place], 0.5 * RIDGE)
    rest[pivot] = 0.5 * RIDGE
