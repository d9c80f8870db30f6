"""What each command does. Each returns the text to print."""

from argparse import Namespace
from dataclasses import replace
from glob import glob
from pathlib import Path
from typing import Any

import pandas as pd

import mbcore
from mbcore.cli.waiting import forecast, reported_progress
from mbcore.core.errors import DataError
from mbcore.core.notes import Unfinished
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.examples import EXAMPLES
from mbcore.data.reading import Question, describe, read_text
from mbcore.data.targets import KINDS, Contrast, Ordered, Survival, Target
from mbcore.evaluation.experiments import POOL
from mbcore.export.answer import Answer, present
from mbcore.export.answers.panel import with_validation
from mbcore.export.destination import check_destination, deliver
from mbcore.export.formats import DOCUMENTS, GRAPHS, format_of
from mbcore.export.study import SavedStudy, is_study, open_study, study_bytes
from mbcore.export.tables import table_writer

_SIMULATED = [name for name, each in EXAMPLES.items() if each.simulated]
_ROWS = 20  # printed; --out has them all
_READING = (
    "samples",
    "annotation",
    "truth",
    "orientation",
    "sheet",
    "name_column",
    "decimal",
    "layer",
    "measure",
    "odd_columns",
    "sample_column",
    "gene_column",
    "value_column",
    "cls_class",
)
_PREPARING = ("skip", "top", "genes", "subset", "leave_out", "adjust", "candidate", "individual")


def run(options: Namespace) -> str:
    try:
        return _run(options)
    except Question as open_question:
        ways = " or ".join(f"{_flag(open_question.option)} {choice}" for choice in open_question.choices)
        raise DataError(f"{open_question.question} Add {ways}.") from None


def _run(options: Namespace) -> str:
    options.file = [path for pattern in options.file for path in _matches(pattern)]
    if options.out:
        _check_out(options)
    if options.command == "show":
        return _show(options)
    if options.no_prepare:
        _refuse_unused(options, _PREPARING, "with --no-prepare")
    if any(map(is_study, options.file)):
        as_read = data = _reopen(options)
    else:
        as_read = _read(options)
        data = as_read if options.no_prepare else _prepare(as_read, options)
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


def _reopen(options: Namespace) -> Dataset:
    """A study's data as it was prepared. Its target stands in for a --target that is not given."""
    if len(options.file) > 1:
        raise DataError("A .mbcore study holds all of its data. Give it alone.")
    _refuse_unused(options, ("example", "n", *_READING, *_PREPARING), "with a study, which is ready as it is")
    study = open_study(options.file[0])
    options.saved_target = study.target
    return replace(study.data, target=study.target.name) if study.target else study.data


def _answer(data: Dataset, options: Namespace) -> str:
    """`rank` and `blanket`."""
    target = _of_kind(_target(data, options.target), options)
    return _told(
        getattr(mbcore, options.command)(data, target, **_settings(options, "method")), data, options
    )


def _graph(data: Dataset, options: Namespace) -> str:
    """`graph` and `pc`."""
    name, method = options.target or data.target, getattr(options, "method", "pc")
    settings = _settings(options) | {"target": name and _of_kind(name, options)}
    if method == "pc":
        forecast(data, settings)
    knowledge = _given(options, "required", "forbidden", "tiers")
    with reported_progress() as progress:
        return _told(mbcore.graph(data, method, progress=progress, **settings, **knowledge), data, options)


def _regulators(data: Dataset, options: Namespace) -> str:
    among = options.among and _names(options.among, data, options)
    with reported_progress() as progress:
        return _told(mbcore.regulators(data, among, progress=progress), data, options)


def _told(result: Result, data: Dataset, options: Namespace) -> str:
    answer = present(result, data)
    saved = _save(answer, options)
    return _printout(answer.sentence, answer.table, [*data.notes, *result.notes, *saved])


def _differential(data: Dataset, options: Namespace) -> str:
    target = _of_kind(_target(data, options.target), options)
    result = mbcore.differential(data, target, **_given(options, "fdr"))
    answer = present(result, data)
    if options.direction:
        genes = result.genes(options.direction)
        answer = replace(answer, genes=genes, table=answer.table[answer.table["gene"].isin(genes)])
    notes = [f"Effect: {result.measure}.", *data.notes, *result.notes, *_save(answer, options)]
    return _printout(answer.sentence, answer.table, notes)


def _panel(data: Dataset, options: Namespace) -> str:
    if not options.cohort:
        _refuse_unused(options, ("cohort_samples",), "without --cohort")
    cohort = options.cohort and mbcore.read(options.cohort, options.cohort_samples)
    result = mbcore.panel(data, _of_kind(_target(data, options.target), options), **_settings(options))
    answer = present(result, data)
    if cohort:
        answer = with_validation(answer, result.validate(cohort), cohort)
    saved = _save(answer, options)
    return _printout(answer.sentence, answer.table, [*data.notes, *answer.result.notes, *saved])


def _enrich(data: Dataset, options: Namespace) -> str:
    result = mbcore.enrich(_names(options.list, data, options), data, options.sets)
    answer = present(result, data)
    shown = answer.table.drop(columns=["genes", "similar"])
    return _printout(answer.sentence, shown, [*data.notes, *result.notes, *_save(answer, options)])


