"""Start the dashboard (`python run.py`) or run the tests (`python run.py test`).

The first run installs what it needs into .venv beside this file, and compiles the methods.
Further arguments go to Streamlit or pytest.
"""

from __future__ import annotations  # so that an old Python gets as far as the version check

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(project: str) -> None:
    """Install `project` unless it already was, from the same list of dependencies."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = ENVIRONMENT / f"installed{project}txt"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = ["pip", "install", "--quiet", "--prefer-binary"]  # an older wheel beats needing a compiler
    if subprocess.call([PYTHON, "-m", *pip, "--editable", project], cwd=ROOT):
        sys.exit("The installation failed, for the reason above. Run this command again to retry.")
    stamp.write_bytes(wanted)


def compile_methods() -> None:
    """So that no first answer waits for the compiler. Any edit to the code outdates what was compiled."""
    sources = sorted([*ROOT.glob("mbcore/**/*.py"), *ENVIRONMENT.glob("installed*")])
    wanted = " ".join(str(source.stat().st_mtime_ns) for source in sources).encode()
    stamp = ENVIRONMENT / "compiled.txt"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Compiling the methods. This takes about a minute, once.", flush=True)
    parts = [
        subprocess.Popen([PYTHON, "-m", "mbcore.warm_up", part], cwd=ROOT) for part in ("genes", "graphs")
    ]
    failures = [part.wait() for part in parts]
    if not any(failures):  # otherwise each method compiles when it is first used
        stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before pip can check)
        sys.exit("mbcore needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install(".[dev]")
        command = ["pytest", "--numprocesses=2", "--dist=loadfile", *arguments[1:]]
    else:
        install(".")
        command = ["mbcore", "app", *arguments]
    try:
        compile_methods()
        return subprocess.call([PYTHON, "-m", *command], cwd=ROOT)
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
