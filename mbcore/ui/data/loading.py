"""Taking in the visitor's files without losing the data that is already loaded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from mbcore.core.errors import DataError
from mbcore.data.dataset import Dataset
from mbcore.data.reading import Question
from mbcore.data.reading.cells import TENX_PART
from mbcore.export.study import SavedStudy, is_study, open_study
from mbcore.ui.data.request import Reading, Request, read_next
from mbcore.ui.frame import PAGES
from mbcore.ui.markdown import plain
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.job_board import job_board
from mbcore.ui.runtime.saving import reopened
from mbcore.ui.runtime.session import data_state, session, switch_to, tab
from mbcore.ui.runtime.switching import use_upload
from mbcore.ui.widgets.uploads import Upload

LONG_READ = 50 * 10**6  # bytes
ALIKE = 0.85  # of the largest file's size, for the files of one sample each


@dataclass
class _Files:
    loaded: Request = field(default_factory=Request)  # where the loaded data came from
    waiting: Request | None = None
    unfit: dict[str, str] = field(default_factory=dict)  # as in `Reading`
    refusal: str = ""
    refused_at: str = ""  # see `_moment`


def current_request() -> Request:
    """The one that is waiting or, failing that, the one that the loaded data came from."""
    files = data_state(_Files)
    return files.waiting or files.loaded


def unfit_files(role: str) -> str:
    """The names of the last files of this role, if they were not used."""
    return data_state(_Files).unfit.get(role, "")


def show_refusal(sentence: str) -> None:
    """It stays until the visitor does something else."""
    files = data_state(_Files)
    files.refusal, files.refused_at = sentence, _moment()


def set_files(role: str, uploads: list[Upload]) -> None:
    """A new table starts with only the files that were waiting for it. `read_next` may add the others."""
    request, state = current_request(), data_state(_Files)
    if role == "source":
        used = state.loaded.files
        request = Request({each: files for each, files in request.files.items() if files != used.get(each)})
    files = {each: files for each, files in (request.files | {role: uploads}).items() if files}
    state.unfit.pop(role, None)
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


def use_annotated(data: Dataset) -> None:
    """The loaded data with other annotations, from the same files."""
    loaded = data_state(_Files).loaded
    use_upload(data, same_table=True)
    data_state(_Files).loaded = loaded


def give_up() -> None:
    files = data_state(_Files)
    files.waiting, files.refusal = None, ""


def load() -> None:
    """Read the waiting request, if any. The page ends here while that is under way or needs an answer."""
    files = data_state(_Files)
    if files.refused_at != _moment():
        files.refusal = ""
    if files.refusal:
        st.error(plain(files.refusal), icon=":material/block:")
    request = files.waiting
    if request is None:
        return
    if "source" not in request.files:
        st.info("Now add the expression table that this goes with.")
        return
    try:
        if (found := _read(request)) is not None:
            job_board().drop("read")
            _use(found)
        elif job_board().was_cancelled("read"):
            give_up()
        else:
            st.stop()
    except Question as question:
        with st.container(border=True):
            ask(question, overrule)
            st.button("Cancel", type="tertiary", on_click=give_up)
        st.stop()
    except DataError as refusal:
        _refuse(request, refusal)
    job_board().drop("read")
    st.rerun()


def _moment() -> str:
    """Differs once the visitor has changed page, tab, target or preparation."""
    current = session()
    return repr((tab().pages_opened, current.controls, current.target, current.preparation))


def _read(request: Request) -> Reading | SavedStudy | None:
    tables, current = request.files["source"], session()
    lane: jobs.Lane = "large" if sum(len(upload.content) for upload in tables) > LONG_READ else "quick"
    if is_study(tables[0].name):
        return jobs.run(
            "read", request.key, lambda _: open_study(tables[0].open()), doing="Opening", lane=lane
        )
    earlier = Reading(current.source.data, data_state(_Files).loaded) if current.is_own else None
    return jobs.run("read", request.key, partial(read_next, request, earlier), doing="Reading", lane=lane)


def _use(found: Reading | SavedStudy) -> None:
    before = data_state(_Files)
    give_up()
    if isinstance(found, SavedStudy):
        opened, page = reopened(found)
        switch_to(opened, keep=True)
        st.switch_page(PAGES.get(page, PAGES["Data"]))
    use_upload(found.data, same_table=found.request.files["source"] == before.loaded.files.get("source"))
    session().remarks += found.remarks
    after = data_state(_Files)
    after.loaded, after.unfit = found.request, dict(found.unfit)
    show_refusal(" ".join(found.refusals))


def _submit(request: Request) -> None:
    give_up()
    if request.files:
        data_state(_Files).waiting = request


def _refuse(request: Request, refusal: DataError) -> None:
    """Forget the request, but keep the files that were waiting for a new table."""
    give_up()
    files = data_state(_Files)
    new = {role: each for role, each in request.files.items() if each != files.loaded.files.get(role)}
    if new.pop("source", None):
        files.waiting = Request(new) if new else None
    else:
        files.unfit |= {role: request.names(role) for role in new}
    show_refusal(str(refusal) if session().gone else f"{refusal} The data below is still loaded.")


def ask(question: Question, answer: Callable[[str, Any], None]) -> None:
    st.markdown(f"**One question about your file.** {plain(question.question)}")
    with st.container(horizontal=True):
        for value, label in question.choices.items():
            st.button(plain(label), on_click=answer, args=(question.option, value))
