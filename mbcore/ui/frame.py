"""The frame around every page: menu, sidebar, and refusals as plain sentences."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from mbcore.core.errors import DataError
from mbcore.core.text import count
from mbcore.data.examples import EXAMPLES
from mbcore.figures import theme
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.returning import recognise_tab
from mbcore.ui.runtime.session import session, show_data_in_url, switch_to, tab
from mbcore.ui.runtime.startup import start_up
from mbcore.ui.runtime.study import Study, current_study
from mbcore.ui.runtime.visit_cleanup import forget_after_leaving
from mbcore.ui.widgets.controls import target_control

PAGES = {
    "Home": "app.py",
    "Data": "pages/1_Data.py",
    "Ranked genes": "pages/2_Ranked_genes.py",
    "Markov blanket": "pages/3_Markov_blanket.py",
    "Causal graph": "pages/4_Causal_graph.py",
    "Learn": "pages/5_Learn.py",
    "Compare": "pages/6_Compare.py",
}
_WITHOUT_DATA = ("Home", "Data", "Learn")
_STYLE = Path(__file__).with_name("style.css")


@contextmanager
def page(title: str) -> Iterator[None]:
    """Every page's body runs inside `with page(title):`."""
    icon = Path(__file__).with_name("icon.svg")  # a named icon would be fetched from the internet
    st.set_page_config(f"{title} · mbcore", str(icon), layout="wide")
    st.html(_STYLE)
    start_up()
    forget_after_leaving()
    recognise_tab()
    tab().open_page(title)
    with st.container(horizontal=True, gap="xsmall", key="menu"):
        for label, script in PAGES.items():
            with st.container(width="content", key="menu-here" if label == title else None):
                st.page_link(script, label=label)
        _way_back()
    with refusals(), theme.drawn_for(tab().chart_width):
        show_data_in_url()
        if session().gone:
            _say_gone(title)
        yield


def link_button(label: str, title: str, **looks: Any) -> None:
    """A button that leads to the page of this title."""
    if st.button(label, type="primary", **looks):
        st.switch_page(PAGES[title])


def _way_back() -> None:
    if aside := tab().aside:
        st.space("stretch")
        label = plain(f"Back to {aside.source.data.name}")
        st.button(
            label,
            "way-back",
            type="tertiary",
            icon=":material/undo:",
            on_click=partial(switch_to, aside, keep=True),
        )


def _say_gone(title: str) -> None:
    advice = "Upload the files or a saved study on the Data page, or choose an example there."
    st.warning(f"{plain(session().gone)} {advice}", icon=":material/history:")
    if title not in _WITHOUT_DATA:
        link_button("Go to the Data page", "Data")
        st.stop()


@contextmanager
def refusals() -> Iterator[None]:
    """A failure inside becomes a sentence, and the page goes on after the block."""
    try:
        yield
    except DataError as refusal:
        st.error(plain(refusal), icon=":material/block:")
    except MemoryError:
        st.error(
            "This needs more memory than the computer has free. Your data is still loaded: "
            "keep fewer genes on the Data page and try again."
        )
    except Exception:
        logging.getLogger("mbcore").exception("A page failed")
        st.error(
            "This step failed because of a fault in mbcore, not in your data, which is still loaded. "
            "The details are in the window where the dashboard was started."
        )


def study_sidebar(*, needs_target: bool = True) -> Study:
    """Name the data and offer the target in the sidebar. Ends the run if there is nothing to analyse yet."""
    current, study = session(), None
    with refusals():
        study = current_study()
    data = study.data if study else current.source.data
    with st.sidebar:
        size = f"{count(len(data.frame), 'sample')}, {count(len(data.genes), 'variable')}"
        bundled = EXAMPLES[data.name] if current.source.example else None
        about = plain(f"{bundled.story} {bundled.credit}") if bundled else None
        st.markdown(f"**{plain(bundled.label if bundled else data.name)}**  \n:small[{size}]", help=about)
        target_control(data, study.target_name if study else current.target_name)
    if study is None:
        st.stop()
    if needs_target and study.target is None:
        st.info("Choose a target in the sidebar (» on a phone): the gene or trait you want to explain.")
        st.stop()
    return study
