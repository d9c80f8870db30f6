"""Retake the pictures in the README and the guide, by following the guide: python -m scripts.screenshots

It needs the files of Golub et al. (1999) from the folder of public data that the tests use.
"""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import pandas as pd
from playwright.sync_api import expect, sync_playwright

import mbcore
from tests.browser.driver import ROOT, Visitor, launch, serve

DATA = Path(os.environ.get("MBCORE_SHARED", ROOT.parent / "shared")) / "data"
TRAINING = 38  # the patients with higher numbers are the study's independent cohort
WINDOW = {"width": 1280, "height": 760}
FUSION = {
    "example": "leukemia-relapse",
    "target": "fusion",
    "target_type": "contrast",
    "target_options": '{"classes": ["BCR/ABL"]}',
}


def follow_the_guide(visitor: Visitor, folder: Path) -> None:
    def picture(name: str) -> None:
        visitor.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
        visitor.page.mouse.move(0, 0)
        visitor.page.locator(".js-plotly-plot .main-svg").first.wait_for()
        visitor.settle().page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")

    visitor.open("Data").upload("source", DATA / "uploads" / "all_aml_train.gct")
    symbols = pd.Series(mbcore.example("leukemia").symbols, name="Gene Symbol")
    symbols.to_csv(platform := folder / "platform.csv", index_label="ID")
    visitor.upload("annotation", platform).upload("samples", DATA / "uploads" / "all_aml_train.cls")
    visitor.go("Home").go("Data")
    picture("data")
    visitor.go("Ranked genes").click("Volcano plot", "radio")
    picture("ranking")
    points = visitor.points("ranking")
    visitor.click_point("ranking", *max(points, key=lambda gene: points[gene][1]))
    picture("card")
    visitor.click("Close").go("Markov blanket")
    picture("programme")

    patients = pd.read_csv(DATA / "expression" / "table_s1" / "golub.csv.gz", index_col="sample")
    patients[patients.index > TRAINING].rename(index="p{}".format).to_csv(
        cohort := folder / "independent.csv"
    )
    visitor.click("Panel", "radio").page.get_by_text("Test it in a second cohort").click()
    expect(visitor.upload("cohort-source", cohort).answer).to_contain_text(cohort.name, timeout=90_000)
    picture("panel")
    visitor = Visitor(visitor.context.browser, visitor.url, viewport=WINDOW)
    visitor.open(f"Markov_blanket?{urlencode(FUSION)}")
    picture("blanket")


def main() -> None:
    with sync_playwright() as playwright, serve() as server, TemporaryDirectory() as folder:
        browser = launch(playwright, shutil.which("chromium"))
        follow_the_guide(Visitor(browser, server.url, viewport=WINDOW), Path(folder))


if __name__ == "__main__":
    main()
