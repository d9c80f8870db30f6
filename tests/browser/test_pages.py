import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import mbcore
from mbcore.ui.frame import PAGES
from tests.browser.driver import Visitor, listening, serve


def links(points):
    return {frozenset(genes) for genes in points if len(genes) == 2}


def test_an_upload_answers_both_sliders_as_the_library_does(visitor, tmp_path):
    mbcore.example("random", n=150, p=25, neighbours=3).frame.to_csv(
        file := tmp_path / "mine.csv.gz", index=False
    )
    data = mbcore.prepare(mbcore.read(file))
    visitor.open("Data").upload("source", file).choose("Target", "G12").go("Ranked genes")
    expect(visitor.answer).to_contain_text("IncD ranks")  # which suits 150 samples
    visitor.page.get_by_test_id("stSidebar").get_by_text("ExcCD", exact=True).click()
    for steps, epsilon in [(0, 1e-4), (4, 1e-2)]:
        drawn = {gene: x for (gene,), (x, _) in visitor.slide("ε", steps).points("ranking").items()}
        table = mbcore.rank(data, "G12", epsilon=epsilon).table.head(20)
        assert drawn == pytest.approx(dict(zip(table["gene"], table["gain"], strict=True)))

    strict = visitor.go("Causal graph").choose("Method", "PC").points("graph")
    loose = visitor.slide("α", 4).points("graph")
    for points, alpha in [(strict, 0.005), (loose, 0.1)]:
        assert links(points) == set(
            map(frozenset, mbcore.pc(data, alpha).edges[["source", "target"]].to_numpy())
        )
    assert links(strict) != links(loose)
    assert all(loose[(gene,)] == strict[(gene,)] for gene in data.genes)
    assert "G12" not in visitor.page.url

    expect(visitor.go("Ranked genes").page.get_by_test_id("stSliderThumbValue")).to_have_text("0.01")


def test_home_lands_on_a_result_and_a_click_on_a_node_opens_its_card(visitor):
    visitor.open().click("Find the blanket")
    expect(visitor.answer).to_contain_text("blanket of HR")
    visitor.click_point("blanket", "HRBP")
    card = visitor.page.get_by_role("dialog")
    expect(card).to_contain_text("Rank by IncD")
    expect(card.locator(".js-plotly-plot")).to_have_count(2)
    visitor.click("Make this the target")
    expect(visitor.answer).to_contain_text("blanket of HRBP")


def test_a_click_on_an_edge_says_why_it_is_there(visitor):
    visitor.open("Causal_graph?example=asia&n=5000&score=False")
    graph = mbcore.graph(mbcore.example("asia", n=5000))
    source, target = graph.edges.iloc[0][["source", "target"]]
    visitor.click_point("graph", source, target)
    expect(visitor.page.get_by_role("dialog")).to_contain_text(graph.why(source, target))


def test_zooming_into_a_large_graph_names_more_of_its_genes(visitor):
    plot = visitor.open("Causal_graph?example=pigs&hops=0").plot("graph")
    names = plot.locator(".textpoint")
    at_first = set(names.all_text_contents())
    plot.hover()
    for _ in range(10):
        visitor.page.mouse.wheel(0, -100)
    expect(names).not_to_have_count(len(at_first))
    assert len(set(names.all_text_contents()) - at_first) > 20
    plot.locator('[data-title="Reset axes"]').click()
    expect(names).to_have_count(len(at_first))


def test_a_module_opens_on_a_click(visitor):
    modules = visitor.open("Causal_graph?example=arth150&hops=-1").points("graph")
    name = next(point for point in modules if len(point) == 1)
    expect(visitor.click_point("graph", *name).answer).to_contain_text(f"in the module of {name[0]}")
    assert visitor.click("All modules").points("graph") == modules


def test_a_link_restores_the_settings(visitor):
    visitor.open("Causal_graph?example=child&n=300&alpha=0.005").slide("α", 2).choose(
        "Show", "Direct neighbours"
    )
    before, link = visitor.points("graph"), visitor.page.url.removeprefix(f"{visitor.url}/")
    assert "alpha=0.02" in link
    assert links(visitor.open(link).points("graph")) == links(before)


def test_long_work_survives_a_page_switch_and_can_be_cancelled(visitor):
    page = visitor.page
    page.goto(f"{visitor.url}/Markov_blanket?example=link&n=3000&blanket_view=Stability&resamples=200")
    expect(page.get_by_text("Resampling")).to_be_visible()
    visitor.go("Home")
    page.locator(".st-key-menu").get_by_role("link", name="Markov blanket").click()
    expect(page.get_by_text("Resampling")).to_be_visible()
    visitor.click("Cancel")
    expect(page.get_by_role("button", name="Start again")).to_be_visible()
    expect(visitor.plot("blanket")).to_have_count(0)
    assert visitor.click("Blanket", "radio").points("blanket")


