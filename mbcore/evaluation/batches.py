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
from mbcore.core.methods.declaration import choose, unused_options
from mbcore.core.notes import Caveat, DataNote, Note, Unfinished
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.data.targets import Target
from mbcore.evaluation.selection import as_list

COLUMNS = ["target", "gene", "rank", "role", "via", "support"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Batch(Result):
    """The blankets of many targets, as `batch` returns them.

    Attributes
    ----------
    edges : DataFrame
        A row for each member of each blanket: target, gene, rank, role, via and support.
    refused : dict
        Each target that could not be analysed, with the reason.
    unfinished : list of str
        The targets that an interruption left out.
    """

    edges: pd.DataFrame
    refused: dict[str, str]
    unfinished: list[str]

    @property
    def complete(self) -> bool:
        """Whether every target was reached."""
        return not self.unfinished


def batch(
    data: Dataset | pd.DataFrame,
    targets: Iterable[str | Target] | None = None,
    method: str = "auto",
    *,
    journal: Place = None,
    executor: Workers = None,
    progress: Progress | None = None,
    **options: Any,
) -> Batch:
    """Find the Markov blanket of each of many targets.

    A cancel, Ctrl-C or the loss of the workers returns the finished rows, and a note says so.

    Parameters
    ----------
    data : Dataset or DataFrame
        Samples × variables.
    targets : list of str or Target, optional
        By default every gene.
    method : str
        Any method of `blanket`.
    journal : str or Path, optional
        A file in which each target is written down as it finishes. The same call carries on from there.
    executor : Executor, Dask client or str, optional
        Where to run; text is the address of a Dask scheduler. By default this machine's cores.
    progress : Progress, optional
        To follow or cancel the call.
    **options
        Passed to `blanket`.

    Returns
    -------
    Batch
        One edge table. A target that is refused does not cost the others.

    Raises
    ------
    DataError
        If no target could be analysed, or the journal or the executor cannot be used.

    Examples
    --------
    >>> import mbcore
    >>> found = batch(mbcore.example("asia"), ["lung", "bronc"], "incd", size=2)
    >>> found.edges["target"].tolist(), found.complete
    (['lung', 'lung', 'bronc', 'bronc'], True)
    """
    dataset = as_dataset(data)
    asked = {
        each.name if isinstance(each, Target) else str(each): each
        for each in (dataset.genes if targets is None else as_list(targets))
    }
    names, kinds = list(asked), {name: each for name, each in asked.items() if isinstance(each, Target)}
    if not names:
        raise DataError("The list of targets is empty. Name at least one, or leave it out for every gene.")
    declared = choose(BLANKETS, method)
    unused, options = unused_options(options, [declared], BLANKETS.values()), declared.settings(options)
    book = journal_of(journal, dataset, method, kinds, sorted(options.items()))
    done = run_kept(partial(_one, dataset, kinds, method, options), names, executor, progress, "target", book)

    refused = {name: output["refusal"] for name, output in done.items() if "refusal" in output}
    if len(refused) == len(names):
        raise DataError(refused[names[0]])
    answered = [output for output in done.values() if "rows" in output]
    unfinished = [name for name in names if name not in done]
    notes = unused if dataset is data else [*map(DataNote, dataset.notes), *unused]
    if answered:  # what is said of every target is said of the data or the method
        notes += [
            Note(note) for note in answered[0]["notes"] if all(note in each["notes"] for each in answered)
        ]
    if empty := [name for name, output in done.items() if output.get("rows") == []]:
        notes.append(Note(f"No gene was found for {count(len(empty), 'target')}: {listing(empty)}."))
    if refused:
        reason = next(iter(refused.values()))
        notes.append(
            Caveat(
                f"Skipped {count(len(refused), 'target')}: {listing(refused)}. The first because: {reason}"
            )
        )
    if unfinished:
        kept = f"Interrupted after {len(done):,} of {count(len(names), 'target')}; their rows are kept."
        notes.append(Unfinished(f"{kept} {done.halt}".strip()))
    edges = pd.DataFrame([row for output in answered for row in output["rows"]], columns=COLUMNS)
    return Batch(
        method=method,
        parameters={"targets": list(asked.values()), **options},
        samples=len(dataset.frame),
        notes=notes,
        edges=edges.astype({"rank": int, "support": float}),
        refused=refused,
        unfinished=unfinished,
    )


def _one(
    data: Dataset,
    kinds: dict[str, Target],
    method: str,
    options: dict[str, Any],
    target: str,
    progress: Progress,
) -> dict[str, Any]:
    try:
        found = blanket(data, kinds.get(target, target), method, progress=progress, **options)
    except DataError as refusal:
        return {"refusal": str(refusal)}
    progress.check()
    table = found.table.assign(target=found.target, rank=range(1, len(found.table) + 1))
    return {"rows": table[COLUMNS].to_numpy().tolist(), "notes": found.notes}
