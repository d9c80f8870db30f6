"""Single-cell matrices from 10x Genomics and AnnData. Large ones stay sparse."""

import io
import re
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.text import count, listing
from mbcore.data import sparse
from mbcore.data.reading import limits
from mbcore.data.reading.binary import frame_table, opening
from mbcore.data.reading.matrix import Matrix
from mbcore.data.reading.orientation import SAMPLES_IN_ROWS
from mbcore.data.reading.source import BLOCK, File, decompressed
from mbcore.data.reading.symbols import own_descriptions, own_symbols

MATRIX_MARKET = b"%%MatrixMarket"
TENX_PART = re.compile(r"(.*?)(matrix\.mtx|barcodes\.tsv|(?:features|genes)\.tsv)(\.\w+)?", re.I)
EXPRESSION = "Gene Expression"
ENTRY_BYTES = 12  # a value and its position


@dataclass(frozen=True, eq=False)
class Cells:
    values: Any  # cells × genes, as a SciPy sparse array or, if it was stored so, a dense one
    cells: pd.DataFrame  # by barcode
    genes: pd.DataFrame  # by id
    notes: list[str] = field(default_factory=list)
    reading: dict[str, Any] = field(default_factory=dict)

    def matrix(self) -> Matrix:
        if self.values.shape != (len(self.cells), len(self.genes)):
            raise DataError(
                f"It names {count(len(self.cells), 'cell')} and {count(len(self.genes), 'gene')}, but its "
                f"matrix is {self.values.shape[0]:,} × {self.values.shape[1]:,}. Use files of one run."
            )
        ids, facts = list(map(str, self.genes.index)), frame_table(self.genes)
        return Matrix(
            list(map(str, self.cells.index)),
            self._frame(ids),
            self.cells.reset_index(drop=True),
            own_symbols(ids, facts),
            self.notes,
            self.reading | {"orientation": SAMPLES_IN_ROWS},
            own_descriptions(ids, facts),
        )

    def _frame(self, ids: list[str]) -> pd.DataFrame:
        is_sparse = not isinstance(self.values, np.ndarray)
        if is_sparse and len(self.cells) * len(ids) > sparse.MOST_DENSE:
            return sparse.sparse_frame(self.values, ids)
        limits.check_cells(*self.values.shape)
        values = self.values.astype(float)
        return pd.DataFrame(values.toarray(order="F") if is_sparse else values, columns=ids, copy=False)


def tenx_cells(files: list[File]) -> Cells | None:
    """Cell Ranger's three files, or three for each library with its name in front. None for other files."""
    libraries: dict[str, dict[str, File]] = {}
    for file in files:
        if part := TENX_PART.fullmatch(file.name):
            kind = part[2].lower().split(".")[0].replace("genes", "features")
            libraries.setdefault(part[1], {})[kind] = file
    if not any("matrix" in parts for parts in libraries.values()):
        return None
    if len(files) == 3 and len({kind for parts in libraries.values() for kind in parts}) == 3:
        libraries = {"": {kind: file for parts in libraries.values() for kind, file in parts.items()}}
    shared = next((parts["features"] for parts in libraries.values() if "features" in parts), None)
    found = {
        name.strip("/_.-"): _library({"features": shared} | parts)
        for name, parts in libraries.items()
        if "matrix" in parts
    }
    first, *others = found.values()
    if not others:
        return _expression_only(first)
    if not all(other.genes.index.equals(first.genes.index) for other in others):
        raise DataError("Its 10x libraries list different genes. Count them against one reference.")
    import scipy.sparse

    cells = [each.cells.assign(library=name).rename(f"{name}_".__add__) for name, each in found.items()]
    values = scipy.sparse.vstack([each.values for each in found.values()], "csc")
    return _expression_only(Cells(values, pd.concat(cells), first.genes, reading=first.reading))


def _library(parts: dict[str, Any]) -> Cells:
    import scipy.io
    import scipy.sparse

    if lacking := [f"{kind}.tsv" for kind in ("barcodes", "features") if not parts.get(kind)]:
        raise DataError(f"A 10x matrix.mtx has no names. Give {listing(lacking)} with it.")
    barcodes, features = (_lines(parts[kind]) for kind in ("barcodes", "features"))
    file = decompressed(parts["matrix"])
    with opening("a Matrix Market file"), file.open() as stream:
        height, width, entries, *_ = scipy.io.mminfo(io.BytesIO(stream.read(BLOCK)))
        limits.check_bytes(ENTRY_BYTES * entries)
        if sorted((height, width)) != sorted((len(features), len(barcodes))):
            raise DataError(
                f"Its matrix is {height:,} × {width:,}, but there are {count(len(features), 'feature')} and "
                f"{count(len(barcodes), 'barcode')}. Use the three files of one run."
            )
        _ = file.survey  # refuses what unpacks past the limit
        with file.open() as whole:
            values = scipy.sparse.coo_array(scipy.io.mmread(whole, spmatrix=False))
    if np.array_equal(single := values.data.astype(np.float32), values.data):  # half the memory
        values.data = single
    genes = features.set_axis(["gene symbol", "kind"][: features.shape[1]], axis=1)
    evidence = {"Format": "10x Genomics: a matrix with its barcodes and features."}
    values = (values.T if height == len(features) else values).tocsc()
    return Cells(values, barcodes.iloc[:, :0], genes, reading={"evidence": evidence})


