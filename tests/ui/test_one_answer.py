"""In every view, the screen, each download and the exported code give the same names and numbers."""

import html
import io
import json
import re

import networkx as nx
import pandas as pd
import pytest
import streamlit as st

import mbcore

NETWORK = {"example": "random", "p": "12", "n": "60", "target": "G7", "score": "False"}
TISSUE = {"example": "leukemia"}
SURVIVAL = {"example": "leukemia-relapse"}
VIEWS = {
    "Ranked genes": [
        NETWORK | {"epsilon": "1", "kernel": "linear"},
        NETWORK | {"cv": "True", "ranking_view": "Ranks across ε"},
        NETWORK | {"ranking_view": "Heat map"},
        NETWORK | {"ranking_view": "Volcano plot", "fdr": "0.01"},
        SURVIVAL,
        {"example": "ecoli-precise", "n": "8"},
    ],
    "Markov blanket": [
        TISSUE,
        NETWORK | {"method": "iamb", "alpha": "0.1"},
        NETWORK | {"blanket_view": "Methods side by side", "method": "iamb", "alpha": "0.1"},
        NETWORK | {"blanket_view": "Stability", "method": "incd", "resamples": "20"},
        TISSUE | {"blanket_view": "Panel", "panel_size": "3"},
    ],
    "Causal graph": [
        NETWORK,
        NETWORK | {"stable": "True", "frequency": "0.3", "hops": "1", "centre": "G3"},
        NETWORK | {"hops": "-1"},
        NETWORK | {"alpha": "0.05", "graph_view": "Links and α"},
        NETWORK | {"alpha": "0.05", "graph_view": "Influence on the target"},
        {"example": "ecoli-precise", "graph_view": "Regulators", "centre": "gadA"},
    ],
    "Compare": [
        {"testbed": "asia", "compared_methods": "iamb,incd", "sizes": "50", "measure": "recall"},
        TISSUE | {"compared_methods": "correlation"},
    ],
}
LINKS = [pytest.param((page, link), id=f"{page} {n}") for page in VIEWS for n, link in enumerate(VIEWS[page])]
NAMES = ["gene", "regulator", "source", "target", "sample", "samples", "epsilon", "alpha", "size"]


class View:
    """What a visitor sees, and the files that the Download button gives, by their endings."""

    def __init__(self, app, writers):
        self.files = {name.rpartition(".")[2]: write() for name, write in reversed(writers.items())}
        self.sentence = re.sub(r"\\(.)", r"\1", app.main.markdown[0].value).replace("\u2060", "")
        self.sheets = pd.read_excel(io.BytesIO(self.files["xlsx"]), None, keep_default_na=False, na_values="")
        self.about, self.glossary = self.sheets.pop("About")["About"].tolist(), self.sheets.pop("Columns")
        self.traces = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
        read_only = [each for each in app.dataframe if not each.proto.editing_mode]
        self.tables = [_as_headed(each) for each in read_only if "label" in each.proto.columns]

    def in_python(self, table):
        return table.rename(columns=dict(self.glossary[["On screen", "In Python"]].to_numpy()))


def _as_headed(shown):
    config = json.loads(shown.proto.columns)
    rows = shown.value.drop(columns="description", errors="ignore")
    return rows.rename(columns=lambda name: config[name]["label"])


def rows_of(table, columns):
    """Numbers to nine digits, since Excel keeps fewer than Python."""

    def cell(value):
        if isinstance(value, list):
            return ", ".join(value)
        if pd.isna(value):
            return ""
        return f"{value:.9g}" if isinstance(value, int | float) else str(value)

    return {tuple(map(cell, row)) for row in table[columns].astype(object).to_numpy()}


def holds(whole, part, columns):
    return set(columns) <= set(whole) and rows_of(part, columns) <= rows_of(whole, columns)