def _batch(data: Dataset, options: Namespace) -> str:
    targets = [_of_kind(name, options) for name in _targets(data, options) or data.genes]
    batch = mbcore.batch(data, targets, **_settings(options, "method", "executor", "journal"))
    answer = present(batch, data)
    saved = _save(answer, options, _interruption(batch))
    return _printout(answer.sentence, answer.table, [*data.notes, *batch.notes, *saved])


def _compare(data: Dataset, options: Namespace) -> str:
    settings = _settings(options, "methods", "sizes", "repeats", "seed", "executor", "journal")
    targets = [_of_kind(name, options) for name in _targets(data, options) or filter(None, [data.target])]
    result = mbcore.compare(data, targets, **settings)
    saved = _save(present(result, data), options, _interruption(result))
    return _printout(result.verdict, result.summary().round(1), [*data.notes, *result.notes, *saved])


def _predict(data: Dataset, options: Namespace) -> str:
    """`compare`, for data without a known graph."""
    _refuse_unused(options, ("sizes", "repeats", "journal"), "without a known graph (--truth)")
    targets = _targets(data, options) or []
    if len(targets) > 1:
        raise DataError("Without a known graph (--truth), methods are compared on one target. Name only one.")
    target = _target(data, targets[0] if targets else None)
    result = mbcore.cross_validate(
        data, _of_kind(target, options), **_settings(options, "methods", "seed", "executor")
    )
    saved = _save(present(result, data), options, _interruption(result))
    how = f"There is no known graph, so the score is the percentage {result.measure} in held-out samples."
    return _printout(result.verdict, result.summary().round(1), [*data.notes, how, *result.notes, *saved])


def _target(data: Dataset, named: str | None) -> str:
    if target := named or data.target:
        return target
    raise DataError(f"Name a target with --target, such as {listing([*data.annotations, *data.genes][:5])}.")


def _of_kind(name: str, options: Namespace) -> str | Target:
    given = _given(options, "target_type", "classes", "against", "order", "event", "event_value")
    if "classes" not in given:
        _refuse_unused(options, ("against",), "without --classes")
    if "event" not in given:
        _refuse_unused(options, ("event_value",), "without --event")
    if "classes" in given:
        return Contrast(name, options.classes, options.against)
    if "order" in given:
        return Ordered(name, options.order)
    if "event" in given:
        return Survival(name, options.event, options.event_value)
    if "target_type" in given:
        return KINDS[options.target_type](name)
    saved = getattr(options, "saved_target", None)
    return saved if saved and saved.name == name else name


def _targets(data: Dataset, options: Namespace) -> list[str] | None:
    if not options.targets:
        return [options.target] if options.target else None
    return _names(options.targets, data, options)


def _names(entries: list[str], data: Dataset, options: Namespace) -> list[str]:
    """The names given, with each file of names in place of its own."""
    names: list[str] = []
    for entry in entries:
        is_list = entry not in data.frame.columns and Path(entry).is_file()
        names += (
            filter(None, map(str.strip, read_text(entry, options.encoding).splitlines()))
            if is_list
            else [entry]
        )
    return names


def _read(options: Namespace) -> Dataset:
    if bool(options.file) == bool(options.example):
        raise DataError("Give either a file or --example.")
    comparing, drawing = options.command == "compare", _given(options, "n", "seed")
    if options.example:
        _refuse_unused(options, _READING, "with --example")
        if comparing and options.example in _SIMULATED:
            drawing.setdefault("n", POOL)
        return mbcore.example(options.example, **drawing)
    if comparing and options.n is None:
        drawing = {}  # the seed is the comparison's, and a matrix would refuse it
    source = options.file if len(options.file) > 1 else options.file[0]
    return mbcore.read(source, **_given(options, *_READING, "encoding"), **drawing)


def _prepare(data: Dataset, options: Namespace) -> Dataset:
    subset: dict[str, list[str]] = {}
    for annotation, value in options.subset:
        subset.setdefault(annotation, []).append(value)
    skipped: dict[str, Any] = dict.fromkeys(options.skip, False)
    return mbcore.prepare(
        data,
        options.target and _of_kind(options.target, options),
        subset=subset,
        leave_out=options.leave_out,
        adjust=options.adjust,
        individual=options.individual,
        candidates=options.candidate,
        top=options.top,
        genes=options.genes and read_text(options.genes, options.encoding),
        **skipped,
    )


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
    files = _given(options, "annotation", "truth", "genes", "journal", "sets", "cohort", "cohort_samples")
    inputs = [*options.file, *files.values()]
    for paths in _given(options, "samples", "targets", "list").values():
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


def _settings(options: Namespace, *names: str) -> dict[str, Any]:
    """The methods' declared parameters, and these options."""
    return _given(options, *options.settings, *names)


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name, None)) not in (None, [])}


def _refuse_unused(options: Namespace, names: tuple[str, ...], when: str) -> None:
    if unused := _given(options, *names):
        raise DataError(f"{listing(map(_flag, unused))} cannot be used {when}.")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _matches(pattern: str) -> list[str]:
    """The shells of Windows leave wildcards to the program."""
    return [pattern] if Path(pattern).exists() else sorted(glob(pattern)) or [pattern]  # noqa: PTH207
