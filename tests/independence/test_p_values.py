from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from mbcore.core.errors import DataError
from mbcore.data.encoding import encode
from mbcore.independence import make_test, tails
from tests.independence.definitions import g2_p, linear_p, linked_table

KINDS = {
    "numbers": (60, [0] * 7, "fisher-z", linear_p),
    "few numbers": (6, [0] * 7, "fisher-z", linear_p),
    "mixed": (80, [0, 3, 0, 2, 5, 0, 4], "mixed", linear_p),
    "many classes among numbers": (200, [0, 0, 12, 0, 0, 2, 0], "mixed", linear_p),
    "categories": (300, [2, 3, 4, 2, 3, 2, 3], "g2", g2_p),
    "many categories": (3000, [6, 3, 40, 2, 5, 4, 3], "g2", g2_p),
}


@pytest.mark.parametrize("kind", KINDS)
def test_p_values_equal_the_definition(kind):
    samples, classes, name, definition = KINDS[kind]
    variables = encode(linked_table(1, samples, classes))
    test, rng = make_test(variables), np.random.default_rng(0)
    assert test.name == name
    for size in [0, 1, 2, 3] * 4:
        x, *rest = rng.permutation(7)
        given, others = rest[:size], rest[size:]
        expected = [definition(variables, x, y, given) for y in others]
        np.testing.assert_allclose(np.exp(test.log_p(x, others, given)), expected, rtol=1e-7, atol=1e-250)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("always", [(), (6,)])
def test_separate_finds_the_largest_p_value_and_counts_what_it_could_not_run(kind, always):
    samples, classes, _, _ = KINDS[kind]
    test = make_test(encode(linked_table(2, samples, classes)))
    for x, y in combinations(range(6), 2):
        candidates = [each for each in range(6) if each not in (x, y)]
        sets = [(*always, *subset) for size in range(4) for subset in combinations(candidates, size)]
        log_p = np.array([test.log_p(x, [y], given)[0] for given in sets])
        found = test.separate(x, y, candidates, 3, always=always)
        assert found.skipped == np.isnan(log_p).sum()
        assert found.log_p == pytest.approx(np.nanmax(log_p))
        assert found.given == sets[np.nanargmax(log_p)]
        early = test.separate(x, y, candidates, 3, always=always, alpha=0.05)
        assert (early.log_p >= np.log(0.05)) == (found.log_p >= np.log(0.05))


def test_weakest_equals_separate_for_each_of_the_others():
    test = make_test(encode(linked_table(3, 200, [0] * 40)))
    others, candidates = np.arange(39, 0, -2), np.arange(1, 38)
    for size in (1, 2):
        log_p, _ = test.weakest(0, others, candidates, size, alpha=0.999)
        each = [test.separate(0, y, candidates[candidates != y], size, min_size=size).log_p for y in others]
        np.testing.assert_allclose(np.minimum(log_p, -0.002), np.minimum(each, -0.002))


def test_logs_stay_accurate_where_p_values_round_to_zero():
    for z in (0.0, 1.0, 34.9, 35.1, 300.0):
        assert tails.log_normal_tails(z) == pytest.approx(np.log(2) + special.log_ndtr(-z))
    assert tails.log_chi_square_tail(1e5, 2) == pytest.approx(-5e4)
    assert tails.log_beta_below(1e-10, 500.0, 1.0) == pytest.approx(500 * np.log(1e-10))


def test_the_mixed_test_is_calibrated_with_fifteen_samples():
    test = make_test(encode(linked_table(0, 15, [4, 0]).join(_noise(15, 20_000))))
    p_values = np.exp(test.log_p(0, np.arange(2, test.size), [1]))
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


def _noise(samples, genes):
    return pd.DataFrame(np.random.default_rng(1).standard_normal((samples, genes))).add_prefix("w")


def test_a_copy_in_the_set_makes_the_test_singular():
    for classes in ([0] * 3, [3] * 3):
        table = linked_table(0, 200, classes)
        test = make_test(encode(table.assign(v03=table["v00"])))
        assert np.isnan(test.log_p(0, [1], [3])).all()
        assert np.isnan(test.log_p(1, [0], [3])).all()
        assert test.log_p(0, [3], [1])[0] < -50


def test_a_perfect_fit_is_evidence_of_a_link():
    table = linked_table(0, 200, [0, 0])
    assert make_test(encode(table.assign(v02=table.sum(axis=1)))).log_p(2, [1], [0])[0] < -1000


def test_real_values_under_g2_are_refused_by_name():
    with pytest.raises(DataError, match="measurements: v01"):
        make_test(encode(linked_table(0, 50, [2, 0, 3])), "g2")


def test_classes_under_fisher_z_are_refused_by_name():
    with pytest.raises(DataError, match="classes: v02"):
        make_test(encode(linked_table(0, 50, [2, 0, 3])), "fisher-z")
