"""One method on many targets, gathered into one edge table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from mbcore.blankets import blanket
from mbcore.core.errors import DataError
from mbcore.core.execution import Workers
from mbcore.core.journal import Place, journal_of, run_kept
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.declaration import choose
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.evaluation.selection import as_list

COLUMNS = ["target", "gene", "rank", "role", "via", "support"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Batch(Result):
    edges: pd.DataFrame  # one row for each member of each target's blanket: `COLUMNS`
    refused: dict[str, str]  # target → why it could not be analysed
    unfinished: list[str]  # the targets that an interruption left out

    @property
    def complete(self) -> bool:
        return not self.unfinished


def batch(
    data: Dataset | pd.DataFrame,
    targets: Iterable[str] | None = None,
    method: str = "auto",
    *,
    journal: Place = None,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Batch:
    """The blanket of each of `targets`, or of every gene. `options` go to `blanket`.

    A cancel or Ctrl-C returns the finished rows. With a `journal` file they are also written down as they
    finish, and the same call carries on from there.
    """
    dataset = as_dataset(data)
    names = dataset.genes if targets is None else as_list(map(str, as_list(targets)))
    if not names:
        raise DataError("The list of targets is empty. Name at least one, or leave it out for every gene.")
    options = options | choose(BLANKETS, method).settings(options)
    book = journal_of(journal, dataset, method, sorted(options.items()))
    done = run_kept(partial(_one, dataset, method, options), names, executor, progress, "target", book)

    refused = {name: output["refusal"] for name, output in done.items() if "refusal" in output}
    if len(refused) == len(names):
        raise DataError(refused[names[0]])
    answered = [output for output in done.values() if "rows" in output]
    unfinished = [name for name in names if name not in done]
    notes = [] if dataset is data else list(dataset.notes)
    if answered:  # what is said of every target is said of the data or the method
        notes += [note for note in answered[0]["notes"] if all(note in each["notes"] for each in answered)]
    if empty := [name for name, output in done.items() if output.get("rows") == []]:
        notes.append(f"No gene was found for {count(len(empty), 'target')}: {listing(empty)}.")
    if refused:
        reason = next(iter(refused.values()))
        notes.append(
            f"Skipped {count(len(refused), 'target')}: {listing(refused)}. The first because: {reason}"
        )
    if unfinished:
        kept = f"Interrupted after {len(done):,} of {count(len(names), 'target')}; their rows are kept."
        notes.append(f"{kept} {done.halt}".strip())
    edges = pd.DataFrame([row for output in answered for row in output["rows"]], columns=COLUMNS)
    return Batch(
        method=method,
        target=None,
        parameters={"targets": names, **options},
        samples=len(dataset.frame),
        notes=notes,
        edges=edges.astype({"rank": int, "support": float}),
        refused=refused,
        unfinished=unfinished,
    )


def _one(
    data: Dataset, method: str, options: dict[str, Any], target: str, progress: Progress
) -> dict[str, Any]:
    try:
        found = blanket(data, target, method, progress=progress, **options)
    except DataError as refusal:
        return {"refusal": str(refusal)}
    progress.check()
    table = found.table.assign(target=found.target, rank=range(1, len(found.table) + 1))
    return {"rows": table[COLUMNS].to_numpy().tolist(), "notes": found.notes}