def _lines(file: File) -> pd.DataFrame:
    """The first three fields of each line, indexed by the first."""
    with decompressed(file).text() as stream:
        rows = [line.rstrip("\n").split("\t")[:3] for line in stream if line.strip()]
    return pd.DataFrame(rows or {0: []}).set_index(0)


def _expression_only(found: Cells) -> Cells:
    """Antibody tags and peaks are counted in other ways, so they do not stand among the genes."""
    if "kind" not in found.genes or (is_gene := found.genes["kind"] == EXPRESSION).all() or not is_gene.any():
        return found
    kinds = listing(found.genes["kind"][~is_gene].unique())
    note = f"Left out {count(int((~is_gene).sum()), 'feature')} of {kinds}."
    values = found.values.tocsc()[:, is_gene.to_numpy()]
    return Cells(values, found.cells, found.genes[is_gene], [note], found.reading)


def hdf5_cells(file: File, layer: str | None) -> Cells:
    import h5py

    with opening("an .h5ad or 10x .h5 file"), file.open() as stream, h5py.File(stream) as stored:
        if {"obs", "var"} <= stored.keys():
            return _anndata(stored, layer)
        groups = [each for each in stored.values() if isinstance(each, h5py.Group) and "barcodes" in each]
        if len(groups) != 1:
            raise DataError(
                f"It is HDF5, but neither AnnData nor one 10x matrix: it holds {listing(stored)}."
            )
        return _expression_only(_tenx_group(groups[0]))


def _tenx_group(group: Any) -> Cells:
    import scipy.sparse

    limits.check_bytes(ENTRY_BYTES * group["data"].size)
    if "features" in group:
        paths = {"id": "features/id", "gene symbol": "features/name", "kind": "features/feature_type"}
    else:  # before Cell Ranger 3
        paths = {"id": "genes", "gene symbol": "gene_names"}
    genes = pd.DataFrame({title: group[path].asstr("utf-8")[...] for title, path in paths.items()})
    cells = pd.DataFrame(index=group["barcodes"].asstr()[...])
    stored = tuple(group[part][...] for part in ("data", "indices", "indptr"))
    values = scipy.sparse.csr_array(stored, shape=(len(cells), len(genes)))
    values.check_format()  # a damaged index would be written out of bounds
    return Cells(values, cells, genes.set_index("id"), reading={"evidence": {"Format": "10x Genomics HDF5."}})


def _anndata(stored: Any, layer: str | None) -> Cells:
    """One matrix, with obs as the annotations. The others are never loaded."""
    import anndata.io

    paths = {"X": ("X", "var")} | {name: (f"layers/{name}", "var") for name in stored.get("layers", ())}
    paths["raw"] = ("raw.X", "raw.var") if "raw.X" in stored else ("raw/X", "raw/var")
    paths = {name: parts for name, parts in paths.items() if parts[0] in stored}
    chosen = layer or next(iter(paths), "X")
    if chosen not in paths:
        raise DataError(f"It has no matrix named {chosen!r}. It has {listing(paths) or 'none'}.")
    matrix = stored[paths[chosen][0]]
    if hasattr(matrix, "shape"):
        limits.check_cells(*matrix.shape)
    else:  # a sparse matrix is a group
        limits.check_bytes(ENTRY_BYTES * matrix["data"].size)
    with warnings.catch_warnings(action="ignore"):  # about old layouts, which users cannot change
        values, genes, cells = (anndata.io.read_elem(stored[part]) for part in (*paths[chosen], "obs"))
    others = [name for name in paths if name != chosen]
    notes = [f"Read the matrix {chosen}. Another can be chosen: {listing(others)}."] if others else []
    reading = {"layer": chosen, "layers": list(paths), "evidence": {"Format": "AnnData."}}
    return Cells(values, _indexed(cells, stored), _indexed(genes, stored), notes, reading)


def _indexed(part: Any, stored: Any) -> pd.DataFrame:
    """Older files hold a record array, with the labels of its categories under uns."""
    if isinstance(part, pd.DataFrame):
        return part
    frame = pd.DataFrame(part).map(lambda cell: cell.decode() if isinstance(cell, bytes) else cell)
    for name in frame:
        if (labels := stored.get(f"uns/{name}_categories")) is not None:
            frame[name] = pd.Categorical.from_codes(frame[name], labels.asstr()[...])
    return frame.set_index(frame.columns[0])
