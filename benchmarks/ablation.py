"""What each of `auto`'s constants is worth, on generated networks or on the tuning tissues.

python -m benchmarks.ablation networks|tissue NAME=VALUE... [--draws D]
"""

import argparse
from ast import literal_eval
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
import pandas as pd

import mbcore
from benchmarks.blanket_accuracy import SIZES, generated
from benchmarks.planting import KINDS, TARGET, TUNING, plant
from benchmarks.tissue import scores
from mbcore.blankets import true_blanket
from mbcore.blankets.auto import constants
from mbcore.blankets.result import SURE

Question = tuple[str, pd.DataFrame, str, list[str]]  # its kind, a table, the target and the truth


def networks(draws: int) -> Iterator[Question]:
    for seed in range(draws):
        world, size = generated(seed), SIZES[seed % len(SIZES)]
        frame = world.sample(size, seed)
        linked = [gene for gene in frame if world.graph.degree(gene) and frame[gene].nunique() > 1]
        target = str(np.random.default_rng(seed).choice(linked))
        yield world.name, frame, target, true_blanket(world.graph, target)


def tissue(draws: int) -> Iterator[Question]:
    for seed in range(draws):
        for kind in KINDS:
            frame, truth = plant(TUNING[seed % len(TUNING)], kind, seed)
            yield kind, frame, TARGET, truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["networks", "tissue"])
    parser.add_argument("changes", nargs="*", help="such as HUMILITY=1; join several with a semicolon")
    parser.add_argument("--draws", type=int, default=24)
    options, runs = parser.parse_args(), []
    for kind, frame, target, truth in {"networks": networks, "tissue": tissue}[options.what](options.draws):
        for change in ["", *options.changes]:
            pairs = (each.split("=") for each in change.split(";") if each)
            with patch.dict(vars(constants), {name: literal_eval(value) for name, value in pairs}):
                table = mbcore.blanket(frame, target).table
            sure = table["gene"][table["support"] >= SURE].tolist()
            runs.append({"change": change, "kind": kind, **scores(table["gene"].tolist(), sure, truth)})
    results = pd.DataFrame(runs)
    totals = results.groupby("change")[["sure", "sure and true"]].sum()
    print(results.pivot_table("accuracy", "change", "kind", sort=False).join(totals).round(1).to_string())


if __name__ == "__main__":
    main()
