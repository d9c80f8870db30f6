"""Changing one thing keeps everything else that still applies."""

import io

import pandas as pd
import pytest

import mbcore
from mbcore.core.progress import Progress
from mbcore.data.annotating import annotate
from mbcore.export.answer import present
from mbcore.export.formats import FORMATS
from mbcore.export.study import open_study
from mbcore.ui.data.request import PASTED, Reading, Request, read_next
from mbcore.ui.runtime.saving import reopened
from mbcore.ui.runtime.state import PreparationChoices, Session, Source, Tab
from mbcore.ui.runtime.switching import carried_over
from mbcore.ui.widgets.uploads import Upload

SAMPLES = [f"s{number}" for number in range(24)]


def table(name="table.csv", samples=SAMPLES, seed=0):
    frame = mbcore.example("ecoli70", n=len(samples), seed=seed).frame.set_axis(samples)
    return [Upload(name, frame.T.to_csv(index_label="gene").encode())]


def sheet(name="sheet.csv", samples=SAMPLES):
    frame = pd.DataFrame({"sample": samples, "group": ["WT", "KO"] * 12, "batch": [*"aabb"] * 6})
    return [Upload(name, frame.to_csv(index=False).encode())]


def read(earlier=None, options=None, **files):
    return read_next(Request(files, options or {}), earlier, Progress())


def session_of(data, *choices):
    return Session(Source(data, "key"), *choices)


def test_a_corrected_table_keeps_the_sheet_and_what_was_left_out():
    first = read(None, {"roles": {"lacA": "ignore"}}, source=table(), samples=sheet())
    second = read(first, source=table("corrected.csv", seed=1))
    assert second.data.annotations == ["group", "batch"]
    assert second.data.genes == first.data.genes
    assert not second.data.frame.equals(first.data.frame)
    assert "sheet.csv" in second.remarks[0]


def test_a_table_of_other_samples_starts_afresh():
    first = read(source=table(), samples=sheet())
    second = read(first, source=table("other.csv", [f"x{name}" for name in "abcdefgh"]))
    assert (second.data.annotations, second.refusals, list(second.request.files)) == ([], [], ["source"])


def test_a_sheet_that_does_not_fit_does_not_cost_the_table():
    reading = read(source=table(), samples=sheet("wrong.csv", [f"patient {chr(65 + n)}" for n in range(24)]))
    assert reading.data.frame.shape == (24, 46)
    assert (reading.unfit, list(reading.request.files)) == ({"samples": "wrong.csv"}, ["source"])
    assert "wrong.csv" in reading.refusals[0]


def test_typed_groups_stay_until_a_sheet_has_that_column():
    first = read(source=table())
    typed = Reading(annotate(first.data, "group", dict.fromkeys(SAMPLES, "typed")), first.request)
    fewer = read(typed, {"roles": {"s0": "ignore"}}, source=table())
    assert fewer.data.frame["group"].tolist() == ["typed"] * 23
    assert set(read(typed, source=table(), samples=sheet()).data.frame["group"]) == {"WT", "KO"}


def test_choices_stay_while_their_columns_do_and_the_rest_are_named():
    data = read(source=table(), samples=sheet()).data
    choices = PreparationChoices(frozenset({"log"}), top=10, adjust=["batch"], leave_out=["s1"])
    old = session_of(data, mbcore.Contrast("group", "KO"), choices, {"alpha": "0.01"})
    without_a_gene = read(None, {"roles": {"lacA": "ignore"}}, source=table(), samples=sheet()).data
    new = carried_over(old, Source(without_a_gene, "new"))
    assert (new.target, new.preparation, new.controls, new.remarks) == (old.target, choices, old.controls, [])

    bare = carried_over(old, Source(read(source=table()).data, "bare"))
    assert (bare.target, bare.preparation.adjust, bare.preparation.top) == (None, [], 10)
    assert "group and batch" in bare.remarks[0]


def test_a_target_chosen_by_its_symbol_stays_though_the_file_has_ids():
    ids = ["ENSG00000141510", "ENSG00000136997", "ENSG00000146648"]
    frame = mbcore.example("ecoli70", n=24).frame.iloc[:, :3].set_axis(ids, axis=1).set_axis(SAMPLES)
    source = [Upload("ids.csv", frame.T.to_csv(index_label="gene").encode())]
    old = session_of(read(source=source).data, "TP53")
    new = carried_over(old, Source(read(source=source, samples=sheet()).data, "new"))
    assert (new.target, new.remarks) == ("TP53", [])


