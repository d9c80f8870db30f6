"""One way to ask any method for its genes: a list if it ranks them, a set if it picks its own number."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mbcore.blankets.recovery import blanket_by
from mbcore.core.errors import DataError
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.declaration import Method, by_name, choose, unused_options
from mbcore.core.methods.rankers import RANKERS
from mbcore.core.notes import Note
from mbcore.core.progress import Progress
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.targets import Target
from mbcore.rankers.ranking import rank_by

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
    method: Method | OwnMethod
    options: dict[str, Any]
    among: list[str] | None = None

    @property
    def ranks(self) -> bool:
        """Whether it is one of ours that orders every gene."""
        return self.method in RANKING.values()

    def __call__(self, data: Dataset, target: Target, progress: Progress, *, whole: bool = False) -> Genes:
        """The `whole` of a blanket includes its groups and programmes, which a prediction needs."""
        if callable(self.method):
            return self.method(data, target.name)
        variables = encode(data, target).among(self.among)
        if self.ranks:
            return rank_by(self.method, variables, self.options, progress).table["gene"].tolist()
        found = blanket_by(self.method, variables, self.options, progress)
        return set(found.genes if whole else found.members)


def selectors(methods: Methods, options: Mapping[str, Any]) -> tuple[dict[str, Selector], list[Note]]:
    """Each method by its name, with those of the `options` that it declares; and a note on the rest."""
    named = methods if isinstance(methods, Mapping) else {name: name for name in as_list(methods)}
    if not named:
        raise DataError(f"Choose at least one method from {listing(CONTENDERS, most=20)}.")
    found = {name: each if callable(each) else choose(CONTENDERS, each) for name, each in named.items()}
    notes = unused_options(
        options, [each for each in found.values() if not callable(each)], BLANKETS.values()
    )
    chosen = {
        name: Selector(each, {} if callable(each) else each.settings(options)) for name, each in found.items()
    }
    return chosen, notes


def cut(genes: Genes, size: int) -> list[str]:
    """The top of a ranking, or the whole of a set."""
    return sorted(genes) if isinstance(genes, set) else list(genes)[:size]


def label(method: str) -> str:
    return CONTENDERS[method].label if method in CONTENDERS else method


def as_list(names: Iterable[Any]) -> list[Any]:
    """Without repeats. One name stands for itself, not for its letters."""
    return [names] if isinstance(names, str | Target) else list(dict.fromkeys(names))
