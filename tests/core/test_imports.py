"""What importing mbcore may do, and what it may use of other libraries."""

import subprocess
import sys

import numpy as np
import pandas as pd

from mbcore.core.internals import column_array

PROGRAM = """
import csv, gc, importlib, pkgutil, sys, threading
from concurrent.futures import Executor
import numpy, pandas, plotly.io, pyarrow, streamlit, threadpoolctl

blas = threadpoolctl.ThreadpoolController()

def settings():
    return (
        threading.active_count(), sys.getrecursionlimit(), sys.getswitchinterval(), csv.field_size_limit(),
        numpy.geterr(), numpy.get_printoptions(), pandas.describe_option("", False), blas.info(),
        plotly.io.templates.default, pyarrow.cpu_count(), gc.get_threshold(),
    )

before = settings()
import mbcore
names = [module.name for module in pkgutil.walk_packages(mbcore.__path__, "mbcore.")]
for name in names:
    if name != "mbcore.__main__":
        importlib.import_module(name)
assert "mbcore.rankers.kernel" in sys.modules
assert settings() == before
assert not [each for each in gc.get_objects() if issubclass(type(each), Executor)]
"""


def test_importing_starts_no_pool_and_changes_no_setting():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)


def test_a_columns_array_is_what_pandas_shows_in_public():
    frame = pd.DataFrame({"a": [1.5, 2], "b": pd.Categorical(["x", "y"]), "c": [True, False]})
    assert isinstance(column_array(frame, 1), pd.Categorical)
    for place, name in enumerate(frame):
        np.testing.assert_array_equal(column_array(frame, place), frame[name])
