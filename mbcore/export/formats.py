"""Every file that an answer can become, by extension."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mbcore.association import Differential
from mbcore.core.errors import DataError
from mbcore.core.result import Result
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.export import graphs, tables
from mbcore.export.answer import Answer, present
from mbcore.export.columns import glossary
from mbcore.export.destination import write_whole
from mbcore.export.report import report
from mbcore.export.snippet import snippet
from mbcore.export.study import SavedStudy, study_bytes
from mbcore.figures import theme


class Format(NamedTuple):
    label: str
    write: Callable[[Answer], bytes]


def _workbook(answer: Answer) -> bytes:
    about = [answer.sentence, *answer.data.notes, *answer.result.notes, *snippet(answer).splitlines()]
    results = {"Result": answer.table, **answer.more}
    sheets = {title: answer.headed(table) for title, table in results.items()}
    sheets["About"] = pd.DataFrame({"About": about})
    return tables.workbook(sheets | {"Columns": glossary(results.values(), answer.columns)})


def _ranked_list(answer: Answer) -> bytes:
    if not isinstance(answer.result, Differential):
        raise DataError("A .rnk file holds signed statistics. Save the result of differential.")
    return tables.ranked_list(answer.result.signed_ranks())


def _graph(write: Callable[[list[str], pd.DataFrame], bytes], answer: Answer) -> bytes:
    if answer.edges is None:
        raise DataError("This result is not a graph. Save it as a table, or save a blanket or a PC graph.")
    return write(answer.nodes, answer.edges)


def _gene_list(answer: Answer) -> bytes:
    if answer.genes is None:
        raise DataError("This result is not a list of genes. Save it as a table.")
    return tables.gene_list(answer.genes)


def _study(answer: Answer) -> bytes:
    return study_bytes(SavedStudy(answer.data, answer.result, answer.result.outcome))


def _image(extension: str, answer: Answer) -> bytes:
    import kaleido
    from kaleido.errors import ChromeNotFoundError

    figure = answer.figure().update_layout(theme.ON_PAPER)
    size = {
        "format": extension,
        "width": theme.WIDTH,
        "height": figure.layout.height,
        "scale": theme.PNG_SCALE if extension == "png" else 1,
    }
    try:
        return kaleido.calc_fig_sync(figure, opts=size, kopts={"mathjax": False})  # MathJax would be fetched
    except ChromeNotFoundError:
        raise DataError(
            f"Drawing a .{extension} file needs Chrome or Chromium. Install one, or save the figure "
            "from the dashboard or from the .html report."
        ) from None


DOCUMENTS = {
    "html": Format("Report (HTML)", report),
    "xlsx": Format("Table (Excel)", _workbook),
    "csv": Format("Table (CSV)", lambda answer: tables.delimited(answer.headed(answer.table))),
    "txt": Format("Gene list", _gene_list),
    "py": Format("Python code", lambda answer: snippet(answer, with_pasted=True).encode()),
}
GRAPHS = {
    "graphml": Format("Cytoscape (GraphML)", partial(_graph, graphs.graphml)),
    "sif": Format("Cytoscape (SIF)", partial(_graph, graphs.sif)),
    "dot": Format("Graphviz (DOT)", partial(_graph, graphs.dot)),
}
FORMATS = {
    **DOCUMENTS,
    "tsv": Format("Table (TSV)", lambda answer: tables.delimited(answer.headed(answer.table), "\t")),
    "rnk": Format("Ranked list for GSEA", _ranked_list),
    **GRAPHS,
    "svg": Format("Figure (SVG)", partial(_image, "svg")),
    "png": Format("Figure (PNG)", partial(_image, "png")),
    "mbcore": Format("Whole study", _study),
}


def documents_for(answer: Answer) -> dict[str, Format]:
    """The documents and graph files that suit this answer."""
    suited = DOCUMENTS | ({} if answer.edges is None else GRAPHS)
    return {ending: form for ending, form in suited.items() if ending != "txt" or answer.genes is not None}


def format_of(path: str | Path) -> Format:
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in FORMATS:
        endings = listing([f".{each}" for each in FORMATS], most=20)
        raise DataError(f"The ending of {Path(path).name} names no format. The choices are {endings}.")
    return FORMATS[extension]


def save(result: Result, data: Dataset | pd.DataFrame, path: str | Path) -> None:
    """Write a result as a table, report, figure, graph file, Python script or whole study.

    An existing file is replaced only once the new one is complete.

    Parameters
    ----------
    result : Result
        Of any kind.
    data : Dataset or DataFrame
        What the result was computed from.
    path : str or Path
        Its ending picks the format: .csv, .tsv, .xlsx, .txt, .html, .py, .svg or .png, and for a graph or a
        blanket also .graphml, .sif or .dot. A .mbcore file holds the result with its data, for `load`.

    Raises
    ------
    DataError
        If the ending does not suit the result, or the file cannot be written.

    Examples
    --------
    >>> import tempfile, mbcore
    >>> data = mbcore.example("asia", n=2000)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(mbcore.rank(data, "lung", "incd"), data, path := Path(folder, "genes.csv"))
    ...     len(pd.read_csv(path))
    7
    """
    write_whole(format_of(path).write(present(result, as_dataset(data))), path)
