"""`prepare` names ids by default, and they still work as names."""

import numpy as np
import pandas as pd
import pytest

import mbcore

IDS = ["ENSG00000141510.18", "ENSG00000136997", "ENSG00000141736", "ENSG00000091831", "ENSG99999999999"]


@pytest.fixture
def table():
    values = np.random.default_rng(0).normal(size=(60, 5))
    values[:, 0] += 2 * values[:, 1]
    return pd.DataFrame(values, columns=IDS)


def test_ids_become_symbols_unless_that_is_switched_off(table):
    prepared = mbcore.prepare(table)
    assert prepared.genes == mbcore.prepare(prepared).genes == ["TP53", "MYC", "ERBB2", "ESR1", IDS[4]]
    assert mbcore.prepare(table, symbols=False).genes == IDS


def test_ids_still_work_as_names(table):
    data = mbcore.prepare(table, IDS[0], genes=IDS[:3])
    assert data.genes == ["TP53", "MYC", "ERBB2"]
    assert mbcore.rank(data, IDS[0]).table["gene"][0] == "MYC"
    assert mbcore.blanket(data, IDS[0]).members == ["MYC"]
    graph = mbcore.pc(data, required=[(IDS[2], IDS[1])])
    assert graph.why(IDS[0], IDS[1]) == graph.why("TP53", "MYC")
    assert ["ERBB2", "MYC"] in graph.edges[["source", "target"]].to_numpy().tolist()
