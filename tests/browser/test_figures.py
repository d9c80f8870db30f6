"""Figures as they are drawn, clicked and saved."""

import io
import xml.etree.ElementTree as ET

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import Visitor

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
CROWDED = {
    "Markov_blanket?example=leukemia&method=incd&size=30": "blanket",
    "Markov_blanket?example=pigs": "blanket",
    "Ranked_genes?example=leukemia&ranking_view=Volcano+plot": "ranking",
    "Causal_graph?example=ecoli70": "graph",
}


def label_faults(plot):
    """The labels that cover another or leave the chart. A box is a little taller than its letters."""
    return plot.evaluate(
        """plot => {
            const frame = plot.getBoundingClientRect();
            const labels = [...plot.querySelectorAll(".textpoint text, .annotation-text")].map(label => {
                const {left, right, top, bottom, height} = label.getBoundingClientRect(), slack = height / 6;
                return {name: label.textContent, left, right, top: top + slack, bottom: bottom - slack};
            });
            const meet = (a, b) =>
                a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
            const isCut = a => a.left < frame.left || a.right > frame.right;
            const faulty = labels.filter(a => isCut(a) || labels.some(b => a != b && meet(a, b)));
            return [labels.length, faulty.map(a => a.name)];
        }"""
    )


@pytest.mark.parametrize("window", [{}, PHONE], ids=["laptop", "phone"])
def test_no_label_covers_another_and_the_headline_is_short(browser, server, window):
    visitor = Visitor(browser, server.url, **window)
    for link, name in CROWDED.items():
        visitor.open(link).points(name)
        labels, faults = label_faults(visitor.plot(name))
        assert labels > 5 and faults == [], link
        assert labels == 31 or "size=30" not in link
        assert visitor.answer.bounding_box()["height"] < 100
        assert smallest_text(visitor.plot(name)) >= 12, link
    visitor.leave()


def smallest_text(plot):
    """In pixels of the screen, so a chart that is shrunk as a whole counts as small."""
    return plot.evaluate(
        """plot => Math.min(...[...plot.querySelectorAll("text")].filter(text => text.textContent)
            .map(text => parseFloat(getComputedStyle(text).fontSize)))
            * plot.getBoundingClientRect().width / plot.offsetWidth"""
    )


def test_a_tap_near_a_gene_opens_its_card(browser, server):
    visitor = Visitor(browser, server.url, **PHONE)
    for page, name in {
        "Ranked_genes": "ranking",
        "Markov_blanket": "blanket",
        "Causal_graph": "graph",
    }.items():
        visitor.open(f"{page}?example=alarm").tap_point(name, "HRBP")
        expect(visitor.page.get_by_role("dialog")).to_contain_text("HRBP against HR")
    visitor.leave()


def test_a_saved_figure_has_one_size_and_font_and_its_whole_title(browser, server):
    visitor = Visitor(browser, server.url, color_scheme="dark", viewport={"width": 1800, "height": 900})
    visitor.open("Ranked_genes?example=alarm").points("ranking")
    untitled = Image.open(io.BytesIO(visitor.download("Figure (PNG)")))
    assert untitled.width == 2700 and untitled.getpixel((0, 0))[:3] == (255, 255, 255)

    title = " ".join(["<b>Heart</b> rate &"] * 12)
    if not visitor.page.get_by_label("Title of the figure").is_visible():
        visitor.click("Download")
    visitor.page.get_by_label("Title of the figure").fill(title)
    sheet = ET.fromstring(visitor.download("Figure (SVG)"))
    lines = [line.text for line in sheet.findall("{*}text")]
    assert sheet.get("width") == "180mm" and len(lines) > 1 and " ".join(lines) == title
    texts = [text for text in sheet.findall(".//{*}g//{*}text") if text.text]
    assert "HRBP" in [text.text for text in texts]
    assert all("Arial" in text.get("style") and "rgb(34, 34, 34)" in text.get("style") for text in texts)
    visitor.leave()


def test_no_figure_is_offered_without_a_chart(visitor, tmp_path):
    rows = [f"s{row},{row % 2},{row // 2 % 2},{row // 4 % 2}" for row in range(40)]
    (file := tmp_path / "unrelated.csv").write_text("\n".join(["sample,a,b,c", *rows]))
    visitor.open("Data").upload("source", file).choose("Target", "a").go("Markov blanket").click("Download")
    expect(visitor.page.get_by_role("button", name="Table (CSV)")).to_be_visible()
    expect(visitor.page.get_by_role("button", name="Figure (PNG)")).to_be_hidden()


@pytest.mark.parametrize(("page", "label"), [("Ranked_genes", ".ytick"), ("Markov_blanket", ".textpoint")])
def test_a_click_on_a_name_opens_its_card(visitor, page, label):
    box = visitor.open(f"{page}?example=alarm").page.locator(f"{label} text", has_text="HRBP").bounding_box()
    visitor.page.mouse.click(box["x"] + 4, box["y"] + box["height"] / 2)
    expect(visitor.page.get_by_role("dialog")).to_contain_text("HRBP against HR")


def test_a_card_leaves_the_table_in_the_visitors_order(visitor):
    page = visitor.open("Ranked_genes?example=alarm").page
    page.get_by_test_id("stDataFrame").scroll_into_view_if_needed()
    box = page.get_by_test_id("stDataFrame").bounding_box()
    names = box["x"] + 165
    page.mouse.click(names + 60, box["y"] + 18)  # sorts by name
    for row, gene in [(3, "CATECHOL"), (1, "ARTCO2"), (1, "ARTCO2")]:
        page.mouse.move(names, box["y"] + 52 + 35 * row, steps=4)
        visitor.settle().page.mouse.click(names, box["y"] + 52 + 35 * row, delay=80)
        expect(page.get_by_role("dialog")).to_contain_text(f"{gene} against HR")
        visitor.settle().click("Close")
        expect(page.get_by_role("dialog")).to_have_count(0)
