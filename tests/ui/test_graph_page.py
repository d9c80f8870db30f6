"""Each view of the Causal graph page says, draws and saves one and the same graph."""

import networkx as nx
import pandas as pd
import pytest

import mbcore
from mbcore.export.snippet import snippet
from mbcore.figures.graph import graph_figure
from mbcore.graphs import modules
from mbcore.ui.graph import page

SMALL = {"example": "random", "p": "22", "n": "60", "target": "G7", "score": "False"}


@pytest.fixture
def view(open_link, monkeypatch):
    """The app, and the answer behind its headline and downloads."""
    answers = []
    monkeypatch.setattr(page, "lead_with", lambda answer, figure: answers.append(answer))
    return lambda **link: (open_link("Causal graph", **link), answers[-1])


def pairs(rows):
    return {frozenset(row) for row in rows if len(row) == 2}


def drawn(answer):
    return pairs(
        row for trace in answer.figure().data if trace.customdata is not None for row in trace.customdata
    )


def reproduced(answer):
    printed = []
    exec(snippet(answer), {"print": printed.append})
    return printed[0].reset_index(drop=True)


@pytest.mark.parametrize(
    "link",
    [
        {},
        {"alpha": "0.05", "stable": "True", "frequency": "0.9"},
        {"hops": "1", "centre": "G3", "stable": "True", "frequency": "0.5"},
        {"hops": "2", "centre": "G3", "near": "True"},
        {"hops": "-1", "module": "G3"},
    ],
)
def test_the_headline_picture_table_and_code_agree(view, link):
    app, answer = view(**SMALL, **link)
    table = answer.table.reset_index(drop=True)
    assert answer.result.method == ("pc" if "alpha" in link else "auto")
    assert f" {len(table)} direct link" in answer.sentence and f"{len(answer.nodes)} var" in answer.sentence
    assert drawn(answer) == pairs(table[["source", "target"]].to_numpy()) != set()
    pd.testing.assert_frame_equal(reproduced(answer), table)
    assert app.dataframe[-1].value["source"].tolist() == table["source"].tolist()
    if "centre" in link:
        assert "of G3" in answer.sentence and "G3 is linked to" in answer.sentence


@pytest.mark.parametrize("link", [{"hops": "-1"}, {"alpha": "0.01", "graph_view": "Links and α"}])
def test_the_code_prints_the_further_table_too(view, link):
    answer, printed = view(**SMALL, **link)[1], []
    exec(snippet(answer), {"print": printed.append})
    pd.testing.assert_frame_equal(printed[1], *answer.more.values())


@pytest.mark.parametrize(
    ("example", "method"), [("sachs-cytometry", "pc"), ("asia", "auto"), ("ecoli70", "auto")]
)
def test_the_page_opens_on_the_better_method(view, example, method):
    assert view(example=example)[1].result.method == method


def test_why_knows_of_the_threshold_and_tells_link_from_direction(view):
    answer = view(**SMALL, alpha="0.05", stable="True", frequency="0.9")[1]
    whole = mbcore.pc(answer.data, 0.05).edges
    hidden = pairs(whole[["source", "target"]].to_numpy()) - drawn(answer)
    assert hidden and all("not linked here" in answer.result.why(*pair) for pair in hidden)
    edge = {"source": "a", "target": "b", "kind": "directed", "frequency": 1.0, "forward": 0.18}
    figure = graph_figure(nx.Graph(["ab"]), pd.DataFrame([edge]))
    assert "100% of resamples, and this direction in 18%" in figure.to_json()


def test_a_conflict_stays_a_conflict_when_coloured_by_the_known_graph():
    edges = pd.DataFrame({"source": "a", "target": ["b", "c"], "kind": ["conflict", "undirected"]})
    figure = graph_figure(nx.Graph(["ab", "ac"]), edges.assign(status="unoriented"))
    lines = {trace.name: trace.line.dash for trace in figure.data if trace.mode == "lines"}
    assert len(set(lines.values())) == 2 and any("disagree" in name for name in lines)


def test_a_genome_of_a_few_samples_is_sent_to_the_ranking(open_link):
    app = open_link("Causal graph", example="ecoli-precise", n="8")
    assert "too few samples" in app.main.markdown[0].value and not app.get("plotly_chart")
    assert "Rank the genes instead" in [button.label for button in app.button]


def test_modules_are_the_groups_that_few_links_join():
    edges = nx.to_pandas_edgelist(nx.relabel_nodes(nx.ring_of_cliques(4, 5), "g{:02}".format))
    found = modules(edges)
    assert sorted(found.groupby("module")["gene"].agg(sorted)) == [
        [f"g{5 * a + b:02}" for b in range(5)] for a in range(4)
    ]
    pd.testing.assert_frame_equal(modules(edges.iloc[::-1]), found)


@pytest.mark.parametrize(
    ("gene", "role", "expected"), [("gadA", "target", "gadE"), ("gadE", "regulator", "gadA")]
)
def test_both_questions_about_regulation(view, gene, role, expected):
    answer = view(example="ecoli-precise", graph_view="Regulators", centre=gene, question=role)[1]
    assert expected in answer.genes and set(answer.table[role]) == {gene}
    pd.testing.assert_frame_equal(reproduced(answer), answer.table.reset_index(drop=True))
