"""Opening the card of whatever was clicked."""

import streamlit as st

from mbcore.blankets import Blanket
from mbcore.core.result import Result
from mbcore.export.reasons import reason
from mbcore.graphs import Graph
from mbcore.ui.card.gene import gene_card
from mbcore.ui.card.plot import association_plot
from mbcore.ui.frame import refusals
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import session
from mbcore.ui.runtime.study import Study


def show_card(study: Study, shown: Result | None = None) -> None:
    """Open the card of whatever was clicked in the result that is `shown`."""
    genes = session().card
    if not genes:
        return

    @st.dialog(plain(" and ".join(genes)), width="large", on_dismiss=session().close_card)
    def card() -> None:
        with refusals():
            if len(genes) == 1:
                gene_card(study, genes[0], shown)
            elif isinstance(shown, Blanket | Graph):
                st.markdown(plain(reason(shown, *genes)))
                association_plot(study, "pair", genes[0], genes[1])

    card()
