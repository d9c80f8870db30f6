import sys
import time

from tests.browser.driver import Visitor, serve

APP = """
import pathlib, weakref
import streamlit as st
from mbcore.ui.runtime.visit_cleanup import forget_after_leaving

class Data: ...

forget_after_leaving()
if "data" not in st.session_state:
    st.session_state.data = Data()
    weakref.finalize(st.session_state.data, pathlib.Path("released").touch)
st.container(key="menu").toggle("A callback that holds it", on_change=print, args=(st.session_state.data,))
"""


def test_the_last_visitor_to_leave_is_forgotten_too(browser, tmp_path):
    (tmp_path / "app.py").write_text(APP, encoding="utf-8")
    settings = ["--server.disconnectedSessionTTL=2", "--server.address=127.0.0.1"]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", *settings, "--browser.gatherUsageStats=0"]
    with serve(command, tmp_path) as server:
        visitor, released = Visitor(browser, server.url).open(), tmp_path / "released"
        assert not released.exists()
        visitor.leave()
        deadline = time.monotonic() + 60
        while not released.exists():
            assert time.monotonic() < deadline
            time.sleep(0.1)
