import subprocess
import sys
from pathlib import Path


def test_no_input_needs_a_kernel_that_the_warm_up_left_out():
    command = [sys.executable, "-m", "tests.core.compiling"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True)
    loaded, *missed = run.stdout.splitlines()
    assert int(loaded.split()[0]) > 20 and not missed
