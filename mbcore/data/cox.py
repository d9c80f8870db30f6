"""Cox's proportional hazards model under a design, with Efron's treatment of ties, for many genes at once."""

from functools import cached_property

import numpy as np

from mbcore.core.compute import Floats, Ints
from mbcore.data.design import Design, indicators, orthonormal

# A grouping that is adjusted for gets a coefficient for each group, as in `~ gene + sex`. If the groups are
# too many or too small for that, each gets a baseline hazard of its own, as in `~ gene + strata(site)`.
_MOST_GROUPS_AS_TERMS = 6
_FEWEST_EVENTS_A_TERM = 5
_MOST_STEPS = 20
_SETTLED = 1e-5  # a step that changes no log hazard by more than this is the last
_SAFE_STEP = 1.5  # a Newton step that spreads the log hazards by less than this cannot overshoot
_RIDGE = 1e-10  # keeps a term that no event informs from making the equations singular


class Cox:
    """The model of these follow-up times. Inside, arrays are samples × genes, longest follow-up first."""

    def __init__(self, time: Floats, event: np.ndarray, design: Design) -> None:
        from scipy import sparse

        strata, terms = _strata_and_terms(event, design)
        self.order = np.lexsort((event, -time, strata))
        self.event, self.terms = event[self.order], terms[:, self.order].T
        strata, time = strata[self.order], time[self.order]

        # An event's risk set is a stretch of samples, so its sum is a difference of running totals.
        rows = np.flatnonzero(self.event)
        new_tie = np.r_[True, (np.diff(time[rows]) != 0) | (np.diff(strata[rows]) != 0)]
        tie = new_tie.cumsum() - 1
        first, size = rows[new_tie][tie], np.bincount(tie)[tie]
        gone = (rows - first) / size  # Efron: tied events leave the risk set by equal shares
        ends = np.r_[first + size, first, np.searchsorted(strata, strata[rows])]
        self._from_totals = sparse.csr_array(
            (np.r_[1 - gone, gone, -np.ones(len(rows))], (np.tile(np.arange(len(rows)), 3), ends)),
            (len(rows), len(time) + 1),
        )[:, 1:]

    @cached_property
    def expected(self) -> Floats:
        """How many events each sample's follow-up should have brought, going by the design alone."""
        risk = np.exp(self.terms @ self._without_genes)[:, None]
        return self._expected(risk, self._at_risk(risk))[np.argsort(self.order), 0]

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
        return self.event @ log_hazards - np.log(self._at_risk(np.exp(log_hazards))).sum(axis=0)

    @cached_property
    def _without_genes(self) -> Floats:
        terms = self.terms.shape[1]
        if not terms:
            return np.zeros(0)
        return self._maximise(np.zeros((1, terms + 1)), np.zeros((len(self.event), 1)))[0][0, :-1]

    def _maximise(self, coefficients: Floats, genes: Floats) -> tuple[Floats, Floats]:
        """Newton's method. Each row of coefficients has the design's terms, then its gene."""
        variances, moving = np.empty(len(coefficients)), np.arange(len(coefficients))
        for _ in range(_MOST_STEPS):
            slope, information = self._derivatives(coefficients[moving], genes)
            inverse = np.linalg.inv(information + _RIDGE * np.eye(slope.shape[1]))
            step = np.vecdot(inverse, slope[:, None])
            reach = np.ptp(self._log_hazards(step, genes), axis=0)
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

    def _derivatives(self, coefficients: Floats, genes: Floats) -> tuple[Floats, Floats]:
        """Of each gene's log partial likelihood: its slope, and its curvature with the sign changed."""
        risk = np.exp(self._log_hazards(coefficients, genes))
        totals = self._at_risk(risk)
        expected = self._expected(risk, totals)
        columns = [*self.terms.T[:, :, None], genes]
        means = np.stack([self._at_risk(risk * column) / totals for column in columns])
        slope, information = np.empty(coefficients.shape), -np.einsum("aeg,beg->gab", means, means)
        for place, column in enumerate(columns):
            weighted = expected * column
            slope[:, place] = self.event @ column - weighted.sum(axis=0)
            information[:, place, :-1] += weighted.T @ self.terms
            information[:, place, -1] += np.einsum("sg,sg->g", weighted, genes)
        return slope, information

    def _at_risk(self, values: Floats) -> Floats:
        """For each event, the sum over the samples that were still at risk."""
        return self._from_totals @ values.cumsum(axis=0)

    def _expected(self, risk: Floats, totals: Floats) -> Floats:
        return risk * (self._from_totals.T @ (1 / totals))[::-1].cumsum(axis=0)[::-1]


def _strata_and_terms(event: np.ndarray, design: Design) -> tuple[Ints, Floats]:
    events = np.bincount(design.blocks, event)
    strata, terms = design.blocks, design.covariates
    if len(events) <= _MOST_GROUPS_AS_TERMS and events.min() >= _FEWEST_EVENTS_A_TERM:
        strata, terms = np.zeros_like(strata), np.vstack([indicators(strata)[1:], terms])
    if len(terms):
        within = Design(strata, terms[:0], design.units).residuals(terms)
        terms = orthonormal(within) * np.sqrt(design.samples)
    return strata, terms
