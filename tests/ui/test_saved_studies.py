"""A reopened study shows what was saved, and holds all that the visitor had added."""

import io
from dataclasses import replace

import pytest

import mbcore
from mbcore.export.answer import present
from mbcore.export.study import open_study, study_bytes
from mbcore.ui.runtime.session import OWN_DATA
from mbcore.ui.runtime.state import OwnSets, Session, Source, Tab
from tests.export.test_version_1 import EXPECTED, FOLDER

SETS = OwnSets("mine.gmt", {"lac": ["lacA", "lacY"]})


def headline(app):
    return app.main.markdown[0].value.replace("\\", "").replace("\u2060", "")


@pytest.fixture
def saved_from(open_link, monkeypatch):
    """The headline of a page of the visitor's own data, and its Whole study download."""

    def save(page, **own):
        writers = {}
        monkeypatch.setattr(
            "streamlit.download_button", lambda label, write, *_, **__: writers.update({label: write})
        )
        visit = Session(Source(mbcore.example("ecoli70", n=60), "own"), "lacZ", **own)
        app = open_link(page, Tab(visit), **OWN_DATA)
        return headline(app), io.BytesIO(writers["Whole study"]())

    return save


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_result_has_its_sentence_picture_and_table(name, reopen):
    app, answer = reopen(FOLDER / f"{name}.mbcore"), present(*mbcore.load(FOLDER / f"{name}.mbcore"))
    assert answer.sentence in [each.value.replace("\\", "").replace("\u2060", "") for each in app.markdown]
    assert app.get("plotly_chart") and len(app.dataframe[0].value) == len(answer.table)


def test_the_second_cohort_and_the_gene_sets_are_saved(saved_from, reopen):
    cohort = replace(mbcore.example("ecoli70", n=40, seed=1), name="second.csv")
    own = {"controls": {"blanket_view": "Panel"}, "cohort": Source(cohort, "second"), "gene_sets": SETS}
    sentence, file = saved_from("Markov blanket", **own)
    app = reopen(file)
    again = app.session_state["tab"].session
    assert "second.csv" in sentence == headline(app)
    assert again.gene_sets == SETS and not again.drawn_anew
    tested, second = mbcore.load(file, cohort=True)
    assert tested.samples == 40 and second.frame.equals(cohort.frame)


def test_the_stored_results_of_version_1_are_still_recognised(reopen):
    """If a page's request changes, such a file must be read so that it still matches."""
    app = reopen(FOLDER / "dashboard.mbcore")
    opened = app.session_state["tab"].session
    assert "second.csv" in headline(app) and opened.gene_sets == SETS and not opened.drawn_anew


def test_an_older_release_keeps_its_answer_until_a_setting_changes(saved_from, reopen):
    study = open_study(saved_from("Ranked genes")[1])
    asked, ranking = study.analyses["rank"]
    other = replace(ranking, table=ranking.table.assign(gene=ranking.table["gene"].to_numpy()[::-1]))
    older = replace(study, analyses=study.analyses | {"rank": (asked, other)}, written_by="0.0.1")
    app = reopen(io.BytesIO(study_bytes(older)))
    assert app.dataframe[0].value["gene"].tolist() == other.table["gene"].tolist()
    assert "Shown as mbcore" in app.main.caption[0].value
    app.sidebar.radio[0].set_value("excd").run()
    assert "Worked out by" in app.main.caption[0].value
