"""Long runs that keep what they have finished: in memory when interrupted, and on disk to resume."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from mbcore import __version__
from mbcore.core.errors import Cancelled, DataError, Halted
from mbcore.core.execution import Task, Workers, run_tasks
from mbcore.core.progress import Progress

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset

Place = str | PathLike[str] | None
_HEADING = "# mbcore journal"
_WATCH_SECONDS = 0.8


@dataclass(frozen=True)
class Journal:
    """A file with one line of JSON for each finished task. Lines of other studies are left alone."""

    path: Path
    study: str  # a digest of the data, the settings and mbcore's version

    def read(self) -> dict[str, Any]:
        """The outputs so far, by the JSON of their tasks."""
        self._append("")  # refuses a place that cannot be written before any work is done
        lines, outputs = self.path.read_bytes().splitlines(), {}
        if lines[:1] not in ([], [_HEADING.encode()]):
            raise DataError(f"{self.path} exists and is not a journal. Choose another name.")
        if not lines:
            self._append(_HEADING)
        for line in lines[1:]:
            with suppress(ValueError):  # a line that a crash cut short
                study, task, output = json.loads(line)
                if study == self.study:
                    outputs[json.dumps(task)] = output
        return outputs

    def write(self, task: Any, output: Any) -> None:
        self._append("\n" + json.dumps([self.study, task, output]))

    def _append(self, text: str) -> None:
        try:
            with self.path.open("a", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise Halted(f"Cannot write to {self.path}: {error.strerror}. Choose another place.") from None


class Kept(dict[Any, Any]):
    """The outputs of the finished tasks, by task."""

    halt = ""  # why the rest are missing, unless the caller stopped them


def journal_of(path: Place, data: "Dataset", *settings: object) -> Journal | None:
    """The `repr` of `settings` must cover everything but the data and the task that an output depends on."""
    if path is None:
        return None
    digest = hashlib.sha256(
        repr(
            (
                __version__,
                list(data.frame),
                data.genes,
                data.candidates,
                data.adjusted,
                data.individual,
                settings,
            )
        ).encode()
    )
    for frame in (data.frame, data.untouched):
        if frame.size:
            digest.update(pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes())
    return Journal(Path(path), digest.hexdigest()[:16])


def run_kept(
    work: Callable[[Task, Progress], Any],
    tasks: Sequence[Task],
    executor: Workers,
    progress: Progress | None,
    label: str,
    journal: Journal | None,
    watch: Callable[[dict[Task, Any]], None] | None = None,
) -> Kept:
    """The outputs by task, in order: all of them, or those finished before a cancel, Ctrl-C or halt.

    `watch` gets the outputs so far about once a second.
    """
    earlier = journal.read() if journal else {}
    outputs = {task: earlier[key] for task in tasks if (key := json.dumps(task)) in earlier}
    next_look = 0.0

    def so_far() -> Kept:
        return Kept({task: outputs[task] for task in tasks if task in outputs})

    def keep(task: Task, output: Any) -> None:
        nonlocal next_look
        outputs[task] = output
        if journal:
            journal.write(task, output)
        if watch and time.monotonic() >= next_look:
            watch(so_far())
            next_look = time.monotonic() + _WATCH_SECONDS

    try:
        with suppress(Cancelled, KeyboardInterrupt):
            run_tasks(work, [task for task in tasks if task not in outputs], executor, progress, label, keep)
    except Halted as halt:
        if not outputs:
            raise
        kept = so_far()
        kept.halt = str(halt)
        return kept
    return so_far()