@pytest.mark.parametrize("link", LINKS)
def test_the_screen_the_files_and_the_code_agree(link, open_link, reopen, monkeypatch, tmp_path):
    writers = {}
    monkeypatch.setattr(st, "download_button", lambda _, write, name, **__: writers.update({name: write}))
    app = open_link(link[0], **link[1])
    view = View(app, {name: write for name, write in writers.items() if "_predictions" not in name})
    check_sentence(view)
    check_tables(view)
    check_picture(view)
    check_graph_files(view)
    check_code(view)
    (saved := tmp_path / "study.mbcore").write_bytes(view.files["mbcore"])
    assert f"{mbcore.load(saved)[0].samples:,} samples in mbcore" in view.files["html"].decode()
    check_reopened(reopen(saved), app)


def check_reopened(again, app):
    """The result of a network that was only borrowed for a comparison is shown on the Data page."""
    opened = again.session_state["tab"].session
    assert not opened.drawn_anew
    assert opened.saved_result or again.main.markdown[0].value == app.main.markdown[0].value
    assert bool(opened.saved_result) == ("testbed" in opened.controls)


def check_sentence(view):
    assert view.about[0] == view.sentence
    assert html.unescape(re.search("<h1>(.*)</h1>", view.files["html"].decode())[1]) == view.sentence
    cells = {str(cell) for sheet in view.sheets.values() for cell in sheet.to_numpy().ravel()}
    assert set(re.findall(r"\bG\d+\b", view.sentence)) - {"G7"} <= cells


def check_tables(view):
    csv = pd.read_csv(io.BytesIO(view.files["csv"]), keep_default_na=False, na_values="")
    result = view.sheets["Result"]
    assert list(csv) == list(result) and rows_of(csv, list(csv)) == rows_of(result, list(csv))
    assert len(view.tables[0]) == len(result) > 0 and holds(result, view.tables[0], list(view.tables[0]))
    for shown in view.tables[1:]:
        assert any(holds(sheet, shown, list(shown)) for sheet in view.sheets.values())
    headers = [header for sheet in view.sheets.values() for header in sheet]
    assert [header for header in headers if re.fullmatch("[a-z_]+", header)] == []


def check_picture(view):
    report = view.files["html"].decode().rpartition("Plotly.newPlot(")[2]
    assert json.JSONDecoder().raw_decode(report, report.index("["))[0] == view.traces
    drawn = {name for trace in view.traces for names in trace.get("customdata", []) for name in names}
    cells = {
        name
        for sheet in view.sheets.values()
        for cell in sheet.to_numpy().flat
        for name in str(cell).split(", ")
    }
    lone = {line for line in view.files.get("sif", b"").decode().splitlines() if "\t" not in line}
    truth = {
        name
        for trace in view.traces
        if trace.get("name", "").startswith(("Missed", "Target"))
        for (name,) in trace["customdata"]
    }
    assert drawn - truth - lone <= cells
    assert set(view.files.get("txt", b"").decode().splitlines()) - lone <= cells


def check_graph_files(view):
    if "graphml" not in view.files:
        return
    graph = nx.read_graphml(io.BytesIO(view.files["graphml"]))
    lines = [line.split("\t") for line in view.files["sif"].decode().splitlines() if "\t" in line]
    links = {frozenset((a, b)) for a, _, b in lines}
    assert links == set(map(frozenset, graph.edges))
    assert links == set(map(frozenset, re.findall('"(.*?)" -> "(.*?)"', view.files["dot"].decode())))
    result = view.in_python(view.sheets["Result"])
    ends = result.filter(["regulator", "source", "target"])  # of regulators, the first stand out from chance
    if ends.empty:
        assert set(result["gene"]) <= set(graph)
    else:
        assert links == set(map(frozenset, ends.head(len(links) if "regulator" in ends else None).to_numpy()))


def check_code(view):
    """Each column of numbers, with the names in its rows, is in a table that the code prints."""
    printed = []
    exec(view.files["py"], {"print": printed.append})
    for title, sheet in view.sheets.items():
        sheet = view.in_python(sheet)
        names = list(sheet.filter(NAMES))
        for column in dict.fromkeys(
            [*names, *sheet.dropna(axis=1, how="all").select_dtypes(["number", "bool"])]
        ):
            columns = list(dict.fromkeys([*names, column]))
            assert any(holds(table, sheet, columns) for table in printed), (title, column)
