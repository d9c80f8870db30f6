"""From values as they were in the file to values that are sound to analyse."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.methods.preparation import STEPS, TOP
from mbcore.core.progress import Progress
from mbcore.core.text import listing
from mbcore.data.dataset import Call, Dataset, Step, as_dataset
from mbcore.data.preparation import choosing, covariates, depth, naming
from mbcore.data.preparation.table import WorkingTable
from mbcore.data.scale import ABUNDANCES, COUNTS, LOGGED, SCALES, UNLOGGED, guess_scale

__all__ = ["STEPS", "prepare"]


def prepare(
    data: Dataset | pd.DataFrame,
    target: str | None = None,
    *,
    symbols: bool = True,
    filter: bool = True,
    normalise: bool = True,
    steady: bool = True,
    log: bool = True,
    fill: bool = True,
    scale: str | None = None,
    subset: Mapping[str, Any] | None = None,
    adjust: Iterable[str] = (),
    genes: Iterable[str] | None = None,
    top: int | None = None,
    candidates: Iterable[str] = (),
    progress: Progress | None = None,
) -> Dataset:
    """The recommended preparation. Each of the `STEPS` runs only where the values call for it.

    target: a column that is never set aside or filled, and whose values affect no other column.
    scale: one of `mbcore.data.scale.SCALES`, to overrule the guess.
    subset: the samples to keep, such as {"tissue": ["liver", "lung"]}.
    adjust: annotations, such as batch, whose effect is removed from every gene.
    genes, top: keep only the listed genes (a list, or pasted text), or the most variable ones.
    candidates: annotations that compete with the genes.
    """
    switches = dict(zip(STEPS, (symbols, filter, normalise, steady, log, fill), strict=True))
    options = {name: False for name, on in switches.items() if not STEPS[name].check(on)}
    if scale is not None and scale not in SCALES:
        raise DataError(f"scale cannot be {scale!r}. The choices are {listing(map(repr, SCALES), most=9)}.")
    top = TOP.check(top)
    subset = covariates.check_subset(subset or {})
    adjust, candidates = covariates.as_list(adjust), covariates.as_list(candidates)
    if genes is not None:
        genes = genes.strip() if isinstance(genes, str) else covariates.as_list(genes)
    chosen = {"subset": subset, "adjust": adjust, "genes": genes, "top": top, "candidates": candidates}
    options |= {name: value for name, value in {"scale": scale, **chosen}.items() if value}
    call = Call("prepare", () if target is None else (target,), options)
    progress = progress or Progress()
    steps: dict[str, Step | None] = {}

    dataset, steps["subset"] = covariates.keep_samples(as_dataset(data), subset)
    dataset, spare = naming.by_symbol(dataset, target) if symbols else (dataset, [])
    dataset = covariates.assign_roles(dataset, target, [*subset], adjust, candidates)
    target = None if target is None else dataset.resolve(target)
    scale = scale or guess_scale(replace(dataset, genes=[gene for gene in dataset.genes if gene != target]))

    progress.report(0.1, "choosing genes")
    table = WorkingTable.of(dataset, target, scale)
    steps["empty"] = choosing.drop_empty_samples(table) if filter else None
    steps["symbols"] = naming.set_aside_spare(table, spare, as_dataset(data).genes) if symbols else None
    sizes = depth.library_sizes(table) if normalise else None
    depth.release_outcome(table, sizes, is_frame=not isinstance(data, Dataset))
    steps["filter"] = choosing.drop_uninformative(table, allow_gaps=fill) if filter else None

    progress.report(0.3, "normalising")
    if sizes is not None:
        steps["normalise"] = depth.normalise(table, sizes)
        steps["steady"] = depth.steady(table, sizes, progress) if steady and scale == COUNTS else None
        scale = ABUNDANCES if scale == COUNTS else scale
    if log and scale in UNLOGGED:
        steps["log"], scale = depth.take_logs(table, progress), LOGGED

    progress.report(0.7, "finishing")
    if adjust:
        steps["adjust"] = covariates.remove_effects(table, adjust, progress)
    if genes:
        steps["genes"] = choosing.keep_listed(table, genes)
    if top is not None:
        steps["top"] = choosing.keep_most_variable(table, top)
    prepared, steps["fill"] = table.finish(fill)

    done = {name: step for name, step in steps.items() if step}
    return replace(
        prepared,
        scale=scale,
        target=prepared.target if target is None else target,
        steps=prepared.steps | done,
        notes=list(dict.fromkeys([*prepared.notes, *(step.text for step in done.values())])),
        recipe=prepared.recipe if prepared.recipe[-1:] == [call] else [*prepared.recipe, call],
    )
