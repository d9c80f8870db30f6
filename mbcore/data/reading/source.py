"""A path or an upload as named bytes: unpacked, within the limits, and decoded if it is text."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import IO, Any

import numpy as np
import pyarrow as pa

from mbcore.core.errors import DataError
from mbcore.data.reading import limits
from mbcore.data.reading.decoding import encoding_of
from mbcore.data.reading.question import Question

Source = str | os.PathLike[str] | IO[Any]

BLOCK = 2**20
KEPT_UNPACKED = 2**27  # a larger file is unpacked again on each pass instead of being held
DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}
MOST_NESTED = 3  # archives within archives
NOT_TABLES = {
    b"%PDF": "a PDF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"X\n\0\0": "an R object",
    b"RDX2\n": "an R workspace",  # RDX alone is a gene
    b"RDX3\n": "an R workspace",
    b"<!DOCTYPE": "a web page",
    b"{": "JSON or rich text",
    b"<html": "a web page",
}
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


@dataclass(frozen=True)
class File:
    name: str  # with its folder, if that may name a sample
    open: Callable[[], IO[bytes]]
    code_page: str | None = None  # for text that is not Unicode

    @cached_property
    def start(self) -> bytes:
        with self.open() as stream:
            return stream.read(512)

    @cached_property
    def survey(self) -> tuple[int, bytes]:
        """At most how many lines there are, and the blocks that show the encoding."""
        size, lines, telling = 0, 1, bytearray()
        with self.open() as stream:
            while block := stream.read(BLOCK):
                enough = len(telling) > 16 * BLOCK and telling[-1] < 128  # and not within a character
                if not size or not (enough or block.isascii()):
                    telling += block
                lines += occurrences(block, "\n")
                lines += block.count(b"\r") - block.count(b"\r\n") if b"\r" in block else 0
                limits.check_bytes(size := size + len(block))
        return lines, bytes(telling)

    def content(self) -> bytes:
        with self.open() as stream:
            if not isinstance(stream, io.BytesIO | io.BufferedReader):
                _ = self.survey  # refuses what unpacks past the limit, before any of it is held
            return stream.read()

    def text(self) -> IO[str]:
        encoding = self.encoding  # may refuse, so before anything is opened
        return io.TextIOWrapper(self.open(), encoding)

    @cached_property
    def encoding(self) -> str:
        for magic, kind in NOT_TABLES.items():
            if self.start.lstrip().lower().startswith(magic.lower()):
                raise DataError(f"It is {kind}. Save the table as CSV, Excel or .h5ad.")
        return encoding_of(name_of(self.name), self.survey[1], self.code_page)


def text_file(name: str, text: str) -> File:
    return File(name, partial(io.BytesIO, text.encode()))


def occurrences(block: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))  # quicker than `count`


def name_of(source: Source) -> str:
    """The file's name without its folders, which are nobody's business on a server."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "pasted.txt")
    return PureWindowsPath(str(path)).name  # splits on either slash


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Name the file in any refusal, and turn the errors of a damaged file into one."""
    try:
        yield
    except Question:
        raise
    except DataError as error:
        raise DataError(f"Cannot read {name}. {error}") from None
    except MemoryError:
        raise DataError(
            f"Cannot read {name}. It does not fit in memory. Keep fewer genes or samples."
        ) from None
    except UnicodeError:
        raise DataError(f"Cannot read {name}. It is not in that encoding. Save it as CSV (UTF-8).") from None
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or "It is damaged or incomplete"
        raise DataError(f"Cannot read {name}. {cause}. Check the file and try again.") from error


def files_in(source: Source, code_page: str | None) -> list[File]:
    """The file itself, or the members of an archive or folder."""
    if isinstance(source, str | os.PathLike) and (folder := Path(source).expanduser()).is_dir():
        paths = (path for path in folder.rglob("[!.]*") if path.is_file())
        members = [_file(path) for path in sorted(islice(paths, limits.MOST_FILES + 1))]
    else:
        members = [_file(source)]
    for _ in range(MOST_NESTED):
        if len(members) == 1:
            file = decompressed(members[0])
            if not file.start:
                raise DataError("It is empty. Save or download it again.")
            members = _members(file)
            if members == [file]:
                break
    if not 0 < len(members) <= limits.MOST_FILES:
        raise DataError(f"An archive or folder must hold from 1 to {limits.MOST_FILES:,} files.")
    return [replace(member, code_page=code_page) for member in members]


def one_file(source: Source, code_page: str | None = None) -> File:
    first, *others = files_in(source, code_page)
    if others:
        raise DataError("It holds several files. Choose one of them.")
    return first


def _file(source: Source) -> File:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if not path.is_fifo():
            limits.check_bytes(path.stat().st_size)
            return File(f"{path.parent.name}/{path.name}", lambda: path.open("rb"))
        content = path.read_bytes()
    elif hasattr(source, "read"):
        if source.seekable():
            limits.check_bytes(source.seek(0, os.SEEK_END))
            source.seek(0)
        content = source.read()
    else:
        raise DataError(f"Give a path or an open file, not a {type(source).__name__}.")
    content = content.encode() if isinstance(content, str) else content
    return File(name_of(source), partial(io.BytesIO, content))


def decompressed(file: File) -> File:
    for magic, decompress in DECOMPRESSORS.items():
        if file.start.startswith(magic):
            opener = partial(_over, decompress, file.content())
            with opener() as stream:
                content = stream.read(KEPT_UNPACKED)
            return replace(
                file, open=partial(io.BytesIO, content) if len(content) < KEPT_UNPACKED else opener
            )
    return file


def _over(reader: Callable[[Any], Any], content: bytes) -> Any:
    return reader(io.BytesIO(content))


def _members(file: File) -> list[File]:
    if file.start.startswith(b"PK\3\4"):
        archive: Any = zipfile.ZipFile(io.BytesIO(file.content()))
        limits.check_bytes(sum(entry.file_size for entry in archive.infolist()))
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook
            return [file]
        if any(entry.flag_bits & 1 for entry in archive.infolist()):
            raise DataError("It is locked with a password. Unpack it first.")
        found = [File(e.filename, partial(archive.open, e)) for e in archive.infolist() if not e.is_dir()]
    elif file.start[257:262] == b"ustar":
        tar: Any = tarfile.TarFile(fileobj=io.BytesIO(file.content()))
        limits.check_bytes(sum(entry.size for entry in tar))
        found = [File(entry.name, partial(tar.extractfile, entry)) for entry in tar if entry.isfile()]
    else:
        return [file]
    return [member for member in found if not PureWindowsPath(member.name).name.startswith(".")]
