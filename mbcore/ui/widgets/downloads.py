"""The Download button beside each answer."""

import re
from functools import partial
from pathlib import Path
from string import Template

import streamlit as st

from mbcore.export.answer import Answer
from mbcore.export.formats import DOCUMENTS, GRAPHS
from mbcore.ui.widgets.answers import headline

_IMAGE_BUTTONS = Template(Path(__file__).with_name("figure_buttons.html").read_text(encoding="utf-8"))


def lead_with(answer: Answer, figure: str) -> None:
    """The answer's sentence, with every way to take it away. `figure` names the chart to save."""
    file = re.sub(r"[^\w-]+", "_", f"{answer.function}_{answer.result.target or answer.data.name}")[:80]
    with st.container(horizontal=True, wrap=False):
        headline(answer.sentence)
        with st.popover("Download", icon=":material/download:"):
            for extension, form in (DOCUMENTS | ({} if answer.edges is None else GRAPHS)).items():
                contents = partial(form.write, answer)  # written only when clicked
                st.download_button(
                    form.label, contents, f"{file}.{extension}", on_click="ignore", width="stretch"
                )
            figure_buttons(figure, file)


def figure_buttons(figure: str, file: str) -> None:
    st.html(_IMAGE_BUTTONS.safe_substitute(figure=figure, file=file), unsafe_allow_javascript=True)
