"""Cox's proportional hazards model under a design, with Efron's treatment of ties, for many genes at once."""

from functools import cached_property

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints, jit
from mbcore.data.design import Design, indicators, orthonormal

# A grouping that is adjusted for gets a coefficient for each group, as in `~ gene + sex`. If the groups are
# too many or too small for that, each gets a baseline hazard of its own, as in `~ gene + strata(site)`.
_MOST_GROUPS_AS_TERMS = 6
_FEWEST_EVENTS_A_TERM = 5
_MOST_STEPS = 20
_SETTLED = 1e-4  # a step that changes no log hazard by more than this is the last
_SAFE_STEP = 1.5  # a Newton step that spreads the log hazards by less than this cannot overshoot
_RIDGE = 1e-10  # keeps a term that no event informs from making the equations singular


class Cox:
    """The model of these follow-up times. Inside, arrays are samples × genes, longest follow-up first."""

    def __init__(self, time: Floats, event: np.ndarray, design: Design) -> None:
        strata, terms = _strata_and_terms(event, design)
        self.order = np.lexsort((event, -time, strata))
        self.event, self.terms = event[self.order], np.ascontiguousarray(terms[:, self.order].T)
        self.strata, time = strata[self.order], time[self.order]
        # Events at one time in one stratum form a tie. A censored sample stands alone.
        joins = self.event[:-1] & (np.diff(time) == 0) & (np.diff(self.strata) == 0)
        self.ties = np.r_[0, np.cumsum(~joins)]

    @cached_property
    def expected(self) -> Floats:
        """How many events each sample's follow-up should have brought, going by the design alone."""
        risk = np.exp(self.terms @ self._without_genes)
        hazard = pd.Series(self.event / self._sweep(risk[:, None], np.zeros((len(risk), 1)))[2][:, 0])
        tie = hazard.groupby(self.ties)
        earlier = hazard[::-1].groupby(self.strata[::-1]).cumsum()[::-1].groupby(self.ties).transform("first")
        absent = hazard * (1 - (tie.cumcount() + 1) / tie.transform("size"))  # from part of its own tie
        exposure = earlier - absent.groupby(self.ties).transform("sum")
        return (risk * exposure.to_numpy())[np.argsort(self.order)]

    def fit(self, genes: Floats) -> tuple[Floats, Floats]:
        """The log hazard ratio for a unit of each row, in a model of its own, and its standard error."""
        values, spread, start = self._begin(genes)
        coefficients, variances = self._maximise(start, values)
        return coefficients[:, -1] / spread, np.sqrt(variances) / spread

    def likelihood_ratio(self, genes: Floats) -> Floats:
        """Twice what each row adds to the log partial likelihood: χ² with one degree of freedom."""
        values, _, start = self._begin(genes)
        before = self._log_likelihood(start, values)
        return 2 * (self._log_likelihood(self._maximise(start, values)[0], values) - before).clip(0)

    def _begin(self, genes: Floats) -> tuple[Floats, Floats, Floats]:
        """The genes standardised, their standard deviations, and the coefficients if none mattered."""
        values = np.ascontiguousarray(genes[:, self.order].T)
        values -= values.mean(axis=0)
        spread = values.std(axis=0)
        return values / spread, spread, np.tile(np.r_[self._without_genes, 0], (len(genes), 1))

    def _log_likelihood(self, coefficients: Floats, genes: Floats) -> Floats:
        log_hazards = self._log_hazards(coefficients, genes)
        return self.event @ (log_hazards - np.log(self._sweep(np.exp(log_hazards), genes)[2]))

    @cached_property
    def _without_genes(self) -> Floats:
        terms = self.terms.shape[1]
        if not terms:
            return np.zeros(0)
        return self._maximise(np.zeros((1, terms + 1)), np.zeros((len(self.event), 1)))[0][0, :-1]

    def _maximise(self, coefficients: Floats, genes: Floats) -> tuple[Floats, Floats]:
        """Newton's method. Each row of coefficients has the design's terms, then its gene."""
        variances, moving = np.empty(len(coefficients)), np.arange(len(coefficients))
        term_ranges, gene_ranges = np.ptp(self.terms, axis=0), np.ptp(genes, axis=0)
        for _ in range(_MOST_STEPS):
            slope, information, _ = self._sweep(np.exp(self._log_hazards(coefficients[moving], genes)), genes)
            inverse = np.linalg.inv(information + _RIDGE * np.eye(slope.shape[1]))
            step = np.vecdot(inverse, slope[:, None])
            reach = np.abs(step[:, :-1]) @ term_ranges + np.abs(step[:, -1]) * gene_ranges[moving]
            damping = np.where(reach < _SAFE_STEP, 1, np.log1p(reach) / reach.clip(_SAFE_STEP))
            coefficients[moving] += step * damping[:, None]
            variances[moving] = np.abs(inverse[:, -1, -1])
            unsettled = reach > _SETTLED
            if not unsettled.any():
                break
            moving, genes = moving[unsettled], genes.compress(unsettled, axis=1)
        return coefficients, variances

    def _log_hazards(self, coefficients: Floats, genes: Floats) -> Floats:
        result = genes * coefficients[:, -1]
        if self.terms.size:
            result += self.terms @ coefficients[:, :-1].T
        return result

    def _sweep(self, risk: Floats, genes: Floats) -> tuple[Floats, Floats, Floats]:
        """Each gene's slope of the log likelihood, its information, and the total risk at each event."""
        slope, information, totals = _risk_sets(risk, genes, self.terms, self.event, self.ties, self.strata)
        return slope.T, information.T, totals


