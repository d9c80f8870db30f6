from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mbcore.data.encoding import encode
from mbcore.independence import make_test
from mbcore.independence.qn import qn
from tests.independence.definitions import linear_p, linked_table


def plain_qn(values):
    half = len(values) // 2 + 1
    return sorted(abs(a - b) for a, b in combinations(values, 2))[half * (half - 1) // 2 - 1]


@pytest.mark.parametrize("samples", [4, 5, 17, 60])
def test_qn_equals_the_definition_with_ties_and_heavy_tails(samples):
    rng = np.random.default_rng(samples)
    shape = (30, samples)
    rows = np.concatenate([rng.normal(size=shape), rng.standard_cauchy(shape) ** 5, rng.poisson(1, shape)])
    np.testing.assert_array_equal(qn(np.sort(rows, axis=1)), [plain_qn(row) for row in rows])


def test_the_qn_test_is_fisher_z_on_qn_correlations():
    variables = encode(linked_table(0, 50, [0] * 4))
    scaled = [row / plain_qn(row) for row in variables.values]
    plus, minus = (
        np.array([[plain_qn(u + sign * v) ** 2 for u in scaled] for v in scaled]) for sign in (1, -1)
    )
    precision = np.linalg.inv((plus - minus) / (plus + minus))
    r = precision[0, 3] / np.sqrt(precision[0, 0] * precision[3, 3])
    expected = 2 * stats.norm.sf(abs(np.arctanh(r)) * np.sqrt(0.78 * 50 - 2 - 3))
    assert np.exp(make_test(variables, "qn").log_p(0, [3], [1, 2])) == pytest.approx([expected])


def test_the_rank_test_is_the_mixed_test_on_ranks():
    table = linked_table(0, 50, [0, 3, 0, 0])
    ranked = encode(table.assign(**table.select_dtypes("number").rank()))
    found = make_test(encode(table.assign(v00=np.exp(table["v00"]))), "rank").log_p(0, [1, 2], [3])
    assert np.exp(found) == pytest.approx([linear_p(ranked, 0, y, [3]) for y in (1, 2)])


@pytest.mark.parametrize("name", ["rank", "qn"])
def test_unrelated_genes_are_linked_at_about_the_rate_alpha(name):
    test = make_test(encode(pd.DataFrame(np.random.default_rng(0).standard_normal((40, 1000)))), name)
    p_values = np.exp([test.log_p(x, np.arange(10, 1000), [9]) for x in range(9)])
    assert 0.035 < (p_values < 0.05).mean() < 0.065


def test_qn_falls_back_on_ranks_for_a_gene_that_is_mostly_zero():
    table = linked_table(0, 100, [0, 0])
    variables = encode(table.assign(v01=table["v00"].clip(lower=1)))
    assert make_test(variables, "qn").log_p(0, [1])[0] < np.log(1e-6)
