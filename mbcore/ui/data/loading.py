"""The visitor's files, and reading them without losing the data that is already loaded."""

import io
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.data.reading import Question, read
from mbcore.data.reading.cells import TENX_PART
from mbcore.ui.markdown import plain
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.job_board import job_board
from mbcore.ui.runtime.session import data_state, use_upload

LONG_READ = 50 * 10**6  # bytes
ALIKE = 0.85  # of the largest file's size, for the files of one sample each


class Upload(NamedTuple):
    name: str
    content: bytes

    def open(self) -> io.BytesIO:
        file = io.BytesIO(self.content)
        file.name = self.name
        return file


@dataclass(frozen=True)
class Request:
    """The arguments of `read`. Streamlit forgets uploads on a page switch, so they are kept here."""

    files: dict[str, list[Upload]] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    key: str = field(default_factory=lambda: uuid4().hex)

    def read(self, progress: Progress) -> Dataset:
        opened = {role: [upload.open() for upload in uploads] for role, uploads in self.files.items()}
        given: dict[str, Any] = {
            role: files if len(files) > 1 else files[0] for role, files in opened.items()
        }
        return read(**given, **self.options, progress=progress)


@dataclass
class _Reading:
    loaded: Request = field(default_factory=Request)  # where the loaded data came from
    waiting: Request | None = None
    refusal: str = ""


def current_request() -> Request:
    """The one that is waiting or, failing that, the one that the loaded data came from."""
    reading = data_state(_Reading)
    return reading.waiting or reading.loaded


def show_refusal(sentence: str) -> None:
    """For a callback, which runs outside the page's frame."""
    data_state(_Reading).refusal = sentence


def set_files(role: str, uploads: list[Upload]) -> None:
    """A new matrix starts afresh: only files that have not served another matrix go with it."""
    request = current_request()
    if role == "source":
        used = data_state(_Reading).loaded.files
        request = Request({each: files for each, files in request.files.items() if files != used.get(each)})
    files = {each: files for each, files in (request.files | {role: uploads}).items() if files}
    stale = "cls_class" if role == "samples" else None  # an answer about the sheet that is replaced
    _submit(Request(files, {option: value for option, value in request.options.items() if option != stale}))


def set_table(uploads: list[Upload]) -> None:
    """The files of 10x, or those of one sample each, are one table. Any others are sample sheets."""
    largest = max(uploads, key=lambda upload: len(upload.content))
    table = [upload for upload in uploads if TENX_PART.fullmatch(upload.name)]
    if len(table) < 2:
        share = ALIKE if len(uploads) == 2 else ALIKE / 3  # more files are seldom a table and its sheets
        table = [upload for upload in uploads if len(upload.content) >= share * len(largest.content)]
    set_files("source", table)
    if sheets := [upload for upload in uploads if upload not in table]:
        set_files("samples", sheets)


def overrule(option: str, value: Any, *, afresh: bool = False) -> None:
    request = current_request()
    _submit(Request(request.files, ({} if afresh else request.options) | {option: value}))


def give_up() -> None:
    reading = data_state(_Reading)
    reading.waiting, reading.refusal = None, ""


def load() -> None:
    """Read the waiting request, if any. The page ends here while that is under way or needs an answer."""
    reading = data_state(_Reading)
    if reading.refusal:
        st.error(plain(reading.refusal), icon=":material/block:")
    request = reading.waiting
    if request is None:
        return
    if "source" not in request.files:
        st.info("Now add the expression table that this goes with.")
        return
    size = sum(len(upload.content) for upload in request.files["source"])
    lane: jobs.Lane = "large" if size > LONG_READ else "quick"
    try:
        data = jobs.run("read", request.key, request.read, doing="Reading", lane=lane)
    except Question as question:
        _ask(question)
        st.stop()
    except DataError as refusal:
        _refuse(request, refusal)
    else:
        if data is not None:
            use_upload(data)
            data_state(_Reading).loaded = request
        elif job_board().was_cancelled("read"):
            give_up()
        else:
            st.stop()
    job_board().drop("read")
    st.rerun()


def _submit(request: Request) -> None:
    give_up()
    if request.files:
        data_state(_Reading).waiting = request


def _refuse(request: Request, refusal: DataError) -> None:
    """Forget the request, but keep the files that were waiting for a new matrix."""
    give_up()
    reading = data_state(_Reading)
    is_new = request.files["source"] != reading.loaded.files.get("source")
    others = {role: files for role, files in request.files.items() if role != "source"}
    if is_new and others:
        reading.waiting = Request(others)
    reading.refusal = f"{refusal} The data below is still loaded."


def _ask(question: Question) -> None:
    with st.container(border=True):
        st.markdown(f"**One question about your file.** {plain(question.question)}")
        with st.container(horizontal=True):
            for value, label in question.choices.items():
                st.button(plain(label), on_click=overrule, args=(question.option, value))
            st.button("Cancel", type="tertiary", on_click=give_up)
