import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.reading.test_cases import CASES


def upload(visitor, role, **files):
    chosen = [
        {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": text.encode()}
        for name, text in files.items()
    ]
    visitor.page.locator(f".st-key-box-{role} input[type=file]").set_input_files(chosen)


def test_from_two_files_to_a_ranking_and_back(visitor):
    samples = [f"s{place}" for place in range(24)]
    counts = pd.DataFrame(np.random.default_rng(0).poisson(200, (60, 24)), columns=samples).rename(
        "g{}".format
    )
    counts.iloc[7, 12:] *= 6
    sheet = pd.DataFrame({"<b>dose</b>": ["low"] * 12 + ["high"] * 12}, samples)[::-1]

    upload(visitor.open("Data"), "source", counts=counts.to_csv(), sheet=sheet.to_csv())
    reading = "24 samples, 60 genes in rows, raw counts, 1 annotation"
    expect(visitor.answer).to_contain_text(reading)
    visitor.settle().choose("Target", "<b>dose</b>")
    expect(visitor.plot("samples").locator(".legendtext")).to_have_text(["high", "low"])
    visitor.click("Preparation", role="radio")
    visitor.page.get_by_text("Take logarithms").click()
    expect(visitor.page.get_by_text("Off.")).to_be_visible()

    visitor.settle().click("Rank the genes")
    expect(visitor.answer).to_contain_text("g7")
    visitor.go("Data")
    expect(visitor.page.get_by_text("Off.")).to_be_visible()
    expect(visitor.page.locator(".st-key-box-samples")).to_contain_text("sheet.csv")

    upload(visitor, "source", paper="%PDF-1.7")
    expect(visitor.page.get_by_role("alert")).to_contain_text("PDF")
    expect(visitor.answer).to_contain_text(reading)


def test_an_unclear_table_is_asked_about_and_the_answer_can_be_changed(visitor):
    upload(
        visitor.open("Data"),
        "source",
        unclear=",a1,a2,a3,a4\n" + "".join(f"b{n},1,{n},3,{n}.5\n" for n in range(5)),
    )
    visitor.click("Each row is a gene")
    expect(visitor.answer).to_contain_text("4 samples, 5 genes in rows")
    visitor.click("Check the reading", role="radio").choose("Orientation", "Each row is a sample")
    expect(visitor.answer).to_contain_text("5 samples, 4 genes in columns")


def test_a_code_page_is_chosen_by_how_it_spells_the_names(visitor, tmp_path):
    rows = "".join(f"gene{gene},{gene}.5,2.{gene},3,{gene}\n" for gene in range(9))
    (file := tmp_path / "table.csv").write_text(f"gene,печень,s2,s3,s4\n{rows}", encoding="cp1251")
    visitor.open("Data").page.locator(".st-key-box-source input[type=file]").set_input_files(file)
    visitor.click("печень (Cyrillic)")
    expect(visitor.page.get_by_text("4 samples, 9 genes")).to_be_visible()


def test_the_target_is_found_among_many_genes_in_pasted_text(visitor):
    visitor.open("Data").page.get_by_text("paste a table").click()
    visitor.click("Paste", role="radio")
    rows = "".join(f"gene{n}x\t1.5\t{n}\t3\t{n % 7}\n" for n in range(2500))
    visitor.context.grant_permissions(["clipboard-write"])  # `fill` takes a minute over so many lines
    visitor.page.evaluate("text => navigator.clipboard.writeText(text)", "gene\ts1\ts2\ts3\ts4\n" + rows)
    visitor.page.get_by_role("textbox", name="Cells copied").press("ControlOrMeta+v")
    visitor.click("Read this table")
    visitor.choose("Target", "2345X").click("gene2345x")
    expect(visitor.page.get_by_role("combobox", name="Target")).to_have_value("gene2345x")
    expect(visitor.page.get_by_role("button", name="Rank the genes")).to_be_enabled()


def test_doubtful_columns_are_asked_about_and_the_evidence_is_shown(visitor):
    random = np.random.default_rng(0)
    counts = pd.DataFrame(random.poisson(random.lognormal(5, 2, (80, 1)), (80, 4)), columns=list("abcd"))
    table = counts.join((counts / counts.sum() * 1e6).add_suffix(" CPM"))
    table["Span"] = random.integers(500, 9000, 80)
    upload(visitor.open("Data"), "source", table=table.rename("g{}".format).to_csv())
    visitor.click("They are not samples")
    expect(visitor.answer).to_contain_text("4 samples, 80 genes in rows, raw counts")
    visitor.click("Check the reading", role="radio").page.get_by_text("Why it was read this way").click()
    expect(visitor.page.get_by_text("Columns that behave otherwise.").locator("..")).to_contain_text("Span")
    visitor.choose("Measure", "CPM")
    expect(visitor.answer).not_to_contain_text("raw counts")


def test_the_files_of_ten_x_are_one_table_and_a_long_table_is_asked_about(visitor):
    files = sorted((CASES / "tenx").iterdir())
    visitor.open("Data").page.locator(".st-key-box-source input[type=file]").set_input_files(files)
    expect(visitor.answer).to_contain_text("3 samples, 3 ")
    rows = "".join(
        f"{well},{kind},{len(kind)}.{ord(well)}\n" for well in "abcde" for kind in ("x", "yy", "zzz")
    )
    upload(visitor.settle(), "source", long="who,what,level\n" + rows)
    visitor.click("what (x")
    expect(visitor.answer).to_contain_text("5 samples, 3 genes")
    visitor.click("Check the reading", role="radio").choose("Genes are in", "who")
    expect(visitor.answer).to_contain_text("3 samples, 5 genes")
