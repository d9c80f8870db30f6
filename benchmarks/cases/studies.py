"""The later steps of a study: pathways, panels, graphs, regulators, survival and saving."""

import tempfile
from functools import partial
from pathlib import Path

import mbcore
from benchmarks.cases.differential import cohort
from benchmarks.cases.rankers import Table, expression, simulated
from benchmarks.harness import Case


def bundled(name: str) -> Table:
    data = mbcore.example(name)
    return mbcore.prepare(data, data.target), data.target


def pathways(table: Table) -> mbcore.Enrichment:
    return mbcore.enrich(table[0].genes[:200], table[0])


def ranked(samples: int, genes: int) -> tuple[mbcore.Ranking, Table]:
    table = simulated(samples, genes)
    return mbcore.rank(*table), table


def save_and_open(study: tuple[mbcore.Ranking, Table]) -> None:
    ranking, (data, _) = study
    with tempfile.TemporaryDirectory() as folder:
        mbcore.save(ranking, data, file := Path(folder, "study.mbcore"))
        mbcore.load(file)


LEUKEMIA, ECOLI = partial(bundled, "leukemia"), partial(bundled, "ecoli-precise")
TABLES = {
    "leukemia": LEUKEMIA,
    "survival, breast cancer GSE3143": partial(expression, "survival/gse3143", "time"),
    "500 × 20,000, two classes": lambda: (cohort(), "group"),
}
CASES = [
    Case("Pathways of 200 genes, leukemia", LEUKEMIA, pathways),
    *(Case(f"Panel, {name}", load, lambda table: mbcore.panel(*table)) for name, load in TABLES.items()),
    Case("Auto, survival, 500 × 20,000", cohort, partial(mbcore.blanket, target="time")),
    Case("Graph, E. coli PRECISE, 278 × 3,923", ECOLI, lambda table: mbcore.graph(table[0])),
    Case("Regulators, E. coli PRECISE, 278 × 3,923", ECOLI, lambda table: mbcore.regulators(table[0])),
    Case("Regulators, leukemia", LEUKEMIA, lambda table: mbcore.regulators(table[0])),
    Case("Save and reopen a study, 500 × 20,000", partial(ranked, 500, 20_000), save_and_open),
]
