"""Evidence among categories: each combination of parents has its own Dirichlet-distributed chances.

No one prior suits every table. Inheritance is nearly deterministic and risk factors barely move the
odds, so each family's evidence is averaged over priors from the one extreme to the other.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mbcore.core.compute import Floats, Ints, jit

# Each prior's strength in samples, and how far it leans from equal chances to the child's overall shares.
STRENGTHS = np.array([0.15, 0.4, 0.6, 1.5, 2, 4, 10, 40])
LEANS = np.array([0.5, 0.2, 0.8, 0.2, 0.8, 0.3, 0.9, 1])
_PRIORS = len(STRENGTHS)

Codes = NDArray[np.int32]


class Flagged(NamedTuple):
    codes: Codes  # variables × samples
    flags: NDArray[np.uint8]  # samples × each level of each variable, then a 1 that stands for no variable
    starts: Ints  # where each variable's levels begin


class Gammas(NamedTuple):
    """log Γ(prior + count) − log Γ(prior), for each level of a child and then for their total."""

    values: Floats  # row starts[level] + count; a column for each prior
    starts: Ints


@jit
def flagged(codes: Codes, levels: Ints) -> Flagged:
    starts = np.zeros(len(levels) + 2, np.int64)
    starts[1:-1] = np.cumsum(levels)
    starts[-1] = starts[-2] + 1
    flags = np.zeros((codes.shape[1], -(-starts[-1] // 32) * 32), np.uint8)  # whole vector registers
    for sample in range(codes.shape[1]):
        for variable in range(len(levels)):
            flags[sample, starts[variable] + codes[variable, sample]] = 1
    flags[:, starts[-2]] = 1
    return Flagged(codes, flags, starts)


def gamma_table(child: Codes) -> Gammas:
    sizes = np.bincount(child)
    priors = STRENGTHS * (LEANS * sizes[:, None] / len(child) + (1 - LEANS) / len(sizes))
    sizes, priors = np.append(sizes, len(child)), np.vstack([priors, STRENGTHS])
    starts = np.append(0, np.cumsum(sizes + 1))
    values = np.zeros((starts[-1], _PRIORS))
    for start, size, prior in zip(starts, sizes, priors, strict=False):
        values[start + 1 : start + 1 + size] = np.log(prior + np.arange(size)[:, None]).cumsum(axis=0)
    return Gammas(values, starts[:-1])


@jit(fastmath=True)
def extended(
    child: Codes,
    gammas: Floats,
    gamma_starts: Ints,
    parents: Ints,
    codes: Codes,
    flags: NDArray[np.uint8],
    starts: Ints,
) -> Floats:
    """For each row of `parents`, the log evidence with each variable added, and last with none.

    Adding up the flags of the samples in one combination of parents counts for all variables at once.
    """
    samples, width, size = len(child), flags.shape[1], len(starts) - 1
    scores, evidence = np.empty((len(parents), size)), np.empty((width, _PRIORS))
    counts = np.zeros((len(gamma_starts), width), np.uint32)
    for base in range(len(parents)):
        order, combination = _grouped(parents[base], codes, starts)
        evidence.fill(0.0)
        for place in range(samples):
            sample = order[place]
            row, flag = counts[child[sample]], flags[sample]
            for column in range(width):
                row[column] += flag[column]
            if place + 1 == samples or combination[order[place + 1]] != combination[sample]:
                _settle(counts, gammas, gamma_starts, evidence, starts[-1])
        for variable in range(size):
            total = evidence[starts[variable]]
            for column in range(starts[variable] + 1, starts[variable + 1]):
                for prior in range(_PRIORS):
                    total[prior] += evidence[column, prior]
            best, mixture = total[0], 0.0
            for prior in range(_PRIORS):
                best = max(best, total[prior])
            for prior in range(_PRIORS):
                mixture += np.exp(total[prior] - best)
            scores[base, variable] = best + np.log(mixture / _PRIORS)
    return scores


@jit
def _grouped(parents: Ints, codes: Codes, starts: Ints) -> tuple[Ints, Ints]:
    """The samples radix-sorted by their combination of parents, and a number for each one's combination."""
    samples = codes.shape[1]
    order, spare, combination = np.arange(samples), np.arange(samples), np.zeros(samples, np.int64)
    for parent in parents:
        if parent < 0:
            break
        levels = starts[parent + 1] - starts[parent]
        places = np.zeros(levels + 1, np.int64)
        for sample in range(samples):
            places[codes[parent, sample] + 1] += 1
            combination[sample] = combination[sample] * levels + codes[parent, sample]
        for level in range(levels):
            places[level + 1] += places[level]
        for each in order:
            spare[places[codes[parent, each]]] = each
            places[codes[parent, each]] += 1
        order, spare = spare, order
    return order, combination


@jit(fastmath=True)
def _settle(counts: NDArray[np.uint32], gammas: Floats, starts: Ints, evidence: Floats, used: int) -> None:
    """Add the evidence of one combination, and clear its counts."""
    total = len(counts) - 1
    for level in range(total + 1):
        if counts[level, used - 1] == 0:
            continue
        sign, own = 1.0 if level < total else -1.0, gammas[starts[level] :]
        for column in range(used):
            count = counts[level, column]
            for prior in range(_PRIORS):
                evidence[column, prior] += sign * own[count, prior]
        for column in range(used if level < total else 0):
            counts[total, column] += counts[level, column]
        for column in range(used):
            counts[level, column] = 0
