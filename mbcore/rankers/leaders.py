"""Exact ExcCD gains where they matter, and checked estimates for the rest."""

import numpy as np

from mbcore.core.compute import Floats, Ints
from mbcore.core.progress import Progress
from mbcore.rankers.estimates import estimate
from mbcore.rankers.ridge import KernelRidge

LEADERS = 100
_SAFETY = 5.0  # the margin, in multiples of the worst error seen
_MOST_DISORDER = 2e-4  # 1 − Spearman, as forecast from the probes; the promise is 1e-3
_CLOSE, _ROUGH = 1e-3, 1e-2  # the tolerances of a probe and of a refined estimate


def leading_gains(fit: KernelRidge, progress: Progress) -> tuple[Floats, np.ndarray]:
    """The gains, and which of them are estimates.

    A gene whose estimate plus a margin reaches the 100th exact gain is refined, and scored exactly if it may
    still reach it. The margin is learnt from the errors met on this table: among the leaders, the most
    doubtful genes, and probes spread down the list. The probes also show whether the tail needs refining.
    """
    guess, doubt, odds = estimate(fit, progress.stage(0, 0.4))
    genes = np.arange(len(guess))
    gain, refined, exact = guess.copy(), np.zeros(len(genes), bool), np.zeros(len(genes), bool)

    def improve(some: Ints, until: float, roughly: bool) -> None:
        part = progress.stage(max(progress.fraction, 0.5), max(progress.fraction, until))
        gain[some] = fit.gains(some, part, _ROUGH) if roughly else fit.gains(some, part)
        refined[some], exact[some] = True, not roughly

    wanted = int(np.clip(4e6 / fit.kernel.problem.samples**2, 32, 128))  # more where they are cheap
    probes = np.argsort(-guess)[np.linspace(0, len(genes), 2 * wanted + 1).astype(int)[1::2]]
    checked = np.concatenate([probes, np.argsort(-doubt)[:8]])
    found = fit.gains(checked, progress.stage(0.4, 0.5), _CLOSE)
    worst = np.max(abs(found - guess[checked]) / doubt[checked])
    if _disorder(guess, guess[probes], found[:wanted]) > _MOST_DISORDER:
        improve(genes, 0.75, roughly=True)

    improve(np.argsort(-gain)[:LEADERS], 0.95, roughly=False)
    while True:
        worst = max(worst, np.max(abs(gain - guess) / doubt))
        # What the iteration left undone is at most its tolerance over 1 − leverage.
        margin = _SAFETY * np.where(refined, _ROUGH * (1 + odds) * abs(gain), worst * doubt)
        rivals = ~exact & (gain + margin >= np.sort(gain[exact])[-LEADERS])
        if not rivals.any():
            return gain, ~exact
        rough = genes[rivals & ~refined]
        improve(rough if rough.size else genes[rivals], 1, roughly=bool(rough.size))


def _disorder(guesses: Floats, probed: Floats, found: Floats) -> float:
    """1 − Spearman, from how far the probes move in the list, apart from a drift that they share."""
    ordered = np.sort(guesses)
    moves = (np.searchsorted(ordered, found) - np.searchsorted(ordered, probed)) / len(ordered)
    return 3 * float(np.mean(np.diff(moves) ** 2))