def test_the_own_study_stays_aside_through_any_number_of_examples():
    own = session_of(read(source=table()).data)
    tab = Tab(own)
    for name in ("asia", "alarm"):
        tab.turn_to(Session(Source(mbcore.example(name), name, {"example": name})))
    assert tab.aside is own
    tab.turn_to(own, keep=True)
    assert (tab.session, tab.aside) == (own, None)


def test_the_code_for_a_pasted_table_with_typed_groups_runs():
    data = annotate(read(source=table(PASTED)).data, "group", dict(zip(SAMPLES, "ab" * 12, strict=True)))
    data = mbcore.prepare(data, "group")
    result = mbcore.rank(data, "group")
    exec(FORMATS["py"].write(present(result, data)), namespace := {})
    pd.testing.assert_frame_equal(namespace["result"].table, result.table)


@pytest.mark.parametrize("prepared", [True, False])
def test_a_study_from_python_is_not_prepared_again(prepared):
    data = read(source=table(), samples=sheet()).data
    data.frame[data.genes] = (2 ** data.frame[data.genes] * 100).round()
    if prepared:
        data = mbcore.prepare(data, adjust=["batch"], top=20)
    result = mbcore.rank(data, "group", "excd", kernel="linear")
    opened, page = reopened(open_study(io.BytesIO(FORMATS["mbcore"].write(present(result, data)))))
    again = mbcore.prepare(opened.source.data, opened.target, **opened.preparation.options())
    assert (page, opened.saved_result.page) == ("Data", "Ranked genes")
    assert (opened.controls["ranker"], opened.controls["kernel"]) == ("excd", "linear")
    pd.testing.assert_frame_equal(
        mbcore.rank(again, opened.target, "excd", kernel="linear").table, result.table
    )


def test_a_refusal_clears_when_the_visitor_moves_on(open_link):
    app = open_link("Data", data_from="Paste")
    next(button for button in app.button if button.label == "Read this table").click().run()
    assert "The box is empty" in app.error[0].value
    assert app.run().error
    assert not app.selectbox[0].select("BP").run().error


@pytest.mark.parametrize("samples", ["2", "50000", "many"])
def test_a_link_with_an_odd_size_names_the_range_and_keeps_its_example(open_link, samples):
    app = open_link("Data", example="asia", n=samples)
    assert f"from 4 to 10,000, not {samples}" in app.toast[0].value.replace("\\", "")
    assert app.query_params["example"] == "asia"


def test_a_link_to_an_unknown_example_shows_no_other(open_link):
    app = open_link("Ranked genes", example="nothing")
    assert "does not have" in app.warning[0].value
    assert not app.sidebar.markdown


def test_a_pasted_list_of_candidates_is_among_the_saved_settings(open_link):
    app = open_link("Markov blanket", example="asia", method="iamb", among="list")
    app.text_area[0].set_value("bronc").run()
    assert app.session_state["tab"].session.controls["among_list"] == "bronc"
    assert "among_list" not in app.query_params


@pytest.mark.parametrize(("target", "asked"), [("age", True), ("tissue", False)])
def test_the_page_asks_before_a_patients_tumour_and_normal_tissue_are_averaged(open_link, target, asked):
    patients = [*range(16), *range(8)]
    facts = {
        "patient": [f"P{number}" for number in patients],
        "age": [40.5 + number for number in patients],
        "tissue": ["tumour"] * 16 + ["normal"] * 8,
    }
    data = read(
        source=table(), samples=[Upload("s.csv", pd.DataFrame(facts, SAMPLES).to_csv().encode())]
    ).data
    app = open_link("Data", Tab(session_of(data, target, PreparationChoices(individual="patient"))))
    keep = [button for button in app.button if button.label == "Keep only tumour"]
    assert bool(keep) == asked
    if asked:
        prepared = keep[0].click().run().session_state["tab"].session.analyses.data
        assert prepared.frame.index.tolist() == SAMPLES[:16]
