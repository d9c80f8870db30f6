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
from mbcore.data.design import Design, names_a_group
from mbcore.data.encoding import FEWEST_SAMPLES
from mbcore.data.preparation.single_cells import by_depth, groups_in
from mbcore.data.preparation.table import WorkingTable
from mbcore.data.targets import is_class

# Residuals in one block mirror each other, so a held-out part of a small block would give its answer away.
# Blocks stay whole if they are on average smaller than this, or so many that it costs nothing.
_SMALL_BLOCK, _WHOLE_BLOCKS = 5, 10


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


def leave_out(dataset: Dataset, names: list[str]) -> tuple[Dataset, Step | None]:
    if not names:
        return dataset, None
    samples = dataset.frame.index.astype(str)
    gone = samples.isin(names)
    if not gone.any():
        if "leave_out" in dataset.steps:  # by an earlier `prepare`
            return dataset, None
        raise DataError(f"There is no sample named {listing(names)}. The samples are {listing(samples)}.")
    if (~gone).sum() < FEWEST_SAMPLES:
        raise DataError(
            f"Without {listing(samples[gone])} too few samples are left. Keep at least {FEWEST_SAMPLES}."
        )
    text = f"Left out {count(int(gone.sum()), 'sample')} as asked: {listing(samples[gone])}."
    if unknown := [name for name in names if name not in samples]:
        text += f" Not in the data: {listing(unknown)}."
    return dataset.take(~gone), Step({"left out": int(gone.sum())}, text)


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
    dataset: Dataset,
    outcome: list[str],
    subset: list[str],
    adjust: list[str],
    individual: str | None,
    candidates: list[str],
) -> Dataset:
    """Columns that describe the samples stop being genes, which they are in a plain DataFrame."""
    subset, adjust, candidates = ([*map(dataset.resolve, names)] for names in (subset, adjust, candidates))
    individual = dataset.individual if individual is None else dataset.resolve(individual)
    designed = {*adjust, individual}
    if clash := [name for name in candidates if name in designed]:
        raise DataError(f"{listing(clash)} cannot be both adjusted for and a candidate. Choose one.")
    described = {*subset, *designed}
    if len(outcome) > 1:  # such as time and event, neither of which is a gene
        described.update(map(dataset.resolve, outcome))
    competing = dict.fromkeys([*dataset.candidates, *candidates, *(set(subset) & set(dataset.genes))])
    genes = [gene for gene in dataset.genes if gene not in described]
    dataset = replace(
        dataset,
        genes=genes,
        candidates=sorted(competing.keys() - {*designed, *genes}),
        adjusted=list(dict.fromkeys([*dataset.adjusted, *adjust])),
        individual=individual,
    )
    for name in outcome[:1]:
        dataset.column(name)  # refuses a target that is adjusted for
    return dataset


def with_design(dataset: Dataset) -> tuple[Dataset, Step | None]:
    """Build the design, and leave out the samples that it would flatten to the mean."""
    if not dataset.adjusted and not dataset.individual:
        return dataset, None
    design = _design(dataset)
    if "depth" in dataset.steps and dataset.design:  # from an earlier `prepare`
        design = by_depth(design, groups_in(dataset.design), dataset)
    if dataset.adjusted and design.effective_samples < FEWEST_SAMPLES:
        raise DataError(
            f"Adjusting for {listing(dataset.adjusted)} would use up {design.basis.shape[1] - 1:,} of the "
            f"{design.samples:,} samples and leave almost no variation. Adjust for fewer annotations, or "
            "ones with fewer groups."
        )
    dataset, lone = replace(dataset, design=design), design.lone
    if not lone.any():
        return dataset, None
    names = dataset.frame.index[lone]
    text = (
        f"Left out {count(len(names), 'sample')} with no other of the same {listing(dataset.adjusted)} "
        f"to be compared with: {listing(names)}."
    )
    return dataset.take(~lone), Step({"left out": len(names)}, text)


def without_depth(dataset: Dataset) -> Dataset:
    """With the design of its annotations alone. Groups of library size serve tests, and change no value."""
    if "depth" not in dataset.steps:
        return dataset
    steps = {name: step for name, step in dataset.steps.items() if name != "depth"}
    design = _design(dataset) if dataset.adjusted or dataset.individual else None
    return replace(dataset, design=design, steps=steps)


def remove_effects(table: WorkingTable, progress: Progress) -> Step | None:
    """Replace each gene by its mean plus its residual from a linear fit on the covariates."""
    dataset, design = table.dataset, without_depth(table.dataset).design
    if not table.names or design is None:  # categories are adjusted by the methods
        return None

    def subtract_fit(block: Floats) -> None:
        gappy = np.isnan(block).any(axis=1)
        whole = block[~gappy]
        block[~gappy] = design.residuals(whole) + whole.mean(axis=1, keepdims=True)
        for row in np.flatnonzero(gappy):
            if (known := np.flatnonzero(np.isfinite(block[row]))).size:
                values = block[row, known]
                block[row, known] = design.take(known).residuals(values[None])[0] + values.mean()

    table.change(subtract_fit, progress)
    genes = int(table.in_use.sum())
    text = f"Removed the effect of {listing(dataset.adjusted)} from {count(genes, 'gene')}."
    return Step({"genes": genes, "terms": design.basis.shape[1] - 1}, text)


def _design(dataset: Dataset) -> Design:
    samples, columns = len(dataset.frame), [dataset.frame[name] for name in sorted(dataset.adjusted)]
    slopes = [_slope(column) for column in columns if not _is_grouping(column)]
    design = replace(Design.independent(samples), covariates=np.vstack([np.empty((0, samples)), *slopes]))
    for column in sorted(filter(_is_grouping, columns), key=pd.Series.nunique):  # the finest comes last
        codes, groups = pd.factorize(column, use_na_sentinel=False)  # samples with no value form a group
        if len(groups) == samples:
            raise DataError(
                f"{column.name} differs in every sample, so it cannot be adjusted for. Remove it."
            )
        design = design.blocked_by(codes)
    if dataset.individual:
        codes = pd.factorize(dataset.frame[dataset.individual])[0]
        unnamed = samples + np.arange(samples)  # each is taken for an individual of its own
        return replace(design, units=pd.factorize(np.where(codes < 0, unnamed, codes))[0])
    blocks = design.blocks.max() + 1
    if blocks >= _WHOLE_BLOCKS or samples < _SMALL_BLOCK * blocks:
        return replace(design, units=design.blocks)
    return design


def _is_grouping(column: pd.Series) -> bool:
    """Whether a covariate names groups. Numbered donors and batches do, however many they are."""
    if column.dtype.kind not in "fiu":
        return is_class(column)
    sizes = column.value_counts()
    if len(sizes) == column.count() or (sizes.index % 1 != 0).any():
        return False
    if names_a_group(str(column.name)) or sizes.min() == sizes.max() == 2:
        return True
    return is_class(column) and len(sizes) <= len(column) / 2


def _slope(column: pd.Series) -> Floats:
    """One term for the value, and one for the samples that have none."""
    values = column.to_numpy(float, na_value=np.nan)
    known = np.isfinite(values)
    slope = np.where(known, values - values[known].mean(), 0) if known.any() else np.zeros(len(values))
    return np.vstack([slope / (np.abs(slope).max() or 1), ~known])
