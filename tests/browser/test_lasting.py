"""A study outlives a reload and a lost connection, and stays with its own tab."""

import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import mbcore
from tests.browser.driver import STREAMLIT, Line, Visitor, serve

NAMES = [f"{group}_{number}" for group in ("WT", "KO") for number in range(1, 16)]


@pytest.fixture
def table(tmp_path):
    frame = mbcore.example("ecoli70", n=30).frame.set_axis(NAMES)
    frame.T.to_csv(path := tmp_path / "mine.csv", index_label="gene")
    return path


def analyse(visitor, table):
    visitor.open("Data").upload("source", table).choose("Target", "lacZ")
    visitor.go("Markov blanket").choose("Method", "IAMB")
    return visitor.answer.inner_text()


def shows(visitor, answer):
    expect(visitor.answer).to_have_text(answer)
    expect(visitor.page.get_by_test_id("stSidebar")).to_contain_text("mine.csv")
    expect(visitor.page.get_by_role("combobox", name="Method")).to_have_value("IAMB")


def shows_no_data(visitor, reason):
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text(reason)
    expect(visitor.settle().answer).to_have_count(0)


def test_a_reload_returns_to_the_study_but_a_copied_address_does_not(visitor, browser, table):
    answer = analyse(visitor, table)
    visitor.page.reload()
    shows(visitor, answer)
    assert visitor.page.url == f"{visitor.url}/Markov_blanket?data=own"

    other = Visitor(browser, visitor.url).open("Markov_blanket?data=own")
    shows_no_data(other, "another tab or browser")
    assert "mine.csv" not in other.go("Data").page.content()
    other.go("Home").click("Find the blanket").open("Markov_blanket?data=own")
    shows_no_data(other, "another tab or browser")
    other.leave()

    visitor.go("Home").click("Find the blanket")
    expect(visitor.answer).to_contain_text("HR")
    visitor.page.reload()
    visitor.click("Back to mine.csv")
    shows(visitor, answer)


def test_an_upload_that_takes_a_while_does_not_inherit_the_examples_target(visitor, tmp_path):
    counts = np.random.default_rng(0).poisson(50, (20_000, len(NAMES)))
    genes = [f"ENSG{168453 + row:011}" for row in range(len(counts))]  # the first is HR, as in Alarm
    pd.DataFrame(counts, genes, NAMES).to_csv(path := tmp_path / "genome.csv", index_label="gene")
    visitor.open("Data").upload("source", path)
    expect(visitor.answer).to_contain_text("genome.csv")
    expect(visitor.settle().page.get_by_role("combobox", name="Target")).to_have_value("")


def test_a_saved_study_opens_for_someone_else_as_it_was(visitor, browser, table):
    answer = analyse(visitor, table)
    (saved := table.with_suffix(".mbcore")).write_bytes(visitor.download("Whole study"))
    table.unlink()
    other = Visitor(browser, visitor.url).open("Data")
    other.page.locator(".st-key-box-source input[type=file]").set_input_files(saved)
    shows(other, answer)
    code = other.download("Python code").decode().replace("'mine.mbcore'", repr(str(saved)))
    other.leave()
    exec(code, namespace := {})
    assert namespace["result"].members == mbcore.load(saved)[0].members


def test_a_long_absence_is_survived_and_a_lost_study_is_owned_up_to(browser, table):
    with serve([*STREAMLIT, "--server.disconnectedSessionTTL=1"]) as server:
        visitor = Visitor(browser, server.url)
        line = Line(visitor.page)
        answer = analyse(visitor, table)
        with line.cut():
            visitor.page.wait_for_timeout(3000)
        shows(visitor.settle().go("Data").go("Markov blanket"), answer)

        expired = json.dumps({"key": "one that the server no longer has", "upload": "mine.csv"})
        visitor.page.evaluate("ticket => sessionStorage.setItem('mbcore-tab', ticket)", expired)
        visitor.page.reload()
        shows_no_data(visitor, "Your study of mine.csv is no longer here")
        visitor.page.reload()
        shows_no_data(visitor, "Your study of mine.csv is no longer here")
        visitor.leave()


def test_escape_keeps_the_target_and_back_goes_back_a_page(visitor):
    page = visitor.open("Ranked_genes?example=asia").page
    target, entries = page.get_by_role("combobox", name="Target"), page.evaluate("history.length")
    chosen = target.input_value()
    target.click()
    expect(page.get_by_role("listbox")).to_be_visible()
    for _ in range(2):
        target.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()
    visitor.settle()
    expect(target).to_have_value(chosen)
    expect(target).to_be_focused()

    visitor.go("Markov blanket").choose("Method", "IAMB")
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect(page.locator(".st-key-menu-here")).to_have_text("Ranked genes")
    page.go_forward()
    expect(page.get_by_role("combobox", name="Method")).to_have_value("IAMB")


def test_groups_are_suggested_and_corrected_on_screen(visitor, table):
    visitor.open("Data").upload("source", table)
    expect(visitor.page.locator(".st-key-suggested-groups")).to_contain_text("WT (15) and KO (15)")
    visitor.page.get_by_text("Change them").click()
    visitor.settle()
    grid = visitor.page.locator('[data-testid="stForm"] canvas').first
    grid.scroll_into_view_if_needed()
    corner = grid.bounding_box()
    visitor.page.mouse.dblclick(corner["x"] + 400, corner["y"] + 52)  # the first sample's group
    cell = visitor.page.locator("textarea.gdg-input")
    cell.fill("KO")
    cell.press("Enter")
    visitor.settle().click("Save the groups").go("Ranked genes")
    (saved := table.with_suffix(".mbcore")).write_bytes(visitor.download("Whole study"))
    result, data = mbcore.load(saved)
    assert result.target == "group"
    assert data.frame["group"].tolist() == ["KO", *["WT"] * 14, *["KO"] * 15]


def test_a_wrong_sheet_is_marked_and_a_corrected_table_keeps_the_study(visitor, table):
    wrong, right, corrected = (table.with_name(f"{name}.csv") for name in ("wrong", "right", "corrected"))
    wrong.write_text("sample,group\nliver,a\nlung,b\nheart,a\n", encoding="utf-8")
    right.write_text("sample,group\n" + "".join(f"{name},{name[:2]}\n" for name in NAMES), encoding="utf-8")
    corrected.write_bytes(b"".join(table.read_bytes().splitlines(keepends=True)[:-1]))
    sheet, target = (
        visitor.page.locator(".st-key-box-samples"),
        visitor.page.get_by_role("combobox", name="Target"),
    )

    visitor.open("Data").upload("samples", wrong).upload("source", table)
    expect(visitor.answer).to_contain_text("mine.csv: 30 samples, 46 genes")
    expect(sheet).to_contain_text("wrong.csv was not used")
    visitor.upload("samples", right).choose("Target", "group").upload("source", corrected)
    expect(visitor.answer).to_contain_text("corrected.csv: 30 samples, 45 genes")
    expect(target).to_have_value("group")
    expect(sheet).to_contain_text("right.csv")
    expect(visitor.page.get_by_test_id("stAlert")).to_have_count(0)
