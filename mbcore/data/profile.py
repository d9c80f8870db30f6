"""The facts about a table's values from which its scale is told."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mbcore.core.compute import Floats
from mbcore.data.dataset import Dataset

_MOST_VALUES = 200_000
_FEWEST_GENES, _MOST_GENES = 200, 3000
_SEVERAL = 5  # so many columns are no strays, such as an age or an outcome among the genes


@dataclass(frozen=True, eq=False)
class Profile:
    """Facts are kept gene by gene, so that a stray outcome or age among the genes does not decide."""

    values: Floats  # genes that vary × samples, with NaN for gaps

    @classmethod
    def of(cls, dataset: Dataset) -> "Profile":
        """From numeric genes picked evenly by name, so that the order of columns does not matter."""
        names = sorted(dataset.genes)
        most = np.clip(_MOST_VALUES // max(1, len(dataset.frame)), _FEWEST_GENES, _MOST_GENES)
        numbers = dataset.frame[names[:: 1 + len(names) // most]].infer_objects()
        values = numbers.select_dtypes("number", "timedelta").to_numpy(float, na_value=np.nan).T
        values = np.where(np.isfinite(values), values, np.nan)
        lows = np.fmin.reduce(values, axis=1, initial=np.inf)
        return cls(values[np.fmax.reduce(values, axis=1, initial=-np.inf) > lows])

    @property
    def genes(self) -> int:
        return len(self.values)

    def several(self, marked: np.ndarray) -> bool:
        """Whether these genes are too many to be strays."""
        return bool(marked.sum() >= max(0.01 * self.genes, min(self.genes / 3, _SEVERAL)))

    @cached_property
    def lows(self) -> Floats:
        return np.fmin.reduce(self.values, axis=1)

    @cached_property
    def highs(self) -> Floats:
        return np.fmax.reduce(self.values, axis=1)

    @cached_property
    def means(self) -> Floats:
        return np.nanmean(self.values, axis=1)

    @cached_property
    def spreads(self) -> Floats:
        """Standard deviations."""
        units = self.highs - self.lows  # in which squares neither overflow nor vanish
        return units * np.nanstd(self.values / units[:, None], axis=1, ddof=1)

    @cached_property
    def variation(self) -> float:
        """The typical gene's standard deviation, as a share of its mean."""
        return float(np.median(self.spreads / np.maximum(np.abs(self.means), self.spreads / 100)))

    @cached_property
    def present(self) -> np.ndarray:
        """The cells that are neither zero nor gaps."""
        return np.abs(self.values) > 0

    @cached_property
    def zero_share(self) -> float:
        return np.count_nonzero(self.values == 0) / np.count_nonzero(self.values == self.values)

    @cached_property
    def whole_shares(self) -> Floats:
        """The share of each gene's values, zeros apart, that are whole numbers."""
        whole = self.present & (self.values == np.rint(self.values))
        return np.count_nonzero(whole, axis=1) / np.count_nonzero(self.present, axis=1)

    @property
    def is_whole(self) -> bool:
        return not self.several(self.whole_shares < 0.9)

    @cached_property
    def least_present(self) -> Floats:
        """Each gene's smallest value other than zero."""
        return self.values.min(axis=1, where=self.present, initial=np.inf)


def shared_level(values: Floats, share: float = 0.75) -> float:
    """The correlation that this share of gene pairs reach. Library size raises it; one module does not."""
    logs = values[:: 1 + len(values) // 300]
    logs = np.log1p(np.where(np.isfinite(logs), logs, np.nan).clip(0))
    logs = logs[np.fmax.reduce(logs, axis=1) > np.fmin.reduce(logs, axis=1)]
    if len(logs) < 2:
        return 0.0
    correlations = np.corrcoef(np.nan_to_num(logs - np.nanmean(logs, axis=1, keepdims=True)))
    return float(np.quantile(correlations[np.triu_indices(len(logs), 1)], 1 - share))
