"""What each command does. Each returns the text to print."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import pandas as pd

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
    target_name,
    target_names,
)
from mbcore.cli.waiting import forecast, reported_progress
from mbcore.core.errors import DataError
from mbcore.core.notes import Unfinished
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.reading import Question, describe
from mbcore.export.answer import Answer, present
from mbcore.export.answers.panel import with_validation
from mbcore.export.destination import check_destination, deliver
from mbcore.export.formats import DOCUMENTS, GRAPHS, format_of
from mbcore.export.study import SavedStudy, is_study, study_bytes
from mbcore.export.tables import table_writer

_ROWS = 20  # printed; --out has them all


def run(options: Namespace) -> str:
    try:
        return _run(options)
    except Question as open_question:
        ways = " or ".join(f"{flag(open_question.option)} {choice}" for choice in open_question.choices)
        raise DataError(f"{open_question.question} Add {ways}.") from None


def _run(options: Namespace) -> str:
    options.file = [path for pattern in options.file for path in matching_files(pattern)]
    if options.out:
        _check_out(options)
    if options.command == "show":
        return _show(options)
    as_read, data = load(options)
    match options.command:
        case "inspect":
            return _inspect(as_read, data, options)
        case "differential":
            return _differential(data, options)
        case "graph" | "pc":
            return _graph(data, options)
        case "regulators":
            return _regulators(data, options)
        case "panel":
            return _panel(data, options)
        case "enrich":
            return _enrich(data, options)
        case "batch":
            return _batch(data, options)
        case "compare":
            return _predict(data, options) if data.truth is None else _compare(data, options)
        case _:
            return _answer(data, options)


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
    answer = present(result, data)
    return _printout(answer.sentence, answer.table, [*data.notes, *result.notes, *_save(answer, options)])


def _answer(data: Dataset, options: Namespace) -> str:
    """`rank` and `blanket`."""
    target = of_kind(target_name(data, options.target), options)
    among = options.among and listed_names(options.among, data, options)
    method = getattr(mbcore, options.command)
    return _told(method(data, target, among=among, **method_settings(options, "method")), data, options)


def _graph(data: Dataset, options: Namespace) -> str:
    """`graph` and `pc`."""
    name, method = options.target or data.target, getattr(options, "method", "pc")
    settings: dict[str, Any] = method_settings(options) | {"target": name and of_kind(name, options)}
    if method == "pc":
        forecast(data, settings)
    knowledge = given_options(options, "required", "forbidden", "tiers")
    with reported_progress() as progress:
        return _told(mbcore.graph(data, method, progress=progress, **settings, **knowledge), data, options)


def _regulators(data: Dataset, options: Namespace) -> str:
    among = options.among and listed_names(options.among, data, options)
    with reported_progress() as progress:
        return _told(mbcore.regulators(data, among, progress=progress), data, options)


def _told(result: Result, data: Dataset, options: Namespace) -> str:
    answer = present(result, data)
    saved = _save(answer, options)
    return _printout(answer.sentence, answer.table, [*data.notes, *result.notes, *saved])


def _differential(data: Dataset, options: Namespace) -> str:
    target = of_kind(target_name(data, options.target), options)
    result = mbcore.differential(data, target, **given_options(options, "fdr"))
    answer = present(result, data)
    if options.direction:
        genes = result.genes(options.direction)
        answer = replace(answer, genes=genes, table=answer.table[answer.table["gene"].isin(genes)])
    notes = [f"Effect: {result.measure}.", *data.notes, *result.notes, *_save(answer, options)]
    return _printout(answer.sentence, answer.table, notes)


def _panel(data: Dataset, options: Namespace) -> str:
    if not options.cohort:
        refuse_unused(options, ("cohort_samples",), "without --cohort")
    cohort = options.cohort and mbcore.read(options.cohort, options.cohort_samples)
    result = mbcore.panel(
        data, of_kind(target_name(data, options.target), options), **method_settings(options)
    )
    answer = present(result, data)
    if cohort:
        answer = with_validation(answer, result.validate(cohort), cohort)
    saved = _save(answer, options)
    return _printout(answer.sentence, answer.table, [*data.notes, *answer.result.notes, *saved])


def _enrich(data: Dataset, options: Namespace) -> str:
    result = mbcore.enrich(listed_names(options.list, data, options), data, options.sets)
    answer = present(result, data)
    shown = answer.table.drop(columns=["genes", "similar"])
    return _printout(answer.sentence, shown, [*data.notes, *result.notes, *_save(answer, options)])


def _batch(data: Dataset, options: Namespace) -> str:
    targets = [of_kind(name, options) for name in target_names(data, options) or data.genes]
    batch = mbcore.batch(data, targets, **method_settings(options, "method", "executor", "journal"))
    answer = present(batch, data)
    saved = _save(answer, options, _interruption(batch))
    return _printout(answer.sentence, answer.table, [*data.notes, *batch.notes, *saved])


def _compare(data: Dataset, options: Namespace) -> str:
    settings = method_settings(options, "methods", "sizes", "repeats", "seed", "executor", "journal")
    targets = [of_kind(name, options) for name in target_names(data, options) or filter(None, [data.target])]
    result = mbcore.compare(data, targets or None, **settings)
    saved = _save(present(result, data), options, _interruption(result))
    return _printout(result.verdict, result.summary().round(1), [*data.notes, *result.notes, *saved])


def _predict(data: Dataset, options: Namespace) -> str:
    """`compare`, for data without a known graph."""
    refuse_unused(options, ("sizes", "repeats", "journal"), "without a known graph (--truth)")
    targets = target_names(data, options) or []
    if len(targets) > 1:
        raise DataError("Without a known graph (--truth), methods are compared on one target. Name only one.")
    target = target_name(data, targets[0] if targets else None)
    result = mbcore.cross_validate(
        data, of_kind(target, options), **method_settings(options, "methods", "seed", "executor")
    )
    saved = _save(present(result, data), options, _interruption(result))
    how = f"There is no known graph, so the score is the percentage {result.measure} in held-out samples."
    return _printout(result.verdict, result.summary().round(1), [*data.notes, how, *result.notes, *saved])


def _check_out(options: Namespace) -> None:
    """Before the work, so that none of it is lost to a slip in the name."""
    out, command = options.out, options.command
    if command == "inspect":
        if not is_study(out.name):
            table_writer(out)
    elif format_of(out) in GRAPHS.values() and command in ("rank", "differential", "compare"):
        what = "A comparison" if command == "compare" else "A ranking"
        raise DataError(f"{what} is not a graph. Save it as a table, or use blanket or pc.")
    elif format_of(out) in GRAPHS.values() and command in ("panel", "enrich"):
        raise DataError(f"The result of {command} is not a graph. Save it as a table.")
    elif out.suffix.lower() == ".rnk" and command not in ("differential", "show"):
        raise DataError("A .rnk file holds signed statistics. Use the differential command.")
    elif format_of(out) is DOCUMENTS["txt"] and command == "compare":
        raise DataError("A comparison is not a list of genes. Save it as a table.")
    files = given_options(
        options, "annotation", "truth", "genes", "journal", "sets", "cohort", "cohort_samples"
    )
    inputs = [*options.file, *files.values()]
    for paths in given_options(options, "samples", "targets", "list", "among").values():
        inputs += paths
    check_destination(options.out, inputs)


def _save(answer: Answer, options: Namespace, interruption: str | None = None) -> list[str]:
    """A note on where the result went. After an interruption it is still saved, but the command fails."""
    out = options.out
    saved = [deliver(format_of(out).write(answer), out, complete=not interruption)] if out else []
    if interruption:
        raise DataError(" ".join([interruption, *saved]))
    return saved


def _interruption(result: Result) -> str | None:
    return next((note for note in result.notes if isinstance(note, Unfinished)), None)


def _printout(sentence: str, table: pd.DataFrame, notes: list[str]) -> str:
    rows = table.head(_ROWS).to_string(index=False, na_rep="") if len(table) else ""
    if len(table) > _ROWS:
        rows += f"\n... and {count(len(table) - _ROWS, 'more row')}; --out writes them all."
    return "\n\n".join(filter(None, [sentence, rows, "\n".join(dict.fromkeys(notes))]))
