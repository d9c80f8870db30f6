"""Telling hidden factors from the graph itself, where there are samples enough to do so.

A network has strong principal components of its own, so the data's are only a first guess. Once the links
are taken out, the residuals are unrelated but for the true factors. Guess and graph then refine each other.
Weak factors wait until the strong ones have settled: most are the network's own, and once in, they stay.
A factor is shrunk to the level of noise, not removed: among few genes, removing it would tie them together.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import linalg

from mbcore.core.compute import Floats, Ints
from mbcore.core.progress import Progress
from mbcore.graphs.orders.checking import residuals
from mbcore.graphs.orders.evidence import Measurements
from mbcore.graphs.orders.search import COOLING, ENOUGH, HOT, OrderSearch, round_stage

_FURTHER = 8  # times its last gain is the most that refining is expected to add
_CLEAR = 1.1  # times the largest variance that unrelated residuals would give
_ABSORBING = 80  # among so few variables, false links can take up a factor entirely
_WEAK = 30  # times less variance than the strongest factor has
_MOST_FACTORS, _MOST_ROUNDS, _STRONG_ROUNDS = 50, 24, 18
_MOST_STEPS, _STEPPED = 8, 800  # between two rounds: steps, and steps times variables


class Shrunk(NamedTuple):
    evidence: Measurements
    whole: Floats  # the rows with their factors, in the same units
    factors: int
    cost: float  # in log evidence: the variance that the factors carry, and their loadings


def is_suspect(evidence: Measurements, arrows: Ints) -> bool:
    """Whether a graph's residuals still move together, or it has links enough to have hidden that."""
    if evidence.size <= _ABSORBING:
        return len(arrows) > evidence.size
    left = residuals(evidence, arrows, evidence.rows)
    return len(_leading(left, evidence.samples, 1.0)[0]) > 0


def with_factors(
    whole: Measurements, search: OrderSearch, to_beat: float, progress: Progress
) -> Shrunk | None:
    """Run the search, estimating the factors afresh before each round. None if it cannot beat that score."""
    shrunk = trial = _shrunk(whole, *_leading(whole.rows, whole.samples, _CLEAR), first=True)
    best, strong_only = -math.inf, True
    for done in range(_MOST_ROUNDS):
        if not trial.factors:
            return None
        trial.evidence.prepare(Progress())
        search.round(trial.evidence, HOT, round_stage(progress, done))
        gain = search.score - trial.cost - best
        if gain > 0:
            shrunk, best = trial, search.score - trial.cost
        stalled = gain < ENOUGH * whole.size or best + _FURTHER * gain < to_beat
        if stalled and not strong_only:
            break
        strong_only &= not stalled and done < _STRONG_ROUNDS
        trial = _refitted(whole, shrunk, search.arrows, strong_only)
    search.round(shrunk.evidence, COOLING, round_stage(progress, done + 1))
    return shrunk if search.score - shrunk.cost > to_beat else None


def _refitted(whole: Measurements, shrunk: Shrunk, arrows: Ints, strong_only: bool) -> Shrunk:
    """The factors that these links leave. Among few variables they settle slowly, in many cheap steps."""
    most = _MOST_FACTORS
    for _ in range(max(1, min(_MOST_STEPS, _STEPPED // whole.size))):
        left = residuals(shrunk.evidence, arrows, shrunk.whole)
        variances, directions = _leading(left, whole.samples, _CLEAR)
        if strong_only:
            most = min(most, int(np.sum(variances > variances.max(initial=0) / _WEAK)))
        shrunk = _shrunk(whole, variances[:most], directions[:most], first=False)
        most = shrunk.factors  # a step adds none, or chance ones would feed on themselves
    return shrunk


def _shrunk(whole: Measurements, variances: Floats, directions: Floats, first: bool) -> Shrunk:
    width, samples = len(whole.rows), whole.samples
    # Residuals are scaled to their own noise. The data are not, so theirs is what the factors leave.
    noise = (width - variances.sum()) / (width - len(variances)) if first else 1.0
    kept = np.sqrt(max(noise, 0) * max(1, width / samples) / variances).clip(max=1)
    rows = whole.rows - (whole.rows @ directions.T * (1 - kept)) @ directions
    lengths = np.linalg.norm(rows, axis=1) / np.linalg.norm(whole.rows, axis=1)
    evidence = Measurements(rows / lengths[:, None], whole.starts, samples)
    volume = np.log(lengths).sum() - np.log(kept).sum()
    cost = samples * volume + len(variances) * width * math.log(samples) / 2
    return Shrunk(evidence, whole.rows / lengths[:, None], len(variances), cost)


def _leading(rows: Floats, samples: int, ratio: float) -> tuple[Floats, Floats]:
    """The variances that stand this far above the Marchenko-Pastur edge, and their directions in samples."""
    bar = ratio * (1 + math.sqrt(len(rows) / samples)) ** 2
    variances, vectors = linalg.eigh(rows @ rows.T, subset_by_value=(bar, np.inf))
    most = min(_MOST_FACTORS, min(len(rows), samples) // 4)
    variances, vectors = variances[::-1][:most], vectors.T[::-1][:most]
    return variances, vectors @ rows / np.sqrt(variances)[:, None]
