"""Using sample annotations: to pick samples, to compete with the genes, or to be adjusted for."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats
from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, Step
from mbcore.data.preparation.table import WorkingTable
from mbcore.data.variables import FEWEST_SAMPLES, is_class


def as_list(items: Any) -> list[str]:
    """One name or value, or several, as text.

    >>> as_list("batch"), as_list([1, "b"])
    (['batch'], ['1', 'b'])
    """
    several = isinstance(items, Iterable) and not isinstance(items, str)
    return [str(item) for item in (items if several else [items])]


def check_subset(subset: Mapping[str, Any]) -> dict[str, list[str]]:
    if not isinstance(subset, Mapping):
        raise DataError("subset must give the values to keep by annotation, such as {'tissue': ['liver']}.")
    return {str(name): as_list(values) for name, values in subset.items()}


def keep_samples(dataset: Dataset, subset: dict[str, list[str]]) -> tuple[Dataset, Step | None]:
    if not len(dataset.frame):
        raise DataError("The table has no samples. Check that it holds values as well as names.")
    keep = np.ones(len(dataset.frame), bool)
    for name, wanted in subset.items():
        column = dataset.frame[dataset.resolve(name)]
        numbers = pd.to_numeric(pd.Series(wanted), errors="coerce").dropna()  # "1" also means 1.0
        matches = column.astype(str).isin(wanted) | column.isin(numbers)
        if not matches.any():
            choices = listing(column.dropna().unique(), 10)
            raise DataError(
                f"No sample has {listing(wanted) or 'a chosen value'} as its {name}. Use {choices}."
            )
        keep &= matches.to_numpy(bool)
    if keep.all():
        return dataset, None
    rule = " and ".join(f"{name} is {' or '.join(wanted)}" for name, wanted in subset.items())
    kept = int(keep.sum())
    if kept < FEWEST_SAMPLES:
        raise DataError(f"In only {count(kept, 'sample')} {rule}. Keep at least {FEWEST_SAMPLES} samples.")
    text = f"Kept the {kept:,} of {len(keep):,} samples in which {rule}."
    return dataset.take(np.flatnonzero(keep)), Step({"kept": kept, "left out": len(keep) - kept}, text)


def assign_roles(
    dataset: Dataset, target: str | None, subset: list[str], adjust: list[str], candidates: list[str]
) -> Dataset:
    """Columns that describe the samples stop being genes, which they are in a plain DataFrame."""
    subset, adjust, candidates = ([*map(dataset.resolve, names)] for names in (subset, adjust, candidates))
    if clash := [name for name in adjust if name in candidates]:
        raise DataError(f"{listing(clash)} cannot be both adjusted for and a candidate. Choose one.")
    described = {*subset, *adjust}
    competing = dict.fromkeys([*dataset.candidates, *candidates, *(set(subset) & set(dataset.genes))])
    genes = [gene for gene in dataset.genes if gene not in described]
    dataset = replace(
        dataset,
        genes=genes,
        candidates=sorted(competing.keys() - {*adjust, *genes}),
        adjusted=list(dict.fromkeys([*dataset.adjusted, *adjust])),
    )
    if target is not None:
        dataset.column(target)  # refuses a target that is adjusted for
    return dataset


def remove_effects(table: WorkingTable, names: list[str], progress: Progress) -> Step:
    """Replace each gene by its mean plus its residual from a linear fit on the covariates."""
    if not table.names:
        raise DataError("Only numeric genes can be adjusted. Add the annotation as a candidate instead.")
    dataset = table.dataset
    design = np.hstack([_terms(dataset.frame[name]) for name in dataset.adjusted])
    basis = _basis(design)
    samples, terms = basis.shape
    if samples - terms < FEWEST_SAMPLES:
        raise DataError(
            f"Adjusting for {listing(names)} would use up {terms:,} of the {samples:,} samples and leave "
            "almost no variation. Adjust for fewer annotations, or ones with fewer groups."
        )

    def subtract_fit(block: Floats) -> None:
        gappy = np.isnan(block).any(axis=1)
        block[~gappy] -= block[~gappy] @ basis @ basis.T
        for row in np.flatnonzero(gappy):
            known = np.isfinite(block[row])
            if known.any():
                own = _basis(design[known])
                block[row, known] -= own @ (block[row, known] @ own)

    table.change(subtract_fit, progress)
    genes = int(table.in_use.sum())
    text = f"Removed the effect of {listing(dataset.adjusted)} from {count(genes, 'gene')}."
    return Step({"genes": genes, "terms": terms}, text)


def _terms(column: pd.Series) -> Floats:
    """A term for each group, or one slope. Samples with no value form a group of their own."""
    if is_class(column) and (column.dtype.kind not in "fiu" or column.nunique() <= len(column) / 2):
        codes, groups = pd.factorize(column, use_na_sentinel=False)
        if len(groups) == len(column):
            raise DataError(
                f"{column.name} differs in every sample, so it cannot be adjusted for. Remove it."
            )
        return np.equal.outer(codes, np.arange(len(groups))).astype(float)
    values = column.to_numpy(float, na_value=np.nan)
    known = np.isfinite(values)
    slope = np.where(known, values - values[known].mean(), 0)
    return np.column_stack([slope / (np.abs(slope).max() or 1), ~known])


def _basis(design: Floats) -> Floats:
    """Orthonormal columns that span the centred design."""
    left, singular, _ = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
    return left[:, singular > 1e-9]
