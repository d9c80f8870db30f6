"""Rerun published experiments and rewrite their tables in the docs. An interrupted run resumes."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.reproduce.publishing import ROOT, Setup

EXPERIMENTS = {
    "networks": "networks:networks",
    "feedback": "networks:feedback",
    "classification": "classification:classification",
    "regulators": "regulators:regulators",
    "alpha": "pc:alpha",
    "growth": "pc:growth",
    "riboflavin": "riboflavin:riboflavin",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="+", choices=EXPERIMENTS)
    parser.add_argument("--repeats", type=int, help="instead of the experiment's own number")
    parser.add_argument("--without", nargs="+", default=[], help="methods to leave out")
    parser.add_argument(
        "--scheduler", help="the address of a Dask scheduler whose workers have this checkout"
    )
    parser.add_argument(
        "--journals", type=Path, default=ROOT / "build" / "reproduce", help="delete it to start afresh"
    )
    options = parser.parse_args()
    options.journals.mkdir(parents=True, exist_ok=True)
    for name in options.experiments:
        run(name, Setup(options.journals, options.repeats, options.without, options.scheduler))


def run(name: str, setup: Setup) -> None:
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(resolve_name(f"{__package__}.{EXPERIMENTS[name]}"), setup)
        try:
            while wait([running], 10).not_done:
                print(setup.progress.message, file=sys.stderr)
        except KeyboardInterrupt:
            setup.progress.cancel()
            sys.exit("Interrupted. The same command carries on from here.")
    running.result()


if __name__ == "__main__":
    main()
