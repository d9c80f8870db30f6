"""Setting up the server's process, and compiling the methods while the first visitor reads."""

import subprocess
import sys
import threading
from pathlib import Path

import scipy.linalg  # noqa: F401 (loads its BLAS, so that the limit below covers it)
import streamlit as st
from threadpoolctl import threadpool_limits

from mbcore.ui.runtime.streamlit_internals import forbid_address_look_up
from mbcore.warm_up import warm_up


@st.cache_resource(show_spinner=False)
def start_up() -> None:
    """Runs once, for the first page that is opened."""
    forbid_address_look_up()  # `serve` does this sooner, but `streamlit run` does not pass through it
    # Idle BLAS threads spin, and would take the cores that the pages and the browser need.
    threadpool_limits(1, "blas")
    # A page gives up the interpreter at every NumPy call, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    threading.Thread(target=_compile_then_load, name="mbcore-warm-up", daemon=True).start()


def _compile_then_load() -> None:
    """The compiler holds the interpreter and would stall every page, so another process fills its cache."""
    command = [sys.executable, "-m", "mbcore.warm_up"]
    subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True)
    warm_up()
