"""Every release must open these files. Never write them again: change the loader instead.

Their values were simulated from the bundled ecoli70 network.
"""

import json
from pathlib import Path

import pytest

import mbcore
from mbcore.export.answer import present
from mbcore.export.formats import FORMATS
from mbcore.export.study import open_study
from mbcore.ui.frame import PAGES
from mbcore.ui.runtime.saving import reopened

FOLDER = Path(__file__).with_name("version-1")
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_result_opens_as_it_was_saved(name):
    (result, data), expected = mbcore.load(FOLDER / f"{name}.mbcore"), EXPECTED[name]
    table = getattr(result, expected["field"])
    assert (result.target, len(table)) == (expected["target"], expected["rows"])
    first = json.loads(table.iloc[0][list(expected["first"])].to_json(double_precision=6))
    assert first == expected["first"]
    assert FORMATS["html"].write(present(result, data))


def test_the_data_opens_as_it_was_saved():
    panel, data = mbcore.load(FOLDER / "panel.mbcore")
    assert (len(data.frame), len(data.genes), data.annotations) == (
        60,
        12,
        ["batch", "stage", "time", "event"],
    )
    assert data.frame[data.genes].to_numpy().sum() == pytest.approx(740.0371426)
    assert (data.adjusted, data.design.df) == (["batch"], 58)
    assert data.truth.has_edge("lacA", "lacY")
    assert (panel.predict(data) == data.frame["stage"]).mean() > 0.6


def test_the_dashboard_finds_its_settings():
    opened, page = reopened(open_study(FOLDER / "blanket.mbcore"))
    assert page in PAGES
    assert (opened.target, opened.preparation.adjust) == ("lacZ", ["batch"])
    assert not opened.source.data.adjusted
