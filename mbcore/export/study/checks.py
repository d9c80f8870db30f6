"""What must hold of a study that comes from someone else. Each check raises a ValueError."""

from typing import Any

import numpy as np

from mbcore.core.result import Result
from mbcore.data.dataset import Call, Dataset
from mbcore.data.targets import Target
from mbcore.export.answer import present
from mbcore.export.snippet import snippet

# They say where a call runs and writes, so they could send the data to another machine. No result keeps them.
_PLACES = {"executor", "journal", "progress", "watch"}


def require(holds: object) -> None:
    if not holds:
        raise ValueError("the study's parts do not fit together")


def check_data(data: Any) -> None:
    require(isinstance(data, Dataset))
    columns, samples = data.frame.columns, len(data.frame)
    require(columns.is_unique and {*data.genes, *data.candidates} <= set(columns))
    texts = [data.name, *columns, *data.notes, *data.symbols.values(), *data.descriptions.values()]
    require(all(isinstance(text, str) for text in texts))
    require(all(isinstance(call, Call) for call in data.recipe))
    require(data.untouched.empty or len(data.untouched) == samples)
    if design := data.design:
        require(design.covariates.ndim == 2 and design.covariates.shape[1] == samples)
        for groups in (design.blocks, design.units):
            numbers = np.unique(groups)
            require(groups.shape == (samples,) and groups.dtype.kind == "i")
            require(np.array_equal(numbers, np.arange(len(numbers))))


def check_result(result: Any, data: Dataset) -> None:
    require(isinstance(result, Result) and isinstance(result.outcome, Target | None))
    require(_PLACES.isdisjoint(result.parameters))
    snippet(present(result, data))
