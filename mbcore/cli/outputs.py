"""From a result to the text that is printed, and the file that --out names."""

from argparse import Namespace

import pandas as pd

from mbcore.cli.inputs import (
    given_options,
)
from mbcore.core.errors import DataError
from mbcore.core.notes import Unfinished
from mbcore.core.text import count
from mbcore.data.dataset import Dataset
from mbcore.export.answer import Answer
from mbcore.export.destination import check_destination, deliver
from mbcore.export.formats import DOCUMENTS, GRAPHS, format_of
from mbcore.export.study import is_study
from mbcore.export.tables import table_writer

_ROWS = 20  # printed; --out has them all


def check_out(options: Namespace) -> None:
    """Before the work, so that none of it is lost to a slip in the name."""
    out, command = options.out, options.command
    if command == "inspect":
        if not is_study(out.name):
            table_writer(out)
    elif format_of(out) in GRAPHS.values() and command in ("rank", "differential", "compare"):
        what = "A comparison" if command == "compare" else "A ranking"
        raise DataError(f"{what} is not a graph. Save it as a table, or use blanket or pc.")
    elif format_of(out) in GRAPHS.values() and command in ("panel", "enrich"):
        raise DataError(f"The result of {command} is not a graph. Save it as a table.")
    elif out.suffix.lower() == ".rnk" and command not in ("differential", "show"):
        raise DataError("A .rnk file holds signed statistics. Use the differential command.")
    elif format_of(out) is DOCUMENTS["txt"] and command == "compare":
        raise DataError("A comparison is not a list of genes. Save it as a table.")
    files = given_options(
        options, "annotation", "truth", "genes", "journal", "sets", "cohort", "cohort_samples"
    )
    inputs = [*options.file, *files.values()]
    for paths in given_options(options, "samples", "targets", "list", "among").values():
        inputs += paths
    check_destination(options.out, inputs)


def told(
    answer: Answer,
    data: Dataset,
    options: Namespace,
    *remarks: str,
    sentence: str | None = None,
    table: pd.DataFrame | None = None,
) -> str:
    """Save the answer if asked to, and word it. A `sentence` or `table` is printed in place of its own."""
    notes = [*remarks, *data.notes, *answer.result.notes, *_save(answer, options)]
    table = answer.table if table is None else table
    rows = table.head(_ROWS).to_string(index=False, na_rep="") if len(table) else ""
    if len(table) > _ROWS:
        rows += f"\n... and {count(len(table) - _ROWS, 'more row')}; --out writes them all."
    return "\n\n".join(filter(None, [sentence or answer.sentence, rows, "\n".join(dict.fromkeys(notes))]))


def _save(answer: Answer, options: Namespace) -> list[str]:
    """A note on where the result went. After an interruption it is still saved, but the command fails."""
    out, notes = options.out, answer.result.notes if options.command in ("batch", "compare") else []
    interruption = next((note for note in notes if isinstance(note, Unfinished)), None)
    saved = [deliver(format_of(out).write(answer), out, complete=not interruption)] if out else []
    if interruption:
        raise DataError(" ".join([interruption, *saved]))
    return saved
