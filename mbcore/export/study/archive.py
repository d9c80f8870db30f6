"""The zip of a study file: one JSON document, and the arrays that it names."""

import io
import json
import zipfile
from typing import Any

import numpy as np
from numpy.lib import format as npy

from mbcore.core.errors import DataError
from mbcore.core.memory import require_memory
from mbcore.data.reading import limits

DOCUMENT = "study.json"
MOST_DOCUMENT_BYTES = 500 * 10**6
NUMERIC_KINDS = "biufMm"  # of NumPy's types: booleans, integers, floats and times
_COPIES = 3  # of an array, while it becomes part of a table
_PARSED_BYTES = 20  # that one byte of JSON can take in memory


class Packer:
    """Gathers the arrays, and writes them with the document."""

    def __init__(self) -> None:
        self._arrays: dict[str, np.ndarray] = {}

    def add(self, array: np.ndarray) -> str:
        name = f"arrays/{len(self._arrays)}.npy"
        self._arrays[name] = array
        return name

    def finish(self, document: dict[str, Any]) -> bytes:
        text, file = json.dumps(document, allow_nan=False).encode(), io.BytesIO()
        _check_sizes(len(text), sum(array.nbytes for array in self._arrays.values()), len(self._arrays))
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(zipfile.ZipInfo(DOCUMENT), text, zipfile.ZIP_DEFLATED, 1)
            for name, array in self._arrays.items():  # measured values hardly shrink, and take seconds to
                with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as stream:
                    npy.write_array(stream, array, (1, 0), allow_pickle=False)
        return file.getvalue()


class Unpacker:
    """Hands out each member once, so that what is unpacked is never more than what was checked."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._unread = {member.filename: member for member in self._archive.infolist()}
        text = self._unread[DOCUMENT].file_size
        arrays = sum(member.file_size for member in self._unread.values()) - text
        _check_sizes(text, arrays, len(self._unread) - 1)
        require_memory(_PARSED_BYTES * text + _COPIES * arrays, "Opening it", "Use a larger computer.")

    def document(self) -> Any:
        return json.loads(self._read(DOCUMENT))

    def array(self, name: str) -> np.ndarray:
        """`np.load` would set aside as much memory as the header asks for, whatever follows it."""
        content = self._read(name)
        stream = io.BytesIO(content)
        npy.read_magic(stream)
        shape, by_column, dtype = npy.read_array_header_1_0(stream)
        if dtype.kind not in NUMERIC_KINDS or max(shape, default=0) > limits.MOST_CELLS:
            raise ValueError(f"{name} is not an array of numbers")
        values = np.frombuffer(content, dtype, offset=stream.tell())
        return values.reshape(shape, order="F" if by_column else "C").astype(dtype.newbyteorder("="))

    def _read(self, name: str) -> bytes:
        member = self._unread.pop(name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} could unpack to any size")
        with self._archive.open(member) as stream:
            return stream.read(member.file_size)


def _check_sizes(text: int, arrays: int, files: int) -> None:
    limits.check_bytes(text + arrays)
    if text > MOST_DOCUMENT_BYTES:
        raise DataError(f"It holds more than the limit of {MOST_DOCUMENT_BYTES / 1e6:g} MB of text.")
    if files > limits.MOST_FILES:
        raise DataError(f"It holds more than the limit of {limits.MOST_FILES:,} arrays.")
