"""Compiling the methods while the first visitor reads the home page."""

import subprocess
import sys
import threading
from pathlib import Path

import streamlit as st

import mbcore


@st.cache_resource(show_spinner=False)
def warm_up() -> None:
    threading.Thread(target=_compile_then_load, name="mbcore-warm-up", daemon=True).start()


def _compile_then_load() -> None:
    """The compiler holds the interpreter and would stall every page, so another process fills its cache."""
    subprocess.run([sys.executable, "-m", __name__], cwd=Path(__file__).parents[3], capture_output=True)
    _use_each_method()


def _use_each_method() -> None:
    from mbcore.export.answer import present

    for method in (mbcore.blanket, mbcore.rank, mbcore.pc):
        for name in ("alarm", "leukemia", "random"):
            data = mbcore.prepare(mbcore.example(name), top=1000 if name == "leukemia" else None)
            present(method(data, target=str(data.target)), data).figure()
    mbcore.rank(data, str(data.target), "incd")


if __name__ == "__main__":
    _use_each_method()
