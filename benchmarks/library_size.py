"""False links among independent genes whose libraries vary tenfold: `python -m benchmarks.library_size`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from mbcore import pc, prepare
from tests.data.tables import counts

KINDS: dict[str, dict[str, Any]] = {
    "100 genes, typical count 100": {},
    "Typical count 2": {"mean": 2},
    "Typical count 0.3": {"mean": 0.3},
    "Counting noise only": {"dispersion": 0.001},
    "12 genes": {"p": 12},
    "3 genes take most reads": {"dominant": 3},
}
PREPARATIONS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "Raw": lambda frame: frame,
    "log2(CPM + 1)": lambda frame: np.log2(1e6 * frame.div(frame.sum(axis=1), axis=0) + 1),
    "`steady=False`": lambda frame: prepare(frame, steady=False),
    "`prepare`": prepare,
}

if __name__ == "__main__":
    print("| Counts |", " | ".join(PREPARATIONS), "| Expected by chance |")
    print("|---" * (len(PREPARATIONS) + 2) + "|")
    for kind, options in KINDS.items():
        frames = [counts(seed=seed, **options)[0] for seed in range(10, 15)]
        links = [np.mean([len(pc(how(frame)).edges) for frame in frames]) for how in PREPARATIONS.values()]
        p = frames[0].shape[1]
        print(f"| {kind} |", " | ".join(f"{each:.1f}" for each in [*links, 0.005 * p * (p - 1) / 2]), "|")
