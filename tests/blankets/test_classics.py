import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbcore
from mbcore.blankets import classics, true_blanket
from mbcore.blankets.classics import LocalSearch
from mbcore.data.networks import random_dag
from mbcore.independence.oracle import Oracle

WITH_SPOUSES = [LocalSearch.iamb, LocalSearch.hiton_mb, LocalSearch.mmmb]


def by_oracle(run, dag, target):
    names = sorted(dag)
    return run(LocalSearch(Oracle(dag, names), names, alpha=0.05, max_given=5), names.index(target))


@pytest.mark.parametrize("run", WITH_SPOUSES)
@given(seed=st.integers(0, 10_000), target=st.integers(1, 7))
def test_with_an_oracle_the_blanket_and_its_roles_are_true(run, seed, target):
    dag, target = random_dag(7, 2.5, seed).graph, f"G{target}"
    found = by_oracle(run, dag, target)
    assert sorted(each.gene for each in found) == true_blanket(dag, target)
    for gene, role, via, _ in found:
        assert role != "child" or dag.has_edge(target, gene)
        assert role != "spouse" or (dag.has_edge(target, via) and dag.has_edge(gene, via))


@pytest.mark.parametrize("run", WITH_SPOUSES)
def test_a_grandchild_that_no_neighbour_separates_is_left_out(run):
    dag = nx.DiGraph(["tc", "sc", "cg", "sg"])  # only {c, s} separates t from g, and s is no neighbour of t
    assert sorted(each.gene for each in by_oracle(run, dag, "t")) == ["c", "s"]


def test_pc_simple_finds_neighbours_and_no_spouses():
    found = by_oracle(LocalSearch.pc_simple, nx.DiGraph(["ap", "pt", "tc", "sc"]), "t")
    assert sorted(each.gene for each in found) == ["c", "p"]


def test_pc_simple_equals_pcalg_on_riboflavin(shared):
    frame = pd.read_csv(shared / "data" / "expression" / "riboflavin.csv.gz", index_col=0)
    for alpha, genes in pd.read_csv(shared / "reference" / "riboflavin.pc-simple.csv").groupby("alpha"):
        assert set(mbcore.blanket(frame, "q_RIBFLV", "pc-simple", alpha=alpha).members) == set(genes["gene"])


@pytest.mark.parametrize("method", ["hiton-mb", "mmmb"])
def test_max_given_limits_the_sets(method):
    dag = nx.DiGraph(["xa", "xb", "at", "bt"])  # it takes both a and b to explain x
    random = np.random.default_rng(0)
    columns = {}
    for node in nx.topological_sort(dag):
        columns[node] = sum(columns[parent] for parent in dag.pred[node]) + random.normal(size=2000)
    found = [set(mbcore.blanket(pd.DataFrame(columns), "t", method, max_given=k).members) for k in (1, 2)]
    assert found == [{"a", "b", "x"}, {"a", "b"}]


@pytest.mark.parametrize("method", ["iamb", "hiton-mb", "mmmb", "pc-simple"])
def test_link_finishes_and_counts_the_tests_it_could_not_run(method):
    data = mbcore.example("link", n=300)
    result = mbcore.blanket(data, "N21_a_f", method, alpha=0.05, max_given=5)
    assert set(result.members) & set(true_blanket(data.truth, "N21_a_f"))
    assert any("could not be run" in note for note in result.notes)


@pytest.mark.parametrize("method", ["hiton-mb", "pc-simple"])
def test_a_hub_is_searched_within_a_budget_and_says_so(method, monkeypatch):
    monkeypatch.setattr(classics, "MOST_SETS", 100)
    values = np.random.default_rng(0).normal(size=(3000, 21))
    values[:, 1:] += 0.4 * values[:, :1]
    result = mbcore.blanket(pd.DataFrame(values), "0", method)
    assert len(result.members) == 20
    assert any("Too many genes" in note for note in result.notes)