@jit(fastmath={"contract"})
def _risk_sets(
    risk: Floats, genes: Floats, terms: Floats, event: np.ndarray, ties: Ints, strata: Ints
) -> tuple[Floats, Floats, Floats]:
    """Samples enter the risk set from the longest follow-up down; tied events enter by equal shares."""
    (samples, width), size = genes.shape, terms.shape[1] + 1
    slope, information, totals = np.zeros((size, width)), np.zeros((size, size, width)), np.ones(genes.shape)
    # Sums of risk times the products of the terms, the gene and a last 1: of the risk set, and of a tie.
    sums, waiting = np.zeros((size + 1, size + 1, width)), np.zeros((size + 1, size + 1, width))
    values, means, first = np.ones((size + 1, width)), np.empty((size, width)), 0
    for sample in range(samples):
        if sample and strata[sample] != strata[sample - 1]:
            sums[:] = 0
        for a in range(size):
            for g in range(width):
                values[a, g] = terms[sample, a] if a < size - 1 else genes[sample, g]
        into = waiting if event[sample] else sums
        for a in range(size + 1):
            for b in range(a + 1):
                for g in range(width):
                    into[a, b, g] += risk[sample, g] * values[a, g] * values[b, g]
        if not event[sample]:
            first = sample + 1
            continue
        for a in range(size):
            for g in range(width):
                slope[a, g] += values[a, g]
        if sample + 1 < samples and ties[sample + 1] == ties[sample]:
            continue
        for place in range(first, sample + 1):
            _add(sums, waiting, 1 / (sample + 1 - first))
            for g in range(width):
                totals[place, g] = sums[size, size, g]
            _count_event(sums, means, slope, information)
        waiting[:] = 0
        first = sample + 1
    for a in range(size):
        for b in range(a):
            information[b, a] = information[a, b]
    return slope, information, totals


@jit(fastmath={"contract"})
def _add(sums: Floats, more: Floats, share: float) -> None:
    for a in range(len(sums)):
        for b in range(a + 1):
            for g in range(sums.shape[2]):
                sums[a, b, g] += share * more[a, b, g]


@jit(fastmath={"contract"})
def _count_event(sums: Floats, means: Floats, slope: Floats, information: Floats) -> None:
    """An event takes the risk set's means from the slope, and adds its covariances to the information."""
    size, width = means.shape
    for a in range(size):
        for g in range(width):
            means[a, g] = sums[size, a, g] / sums[size, size, g]
            slope[a, g] -= means[a, g]
        for b in range(a + 1):
            for g in range(width):
                information[a, b, g] += sums[a, b, g] / sums[size, size, g] - means[a, g] * means[b, g]


def _strata_and_terms(event: np.ndarray, design: Design) -> tuple[Ints, Floats]:
    events = np.bincount(design.blocks, event)
    strata, terms = design.blocks, design.covariates
    if len(events) <= _MOST_GROUPS_AS_TERMS and events.min() >= _FEWEST_EVENTS_A_TERM:
        strata, terms = np.zeros_like(strata), np.vstack([indicators(strata)[1:], terms])
    if len(terms):
        within = Design(strata, terms[:0], design.units).residuals(terms)
        terms = orthonormal(within) * np.sqrt(design.samples)
    return strata, terms
