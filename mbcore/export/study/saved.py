"""Writing a study, and opening one."""

import os
import zipfile
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import pandas as pd

import mbcore
from mbcore.core.errors import DataError
from mbcore.core.result import Result
from mbcore.data.dataset import Call, Dataset
from mbcore.data.targets import Target
from mbcore.export.answer import present
from mbcore.export.snippet import repeating_call
from mbcore.export.study.archive import Packer, Unpacker
from mbcore.export.study.checks import check_data, check_result, require
from mbcore.export.study.values import UnknownContent, pack, unpack
from mbcore.prediction import Validation

FORMAT = "mbcore study"
VERSION = 1
StudyFile = str | os.PathLike[str] | IO[bytes]


class Analysis(NamedTuple):
    request: dict[str, Any]  # the settings that were asked for
    result: Result | pd.DataFrame


@dataclass(frozen=True, eq=False)
class SavedStudy:
    data: Dataset  # what the result was computed from
    result: Result | None = None
    target: Target | None = None
    as_read: Dataset | None = None  # the data before it was prepared
    settings: dict[str, Any] = field(default_factory=dict)  # the dashboard's
    analyses: dict[str, Analysis] | None = None  # by name; None unless `data` is what its pages analysed
    cohort: Dataset | None = None  # in which a panel is tested
    written_by: str = mbcore.__version__


def is_study(name: str) -> bool:
    return Path(name).suffix.lower() == ".mbcore"


def study_bytes(study: SavedStudy) -> bytes:
    packer, parts = Packer(), dict(vars(study))
    heading = {"format": FORMAT, "version": VERSION, "written_by": parts.pop("written_by")}
    return packer.finish({**heading, "study": pack(parts, packer)})


def load(file: StudyFile, *, as_read: bool = False, cohort: bool = False) -> tuple[Result | None, Dataset]:
    """Open a study that `save`, the command line or the dashboard wrote as a .mbcore file.

    Nothing is computed again, and the original files are not needed.

    Parameters
    ----------
    file : path or open file
    as_read : bool
        Give the data as it was before preparation. Only a study from the dashboard holds that as well.
    cohort : bool
        Give the second cohort of a study from the dashboard, and the panel's test in it, instead.

    Returns
    -------
    result : Result or None
        None if the study was saved before any analysis.
    data : Dataset
        What the result was computed from, with its annotations, preparation and known graph.

    Raises
    ------
    DataError
        If the file is damaged, too large, or from a newer release.

    Examples
    --------
    >>> import tempfile, mbcore
    >>> data = mbcore.example("asia", n=2000)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     mbcore.save(mbcore.blanket(data, "smoke", "iamb"), data, f"{folder}/study.mbcore")
    ...     result, data = load(f"{folder}/study.mbcore")
    >>> sorted(result.members), data
    (['bronc', 'lung'], <Dataset 'asia': 2,000 samples, 8 genes>)
    """
    study = open_study(file)
    if cohort:
        if study.cohort is None:
            raise DataError(f"{_name_of(file)} holds no second cohort. Leave out cohort.")
        tests = (result for _, result in (study.analyses or {}).values() if isinstance(result, Validation))
        return next(tests, None), study.cohort
    if not as_read:
        return study.result, study.data
    if study.as_read is None:
        raise DataError(f"{_name_of(file)} holds only the data that was analysed. Leave out as_read.")
    return study.result, study.as_read


def open_study(file: StudyFile) -> SavedStudy:
    name = _name_of(file)
    try:
        with zipfile.ZipFile(
            Path(file).expanduser() if isinstance(file, str | os.PathLike) else file
        ) as archive:
            return _study_in(Unpacker(archive), name)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise DataError(f"{name} cannot be opened: {error.strerror}.") from None
    except UnknownContent:
        raise DataError(f"{name} was saved by a newer release of mbcore. Update mbcore to open it.") from None
    except DataError as refusal:
        raise DataError(f"{name} cannot be opened. {refusal}") from None
    except MemoryError:
        raise
    except Exception as error:  # damage can surface in any layer, from the zip to a table's columns
        raise DataError(f"{name} is damaged, or is not an mbcore study. Save or copy it again.") from error


def _name_of(file: StudyFile) -> str:
    return str(file if isinstance(file, str | os.PathLike) else getattr(file, "name", "study.mbcore"))


def _study_in(unpacker: Unpacker, name: str) -> SavedStudy:
    document = unpacker.document()
    require(document["format"] == FORMAT)
    if document["version"] > VERSION:
        raise UnknownContent
    parts = unpack(document["study"], unpacker)
    if not parts.keys() <= SavedStudy.__dataclass_fields__.keys():
        raise UnknownContent
    stored = SavedStudy(**parts, written_by=str(document["written_by"]))
    require(isinstance(stored.settings, dict) and isinstance(stored.target, Target | None))
    data = _loaded(stored.data, name)
    if stored.result is not None:
        _restore(stored.result, data)
    analyses = stored.analyses and {slot: Analysis(*pair) for slot, pair in stored.analyses.items()}
    for request, result in (analyses or {}).values():
        require(isinstance(request, dict))
        if not isinstance(result, pd.DataFrame):
            _restore(result, data)
    return replace(
        stored,
        data=data,
        as_read=stored.as_read and _loaded(stored.as_read, name, as_read=True),
        cohort=stored.cohort and _loaded(stored.cohort, name, cohort=True),
        analyses=analyses,
    )


def _loaded(data: Dataset, name: str, **options: bool) -> Dataset:
    """Exported code begins at this `load`, so the file's own recipe is only ever history."""
    check_data(data)
    return replace(data, recipe=[*data.recipe, Call("load", (name,), options)])


def _restore(result: Result, data: Dataset) -> None:
    check_result(result, data)
    result.repeat_by(partial(_repeated, result, data))


def _repeated(saved: Result, data: Dataset) -> Result:
    call = repeating_call(answer := present(saved, data))
    again = getattr(mbcore, call.function)(data, **call.options)
    try:
        pd.testing.assert_frame_equal(present(again, data).table, answer.table, check_dtype=False)
    except AssertionError:
        raise DataError(
            "This needs the saved analysis to be repeated, and that now gives another result. "
            f"Run {call.function} again, and ask the new result."
        ) from None
    return again
