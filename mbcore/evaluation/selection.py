"""One way to ask any method for its genes: a list if it ranks them, a set if it picks its own number."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mbcore.blankets import blanket
from mbcore.core.errors import DataError
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.declaration import Method, by_name, choose
from mbcore.core.methods.rankers import RANKERS
from mbcore.core.progress import Progress
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.variables import encode
from mbcore.rankers import rank

Genes = list[str] | set[str]
OwnMethod = Callable[[Dataset, str], Genes]
Methods = Iterable[str] | Mapping[str, str | OwnMethod]

BASELINES = by_name(
    Method(
        "correlation",
        "Correlation",
        "Ranks each gene by its plain correlation with the target.",
        "mbcore.evaluation.baselines:correlation",
    ),
    Method(
        "trees",
        "Tree importance",
        "Ranks the genes by their importance in a random forest, as GENIE3 does.",
        "mbcore.evaluation.baselines:trees",
        citation="Huynh-Thu, Irrthum, Wehenkel and Geurts (2010), PLoS ONE 5:e12776",
    ),
)
RANKING = RANKERS | BASELINES
CONTENDERS = BLANKETS | RANKING
DEFAULT_METHODS = ("auto", "hiton-mb", "exccd", "incd")


@dataclass(frozen=True)
class Selector:
    method: str | OwnMethod
    options: dict[str, Any]

    def __call__(self, data: Dataset, target: str, target_type: str | None, progress: Progress) -> Genes:
        if callable(self.method):
            return self.method(data, target)
        if self.method in BASELINES:
            variables = encode(data, target, target_type)
            order = np.argsort(-BASELINES[self.method].load()(variables, progress), kind="stable")
            return [variables.names[row] for row in order if row != variables.target]
        options = {"target_type": target_type, "progress": progress, **self.options}
        if self.method in RANKERS:
            return rank(data, target, self.method, **options).table["gene"].tolist()
        return set(blanket(data, target, self.method, **options).members)


def selectors(methods: Methods, options: Mapping[str, Any]) -> dict[str, Selector]:
    """Each method by its name, with those of the `options` that it declares."""
    named = methods if isinstance(methods, Mapping) else {name: name for name in as_list(methods)}
    if not named:
        raise DataError(f"Choose at least one method from {listing(CONTENDERS, most=20)}.")
    chosen = {
        name: Selector(method, {} if callable(method) else choose(CONTENDERS, method).settings(options))
        for name, method in named.items()
    }
    taken = {option for each in chosen.values() for option in each.options}
    if unused := [option for option, value in options.items() if value is not None and option not in taken]:
        raise DataError(f"{listing(unused)} is not a setting of {listing(named)}. Leave it out.")
    return chosen


def cut(genes: Genes, size: int) -> list[str]:
    """The top of a ranking, or the whole of a set."""
    return sorted(genes) if isinstance(genes, set) else list(genes)[:size]


def label(method: str) -> str:
    return CONTENDERS[method].label if method in CONTENDERS else method


def as_list(names: Iterable[Any]) -> list[Any]:
    """Without repeats. One name stands for itself, not for its letters."""
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))
