import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.blankets import true_blanket
from tests.blankets.tables import TRUTH, family, noise


def test_a_spouse_is_found_among_thousands_of_genes():
    result = mbcore.blanket(family(n=200, extra=3000), "t")
    assert set(result.members) == TRUTH
    assert result.table["support"].between(0.8, 1).all()


@pytest.mark.parametrize(("name", "target"), [("alarm", "HR"), ("pigs", "p197126088")])
def test_the_papers_targets(name, target):
    data = mbcore.example(name, n=500)
    assert mbcore.accuracy(mbcore.blanket(data, target).members, true_blanket(data.truth, target)) >= 85


def test_unlogged_values_give_the_same_blanket():
    assert set(mbcore.blanket(np.exp(family()), "t").members) == TRUTH


@pytest.mark.parametrize("genes", [10, 200])
def test_squares_products_and_saturation(genes):
    x = noise(500, genes)
    y = x["n0"] ** 2 + x["n1"] * x["n2"] + np.tanh(2 * x["n3"]) + 0.5 * noise(500, 1, seed=1)["n0"]
    assert set(mbcore.blanket(x.assign(y=y), "y").members) == {"n0", "n1", "n2", "n3"}


def test_categories_that_matter_only_together():
    table = (noise(300, 8) > 0).assign(t=lambda d: d["n0"] ^ d["n1"] ^ (np.arange(300) % 20 == 0))
    assert set(mbcore.blanket(table, "t").members) == {"n0", "n1"}


def test_a_category_among_measurements():
    table = family().assign(batch=list("abcd") * 100)
    table["t"] += 2 * table["batch"].isin(["a", "c"])
    assert {"batch", "p1", "p2"} <= set(mbcore.blanket(table, "t").members)


def test_a_chain_and_a_hub_get_no_arrows():
    chain = noise(2000, 5).cumsum(axis=1)
    hub = noise(2000, 13).pipe(lambda d: d.add(d["n2"], axis=0))
    for table, size in (chain, 2), (hub, 12):
        assert mbcore.blanket(table, "n2").table["role"].tolist() == ["neighbour"] * size


def test_near_copies_do_not_split_the_vote_into_nothing():
    hidden, target = noise(60, 2, seed=1).to_numpy().T
    module = (0.03 * noise(60, 30, seed=2)).add(hidden, axis=0).add_prefix("m")
    result = mbcore.blanket(noise(60, 500).join(module).assign(t=hidden + 0.7 * target), "t")
    assert result.members[0] in module
    assert len(result.stand_ins) >= 20
    assert set(result.stand_ins["gene"]) <= set(module) - set(result.members)


def test_near_misses_rank_below_the_members():
    result = mbcore.blanket(mbcore.example("alarm", n=80), "HR")
    assert result.near_misses["support"].min() >= 0.1
    assert result.near_misses["support"].max() <= result.table["support"].min()
    assert not set(result.near_misses["gene"]) & set(result.members)


def test_support_is_calibrated():
    sure = []
    for seed in range(12):
        data = mbcore.example("random", n=60, seed=seed, p=15, neighbours=3)
        table = mbcore.blanket(data, "G8").table
        sure += table["gene"][table["support"] >= 0.8].isin(true_blanket(data.truth, "G8")).tolist()
    assert len(sure) >= 15
    assert np.mean(sure) >= 0.8


def test_shuffled_targets_in_real_data_are_empty_and_the_real_one_is_not(shared):
    table = pd.read_csv(shared / "data" / "expression" / "table_s1" / "alon.csv.gz", index_col=0)
    assert mbcore.blanket(table, "class").members
    shuffles = (np.random.default_rng(seed).permutation(table["class"].to_numpy()) for seed in range(10))
    assert sum(not mbcore.blanket(table.assign(**{"class": each}), "class").members for each in shuffles) >= 9


def test_mostly_zero_genes_do_not_ride_on_a_real_signal():
    random = np.random.default_rng(0)
    sparse = pd.DataFrame(random.lognormal(size=(44, 5000)) * (random.random((44, 5000)) < 0.05))
    target, error = random.normal(size=(2, 44))
    table = mbcore.blanket(sparse.assign(t=target, driver=target + 0.5 * error), "t").table
    assert table["gene"][table["support"] > 0.5].tolist() == ["driver"]


def test_a_blanket_larger_than_the_pool_says_so():
    table = noise(300, 150)
    table.iloc[:, 1:70] += 0.55 * table[["n0"]].to_numpy()  # any stronger, and it is a programme
    result = mbcore.blanket(table, "n0")
    assert len(result.members) > 40
    assert any("may go on" in note for note in result.notes)


def test_a_column_of_hundreds_of_labels_is_set_aside_or_refused():
    table = family().assign(patient=[f"p{row // 2}" for row in range(400)])
    result = mbcore.blanket(table, "t")
    assert set(result.members) == TRUTH
    assert any("patient" in note for note in result.notes)
    with pytest.raises(mbcore.DataError, match="patient"):
        mbcore.blanket(table, "patient")


def test_an_unrelated_target_among_weakly_linked_genes_is_nearly_always_empty():
    def table(seed):
        genes = noise(200, 45, seed)
        return (genes + 0.3 * np.roll(genes, 1, axis=1)).assign(t=noise(200, 1, seed + 100)["n0"])

    assert sum(not mbcore.blanket(table(seed), "t").members for seed in range(7)) >= 6


def test_small_tables_of_pure_noise_are_nearly_always_empty():
    shapes = [(20, 20), (50, 10), (50, 20), (200, 20)]
    results = [mbcore.blanket(noise(*shape, seed), "n0") for shape in shapes for seed in range(5)]
    empty = [each for each in results if not each.members]
    assert len(empty) >= 18
    assert pd.concat([each.near_misses for each in empty])["support"].max() <= 0.5
