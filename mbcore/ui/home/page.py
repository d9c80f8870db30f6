"""The home page: what mbcore answers, and examples that land on a result in one click."""

from pathlib import Path

import streamlit as st

from mbcore.data.examples import EXAMPLES
from mbcore.ui.frame import PAGES, link_button
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import use_example

_PICTURE = Path(__file__).with_name("direct_genes.svg")
FEATURED = {
    "leukemia": ("Ranked genes", "Rank the genes"),
    "sachs-cytometry": ("Causal graph", "Draw the graph"),
    "alarm": ("Markov blanket", "Find the blanket"),
}
VIEWS = {
    "Ranked genes": "Every gene in order of how closely it is tied to your target.",
    "Markov blanket": "The few genes that leave the rest with nothing to add, and how sure each is.",
    "Causal graph": "Direct links among all genes, with arrows where the data can tell cause from effect.",
}


def show() -> None:
    words, picture = st.columns([3, 2], gap="large", vertical_alignment="center")
    with words:
        st.title("Which genes are directly tied to your target?", anchor=False)
        st.markdown(
            "Hundreds of genes can correlate with a disease, a trait or another gene. Most are bystanders. "
            "**mbcore** separates the direct links from the indirect ones, and says how sure it is."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            link_button("Upload your data", "Data", icon=":material/upload:")
            st.caption("It stays on the computer that runs mbcore.", width="content")
    picture.image(_PICTURE, width=400)

    st.subheader("Or try an example", anchor=False)
    for column, (name, (view, action)) in zip(st.columns(3), FEATURED.items(), strict=True):
        with column.container(border=True, height="stretch"):
            st.markdown(f"**{plain(EXAMPLES[name].label)}**")
            st.markdown(plain(EXAMPLES[name].story))
            st.space("stretch")
            if st.button(action, icon=":material/arrow_forward:", icon_position="right", width="stretch"):
                use_example(name)
                st.switch_page(PAGES[view])

    st.subheader("Three views of one answer", anchor=False)
    for column, (view, meaning) in zip(st.columns(3), VIEWS.items(), strict=True):
        column.markdown(f"**{view}**  \n{meaning}")
