"""How closely the rankers' estimates agree with exact scores: python -m benchmarks.ranker_agreement"""

import numpy as np
import pandas as pd

import mbcore
from benchmarks.cases.rankers import Table, expression, network, simulated
from mbcore.data.encoding import encode
from mbcore.rankers import exccd
from mbcore.rankers.kernel import Kernel
from mbcore.rankers.problem import pose
from mbcore.rankers.ridge import KernelRidge
from mbcore.rankers.target import target_factor

REAL = {
    "riboflavin": "q_RIBFLV",
    "table_s1/golub": "class",
    "table_s1/singh": "class",
    "table_s1/christensen": "class",
    "grn/ecoli_precise_278": "thrA",
    "grn/ecoli_m3d_524": "ACEK",
}


def against_exact(
    table: Table, method: str, top: int, epsilon: float | None = None
) -> tuple[float, int, bool]:
    """Spearman's correlation, how many of the top are shared, and whether they are in the same order."""
    quick, exact = (
        mbcore.rank(*table, method, epsilon=epsilon, exact=exact).table.set_index("gene")["rank"]
        for exact in (False, True)
    )
    ours, theirs = quick.index[:top], exact.index[:top]
    return quick.corr(exact), len(ours.intersection(theirs)), ours.equals(theirs)


def against_sample(table: Table) -> tuple[float, int]:
    """Where scoring all genes would take an hour: Spearman on 40 random genes, and the top 10 among those
    and the first 20."""
    quick = mbcore.rank(*table).table.set_index("gene").gain
    variables, progress = encode(*table), mbcore.Progress()
    problem = pose(variables)
    fit = KernelRidge(
        Kernel(problem, progress), target_factor(problem, "rbf"), problem.samples * 1e-4, progress
    )
    sample = quick.sample(40, random_state=0)
    scored = sample.index.union(quick.index[:20])
    rows = pd.Index(variables.names).drop(table[1]).get_indexer(scored)
    exact = pd.Series(fit.gains(np.asarray(rows), progress, tolerance=1e-3), scored)
    return sample.corr(exact, "spearman"), len(exact.nlargest(10).index.intersection(quick.index[:10]))


def main() -> None:
    for name, target in REAL.items():
        table = expression(name, target)
        found = [against_exact(table, "exccd", 100, epsilon) for epsilon in (1e-6, 1e-4, 1e-2, 1)]
        same = all(each[2] for each in found)
        print(
            f"{name}: lowest Spearman {min(each[0] for each in found):.5f}, same top 100: {same}", flush=True
        )
    report = "{}: Spearman {:.3f}, {} of the top 10".format
    print(report("ExcCD, Alarm, 5,000 × 37", *against_exact(network("alarm", 5000), "exccd", 10)), flush=True)
    print(report("ExcD, 10,000 × 300", *against_exact(simulated(10000, 300, 2), "excd", 10)), flush=True)
    print(report("ExcCD, 5,000 × 2,000", *against_sample(simulated(5000, 2000, 2))), flush=True)
    exccd.LARGE_GROUP = 3000  # a table that is split by default is too large to score exactly
    print(report("ExcCD, 6,000 × 400 in two groups", *against_sample(simulated(6000, 400, 2))))


if __name__ == "__main__":
    main()
