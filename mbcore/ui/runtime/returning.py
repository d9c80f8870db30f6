"""Giving a tab its work back after a reload or a lost connection.

Streamlit then starts a new visit. The key to the old one is in the tab's sessionStorage: an address would be
copied, and a cookie would be sent to every other server on this host.
"""

from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

from mbcore.figures import theme
from mbcore.ui.markdown import plain
from mbcore.ui.runtime.session import OWN_DATA, linked_session, tab
from mbcore.ui.runtime.state import Session, Tab
from mbcore.ui.runtime.streamlit_internals import current_visit, is_connected
from mbcore.ui.runtime.tab_store import tab_store

_SCRIPT = Path(__file__).with_name("tab.js").read_text(encoding="utf-8")
_GONE = "is no longer here: the server was restarted, or this tab was away for too long."


def recognise_tab() -> None:
    """A new visit ends its first run here, and goes on when the browser has replied."""
    if st.context.timezone is None:  # no browser is there to ask
        return
    if "tab" in st.session_state:
        if reply := _tell_browser(ticket={"key": tab().key, "upload": tab().upload}):
            tab().chart_width = int(reply["room"])
        return
    question = st.session_state.setdefault("question", uuid4().hex)
    reply = _tell_browser(question=question)
    if not reply or reply.get("question") != question:  # after a lost connection, it repeats an earlier one
        st.stop()
    st.session_state.tab = _tab_for(reply["ticket"] or {}, st.query_params.to_dict())
    tab().chart_width = int(reply["room"])
    st.rerun()


def _tell_browser(**data: Any) -> Any:
    hidden = ".st-key-tab-script { display: none }"
    script = st.components.v2.component("mbcore_tab", js=_SCRIPT, css=hidden, isolate_styles=False)
    data["widest"] = theme.WIDTH
    return script(data=data, key="tab-script", on_reply_change=lambda: None).get("reply")


def _tab_for(ticket: dict[str, str], address: dict[str, str]) -> Tab:
    visit, store, is_link = current_visit(), tab_store(), "example" in address
    name = visit.id if visit else ""
    if kept := store.claim(str(ticket.get("key")), name, is_connected):
        if is_link and address != kept.address:
            kept.turn_to(linked_session(address))
        elif address == OWN_DATA and kept.session.source.example:
            kept.turn_to(kept.aside or linked_session(address))
        elif address not in (OWN_DATA, kept.address):  # a link to settings alone, such as a lesson
            kept.session.controls.update(address)
        return kept
    new = Tab(linked_session(address), visit=name)
    if upload := ticket.get("upload"):
        lost = f"Your study of {upload} {_GONE}"
        if is_link:
            st.toast(plain(lost), duration="infinite")
        else:
            new.session, new.lost_upload = Session.without_data(lost), upload
    store.add(new)
    return new
