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
from mbcore.data.preparation import choosing, covariates, depth, naming, reduction, single_cells
from mbcore.data.preparation import undetected as detection
from mbcore.data.preparation.table import WorkingTable
from mbcore.data.scale import ABUNDANCES, COUNTS, LOGGED, SCALES, UNLOGGED, guess_scale
from mbcore.data.targets import Target
from mbcore.data.targets.recognition import event_column
from mbcore.data.targets.split_times import split_times

__all__ = ["STEPS", "prepare"]


def prepare(
    data: Dataset | pd.DataFrame,
    target: str | Target | list[str] | None = None,
    *,
    symbols: bool = True,
    filter: bool = True,
    normalise: bool = True,
    steady: bool = True,
    log: bool = True,
    undetected: bool = True,
    fill: bool = True,
    scale: str | None = None,
    subset: Mapping[str, Any] | None = None,
    leave_out: Iterable[str] = (),
    adjust: Iterable[str] = (),
    individual: str | None = None,
    genes: Iterable[str] | None = None,
    top: int | None = None,
    candidates: Iterable[str] = (),
    progress: Progress | None = None,
) -> Dataset:
    """Turn values as they were in the file into values that are sound to analyse.

    Parameters
    ----------
    data : Dataset or DataFrame
    target : str, Target or list of str, optional
        A column that is never set aside or filled, and whose values affect no other column.
        The columns of an outcome that has several, such as time and event, stay exactly as given.
    symbols, filter, normalise, steady, log, undetected, fill : bool
        The steps. Each runs only where the values call for it.
    scale : str, optional
        What the values are, such as "raw counts", to overrule the guess.
    subset : mapping, optional
        The samples to keep, such as ``{"tissue": ["liver", "lung"]}``.
    leave_out : list of str
        The names of samples to leave out, such as a failed library.
    adjust : list of str
        Annotations, such as batch, that every test, shuffle and fold allows for.
    individual : str, optional
        The annotation that names each sample's patient or donor, whose samples are not independent.
    genes : list of str or str, optional
        Keep only these genes. Pasted text will do.
    top : int, optional
        Keep only so many of the most variable genes.
    candidates : list of str
        Annotations that compete with the genes.
    progress : Progress, optional

    Returns
    -------
    Dataset
        Its `steps` and `notes` say what changed. The input is left as it was.
        A large sparse table of single cells is cut down to the genes and cells that fit.

    Raises
    ------
    DataError
        If an option does not fit the data, or no gene is left.

    Examples
    --------
    >>> import mbcore
    >>> list(prepare(mbcore.example("sachs-cytometry")).steps)
    ['log']
    """
    switches = dict(zip(STEPS, (symbols, filter, normalise, steady, log, undetected, fill), strict=True))
    options: dict[str, Any] = {name: False for name, on in switches.items() if not STEPS[name].check(on)}
    if scale is not None and scale not in SCALES:
        raise DataError(f"scale cannot be {scale!r}. The choices are {listing(map(repr, SCALES), most=9)}.")
    top = TOP.check(top)
    subset = covariates.check_subset(subset or {})
    adjust, candidates = covariates.as_list(adjust), covariates.as_list(candidates)
    leave_out = covariates.as_list(leave_out)
    if genes is not None:
        genes = genes.strip() if isinstance(genes, str) else covariates.as_list(genes)
    chosen = {"scale": scale, "individual": individual, "subset": subset, "leave_out": leave_out}
    chosen |= {"adjust": adjust, "genes": genes, "top": top, "candidates": candidates}
    options |= {name: value for name, value in chosen.items() if value}
    outcome = _columns_of(target)
    call = Call("prepare", (outcome,) if len(outcome) > 1 else tuple(outcome), options)
    progress = progress or Progress()
    steps: dict[str, Step | None] = {}

    given = as_dataset(data)
    dataset, steps["leave_out"] = covariates.leave_out(given, leave_out)
    dataset, steps["subset"] = covariates.keep_samples(dataset, subset)
    described = {*subset, *adjust, individual}
    scale = scale or guess_scale(
        replace(given, genes=[gene for gene in given.genes if gene not in described])
    )
    outcome = _with_event(given, outcome)
    target = outcome[0] if outcome else None
    dataset, spare = naming.by_symbol(dataset, target, scale) if symbols else (dataset, [])
    dataset = covariates.assign_roles(dataset, outcome, [*subset], adjust, individual, candidates)
    dataset, steps["unpaired"] = covariates.with_design(dataset)
    outcome = [dataset.resolve(name) for name in outcome]
    target = outcome[0] if outcome else None
    renamed = len(set(given.genes).difference(dataset.frame.columns))
    if reduced := reduction.reduce(dataset, outcome, scale, spare, options, progress):
        dataset, steps["reduce"] = reduced.dataset, reduced.step

    progress.report(0.1, "choosing genes")
    table = WorkingTable.of(dataset, target, scale)
    steps["empty"] = choosing.drop_empty_samples(table) if filter and not reduced else None
    steps["symbols"] = naming.merge_spare(table, spare, renamed) if symbols else None
    found = detection.find(table, wanted=undetected and fill)
    sizes = reduced.sizes if reduced else None
    if normalise and not reduced:
        sizes = depth.library_sizes(table)
    depth.release_outcome(table, sizes, is_frame=not isinstance(data, Dataset))
    marked, steps["undetected"] = detection.replace(table, found, sizes)
    steps["filter"] = choosing.drop_uninformative(table, fill, marked) if filter else None

    progress.report(0.3, "normalising")
    if sizes is not None:
        if steady and not reduced and single_cells.are_shallow(table):
            sizes = single_cells.plausible_sizes([table.others], sizes, len(table.others))
        steps["normalise"] = depth.normalise(table, sizes)
        if steady and scale == COUNTS:
            steps["depth"] = single_cells.compare_alike(table, sizes)
            steps["steady"] = depth.steady(table, sizes, progress)
        scale = ABUNDANCES if scale == COUNTS else scale
    if log and scale in UNLOGGED:
        steps["log"], scale = depth.take_logs(table, progress), LOGGED

    progress.report(0.7, "finishing")
    if adjust:
        steps["adjust"] = covariates.remove_effects(table, progress)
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
        recipe=given.recipe if given.recipe[-1:] == [call] else [*given.recipe, call],
    )


def _with_event(data: Dataset, outcome: list[str]) -> list[str]:
    """A follow-up time that stands among the genes brings the other columns of its outcome."""
    if not outcome or outcome[0] not in data.genes:
        return outcome
    others = [event_column(data, outcome[0])] if len(outcome) == 1 else []
    others += split_times(data, outcome[0]) or ()
    return list(dict.fromkeys([*outcome, *filter(None, others)]))


def _columns_of(target: str | Target | list[str] | None) -> list[str]:
    if target is None:
        return []
    return covariates.as_list(target.columns if isinstance(target, Target) else target)
