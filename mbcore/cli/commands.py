"""What each command does. Each returns the text to print."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import mbcore
from mbcore.cli.inputs import (
    flag,
    given_options,
    listed_names,
    load,
    matching_files,
    method_settings,
    of_kind,
    refuse_unused,
    target_names,
    target_of,
)
from mbcore.cli.outputs import check_out, told
from mbcore.cli.waiting import forecast, reported_progress
from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.reading import Question, describe
from mbcore.export.answer import present
from mbcore.export.answers.panel import with_validation
from mbcore.export.destination import deliver
from mbcore.export.study import SavedStudy, is_study, study_bytes
from mbcore.export.tables import table_writer


def run(options: Namespace) -> str:
    options.file = [path for pattern in options.file for path in matching_files(pattern)]
    if options.out:
        check_out(options)
    try:
        if options.command == "show":
            return _show(options)
        as_read, data = load(options)
        if options.command == "inspect":
            return _inspect(as_read, data, options)
        return _ANALYSES[options.command](data, options)
    except Question as open_question:
        ways = " or ".join(f"{flag(open_question.option)} {choice}" for choice in open_question.choices)
        raise DataError(f"{open_question.question} Add {ways}.") from None


def _inspect(as_read: Dataset, data: Dataset, options: Namespace) -> str:
    annotations = [f"Annotations: {listing(data.annotations, 30)}."] if data.annotations else []
    table = data.frame.reset_index(names=data.frame.index.name or "sample", allow_duplicates=True)
    saved = []
    if out := options.out:
        content = study_bytes(SavedStudy(data)) if is_study(out.name) else table_writer(out)(table)
        saved.append(deliver(content, out))
    return "\n".join([describe(as_read), *annotations, *data.notes, *saved])


def _show(options: Namespace) -> str:
    result, data = mbcore.load(options.file[0])
    if result is None:
        raise DataError(f"{options.file[0]} holds data but no result. Give it to inspect, rank or blanket.")
    return told(present(result, data), data, options)


def _genes(data: Dataset, options: Namespace) -> str:
    """`rank` and `blanket`."""
    method, target = getattr(mbcore, options.command), target_of(data, options.target, options)
    among = options.among and listed_names(options.among, data, options)
    result = method(data, target, among=among, **method_settings(options, "method"))
    return told(present(result, data), data, options)


def _graph(data: Dataset, options: Namespace) -> str:
    """`graph` and `pc`."""
    name, method = options.target or data.target, getattr(options, "method", "pc")
    settings: dict[str, Any] = method_settings(options) | {"target": name and of_kind(name, options)}
    if method == "pc":
        forecast(data, settings)
    knowledge = given_options(options, "required", "forbidden", "tiers")
    with reported_progress() as progress:
        result = mbcore.graph(data, method, progress=progress, **settings, **knowledge)
    return told(present(result, data), data, options)


def _regulators(data: Dataset, options: Namespace) -> str:
    among = options.among and listed_names(options.among, data, options)
    with reported_progress() as progress:
        result = mbcore.regulators(data, among, progress=progress)
    return told(present(result, data), data, options)


def _differential(data: Dataset, options: Namespace) -> str:
    target = target_of(data, options.target, options)
    result = mbcore.differential(data, target, **given_options(options, "fdr"))
    answer = present(result, data)
    if options.direction:
        genes = result.genes(options.direction)
        answer = replace(answer, genes=genes, table=answer.table[answer.table["gene"].isin(genes)])
    return told(answer, data, options, f"Effect: {result.measure}.")


def _panel(data: Dataset, options: Namespace) -> str:
    if not options.cohort:
        refuse_unused(options, ("cohort_samples",), "without --cohort")
    cohort = options.cohort and mbcore.read(options.cohort, options.cohort_samples)
    result = mbcore.panel(data, target_of(data, options.target, options), **method_settings(options))
    answer = present(result, data)
    return told(with_validation(answer, result.validate(cohort), cohort) if cohort else answer, data, options)


def _enrich(data: Dataset, options: Namespace) -> str:
    answer = present(mbcore.enrich(listed_names(options.list, data, options), data, options.sets), data)
    return told(answer, data, options, table=answer.table.drop(columns=["genes", "similar"]))


def _batch(data: Dataset, options: Namespace) -> str:
    targets = [of_kind(name, options) for name in target_names(data, options) or data.genes]
    result = mbcore.batch(data, targets, **method_settings(options, "method", "executor", "journal"))
    return told(present(result, data), data, options)


def _compare(data: Dataset, options: Namespace) -> str:
    if data.truth is None:
        return _compare_predictions(data, options)
    settings = method_settings(options, "methods", "sizes", "repeats", "seed", "executor", "journal")
    targets = [of_kind(name, options) for name in target_names(data, options) or filter(None, [data.target])]
    result = mbcore.compare(data, targets or None, **settings)
    summary = result.summary().round(1)
    return told(present(result, data), data, options, sentence=result.verdict, table=summary)


def _compare_predictions(data: Dataset, options: Namespace) -> str:
    refuse_unused(options, ("sizes", "repeats", "journal"), "without a known graph (--truth)")
    targets = target_names(data, options) or []
    if len(targets) > 1:
        raise DataError("Without a known graph (--truth), methods are compared on one target. Name only one.")
    target = target_of(data, targets[0] if targets else None, options)
    result = mbcore.cross_validate(data, target, **method_settings(options, "methods", "seed", "executor"))
    how = f"There is no known graph, so the score is the percentage {result.measure} in held-out samples."
    summary = result.summary().round(1)
    return told(present(result, data), data, options, how, sentence=result.verdict, table=summary)


_ANALYSES = {
    "rank": _genes,
    "blanket": _genes,
    "graph": _graph,
    "pc": _graph,
    "regulators": _regulators,
    "differential": _differential,
    "panel": _panel,
    "enrich": _enrich,
    "batch": _batch,
    "compare": _compare,
}
