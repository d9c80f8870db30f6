"""Where a command's output goes, so that neither the work nor a user's file is lost."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from mbcore.core.errors import DataError


def check_destination(out: Path, inputs: Iterable[str]) -> None:
    """Refuse a path that cannot be written, or that is one of the inputs. Changes no file."""
    if not out.parent.is_dir():
        raise DataError(f"The folder {out.parent} does not exist. Create it, or choose another --out.")
    if any(_same(out, Path(each).expanduser()) for each in inputs):
        raise DataError(f"--out would overwrite the input {out}. Choose another name.")
    try:
        if out.exists():
            out.open("ab").close()  # Windows locks a file that Excel has open
        else:
            out.touch()
            out.resolve().unlink()
    except OSError as error:
        raise DataError(
            f"Cannot write {out}: {error.strerror}. Close it if it is open, or choose another --out."
        ) from None


def deliver(content: bytes, out: Path, complete: bool = True) -> str:
    """Write the file and say so. Part of a result goes beside an earlier file, never over it."""
    spare_names = (out.with_stem(f"{out.stem}.partial{number}") for number in count(1))
    path = out
    while not complete and path.exists():
        path = next(spare_names)
    verb = "Replaced" if path.exists() else "Wrote"
    path.write_bytes(content)
    return f"{verb} {path}."


def _same(first: Path, second: Path) -> bool:
    """Names alone cannot tell: Windows and macOS ignore case, and files have links."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()
