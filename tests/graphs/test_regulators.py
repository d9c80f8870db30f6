import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import mbcore
from mbcore import DataError, regulators
from mbcore.graphs.standing_out import RIDGE, _whitened
from tests.designs.studies import DESIGNS, study

AMONG = [f"g{each}" for each in range(20)]


def regulated(seed=0):
    """Gene 20 + k follows regulator k % 20 for k under 100, and hidden factors move everything."""
    random = np.random.default_rng(seed)
    values = random.standard_normal((120, 400))
    values[:, 20:120] += 0.8 * np.tile(values[:, :20], 5)
    values += random.standard_normal((120, 4)) @ random.standard_normal((4, 400))
    return pd.DataFrame(values).add_prefix("g")


def precisions(table, known):
    true = [pair in known for pair in zip(table["regulator"], table["target"], strict=True)]
    return [average_precision_score(true, each) for each in (table["score"], table["correlation"].abs())]


def test_it_sees_through_hidden_factors():
    frame, known = regulated(), {(f"g{k % 20}", f"g{20 + k}") for k in range(100)}
    table = regulators(frame, AMONG).table
    assert len(table) == 20 * 399 and table["score"].is_monotonic_decreasing
    assert table["score"].min() > 0
    ours, plain = precisions(table, known)
    assert ours > 0.7 and plain < 0.3
    first = table.iloc[0]
    assert first["correlation"] == pytest.approx(frame[first["regulator"]].corr(frame[first["target"]]))


def test_it_beats_correlation_on_real_regulation():
    data = mbcore.example("ecoli-precise")
    table = regulators(data, [gene for gene in data.truth if data.truth.out_degree(gene)]).table
    ours, plain = precisions(table, set(data.truth.edges))
    assert ours > 1.5 * plain


@pytest.mark.parametrize("shape", [(12, 40), (40, 12)])
def test_whitening_gives_the_inverse_of_the_correlations_with_a_ridge(shape):
    rows = np.random.default_rng(0).standard_normal(shape)
    ridge = RIDGE * np.median(np.linalg.svd(rows)[1] ** 2) * min(1, shape[0] / shape[1])
    whitened, inverse = _whitened(rows, shape[1]), np.linalg.inv(rows @ rows.T + ridge * np.eye(shape[0]))
    assert np.eye(shape[0]) - whitened @ whitened.T == pytest.approx(ridge * inverse)


@pytest.mark.parametrize("design", DESIGNS)
def test_noise_seldom_passes_the_level_of_chance(design):
    results = [regulators(study(design, seed), AMONG[:size]) for seed, size in enumerate((1, 5, 20, 20))]
    assert sum((each.table["score"] > each.chance).sum() for each in results) <= 4


def test_outliers_that_share_a_sample_by_luck_do_not_stand_out():
    found = regulators(
        pd.DataFrame(np.random.default_rng(0).standard_t(2, (150, 1000))).add_prefix("g"), AMONG
    )
    assert (found.table["score"] > found.chance).sum() <= 1


def test_a_regulator_that_only_follows_the_true_one_gets_no_credit_and_two_true_ones_both_do():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.standard_normal((300, 200))).add_prefix("g")
    frame["g1"] = frame["g0"] + 0.6 * frame["g1"]
    frame["g50"] += frame["g0"] + frame["g2"]
    table = regulators(frame, AMONG).table.query("target == 'g50' and score > 2")
    assert set(table["regulator"]) == {"g0", "g2"}


def test_order_and_units_change_nothing():
    frame = regulated()
    other = frame.sample(frac=1, axis=1, random_state=0).sample(frac=1, random_state=0) * 1e150
    tables = [regulators(*each).table.head(200) for each in ((frame, AMONG), (other, AMONG[::-1]))]
    pd.testing.assert_frame_equal(*tables, atol=1e-4)


def test_the_list_comes_from_the_organism_or_is_checked(monkeypatch):
    assert {"crp", "lexA"} <= set(regulators(mbcore.example("ecoli-precise")).regulators)
    frame = regulated()
    monkeypatch.setattr("mbcore.graphs.regulation.MOST_LINKS", 50)
    found = regulators(frame, ["g1", "nothing", "g1"])
    assert found.regulators == ["g1"] and "nothing" in found.notes[0] and len(found.table) == 50
    for table, among, cause in [
        (frame, None, "own list"),
        (frame, ["nothing"], "as the table does"),
        (frame.iloc[:, :5], AMONG, "at least 10"),
    ]:
        with pytest.raises(DataError, match=cause):
            regulators(table, among)
