"""Seconds from a slider's move to the redrawn chart, at stops that no one has visited yet."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.browser import MOVE, dashboard, genome_file
from mbcore.data.examples import EXAMPLES
from tests.browser.driver import Visitor

STEPS = (1, 1, -1, -1, -1, -1)
NEW_STOPS = (0, 1, 4, 5)  # the moves between return to stops whose results are remembered


def row(label: str, visitor: Visitor) -> None:
    cells = []
    for title in ("Ranked genes", "Causal graph"):
        visitor.go(title)
        if title == "Causal graph":
            visitor.choose("Method", "PC")
        narrowed = "of the target were searched" in visitor.page.content()
        seconds = [visitor.page.evaluate(MOVE, step) for step in STEPS]
        fresh = [seconds[move] for move in NEW_STOPS]
        cell = f"{median(fresh):.2f} ({max(fresh):.2f})"
        cells.append(f"{cell}, around the target" if narrowed else cell)
    print(f"| {label} | {' | '.join(cells)} |", flush=True)
    visitor.leave()


def main(names: list[str]) -> None:
    print("| Data | ε: median (slowest) | α: median (slowest) |\n|---|--:|--:|")
    with dashboard() as (browser, server), tempfile.TemporaryDirectory() as folder:
        for name in names or [*EXAMPLES, "upload"]:
            visitor = Visitor(browser, server.url)
            if name == "upload":
                visitor.open("Data").upload("source", genome_file(Path(folder), 500, 20_000))
                row("Upload, 500 × 20,000", visitor.choose("Target", "gene12345"))
            else:
                row(name, visitor.open(f"?example={name}&epsilon=0.0001"))


if __name__ == "__main__":
    main(sys.argv[1:])
