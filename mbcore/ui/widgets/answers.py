"""The parts of an answer: its sentence, picture and notes."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from mbcore.core.notes import Caveat, Note
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session

_ID = re.compile(r"\d+(_.*)?$|ENS[A-Z]*[GT]\d|ILMN_|A_\d\d_P|MIMAT\d|.*_at$")
_KEYBOARD = Path(__file__).with_name("keyboard.html")
_NAME_CLICKS = Path(__file__).with_name("name_clicks.html")
_NEEDLESS_BUTTONS = ["toImage", "autoScale2d"]  # Download saves a better figure, and Reset does the other
_FEW_NOTES = 3


def headline(sentence: str) -> None:
    with st.container(key="answer", gap=None):
        st.markdown(plain(sentence))
        st.html(_KEYBOARD, unsafe_allow_javascript=True)


def chart(
    figure: go.Figure,
    name: str,
    *,
    clickable: bool = False,
    wheel: bool = False,
    on_click: Callable[[list[str]], None] | None = None,
) -> None:
    """A plotly chart. If clickable, a point whose customdata is [gene] or [gene, gene] opens that card.

    With `wheel`, the mouse wheel zooms the chart instead of scrolling the page. `on_click` takes the
    place of the card.
    """
    key = click_key(f"chart-{name}")

    def open_card() -> None:
        for point in st.session_state[key].selection.points[:1]:
            genes = point.get("customdata") or ()
            (on_click or session().open_card)(list(genes.values() if isinstance(genes, dict) else genes))

    config = {"displaylogo": False, "scrollZoom": wheel, "modeBarButtonsToRemove": _NEEDLESS_BUTTONS}
    with st.container(key=f"figure-{name}", gap=None):
        on_select: Any = open_card if clickable else "ignore"
        st.plotly_chart(figure, key=key, on_select=on_select, selection_mode="points", config=config)
        if clickable:
            st.html(_NAME_CLICKS, unsafe_allow_javascript=True)


def id_notes(genes: list[str]) -> list[str]:
    """A hint, if the visitor's genes go by ids that few can read."""
    if session().source.example or not genes or not all(map(_ID.match, genes[:10])):
        return []
    return ["These names are ids. For symbols, add a platform table under Data → Add or replace files."]


def notes(lines: Iterable[str]) -> None:
    """Among many, a result's notes on how it was made are folded away. Its caveats never are."""
    given = [line for line in dict.fromkeys(lines) if line]
    routine: list[str] = [line for line in given if isinstance(line, Note) and not isinstance(line, Caveat)]
    folded = routine if len(given) > _FEW_NOTES and len(routine) > 1 else []
    _captions([line for line in given if line not in folded])
    if folded:
        with st.expander(f"{len(folded)} notes on the samples and the method", type="compact"):
            _captions(folded)


def _captions(lines: list[str]) -> None:
    if lines:
        st.caption("  \n".join(f":material/info: {plain(line)}" for line in lines))


def click_key(name: str) -> str:
    """A new key after each click clears the selection, so that the same gene can be clicked again."""
    return f"{name}-{session().cards_opened}"
