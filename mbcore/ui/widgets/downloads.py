"""The Download button beside each answer."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from string import Template

import streamlit as st

from mbcore import __version__
from mbcore.export.answer import Answer
from mbcore.export.formats import FORMATS, documents_for
from mbcore.figures import theme
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.saving import study_writer
from mbcore.ui.runtime.session import session
from mbcore.ui.widgets.answers import headline, notes

Files = Mapping[str, tuple[str, Callable[[], bytes]]]  # by the ending of its name: a label and a writer

_FIGURE_BUTTONS = Template(Path(__file__).with_name("figure_buttons.html").read_text(encoding="utf-8"))
_PAGE = {
    "width": theme.WIDTH,
    "millimetres": theme.MILLIMETRES,
    "scale": theme.PNG_SCALE,
    "font": theme.FONT,
    "layout": theme.ON_PAPER,
}


def lead_with(answer: Answer, figure: str, more: Files | None = None) -> None:
    """The answer's sentence, with every way to take it away. `figure` names the chart to save."""
    answer = replace(answer, with_titles=True)
    files: dict[str, tuple[str, Callable[[], bytes]]] = {
        f".{ending}": (form.label, partial(form.write, answer))
        for ending, form in documents_for(answer).items()
    }
    files[".mbcore"] = FORMATS["mbcore"].label, study_writer(answer.data, answer.result)
    file = re.sub(r"[^\w-]+", "_", f"{answer.function}_{answer.result.target or answer.data.name}")[:80]
    with st.container(horizontal=True, key="lead"):
        headline(answer.sentence)
        with st.popover("Download", icon=":material/download:"):
            with st.container(horizontal=True, gap="xsmall", key="files"):
                for ending, (label, write) in {**files, **(more or {})}.items():  # written only when clicked
                    st.download_button(plain(label), write, file + ending, on_click="ignore", width="stretch")
            buttons = _FIGURE_BUTTONS.safe_substitute(figure=figure, file=file, page=json.dumps(_PAGE))
            st.html(buttons, unsafe_allow_javascript=True)
    _say_which_release()


def _say_which_release() -> None:
    current = session()
    if current.saved_by in ("", __version__):
        return
    if current.drawn_anew:
        notes([f"Worked out by mbcore {__version__}, which may differ from the study's {current.saved_by}."])
    else:
        notes([f"Shown as mbcore {current.saved_by} saved it."])
