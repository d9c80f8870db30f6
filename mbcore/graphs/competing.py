"""Regulators compete to explain each gene, so that one which merely follows the true one gets little credit.

A gene has a few effects, each from one regulator or none, as in SuSiE (Wang and others 2020). Most links come
from a few hubs, so a regulator that wins many genes starts ahead in the next round.
"""

from functools import partial

import numpy as np

from mbcore.core.compute import CACHED, Floats, Ints, in_threads, spans
from mbcore.core.progress import Progress

# Chosen on simulated kinetic, linear and compendium-like networks.
_EFFECTS, _ROUNDS = 4, 4
_NO_EFFECT = 3.0  # the log odds against an effect
_HEAD_START, _LEAST_SHARE = 1.5, 0.1  # a power of a regulator's genes, and a floor on them, over the average
_HOPELESS = -30  # a log weight; lower ones would underflow, which is slow


def credit(rows: Floats, targets: Floats, sources: Ints, df: int, progress: Progress) -> Floats:
    """Sources × targets: the chance that the source is among the target's effects. Rows have length one."""
    regulators = (np.sqrt(df) * rows[sources]).astype(np.float32)
    ties, alike = targets.astype(np.float32) @ regulators.T, regulators @ regulators.T / df
    chances, prior = np.empty_like(ties), np.zeros_like(ties[0])

    def compete(prior: Floats, part: slice) -> None:
        is_itself = np.arange(len(targets))[part, None] == sources
        chances[part] = _chances(ties[part].copy(), alike, np.where(is_itself, -np.inf, prior))

    for _, stage in progress.staged(range(_ROUNDS)):
        stage.report(0, "Letting the regulators compete")
        in_threads(partial(compete, prior), spans(len(targets), CACHED // len(sources)))
        shares = chances.sum(axis=0) / chances.sum(axis=0).mean()
        prior = _HEAD_START * np.log((shares + _LEAST_SHARE) / (1 + _LEAST_SHARE))
    return chances.T


def _chances(z: Floats, alike: Floats, prior: Floats) -> Floats:
    """Each effect takes the best regulator's part out of the z-scores, which are overwritten."""
    genes, total = np.arange(len(z)), np.zeros_like(z)
    nobody = _NO_EFFECT + float(np.log(len(alike)))
    for _ in range(_EFFECTS):
        evidence = z * z / 2 + prior
        best = evidence.argmax(axis=1)
        top = np.maximum(evidence[genes, best], nobody)[:, None]
        weights = np.exp(np.maximum(evidence - top, _HOPELESS))
        weights /= weights.sum(axis=1, keepdims=True) + np.exp(nobody - top)
        z -= alike[best] * (z[genes, best] * weights[genes, best])[:, None]
        total += weights
    return total.clip(max=1)