def test_names_stay_text_and_stay_with_their_owner(visitor, browser, tmp_path):
    names = ["=1+1", "<b>x</b>", "![a](b)", ":smile: www.example.org", "$a$ *b*"]
    values = np.random.default_rng(0).normal(size=(200, 5)).cumsum(axis=1)
    pd.DataFrame(values, columns=names).to_csv(file := tmp_path / "names.csv", index=False)
    visitor.open("Data").upload("source", file).choose("Target", "![a](b)").go("Markov blanket")
    sentence = visitor.answer.inner_text().replace("\u2060", "")
    assert all(name in sentence for name in names[1:4])
    expect(visitor.answer.locator("a, img, b, em")).to_have_count(0)
    expect(visitor.plot("blanket")).to_contain_text("<b>x</b>")

    other = Visitor(browser, visitor.url).open(visitor.page.url.removeprefix(f"{visitor.url}/"))
    expect(other.page.get_by_test_id("stAlert")).to_contain_text("another tab or browser")
    expect(other.answer).to_have_count(0)
    other.leave()


def test_a_bad_file_is_a_sentence_and_the_data_stays(visitor, tmp_path):
    (file := tmp_path / "paper.csv").write_bytes(b"%PDF-1.7\n\x00\x01")
    visitor.open("Data?example=child").upload("source", file)
    expect(visitor.page.get_by_role("alert").first).to_contain_text("PDF")
    expect(visitor.go("Ranked genes").answer).to_contain_text("HypoxiaInO2")


def test_every_page_opens_by_deep_link_on_a_fresh_server(browser):
    """Home comes last, so no page can lean on app.py having run."""
    with serve() as fresh:
        for title in reversed(PAGES):
            visitor = Visitor(browser, fresh.url).open("" if title == "Home" else title.replace(" ", "_"))
            expect(visitor.page.locator(".st-key-menu-here")).to_have_text(title)
            expect(visitor.page.locator(".js-plotly-plot, h1").first).to_be_visible()
            assert (visitor.faults(), visitor.outside_requests) == ([], [])
            visitor.leave()


def test_the_server_listens_on_one_loopback_address_only(server):
    assert listening(server.port)
    assert not listening(server.port, "127.0.0.2")


def test_a_click_in_the_volcano_plot_opens_survival_curves(visitor):
    points = visitor.open("Ranked_genes?example=leukemia-relapse").click("Volcano", "radio").points("ranking")
    assert visitor.download("Ranked list for GSEA").count(b"\t") == 3000
    visitor.page.keyboard.press("Escape")
    visitor.click_point("ranking", *max(points, key=lambda gene: points[gene][1]))
    card = visitor.page.get_by_role("dialog")
    expect(card).to_contain_text("Hazard ratio")
    expect(card).to_contain_text("At risk")


def test_a_whole_analysis_by_keyboard(visitor, tmp_path):
    mbcore.example("ecoli70", n=100).frame.to_csv(file := tmp_path / "mine.csv", index=False)
    page = visitor.open().page

    def press(locator, key="Enter"):
        for _ in range(60):
            if locator.first.evaluate("element => element.contains(document.activeElement)"):
                return page.keyboard.press(key)
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {locator}")

    press(page.get_by_role("button", name="Upload your data"))
    with page.expect_file_chooser() as chooser:
        press(visitor.settle().page.locator(".st-key-box-source button", has_text="Upload"))
    chooser.value.set_files(file)
    expect(visitor.answer).to_contain_text("mine.csv")
    press(visitor.settle().page.get_by_role("combobox", name="Target"), "l")
    page.keyboard.type("acZ")
    page.keyboard.press("Enter")
    press(visitor.settle().page.get_by_role("button", name="Rank the genes"))
    expect(visitor.answer).to_contain_text("ranks")
    press(visitor.settle().page.get_by_role("link", name="Markov blanket"))
    expect(visitor.answer).to_contain_text("blanket of lacZ")
    press(visitor.settle().page.get_by_role("button", name="Download"))
    with visitor.settle().page.expect_download() as started:
        press(page.get_by_role("button", name="Table (CSV)"))
    assert "lacA" in pd.read_csv(started.value.path())["Gene"].tolist()
    page.keyboard.press("Escape")
    press(visitor.settle().page.get_by_role("link", name="Ranked genes"))
    expect(visitor.answer).to_contain_text("ranks")
    press(visitor.settle().page.get_by_role("textbox", name="Find a gene"), "l")
    page.keyboard.type("acA\n")
    press(visitor.settle().page.get_by_role("button", name="Show lacA"))
    expect(page.get_by_role("dialog")).to_contain_text("lacA against lacZ")
