"""The visitor's files with how to read them, and reading as many of them as fit together."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.core.text import listing
from mbcore.data.annotating import annotate
from mbcore.data.dataset import Dataset
from mbcore.data.reading import Question, read
from mbcore.export.snippet import Pasted
from mbcore.ui.runtime.switching import share_samples
from mbcore.ui.widgets.uploads import Upload

PASTED = "pasted table"


@dataclass(frozen=True)
class Request:
    """The arguments of `read`. Streamlit forgets uploads on a page switch, so they are kept here."""

    files: dict[str, list[Upload]] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    key: str = field(default_factory=lambda: uuid4().hex)

    def names(self, role: str) -> str:
        return listing((upload.name for upload in self.files.get(role, [])), 2)

    def read(self, progress: Progress) -> Dataset:
        opened = {role: [upload.open() for upload in uploads] for role, uploads in self.files.items()}
        given: dict[str, Any] = {
            role: files if len(files) > 1 else files[0] for role, files in opened.items()
        }
        data = read(**given, **self.options, progress=progress)
        if (table := self.files["source"][0]).name == PASTED:
            call = data.recipe[0]._replace(arguments=(Pasted.of(PASTED, table.content.decode()),))
            data = replace(data, recipe=[call])
        return data


@dataclass(frozen=True)
class Reading:
    data: Dataset
    request: Request  # what the data came from
    unfit: dict[str, str] = field(default_factory=dict)  # by role: the names of files that were set aside
    refusals: list[str] = field(default_factory=list)  # why they were
    remarks: list[str] = field(default_factory=list)


def read_next(request: Request, earlier: Reading | None, progress: Progress) -> Reading:
    """`earlier` is the visitor's loaded data, whose sheets and corrections stay while they apply."""
    if earlier and request.files["source"] == earlier.request.files.get("source"):
        reading = Reading(request.read(progress), request)
    else:
        reading = (earlier and _as_correction(request, earlier, progress)) or _what_fits(request, progress)
    if earlier and share_samples(earlier.data, reading.data):
        return replace(reading, data=_with_typed_groups(reading, earlier))
    return reading


def _as_correction(request: Request, earlier: Reading, progress: Progress) -> Reading | None:
    """The new table with what went with the earlier one, if it holds the same samples."""
    before = earlier.request
    files, inherited = before.files | request.files, before.files.keys() - request.files.keys()
    attempts = [Request(files, before.options | request.options)] if before.options else []
    attempts += [Request(files, request.options)] if inherited else []
    for attempt in attempts:
        with suppress(DataError):
            data = attempt.read(progress)
            if share_samples(earlier.data, data):
                kept = listing(before.names(role) for role in sorted(inherited))
                remarks = [f"The samples are the same, so {kept} went with this table too."] if kept else []
                if not before.options.keys() <= attempt.options.keys():
                    remarks.append("Your changes to the reading did not fit this table. Check the reading.")
                return Reading(data, attempt, remarks=remarks)
    return None


def _what_fits(request: Request, progress: Progress) -> Reading:
    """A sheet that does not fit is set aside, so that it does not cost the table."""
    with suppress(_Unfit):
        return Reading(_read_or_unfit(request, progress), request)
    fitting = Request({"source": request.files["source"]}, request.options)
    data, unfit, refusals = fitting.read(progress), {}, []
    for role in request.files.keys() - {"source"}:
        attempt = Request(fitting.files | {role: request.files[role]}, request.options)
        try:
            data, fitting = _read_or_unfit(attempt, progress), attempt
        except _Unfit as refusal:
            unfit[role] = request.names(role)
            refusals.append(f"{refusal} The table was read without it.")
    return Reading(data, fitting, unfit, refusals)


class _Unfit(Exception):
    """A refusal for which a file that goes with the table may be to blame."""


def _read_or_unfit(request: Request, progress: Progress) -> Dataset:
    try:
        return request.read(progress)
    except DataError as refusal:
        if isinstance(refusal, Question) or len(request.files) == 1:
            raise
        raise _Unfit(refusal) from None


def _with_typed_groups(reading: Reading, earlier: Reading) -> Dataset:
    """Groups that were typed on screen stay, unless a new sample sheet has that column."""
    data, has_new_sheet = (
        reading.data,
        reading.request.files.get("samples") != earlier.request.files.get("samples"),
    )
    for call in earlier.data.recipe:
        if call.function == "annotate":
            name, labels = call.arguments
            if name not in data.genes and not (has_new_sheet and name in reading.data.annotations):
                present = {sample: label for sample, label in labels.items() if sample in data.frame.index}
                data = annotate(data, name, present)
    return data
