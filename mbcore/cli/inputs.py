"""From the options of a command to its data, its target and its settings."""

from argparse import Namespace
from dataclasses import replace
from glob import glob
from pathlib import Path
from typing import Any

import mbcore
from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.examples import EXAMPLES
from mbcore.data.reading import read_text
from mbcore.data.targets import KINDS, Contrast, Ordered, Survival, Target
from mbcore.evaluation.experiments import POOL
from mbcore.export.study import is_study, open_study

_SIMULATED = [name for name, each in EXAMPLES.items() if each.simulated]
_READING = (
    "samples",
    "annotation",
    "truth",
    "orientation",
    "sheet",
    "name_column",
    "header",
    "roles",
    "decimal",
    "layer",
    "measure",
    "odd_columns",
    "sample_column",
    "gene_column",
    "value_column",
    "cls_class",
)
_PREPARING = ("skip", "scale", "top", "genes", "subset", "leave_out", "adjust", "candidate", "individual")


def load(options: Namespace) -> tuple[Dataset, Dataset]:
    """The data as it was read, and as it is to be analysed."""
    if options.no_prepare:
        refuse_unused(options, _PREPARING, "with --no-prepare")
    if any(map(is_study, options.file)):
        data = _reopen(options)
        return data, data
    data = _read(options)
    return data, data if options.no_prepare else _prepare(data, options)


def _reopen(options: Namespace) -> Dataset:
    """A study's data as it was prepared. Its target stands in for a --target that is not given."""
    if len(options.file) > 1:
        raise DataError("A .mbcore study holds all of its data. Give it alone.")
    refuse_unused(options, ("example", "n", *_READING, *_PREPARING), "with a study, which is ready as it is")
    study = open_study(options.file[0])
    options.saved_target = study.target
    return replace(study.data, target=study.target.name) if study.target else study.data


def _read(options: Namespace) -> Dataset:
    if bool(options.file) == bool(options.example):
        raise DataError("Give either a file or --example.")
    comparing, drawing = options.command == "compare", given_options(options, "n", "seed")
    if options.example:
        refuse_unused(options, _READING, "with --example")
        if comparing and options.example in _SIMULATED:
            drawing.setdefault("n", POOL)
        return mbcore.example(options.example, **drawing)
    if comparing and options.n is None:
        drawing = {}  # the seed is the comparison's, and a matrix would refuse it
    source = options.file if len(options.file) > 1 else options.file[0]
    reading = given_options(options, *_READING, "encoding")
    if options.roles:
        reading["roles"] = dict(options.roles)
    return mbcore.read(source, **reading, **drawing)


def _prepare(data: Dataset, options: Namespace) -> Dataset:
    subset: dict[str, list[str]] = {}
    for annotation, value in options.subset:
        subset.setdefault(annotation, []).append(value)
    skipped: dict[str, Any] = dict.fromkeys(options.skip, False)
    return mbcore.prepare(
        data,
        options.target and of_kind(options.target, options),
        scale=options.scale,
        subset=subset,
        leave_out=options.leave_out,
        adjust=options.adjust,
        individual=options.individual,
        candidates=options.candidate,
        top=options.top,
        genes=options.genes and read_text(options.genes, options.encoding),
        **skipped,
    )


def target_of(data: Dataset, named: str | None, options: Namespace) -> str | Target:
    if target := named or data.target:
        return of_kind(target, options)
    raise DataError(f"Name a target with --target, such as {listing([*data.annotations, *data.genes][:5])}.")


def of_kind(name: str, options: Namespace) -> str | Target:
    given = given_options(options, "target_type", "classes", "against", "order", "event", "event_value")
    if "classes" not in given:
        refuse_unused(options, ("against",), "without --classes")
    if "event" not in given:
        refuse_unused(options, ("event_value",), "without --event")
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


def target_names(data: Dataset, options: Namespace) -> list[str] | None:
    if not options.targets:
        return [options.target] if options.target else None
    return listed_names(options.targets, data, options)


def listed_names(entries: list[str], data: Dataset, options: Namespace) -> list[str]:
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


def method_settings(options: Namespace, *names: str) -> dict[str, Any]:
    """The methods' declared parameters, and these options."""
    return given_options(options, *options.settings, *names)


def given_options(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name, None)) not in (None, [])}


def refuse_unused(options: Namespace, names: tuple[str, ...], when: str) -> None:
    if unused := given_options(options, *names):
        raise DataError(f"{listing(map(flag, unused))} cannot be used {when}.")


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def matching_files(pattern: str) -> list[str]:
    """The shells of Windows leave wildcards to the program."""
    return [pattern] if Path(pattern).exists() else sorted(glob(pattern)) or [pattern]  # noqa: PTH207
