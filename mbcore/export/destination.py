"""Where a command's output goes, so that neither the work nor a user's file is lost."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from uuid import uuid4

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
            if out.is_file():
                with _draft_of(out) as draft:
                    draft.touch()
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
    write_whole(content, path)
    return f"{verb} {path}."


def write_whole(content: bytes, path: str | Path) -> None:
    """Write all of a file or none of it, so that a disk that fills leaves an earlier file as it was."""
    file = Path(path)
    try:
        if file.exists() and not file.is_file():  # a pipe or a device must not be replaced
            file.write_bytes(content)
            return
        with _draft_of(file) as draft:
            with draft.open("xb") as stream:
                if file.exists():
                    file.open("ab").close()  # a read-only file is refused, not replaced
                    shutil.copymode(file, draft)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())  # a network disk may report only now that it is full
            draft.replace(file.resolve())
    except OSError as error:
        raise DataError(
            f"Cannot write {path}: {error.strerror}. No file was changed. Choose another place."
        ) from None


@contextmanager
def _draft_of(file: Path) -> Iterator[Path]:
    """A spare name in the file's own folder, where a rename is a single step."""
    draft = file.resolve().with_name(f".mbcore-{uuid4().hex}")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _same(first: Path, second: Path) -> bool:
    """Names alone cannot tell: Windows and macOS ignore case, and files have links."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return first.resolve() == second.resolve()
