"""The order search's kernels at their limits. CI runs these with every index checked."""

import numpy as np
import pandas as pd
import pytest

from mbcore import DataError, graph
from mbcore.graphs.orders.pools import MOST_SLOTS


def noise(samples, genes):
    return pd.DataFrame(np.random.default_rng(0).standard_normal((samples, genes))).add_prefix("g")


@pytest.mark.parametrize("discrete", [False, True])
@pytest.mark.parametrize("samples", [10, 300])
def test_as_many_required_parents_as_a_mask_holds(samples, discrete):
    table = noise(samples, MOST_SLOTS + 2)
    table = table.gt(table.median()) if discrete else table
    required = [(name, "g0") for name in table.columns[1:]]
    edges = graph(table, required=required[:-1]).edges
    assert (edges["target"] == "g0").sum() == MOST_SLOTS
    with pytest.raises(DataError, match="required arrows can point at one"):
        graph(table, required=required)


def test_a_hub_has_more_children_than_any_pool_holds():
    table = noise(400, 200)
    edges = graph(table.add(table["g0"], axis=0), remove_factors=False).edges
    assert (edges[["source", "target"]] == "g0").any(axis=1).sum() == 199


@pytest.mark.parametrize("classes", [2, 34, 70])
@pytest.mark.parametrize("among_numbers", [False, True])
def test_many_classes(classes, among_numbers):
    codes, table = np.arange(600) % classes, noise(600, 5)
    table["g0"] += 10 * (codes % 2)
    table = table if among_numbers else table.gt(table.median())
    edges = graph(table.assign(group=[f"c{code}" for code in codes])).edges
    assert {*edges["source"], *edges["target"]} == {"g0", "group"}


def test_copies_sums_extreme_units_and_two_columns():
    table = noise(50, 4)
    table = table.assign(copy=table["g0"] * 1e150, total=(table["g1"] + table["g2"]) * 1e-150)
    edges = graph(table).edges
    assert len(edges) == 3 and edges["p_value"].max() < 1e-10
    assert len(graph(table[["g0", "copy"]]).edges) == 1 and graph(table[["g0", "g1"]]).edges.empty


def test_every_parent_forbidden():
    table = noise(50, 3)
    assert graph(table, forbidden=[(a, b) for a in table for b in table]).edges.empty
