"""False alarms on noise, and planted effects found, under each design: `python -m benchmarks.designs`."""

import numpy as np
import pandas as pd

import mbcore
from mbcore.association.card import association
from tests.designs.studies import DESIGNS, study

RUNS, PLANTED_RUNS, GENES, ALPHA = 100, 20, 2000, 0.005
PLANTED = {"treated": "g0", "level": "g1"}


def on_noise(design: str, seed: int) -> dict[str, float]:
    data, target = study(design, seed, GENES), list(PLANTED)[seed % 2]
    few = mbcore.prepare(data, genes=data.genes[:100])
    return {
        "Auto finds anything": bool(mbcore.blanket(data, target).members),
        "`signal` < 0.05": mbcore.rank(data, target, "incd").signal < 0.05,
        "Card p < 0.05": np.mean([association(few, gene, target).p_value < 0.05 for gene in few.genes[:10]]),
        f"Pairs that pass α = {ALPHA}": len(mbcore.pc(few, ALPHA, target=target, max_depth=0).edges) / 5050,
    }


def found(design: str, seed: int) -> bool:
    target, gene = list(PLANTED.items())[seed % 2]
    data = study(design, RUNS + seed, GENES, effect=7 if design == "repeats between" else 3)
    return gene in mbcore.blanket(data, target).members


def main() -> None:
    rows = {}
    for design in DESIGNS:
        rows[design] = pd.DataFrame([on_noise(design, seed) for seed in range(RUNS)]).mean()
        rows[design]["Planted gene found"] = np.mean([found(design, seed) for seed in range(PLANTED_RUNS)])
    print(pd.DataFrame(rows).T.round(4).to_string())


if __name__ == "__main__":
    main()
