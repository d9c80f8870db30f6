"""Run the benchmarks, each in its own process, and rewrite their rows in results.md and the docs."""

import argparse
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.cases import all_cases, row

PAGE = Path(__file__).with_name("results.md")
SUMMARY = Path(__file__).parents[1] / "docs" / "performance.md"
HEADER = (
    "| Work | Seconds | Peak MB | Fastest peer | Its seconds | Ratio | Remark |\n"
    "|---|--:|--:|---|--:|--:|---|\n"
)


def publish(work: str, line: str, order: list[str]) -> None:
    """Replace one row of the page's table."""
    before, rest = PAGE.read_text(encoding="utf-8").split(HEADER)
    table, after = rest.split("\n\n", 1) if rest.startswith("|") else ("", rest.lstrip())
    rows = {old.split(" | ")[0].removeprefix("| "): old for old in table.splitlines()} | {work: line}
    table = "\n".join(rows[name] for name in order if name in rows)
    PAGE.write_text(f"{before}{HEADER}{table}\n\n{after}", encoding="utf-8")


def summarise(line: str) -> None:
    """Replace the figures of this work's row in the docs, if it has one. The remark there stays."""
    work, seconds, megabytes, peer, _, ratio, _ = line.removeprefix("| ").split(" | ")
    gigabytes, lead = int(megabytes.replace(",", "")) / 1000, peer and f"{ratio} {peer}"
    figures = f"{seconds} | {gigabytes:.1f} | {lead} |"
    place = re.compile(rf"(?<=^\| {re.escape(work)} \| )([^|]*\|){{3}}", re.MULTILINE)
    SUMMARY.write_text(place.sub(figures, SUMMARY.read_text(encoding="utf-8")), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows whose name holds one of these")
    parser.add_argument("--no-peers", action="store_true", help="time mbcore alone, and only print")
    parser.add_argument("--print", action="store_true", help="leave the pages as they are")
    options = parser.parse_args()
    order = list(all_cases())
    for work in order:
        if not options.words or any(word in work for word in options.words):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                line = process.submit(row, work, not options.no_peers).result()
            print(line, flush=True)
            if not (options.no_peers or options.print):
                publish(work, line, order)
                summarise(line)


if __name__ == "__main__":
    main()
