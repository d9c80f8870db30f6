"""Seconds from a slider's move to the redrawn chart, at stops that no one has visited yet.

With no names of data sets, it rewrites the table in docs/performance.md.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.browser import MOVE, dashboard, genome_file
from benchmarks.reproduce.publishing import publish
from tests.browser.driver import Visitor

DATA = ("alarm", "link", "leukemia", "ecoli-precise", "upload")
STEPS = (1, 1, -1, -1, -1, -1)
NEW_STOPS = (0, 1, 4, 5)  # the moves between return to stops whose results are remembered
TO_LOOSEST = 6  # further moves, of which the last two reach α = 0.05 and 0.1


def row(visitor: Visitor, loosest: bool) -> dict[str, str]:
    cells = {}
    for slider, title in (("ε", "Ranked genes"), ("α", "Causal graph")):
        visitor.go(title)
        if slider == "α":
            visitor.choose("Method", "PC")
        seconds = [visitor.page.evaluate(MOVE, step) for step in STEPS]
        fresh = [seconds[move] for move in NEW_STOPS]
        cells[f"{slider}: median (slowest)"] = f"{median(fresh):.2f} ({max(fresh):.2f})"
    if loosest:
        *_, looser, last = (visitor.page.evaluate(MOVE, 1) for _ in range(TO_LOOSEST))
        cells |= {"α = 0.05": f"{looser:.2f}", "α = 0.1": f"{last:.2f}"}
    visitor.leave()
    return cells


def main(names: list[str]) -> None:
    rows = {}
    with dashboard() as (browser, server), tempfile.TemporaryDirectory() as folder:
        for name in names or DATA:
            visitor = Visitor(browser, server.url)
            if name == "upload":
                visitor.open("Data").upload("source", genome_file(Path(folder), 500, 20_000))
                rows["Upload, 500 × 20,000"] = row(visitor.choose("Target", "gene12345"), loosest=False)
            else:
                rows[name] = row(visitor.open(f"?example={name}&epsilon=0.0001"), loosest=True)
    table = pd.DataFrame(rows).T.rename_axis("Data")
    if names:
        print(table.to_string())
    else:
        publish("sliders", table, "performance.md")


if __name__ == "__main__":
    main(sys.argv[1:])
