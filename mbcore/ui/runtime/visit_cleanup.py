"""Giving back the memory of a visitor who has left, but for what `tab_store` keeps.

Left to itself, Streamlit keeps their data until another visitor leaves and Python happens to collect it.
"""

import asyncio
import ctypes
import gc
import platform

import pyarrow
import streamlit as st

from mbcore.ui.runtime.streamlit_internals import AppSession, close_visit, current_visit, is_connected
from mbcore.ui.runtime.tab_store import tab_store

_countdowns: dict[str, asyncio.TimerHandle] = {}


def _count_down(visit: AppSession) -> None:
    """Runs on the server's event loop, when the visitor's connection closes."""
    if earlier := _countdowns.get(visit.id):
        earlier.cancel()
    seconds = 0.95 * st.get_option("server.disconnectedSessionTTL")  # while Streamlit can still find them
    _countdowns[visit.id] = asyncio.get_running_loop().call_later(seconds, _forget, visit)


def _forget(visit: AppSession) -> None:
    del _countdowns[visit.id]
    if is_connected(visit.id):
        return
    loop, store = asyncio.get_running_loop(), tab_store()
    try:
        store.put_away(visit.id)
    finally:
        close_visit(visit)
    loop.call_soon(_release)
    loop.call_later(store.seconds + 1, _release)


def _release() -> None:
    tab_store().expire()
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":  # which keeps freed pages until asked
        ctypes.CDLL(None).malloc_trim(0)


@st.cache_resource(scope="session", on_release=_count_down, show_spinner=False)
def forget_after_leaving() -> AppSession | None:
    return current_visit()
