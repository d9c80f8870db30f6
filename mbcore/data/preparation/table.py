"""The working copy that the steps of `prepare` change in place."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pandas as pd

from mbcore.core.compute import Floats, Ints, Output, in_threads
from mbcore.core.errors import DataError
from mbcore.core.progress import Progress
from mbcore.core.text import count
from mbcore.data.dataset import Dataset, Step
from mbcore.data.numeric import as_rows, fill_gaps
from mbcore.data.reading.orientation import GENES_IN_ROWS
from mbcore.data.scale import CODES

_BLOCK = 2**17  # values that stay in the processor's cache between passes
_FEWEST_GENES = 200


@dataclass(eq=False)
class WorkingTable:
    dataset: Dataset
    target: str | None
    scale: str
    names: list[str]  # of the numeric genes: sorted, but with the target last
    values: Floats  # genes × samples, with NaN for gaps and, at first, ±inf for undetected values
    kept: np.ndarray  # for each of `others`, whether it is still in the analysis
    changed: bool = False  # whether `values` differ from the dataset's
    dropped: set[str] = field(default_factory=set)  # genes of text that are left out
    blanks: tuple[Ints, Ints] | None = None  # cells that count as undetected, but as gaps in a target

    @classmethod
    def of(cls, dataset: Dataset, target: str | None, scale: str) -> "WorkingTable":
        """What an earlier `prepare` filled or set aside comes back, so that it changes with the rest."""
        frame, untouched = dataset.frame, dataset.untouched
        if len(untouched.columns):
            frame = pd.concat([frame.drop(columns=untouched.columns, errors="ignore"), untouched], axis=1)
        names = sorted({*dataset.genes, *untouched.columns})
        names.sort(key=lambda name: name == target)
        values, is_text = as_rows(frame, names, skip=None)
        if is_text.any():
            names, values = list(compress(names, ~is_text)), values[~is_text]
        kept = pd.Index(names).isin(dataset.genes)[: len(names) - (target in names[-1:])]
        return cls(dataset, target, scale, names, values, kept)

    @property
    def others(self) -> Floats:
        """Every gene but the target: all that a step may learn from."""
        return self.values[: len(self.kept)]

    @property
    def in_use(self) -> np.ndarray:
        """`kept`, with the target."""
        return np.r_[self.kept, np.ones(len(self.names) - len(self.kept), bool)]

    @property
    def rows_are_genes(self) -> bool:
        """Whether the file had a row for each gene, in which case no outcome stands among them."""
        return self.dataset.reading.get("orientation") == GENES_IN_ROWS

    def some_genes(self) -> Floats:
        """Enough of `others` for a quantile of their values."""
        return self.others[:: 1 + min(self.others.size // _BLOCK, len(self.others) // _FEWEST_GENES)]

    def gappy_rows(self) -> Ints:
        """The genes that hold NaN or infinities."""
        with np.errstate(invalid="ignore", over="ignore"):
            return np.flatnonzero(~np.isfinite(self.values.sum(axis=1)))

    def forget_infinities(self) -> None:
        for row in self.gappy_rows():
            self.values[row, np.isinf(self.values[row])] = np.nan

    def named(self, names: Iterable[str]) -> np.ndarray:
        return pd.Index(self.names[: len(self.kept)]).isin(list(names))

    def set_aside(self, rows: np.ndarray) -> list[str]:
        """Take these of `others` out of the analysis, and name those that were still in it."""
        names = list(compress(self.names, rows & self.kept))
        self.kept &= ~rows
        return names

    def change(self, edit: Callable[[Floats], Output], progress: Progress) -> list[Output]:
        """Apply `edit` to the genes in place, a block of them at a time, and collect what it returns."""

        def edit_block(block: Floats) -> Output:
            progress.check()
            return edit(block)

        self.changed = True
        return in_threads(edit_block, np.array_split(self.values, 1 + self.values.size // _BLOCK))

    def finish(self, fill: bool) -> tuple[Dataset, Step | None]:
        """The prepared dataset, and what was filled in it."""
        dataset, names, kept = self.dataset, np.array(self.names, object), self.in_use
        gaps = np.zeros(len(names), int)
        if fill:
            gaps[: len(self.kept)] = np.isnan(self.others).sum(axis=1) * self.kept
            gaps[gaps == len(dataset.frame)] = 0  # nothing to fill them from
        saved = ~kept | (gaps > 0)
        untouched = self._as_targets(saved)
        for row in np.flatnonzero(gaps):
            fill_gaps(self.values[row], self.scale == CODES and np.nanmin(self.values[row]) >= 0)

        gone = {*names[~kept], *self.dropped}
        back = [self.target] if self.target and self.target in dataset.untouched.columns else []
        if self.dropped:
            untouched = pd.concat([untouched, dataset.frame[sorted(self.dropped)]], axis=1)
        columns = [name for name in dict.fromkeys([*dataset.frame.columns, *back]) if name not in gone]
        genes = [name for name in dict.fromkeys([*dataset.genes, *back]) if name not in gone]
        if not genes:
            raise DataError(
                "No gene is left: each is constant, barely expressed or mostly missing. "
                "Check that the table holds expression values, or switch the filter off."
            )
        rewritten = kept & (self.changed | (gaps > 0) | pd.Index(names).isin(back))
        frame = self._merge(rewritten, columns)
        counts = {"values": int(gaps.sum()), "genes": int(np.count_nonzero(gaps))}
        text = (
            f"Filled {count(counts['values'], 'missing value')} in {count(counts['genes'], 'gene')} "
            f"with the gene's {'commonest code' if self.scale == CODES else 'median'}."
        )
        prepared = replace(dataset, frame=frame, genes=genes, untouched=untouched)
        return prepared, Step(counts, text) if gaps.any() else None

    def _as_targets(self, saved: np.ndarray) -> pd.DataFrame:
        """These genes and those with `blanks`, with their gaps. The target gets its own back."""
        if self.blanks is None:
            return self._frame(saved) if saved.any() else pd.DataFrame()
        blank = np.zeros(self.values.shape, bool)
        rows, samples = self.blanks
        is_gene = rows < len(blank)  # an outcome has left the table since
        blank[rows[is_gene], samples[is_gene]] = True
        is_target = np.arange(len(blank)) >= len(self.kept)
        self.values[blank & is_target[:, None]] = np.nan
        saved = saved | (blank.any(axis=1) & ~is_target)
        return self._frame(saved).mask(blank[saved].T) if saved.any() else pd.DataFrame()

    def _frame(self, rows: np.ndarray) -> pd.DataFrame:
        names = np.array(self.names, object)[rows].tolist()
        return pd.DataFrame(self.values[rows].T, self.dataset.frame.index, names, copy=False)

    def _merge(self, rewritten: np.ndarray, columns: list[str]) -> pd.DataFrame:
        """These columns in their order: the rewritten ones from `values`, the rest as they were."""
        frame = self.dataset.frame
        if not rewritten.any():
            return frame if len(columns) == frame.shape[1] else frame[columns]
        rows = pd.Index(self.names).get_indexer(columns)
        is_new = (rows >= 0) & rewritten[rows]
        merged = self._frame(rows[is_new])
        if not is_new.all():
            del self.values  # make room: pandas 2 copies what it joins
            merged = pd.concat([frame[list(compress(columns, ~is_new))], merged], axis=1)
        return merged if merged.columns.tolist() == columns else merged[columns]


def means(values: Floats) -> Floats:
    """Each row's mean over its known values, or 0 if it has none. Quicker than `np.nanmean`."""
    result = values.mean(axis=1)
    gappy = np.isnan(result)
    if gappy.any():
        rows = values[gappy]
        result[gappy] = np.nansum(rows, axis=1) / np.isfinite(rows).sum(axis=1).clip(1)
    return result
