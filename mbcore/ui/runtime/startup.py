"""Setting up the server's process, and compiling the methods while the first visitor reads."""

import subprocess
import sys
import threading
from pathlib import Path

import scipy.linalg  # noqa: F401 (loads its BLAS, so that the limit below covers it)
import streamlit as st
from threadpoolctl import threadpool_limits

import mbcore
from mbcore.ui.runtime.streamlit_internals import forbid_address_look_up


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
    subprocess.run([sys.executable, "-m", __name__], cwd=Path(__file__).parents[3], capture_output=True)
    _use_each_method()


def _use_each_method() -> None:
    from mbcore.export.answer import present

    for method in (mbcore.blanket, mbcore.rank, mbcore.graph, mbcore.pc):
        for name in ("alarm", "leukemia", "random"):
            data = mbcore.prepare(mbcore.example(name), top=1000 if name == "leukemia" else None)
            present(method(data, target=str(data.target)), data).figure()
    mbcore.rank(data, str(data.target), "incd")


if __name__ == "__main__":
    _use_each_method()
