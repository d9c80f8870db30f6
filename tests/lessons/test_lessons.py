"""What each lesson says must hold in its numbers."""

from itertools import combinations

import networkx as nx
import pytest

from mbcore.core.methods.graphs import ALPHA
from mbcore.graphs import cpdag
from mbcore.lessons import models
from mbcore.ui.learn import blanket, correlation, limits, separation


def edge_set(edges):
    rows = edges[["source", "target", "kind"]].to_numpy()
    return {f"{a}>{b}" if kind == "directed" else "-".join(sorted([a, b])) for a, b, kind in rows}


def top_three(method, n, epsilon=None):
    return set(models.family_ranking(method, n, epsilon)["gene"].head(3))


def errors(settings, status):
    return [(links["status"] == status).sum() for links in models.judged_links(settings)]


@pytest.mark.parametrize("shape", models.SHAPES)
def test_holding_b_fixed_ends_a_chain_or_fork_and_opens_a_collider(shape):
    alone, by_b, by_d = (
        models.relation(models.SHAPES[shape], "A", "C", given, correlation.SAMPLES)
        for given in ([], ["B"], ["D"])
    )
    opens = shape == "collider"
    assert (alone.linked, by_b.linked, by_d.linked) == (not opens, opens, True)
    assert alone.correlation > by_d.correlation > by_b.correlation


@pytest.mark.parametrize("pair", separation.PAIRS)
def test_the_three_steps_agree_with_d_separation_and_with_the_data(pair):
    graph, others = models.PATHWAY, sorted(set(models.PATHWAY) - set(pair))
    for given in (each for size in range(6) for each in combinations(others, size)):
        path = models.separation(graph, *pair, given).path
        assert bool(path) != nx.is_d_separator(graph, pair[0], pair[1], set(given))
        assert not set(path) & set(given)
        size = abs(models.relation(graph, *pair, given, separation.SAMPLES).correlation)
        assert size > 0.04 if path else size < 0.02


def test_incd_never_finds_the_spouse_and_exccd_does_with_enough_samples():
    assert models.BLANKET == ["Child", "Parent", "Spouse"]
    assert not any("Spouse" in top_three("incd", n) for n in blanket.SIZES)
    exact = [top_three("exccd", n) == set(models.BLANKET) for n in blanket.SIZES]
    assert exact == [n >= 200 for n in blanket.SIZES]


def test_the_trace_shows_every_kind_of_step_and_ends_in_the_true_graph():
    steps = models.cascade_steps()
    assert {step.kind for step in steps} == {"start", "test", "removal", "collider", "meek", "done"}
    assert {len(step.given) for step in steps if step.kind == "removal"} == {0, 1, 2}
    assert edge_set(steps[-1].edges) == edge_set(cpdag(models.CASCADE))


def test_alpha_trades_missed_links_for_false_ones():
    settings = [(100, alpha) for alpha in limits.ALPHAS]
    missing, extra = errors(settings, "missing"), errors(settings, "extra")
    assert missing == sorted(missing, reverse=True) != extra == sorted(extra)
    assert missing[0] >= 5 <= extra[-1]


def test_few_samples_miss_links_and_many_find_them_all():
    missing = errors([(n, ALPHA.default) for n in limits.SIZES], "missing")
    assert missing == sorted(missing, reverse=True)
    assert (missing[0] >= 9, missing[-1]) == (True, 0)


def test_a_tiny_epsilon_rewards_noise_and_a_large_one_loses_the_spouse():
    assert any(gene.startswith("Stranger") for gene in top_three("exccd", 200, 1e-6))
    assert "Spouse" not in top_three("exccd", 200, 1.0)


@pytest.mark.parametrize("n", [1000, 20_000])
def test_a_hidden_cause_gives_a_false_arrow(n):
    assert edge_set(models.learned(models.CONFOUNDED, n, hidden=["H"])) == {"A>B", "C>B"}
    assert edge_set(models.learned(models.CONFOUNDED, n)) == {"A>B", "H>B", "C-H"}


@pytest.mark.parametrize("direct", limits.DIRECT_EFFECTS)
def test_only_exact_cancelling_misleads_pc(direct):
    graph = models.two_routes(direct)
    expected = {"A>B", "C>B"} if direct == models.CANCELLING else edge_set(cpdag(graph))
    assert edge_set(models.learned(graph, 1000)) == expected


def test_cell_mix_gives_a_classic_false_members_and_the_default_a_programme():
    for pull in (0, 0.5, 1, 2):
        classic, auto = models.tissue_blankets(pull)
        assert sorted(auto.members) == models.TISSUE_CAUSES
        assert (len(classic.members) > 2) == (len(auto.programmes) == 1) == (pull > 0)
