"""The compiled parts of `auto` against their plain definitions."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from scipy.special import gammaln, logsumexp
from scipy.stats.contingency import association

from mbcore.blankets.auto import counts
from mbcore.blankets.auto.families import Families, bits
from mbcore.blankets.auto.fitting import CURVES, extend
from mbcore.blankets.auto.groups import best_overlap
from mbcore.blankets.auto.orders import draw_networks
from mbcore.core.progress import Progress
from mbcore.independence import dirichlet


@pytest.fixture
def categories():
    levels = np.array([3, 2, 4, 3, 2])
    codes = np.random.default_rng(0).integers(levels, size=(80, 5)).T
    codes[0, :50] = codes[2, :50] % 3
    return codes, counts.Counts(codes.astype(float), levels)


def dirichlet_evidence(child, parents):
    table = pd.crosstab([np.zeros(len(child)), *parents], child).to_numpy()
    scores = []
    for strength, lean in zip(dirichlet.STRENGTHS, dirichlet.LEANS, strict=True):
        prior = strength * (lean * table.sum(axis=0) / len(child) + (1 - lean) / table.shape[1])
        rows = gammaln(strength) - gammaln(strength + table.sum(axis=1))
        scores.append(rows.sum() + (gammaln(prior + table) - gammaln(prior)).sum())
    return logsumexp(scores, b=1 / len(scores))


@pytest.mark.parametrize("parents", [[], [2], [3, 1, 2]])
def test_counts_give_the_dirichlet_evidence(categories, parents):
    codes, model = categories
    scores = model.within(np.arange(5))(0, np.array([[*parents, -1]]))[0]
    assert scores[0] == pytest.approx(dirichlet_evidence(codes[0], codes[parents]))
    assert scores[4] == pytest.approx(dirichlet_evidence(codes[0], codes[[*parents, 4]]))
    assert model.screen(0, parents)[4] == pytest.approx(scores[4] - scores[0])


def test_similarity_of_categories_is_cramers_v(categories):
    codes, model = categories
    assert model.similarity(0)[2] == pytest.approx(association(pd.crosstab(codes[0], codes[2])))


@pytest.mark.parametrize(("term_cost", "taken"), [(1e9, []), (20.0, [5])])
def test_regression_evidence_is_wilks_lambda(term_cost, taken):
    n, x = 1000, np.random.default_rng(0).normal(size=(6, 1000))
    x[0] += x[2] + x[4] + x[5]  # the child is rows 0 and 1; row 5 is the one curve, and 6 is blank
    x[1] += x[3] - x[2]
    gram = np.eye(7)
    gram[:6, :6] = np.corrcoef(x)
    terms = np.full((4, 4 + CURVES), 6)
    terms[1, 4] = 5
    score = extend(
        gram + 1e-6 * np.eye(7),
        np.array([0, 2, 3, 4, 5]),
        terms,
        (2.0, 1.0, term_cost, 3.5, 0.25),
        n,
        0,
        np.array([[1, 2]]),
    )

    def log_det(rows):
        return np.linalg.slogdet(gram[np.ix_(rows, rows)])[1]

    given = [2, 3, 4, *taken]
    fit = 0.5 * (n - 2) * (log_det([0, 1]) + log_det(given) - log_det([0, 1, *given]))
    left = np.exp(log_det([0, 1, 2, 3, 4]) - log_det([2, 3, 4]) - log_det([0, 1]))
    tightness = np.log(left + 0.01)  # the parents are unrelated, so only the child's part counts
    assert score[0, 3] == pytest.approx(
        fit + tightness - 3 * (2 + 1) - len(taken) * (term_cost + 1), abs=0.06
    )


@pytest.mark.parametrize("steep", [0, 1750])
def test_sampled_networks_follow_the_exact_posterior(steep):
    size = 4
    scores = np.random.default_rng(0).normal(0, 0.6, (size, 2**size))
    for child, parent in (0, 1), (1, 0):  # a link so strong that plain weights would underflow
        scores[child, np.arange(2**size) >> parent & 1 == 1] += steep

    def lookup(child, parents):
        masks = np.where(parents < 0, 0, 1 << np.maximum(parents, 0)).sum(axis=1, keepdims=True)
        return scores[child, (masks | 1 << np.arange(size)) & ~(1 << child)]

    weights, chances = [], []
    for order in permutations(range(size)):
        weight, chance = 0, np.zeros((size, size))
        for place, child in enumerate(order):
            sets = [each for k in range(place + 1) for each in combinations(order[:place], k)]
            masks = np.array([sum(1 << parent for parent in each) for each in sets])
            total = logsumexp(scores[child, masks])
            weight, chance[child] = weight + total, np.exp(scores[child, masks] - total) @ bits(masks, size)
        weights.append(weight)
        chances.append(chance)
    exact = np.tensordot(np.exp(weights - logsumexp(weights)), chances, 1)
    networks = draw_networks(Families(lookup, size, np.zeros(14), Progress()), chains=4, sweeps=2000)
    np.testing.assert_allclose(bits(networks, size).mean(axis=0), exact, atol=0.025)


def test_the_reported_set_has_the_best_expected_overlap():
    blankets = [0b0010] * 4 + [0b0100] * 3 + [0b1000] * 3  # three genes compete for one place
    assert best_overlap(bits(np.array(blankets), 4)) == [1]
    blankets = [0b0110] * 6 + [0b0010] * 3 + [0b1010]
    assert best_overlap(bits(np.array(blankets), 4)) == [1, 2]
