"""Giving back the memory of a visitor who has left.

Left to itself, Streamlit keeps their data until another visitor leaves and Python happens to collect it.
"""

import asyncio
import ctypes
import gc
import platform
from typing import Any

import pyarrow
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

_countdowns: dict[str, asyncio.TimerHandle] = {}


def _count_down(visit: Any) -> None:
    """Runs on the server's event loop, when the visitor's connection closes."""
    if earlier := _countdowns.get(visit.id):
        earlier.cancel()
    seconds = 0.95 * st.get_option("server.disconnectedSessionTTL")  # while Streamlit can still find them
    _countdowns[visit.id] = asyncio.get_running_loop().call_later(seconds, _forget, visit)


def _forget(visit: Any) -> None:
    del _countdowns[visit.id]
    if not runtime.get_instance().is_active_session(visit.id):
        runtime.get_instance().close_session(visit.id)
        # The server's loop holds on to the last visit that it served, and `clear` would leave the callbacks.
        visit.session_state.__init__()
        asyncio.get_running_loop().call_soon(_release)


def _release() -> None:
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":  # which keeps freed pages until asked
        ctypes.CDLL(None).malloc_trim(0)


@st.cache_resource(scope="session", on_release=_count_down, show_spinner=False)
def forget_after_leaving() -> Any:
    context = get_script_run_ctx()
    return context and runtime.get_instance().get_app_session(context.session_id)
