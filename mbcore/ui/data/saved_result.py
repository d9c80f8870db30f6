"""A reopened result of any kind, as it was saved."""

from typing import Any

from mbcore.export.answer import present
from mbcore.ui.card.dialog import show_card
from mbcore.ui.frame import PAGES, link_button
from mbcore.ui.runtime.session import session
from mbcore.ui.runtime.state import SavedResult
from mbcore.ui.runtime.study import Study
from mbcore.ui.widgets.answers import chart, notes
from mbcore.ui.widgets.downloads import lead_with
from mbcore.ui.widgets.tables import answer_tables


def show_saved(saved: SavedResult, heading: Any) -> None:
    answer = present(saved.result, saved.data)
    with heading:
        lead_with(answer, "saved")
    chart(answer.figure(), "saved", clickable=True)
    notes(saved.result.notes)
    if saved.page in PAGES.keys() - {"Data"}:
        link_button(f"Carry on under {saved.page}", saved.page)
    answer_tables(answer)
    study = Study.of(saved.data, saved.result.outcome, f"{session().source.key} saved", public=False)
    show_card(study, saved.result)
