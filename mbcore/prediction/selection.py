"""Choosing a panel's genes and weights from training samples alone."""

from dataclasses import dataclass

import numpy as np

from mbcore.core.compute import Floats, Ints
from mbcore.core.methods.panels import LARGEST_PANEL
from mbcore.core.progress import Progress
from mbcore.prediction.outcomes import Outcome, spreads

FOLDS = 5
# Under the first penalty the genes get near-equal votes, which is best on most tumour cohorts. The others
# let genes correct each other, which is best when there is little noise.
_PENALTIES = (8.0, 0.3, 0.01)
_SHORTLIST = 1000  # genes for each output
_GENES_PER_ROOT_SAMPLE = 2 / 3  # the usual size: 5 genes for 50 samples, 9 for 200
_PRICE_OF_A_GENE = 0.004  # as a share of the target's variance
_CLEAR_LEAD = 3  # standard errors; of sixty choices, one often leads by two through luck


@dataclass(frozen=True, eq=False)
class Path:
    """Panels of 1, 2, 3… genes, each holding the one before."""

    rows: Ints  # of the features, in the order of entry
    weights: Floats  # sizes × outputs × rows

    def sums(self, features: Floats, samples: Ints) -> Floats:
        """Sizes × outputs × samples."""
        return self.weights @ features[np.ix_(self.rows, samples)]


@dataclass(frozen=True, eq=False)
class Fit:
    path: Path
    size: int
    held_out: Floats  # the inner folds' sums along the path, which calibrate it
    outcome: Outcome

    def model(self, size: int) -> tuple[Floats, Floats]:
        """The intercepts, and the coefficients of the first `size` rows of the path."""
        intercepts, slopes = self.outcome.calibration(self.held_out[size - 1])
        return intercepts, slopes[:, None] * self.path.weights[size - 1, :, :size]

    def predict(self, features: Floats, samples: Ints, size: int) -> Floats:
        intercepts, coefficients = self.model(size)
        return intercepts[:, None] + coefficients @ features[np.ix_(self.path.rows[:size], samples)]


def fit(
    features: Floats, everyone: Outcome, training: Ints, size: int | None, seed: int, progress: Progress
) -> tuple[Fit, Fit]:
    """The panel of these samples, and one of as many genes that are simply the most correlated.

    `features` are standardised rows. The penalty and the size are chosen by an inner cross-validation.
    """
    outcome = everyone.take(training)
    folds, coded = outcome.design.folds(FOLDS, outcome.strata, seed), outcome.coded()
    longest = min(LARGEST_PANEL, len(features))
    sums = np.empty((len(_PENALTIES) + 1, longest, *coded.shape))
    for fold in range(FOLDS):
        progress.check()
        held = folds == fold
        for way, path in enumerate(_paths(features, everyone, training[~held], longest)):
            sums[way][..., held] = path.sums(features, training[held])
    way, size = _choose(sums[:-1], coded, outcome.design.units, size)
    paths = _paths(features, everyone, training, longest)
    return Fit(paths[way], size, sums[way], outcome), Fit(paths[-1], size, sums[-1], outcome)


def _paths(features: Floats, everyone: Outcome, training: Ints, longest: int) -> list[Path]:
    """One for each penalty, and last the most correlated genes."""
    outcome = everyone.take(training)
    coded = outcome.coded()
    padded = np.zeros((len(coded), features.shape[1]))  # spares a copy of the whole table
    padded[:, training] = coded
    shortlist = np.unique(np.argsort(-np.abs(padded @ features.T), axis=1, kind="stable")[:, :_SHORTLIST])
    genes = outcome.design.residuals(features[np.ix_(shortlist, training)])
    scales = spreads(genes)
    genes /= scales[:, None]
    found = [_forward(genes, coded, penalty, longest, residual=True) for penalty in _PENALTIES]
    found.append(_forward(genes, coded, _PENALTIES[0], longest, residual=False))
    return [Path(shortlist[path.rows], path.weights / scales[path.rows]) for path in found]


def _forward(genes: Floats, coded: Floats, penalty: float, longest: int, *, residual: bool) -> Path:
    """Add the gene closest to what the ridge regression on those before it leaves, or else to the target."""
    samples = genes.shape[1]
    with_target = genes @ coded.T / samples
    with_chosen, weights = np.empty((len(genes), longest)), np.zeros((longest, len(coded), longest))
    rows: list[int] = []
    left = with_target
    for size in range(1, longest + 1):
        closeness = np.square(left).sum(axis=1)
        closeness[rows] = -1
        rows.append(int(closeness.argmax()))
        with_chosen[:, size - 1] = genes @ genes[rows[-1]] / samples
        solved = np.linalg.solve(with_chosen[rows, :size] + penalty * np.eye(size), with_target[rows])
        weights[size - 1, :, :size] = solved.T
        if residual:
            left = with_target - with_chosen[:, :size] @ solved
    return Path(np.array(rows), weights)


def _choose(sums: Floats, coded: Floats, units: Ints, size: int | None) -> tuple[int, int]:
    """The place of a penalty, and a size: the usual ones, unless others clearly predict better."""
    outputs, samples = coded.shape
    sizes = np.arange(1, sums.shape[1] + 1)
    usual = min(size or max(round(_GENES_PER_ROOT_SAMPLE * samples**0.5), 2 * outputs), len(sizes))
    slopes = (np.vecdot(sums, coded) / np.vecdot(sums, sums).clip(1e-300)).clip(0)
    errors = np.square(coded - slopes[..., None] * sums).sum(axis=2) / (np.square(coded).sum() or 1)
    gains = errors[0, usual - 1] - errors
    by_unit = np.apply_along_axis(lambda gain: np.bincount(units, gain), 2, gains)
    doubt = by_unit.std(axis=2) * np.sqrt(by_unit.shape[2])
    merit = by_unit.sum(axis=2) - _CLEAR_LEAD * doubt - _PRICE_OF_A_GENE * sizes
    merit[~slopes.any(axis=2)] = -np.inf  # it predicts the reverse
    merit[0, usual - 1] = -_PRICE_OF_A_GENE * usual
    if size:
        merit[:, sizes != usual] = -np.inf
    way, place = np.unravel_index(merit.argmax(), merit.shape)
    return int(way), int(sizes[place])
