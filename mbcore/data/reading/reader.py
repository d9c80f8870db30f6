"""`read`: a matrix and the files that go with it, as one Dataset."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.core.text import count
from mbcore.data.dataset import Call, Dataset
from mbcore.data.examples import simulate
from mbcore.data.reading import cells, formats
from mbcore.data.reading.assembly import Sheets, assemble
from mbcore.data.reading.decoding import CODE_PAGES
from mbcore.data.reading.layout import ROLES, Layout
from mbcore.data.reading.matrix import Matrix
from mbcore.data.reading.orientation import ORIENTATIONS
from mbcore.data.reading.source import File, Source, blaming, files_in, name_of, one_file
from mbcore.data.reading.spelling import MARKS
from mbcore.data.reading.strangers import ODD_COLUMNS
from mbcore.data.reading.symbols import listed_genes
from mbcore.data.reading.truth import known_graph, links_in

NETWORK_SAMPLES = 500


def read(
    source: Source | Sequence[Source],
    samples: Source | Sequence[Source] | None = None,
    *,
    annotation: Source | None = None,
    truth: Source | None = None,
    orientation: str | None = None,
    sheet: str | None = None,
    name_column: str | bool | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    layer: str | None = None,
    measure: str | None = None,
    odd_columns: str | None = None,
    sample_column: str | None = None,
    gene_column: str | None = None,
    value_column: str | None = None,
    cls_class: str | None = None,
    roles: dict[str, str] | None = None,
    n: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Dataset:
    """Read an expression matrix, with its values exactly as in the file.

    Files are paths or open files, and their formats are told from their content. The options from
    `orientation` to `roles` overrule what would be inferred.

    Parameters
    ----------
    source : file or list of files
        The matrix, the three files of 10x, several files of one sample each, a folder of either, or a BIF
        network to draw samples from.
    samples : file or list of files, optional
        Sample sheets, whose columns become annotations.
    annotation : file, optional
        A table of gene symbols.
    truth : file, optional
        A known graph.
    orientation : {"genes_in_rows", "samples_in_rows"}, optional
        What a row is.
    sheet : str, optional
        The sheet of a workbook; by default the largest.
    name_column : str or False, optional
        The title of the column that names the rows, or False for none.
    header : bool, optional
        Whether the first row holds names.
    decimal : {".", ","}, optional
        The decimal mark.
    encoding : str, optional
        The code page, such as "cp1252", of the files that are not Unicode.
    layer : str, optional
        The matrix of an .h5ad file: "X", "raw" or the name of a layer.
    measure : str, optional
        Where each sample has several columns, what the titles of those to read share, such as "CPM".
        "plain" is the bare names, and "all" takes every column as a sample.
    odd_columns : {"keep", "drop", "only"}, optional
        What to do with columns that may or may not be samples.
    sample_column, gene_column, value_column : str, optional
        The titles of a long table's columns. A `value_column` of "none" says that it is not long.
    cls_class : str, optional
        In a CLS file whose numbers do not appear in order, the class of the number that the question names.
    roles : dict, optional
        Names mapped to "gene", "annotation", "sample" or "ignore".
    n, seed : int, optional
        How many samples to draw from a BIF network (500), and the seed of the draw (0).
    progress : Progress, optional
        To follow or cancel the call.

    Returns
    -------
    Dataset
        Samples × variables. Its `notes` say what was skipped, merged or assumed.

    Raises
    ------
    Question
        If a file can be read in two ways. It names the option that settles it.
    DataError
        If a file is damaged, too large or not a table, or the files do not fit together.

    Examples
    --------
    >>> import io
    >>> read(io.StringIO("gene;s1;s2\\nTP53;1,5;2\\nMYC;3;4")).frame
        TP53  MYC
    s1   1.5  3.0
    s2   2.0  4.0
    """
    given = {"samples": samples, "annotation": annotation, "truth": truth}
    options = {name: _in_recipe(files) for name, files in given.items() if files is not None}
    settled: dict[str, Any] = {
        "orientation": orientation,
        "sheet": sheet,
        "layer": layer,
        "name_column": name_column,
        "header": header,
        "decimal": decimal,
        "measure": measure,
        "odd_columns": odd_columns,
        "sample_column": sample_column,
        "gene_column": gene_column,
        "value_column": value_column,
    }
    options |= settled | {"encoding": encoding, "cls_class": cls_class, "roles": roles, "n": n, "seed": seed}
    call = Call("read", (_in_recipe(source),), {k: v for k, v in options.items() if v is not None})
    _check("orientation", orientation, list(ORIENTATIONS))
    _check("decimal", decimal, list(MARKS))
    _check("encoding", encoding, list(CODE_PAGES))
    _check("odd_columns", odd_columns, list(ODD_COLUMNS))
    for role in (roles or {}).values():
        _check("A role", role, ROLES)

    sheets = []
    for each in _several(samples):
        with blaming(name_of(each)):
            tables = formats.tables_in(one_file(each, encoding), True, decimal, cls_class)
        sheets.append((name_of(each), tables))
    layout = Layout(**settled, roles=roles or {}, listed=_names_in(sheets), progress=progress or Progress())
    files = []
    for each in _several(source):
        with blaming(name_of(each)):
            files += files_in(each, encoding)
    if not files:
        raise DataError("Give at least one file to read.")
    name = name_of(_several(source)[0]) if len(_several(source)) == 1 else count(len(files), "file")
    data = _sampled(name, files, n, seed) or assemble(_matrix(name, files, layout), sheets, layout.roles)
    if sheets and "n" in data.reading:
        raise DataError("A sample sheet cannot be joined to samples drawn from a network. Leave it out.")
    data = replace(data, name=name, recipe=[call])
    if annotation is not None:
        with blaming(name_of(annotation)):
            data = _with_symbols(data, one_file(annotation, encoding))
    if truth is not None:
        with blaming(name_of(truth)):
            data = _with_truth(data, one_file(truth, encoding))
    return data


def read_text(source: Source, encoding: str | None = None) -> str:
    """A file that is not a table, such as a list of genes, unpacked and decoded as `read` would."""
    _check("encoding", encoding, list(CODE_PAGES))
    with blaming(name_of(source)), one_file(source, encoding).text() as stream:
        return stream.read()


def _check(option: str, value: object, allowed: Sequence[str]) -> None:
    if value is not None and value not in allowed:
        raise DataError(f"{option} cannot be {value!r}. Use {' or '.join(map(repr, allowed))}.")


def _several(given: Any) -> list[Source]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


def _in_recipe(given: Any) -> Any:
    """A path as the caller wrote it; an upload by its name alone."""
    if isinstance(given, list | tuple):
        return [_in_recipe(each) for each in given]
    return os.fspath(given) if isinstance(given, str | os.PathLike) else name_of(given)


def _names_in(sheets: Sheets) -> set[str]:
    """Cells that may be sample names; none from a workbook that may hold the matrix too."""
    single = [tables[0] for _, tables in sheets if len(tables) == 1]
    return {
        cell
        for table in single
        for place in range(len(table.header))[:10]
        for cell in table.body.column(place)
    }


def _sampled(name: str, files: list[File], n: int | None, seed: int | None) -> Dataset | None:
    with blaming(name):
        network = formats.network_in(files[0]) if len(files) == 1 else None
        if network is None and (n, seed) != (None, None):
            raise DataError("It is not a BIF network, so n and seed do not apply.")
    if network is None:
        return None
    n, seed = NETWORK_SAMPLES if n is None else n, seed or 0
    return replace(simulate(network, n, seed), reading={"n": n, "seed": seed})


def _matrix(name: str, files: list[File], layout: Layout) -> Matrix:
    with blaming(name):
        if found := cells.tenx_cells(files):
            return found.matrix()
    if len(files) > 1:
        return formats.merged_matrix(files, layout)
    with blaming(name):
        matrix = formats.matrix_in(files[0], layout)
        if matrix.genes.empty:
            raise DataError(
                "No values of genes were found in it. If it is a sample sheet, give it as one. "
                "A list of links goes in as the known graph."
            )
        if layout.orientation not in (None, matrix.reading["orientation"]):
            raise DataError("Its format fixes the orientation. Leave that option out.")
        if layout.layer and "layer" not in matrix.reading:
            raise DataError("Only an .h5ad file has layers. Leave that option out.")
    return matrix


def _with_symbols(data: Dataset, file: File) -> Dataset:
    symbols, descriptions = listed_genes(data.genes, formats.tables_in(file, True, ".")[0])
    note = f"Found symbols for {len(symbols):,} of {count(len(data.genes), 'gene')}."
    return replace(
        data,
        symbols=data.symbols | symbols,
        descriptions=data.descriptions | descriptions,
        notes=[*data.notes, note],
    )


def _with_truth(data: Dataset, file: File) -> Dataset:
    notes = list(data.notes)
    nodes, edges = links_in(file, data)
    return replace(data, truth=known_graph(data, nodes, edges, notes), notes=notes)
