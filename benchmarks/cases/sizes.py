"""The largest tables that users have: single cells, pan-cancer cohorts and methylation arrays."""

import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit
from scipy.stats import zscore

import mbcore
from benchmarks.cases.rankers import Table, simulated
from benchmarks.harness import Case

CELL_TYPES, CHUNK = 10, 1000
CAUSES = ["g0", "g1", "g2", "g3"]


def single_cells(cells: int, genes: int) -> tuple[Any, pd.DataFrame]:
    """Counts of which 6.5% are not zero. Each cell type has markers, and `CAUSES` drive a response."""
    random = np.random.default_rng(0)
    levels = random.lognormal(0, 1.5, genes) * 0.024
    levels[: len(CAUSES)] = 0.1  # too weak to be among the most variable genes
    markers = np.where(random.random((CELL_TYPES, genes)) < 0.01, 5, 1)
    types, blocks = np.arange(cells // CHUNK) % CELL_TYPES, []
    sizes = random.lognormal(0, 0.4, (len(types), CHUNK))
    for kind, size in zip(types, sizes, strict=True):
        reads = np.repeat(
            np.arange(genes, dtype=np.int32), random.poisson(levels * markers[kind] * size.sum())
        )
        tickets = np.repeat(np.arange(CHUNK, dtype=np.int32), (100 * size).astype(int))
        places = random.choice(tickets, len(reads)), reads
        blocks.append(sparse.csr_array((np.ones(len(reads), np.float32), places), (CHUNK, genes)))
    counts = sparse.vstack(blocks, "csr")
    response = np.log2(counts[:, : len(CAUSES)].toarray() / sizes.reshape(-1, 1) + 1).sum(axis=1)
    facts = {"cell type": [f"type {kind}" for kind in types.repeat(CHUNK)]}
    facts["response"] = response + random.standard_normal(cells)
    return counts, pd.DataFrame(facts, [f"cell{cell}" for cell in range(cells)])


def write_cells(cells: int, genes: int, path: Path) -> None:
    from anndata import AnnData

    AnnData(*single_cells(cells, genes), pd.DataFrame(index=[f"g{gene}" for gene in range(genes)])).write(
        path
    )


def cell_file(cells: int, genes: int) -> tempfile.TemporaryDirectory[str]:
    """Written by another process, whose memory does not count."""
    folder = tempfile.TemporaryDirectory()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        process.submit(write_cells, cells, genes, Path(folder.name, "cells.h5ad")).result()
    return folder


def file_to_blanket(target: str, folder: tempfile.TemporaryDirectory[str]) -> list[str]:
    data = mbcore.read(Path(folder.name, "cells.h5ad"))
    return mbcore.blanket(mbcore.prepare(data, target), target).members


def causes_found(_: Any, members: list[str], __: None) -> str:
    return f"{len(set(members) & set(CAUSES))} of {len(CAUSES)} causes, in a blanket of {len(members)}"


def tumours(samples: int, genes: int, classes: int) -> Table:
    """Genes that share 20 hidden factors. Each class shifts a twentieth of them."""
    random = np.random.default_rng(0)
    kinds, factors = random.integers(classes, size=samples), random.standard_normal((20, samples))
    values = np.empty((genes, samples))
    for row in values:
        shifts = random.standard_normal(classes) * (random.random(classes) < 0.05)
        row[:] = random.standard_normal(samples) + random.normal(0, 0.2, 20) @ factors + 2 * shifts[kinds]
    frame = pd.DataFrame(values.T, columns=[f"g{gene}" for gene in range(genes)], copy=False)
    frame["type"] = [f"type {kind}" for kind in kinds]
    return frame, "type"


def methylation(samples: int, sites: int) -> Table:
    """Proportions that share 20 hidden factors, most of them near 0 or 1. `CAUSES` drive the target."""
    random = np.random.default_rng(0)
    values, factors = random.standard_normal((sites, samples)), random.standard_normal((20, samples))
    for block in np.array_split(values, 100):
        block += random.normal(0, 0.2, (len(block), 20)) @ factors
        block[:] = expit(random.choice([-2, 0, 2], (len(block), 1)) + block / 2)
    frame = pd.DataFrame(values.T, columns=[f"g{site}" for site in range(sites)], copy=False)
    frame["y"] = zscore(values[: len(CAUSES)], axis=1).sum(axis=0) + random.standard_normal(samples)
    return frame, "y"


def members(table: Table, method: str = "auto") -> list[str]:
    return mbcore.blanket(*table, method).members


def ranking(table: Table) -> mbcore.Ranking:
    return mbcore.rank(*table)


PAN_CANCER = partial(tumours, 11_000, 20_000, 33)
CASES = [
    Case(
        "File to blanket, 100,000 sparse cells × 20,000",
        partial(cell_file, 100_000, 20_000),
        partial(file_to_blanket, "response"),
        remark=causes_found,
    ),
    Case("Auto, pan-cancer, 11,000 × 20,000, 33 classes", PAN_CANCER, members),
    Case("ExcCD, pan-cancer, 11,000 × 20,000, 33 classes", PAN_CANCER, ranking),
    Case("ExcCD, 200,000 × 30", partial(simulated, 200_000, 30), ranking),
    Case(
        "Auto, methylation, 200 × 450,000", partial(methylation, 200, 450_000), members, remark=causes_found
    ),
    Case(
        "HITON-MB, 660 × 200, 33 classes", partial(tumours, 660, 200, 33), partial(members, method="hiton-mb")
    ),
]
