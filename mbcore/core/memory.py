"""How much memory is free for this process, inside a container or not."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from mbcore.core.errors import DataError

MEMBERSHIP = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")
LARGE_TABLE = 20_000_000  # values, from which it is worth some trouble to spare a copy
_TRIFLING_BYTES = 5e7  # not worth asking the system about
# By the controller named in MEMBERSHIP, which is none in cgroup v2: the file of the limit, that of the use,
# and the prefix of the statistics that include nested groups.
_FILES = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}


def free_memory() -> int:
    """The bytes that can still be used: the machine's, or what a container's or job's limit leaves."""
    return max(0, min([psutil.virtual_memory().available, *_left_under_limits()]))


def require_memory(needed: float, task: str, advice: str) -> None:
    """Refuse `task`, the subject of a sentence, if it needs more bytes than are free."""
    if needed > _TRIFLING_BYTES and needed > (free := free_memory()):
        raise DataError(
            f"{task} needs at least {needed / 1e9:,.2f} GB of memory, and {free / 1e9:,.2f} GB is free. "
            f"{advice}"
        )


def _left_under_limits() -> Iterator[int]:
    """Linux may limit the process's own control group, or any group above it."""
    for line in MEMBERSHIP.read_text(encoding="utf-8").splitlines() if MEMBERSHIP.exists() else []:
        _, controller, path = line.split(":", 2)
        if controller in _FILES:
            group = Path(path.lstrip("/"))
            for each in (group, *group.parents):
                with suppress(OSError, ValueError):  # hidden from a container, or the limit is "max"
                    yield _left(GROUPS / controller / each, *_FILES[controller])


def _left(folder: Path, limit: str, used: str, prefix: str) -> int:
    unused = int((folder / limit).read_bytes()) - int((folder / used).read_bytes())
    statistics = dict(map(str.split, (folder / "memory.stat").read_text(encoding="utf-8").splitlines()))
    # Cached files count as used, but give way when the memory is wanted.
    return unused + sum(int(statistics.get(prefix + kind, 0)) for kind in ("active_file", "inactive_file"))
