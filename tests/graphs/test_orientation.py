from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

from mbcore import Progress, pc
from mbcore.data.encoding import encode
from mbcore.graphs import cpdag
from mbcore.graphs.colliders import Votes, unshielded, vote
from mbcore.graphs.knowledge import Knowledge
from mbcore.graphs.learning import orient
from mbcore.graphs.orientation import Orientation
from mbcore.graphs.skeleton import Search, find_skeleton
from mbcore.independence import make_test
from mbcore.independence.oracle import Oracle
from tests.graphs.helpers import drawn, is_acyclic, random_dag
from tests.independence.definitions import linked_table


def colliders(dag):
    pairs = ((a, b, c) for b in dag for a, c in combinations(sorted(dag.pred[b]), 2))
    return {(a, b, c) for a, b, c in pairs if not dag.has_edge(a, c) and not dag.has_edge(c, a)}


def shared_by_equivalent_dags(dag, known=()):
    """The definition: try every way of directing the links."""
    ways = (nx.DiGraph(arrows) for arrows in product(*(((a, b), (b, a)) for a, b in dag.edges)))
    same = [
        set(way.edges)
        for way in ways
        if colliders(way) == colliders(dag) and nx.is_directed_acyclic_graph(way)
    ]
    fixed = set.intersection(*(arrows for arrows in same if arrows >= set(known)))
    return {f"{a}>{b}" if (a, b) in fixed else "-".join(sorted((a, b))) for a, b in dag.edges}


def with_oracle(dag, known=()):
    names = sorted(dag)
    knowledge = Knowledge(frozenset((names.index(a), names.index(b)) for a, b in known))
    skeleton = find_skeleton(Search(Oracle(dag, names), 0.01, knowledge, np.arange(len(names))), Progress())
    orientation = orient(skeleton, Progress())
    return drawn(orientation.columns(skeleton.pairs, names)), {
        each.rule for each in orientation.arrows.values()
    }


@pytest.mark.parametrize("seed", range(20))
def test_with_an_oracle_pc_returns_the_true_cpdag(seed):
    dag = random_dag(seed, 9, 0.3)
    assert with_oracle(dag)[0] == drawn(cpdag(dag))


@pytest.mark.parametrize("seed", range(15))
def test_arrows_are_those_of_every_equivalent_dag_that_obeys_the_knowledge(seed):
    dag = random_dag(seed, 5, 0.65)
    assert drawn(cpdag(dag)) == shared_by_equivalent_dags(dag)
    known = sorted(dag.edges)[:2]
    assert with_oracle(dag, known)[0] == shared_by_equivalent_dags(dag, known)


@pytest.mark.parametrize(
    ("rule", "arrows", "known"),
    [
        ("meek 1", "ac bc cd", ""),
        ("meek 2", "ab bc ac", "ab bc"),
        ("meek 3", "ac ad cb db ab", ""),
        ("meek 4", "ac ad ab cd db", "cd db"),
    ],
)
def test_each_of_meeks_rules(rule, arrows, known):
    dag, known = nx.DiGraph(map(tuple, arrows.split())), list(map(tuple, known.split()))
    edges, rules = with_oracle(dag, known)
    assert rule in rules
    assert edges == shared_by_equivalent_dags(dag, known)


@pytest.mark.parametrize("classes", [[0] * 12, [0, 0, 3] * 4, [2, 3] * 5])
def test_votes_count_every_separating_set_of_either_end(classes):
    test = make_test(encode(linked_table(1, 400, classes)))
    skeleton = find_skeleton(Search(test, 0.1, Knowledge(), np.arange(test.size)), Progress())
    graph, votes = nx.Graph(skeleton.pairs.tolist()), vote(skeleton, Progress())
    assert len(votes.triples) > 5
    for (a, b, c), holding, total in zip(votes.triples, votes.holding, votes.total, strict=True):
        sets = [given for x in (a, c) for size in range(12) for given in combinations(graph[x], size)]
        separating = [given for given in sets if test.log_p(a, [c], given)[0] >= np.log(0.1)]
        assert (holding, total) == (sum(b in given for given in separating), len(separating))


def oriented(links, holding):
    """Links such as "ab bc", with each middle's share of two votes given by name; 2 if not."""
    names = sorted(set(links) - {" "})
    pairs = np.array([sorted(map(names.index, link)) for link in links.split()])
    triples = unshielded(pairs)
    held = np.array([holding.get("".join(names[each] for each in triple), 2) for triple in triples])
    return drawn(
        Orientation(pairs, Votes(triples, held, np.full(len(held), 2)), Knowledge()).columns(pairs, names)
    )


def test_colliders_that_clash_are_marked_as_a_conflict():
    assert oriented("ab bc cd", {"abc": 0, "bcd": 0}) == {"a>b", "b!c", "d>c"}


def test_colliders_that_would_close_a_loop_are_marked_as_conflicts():
    edges = oriented("ab bc ac bx cy az", {"abx": 0, "bcy": 0, "caz": 0})
    assert edges == {"a!b", "b!c", "a!c", "x>b", "y>c", "z>a"}


def test_a_tied_vote_gives_no_arrow_even_through_meeks_rules():
    assert oriented("ac bc cd", {"acb": 0, "acd": 1, "bcd": 1}) == {"a>c", "b>c", "c-d"}


@pytest.mark.parametrize("seed", range(10))
def test_noisy_data_never_give_a_directed_cycle(seed):
    assert is_acyclic(pc(linked_table(seed, 60, [0] * 40), 0.3).edges)
