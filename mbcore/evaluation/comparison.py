"""The result of an experiment: its runs, their summaries, and what they say in a sentence."""

from dataclasses import dataclass
from math import inf

import pandas as pd

from mbcore.core.errors import DataError
from mbcore.core.result import Result
from mbcore.core.text import listing
from mbcore.evaluation.selection import label
from mbcore.evaluation.summaries import intervals, paired_p

MEASURES = {
    "accuracy": "Accuracy (100 is exactly the true genes)",
    "recall": "True genes found (%)",
    "precision": "Chosen genes that are true (%)",
    "mean_rank": "Mean rank of the true genes (1 is best)",
    "chosen": "Genes chosen",
}
_PHRASES = {  # what the leader does, a score, and that score in words
    "accuracy": ("is the most accurate", "{:.0f}", "{} out of 100 on average"),
    "recall": ("finds the most", "{:.0f}%", "{} of the true genes found"),
    "precision": ("is wrong least often", "{:.0f}%", "{} of the chosen genes true"),
    "mean_rank": ("ranks the true genes highest", "{:.1f}", "a mean rank of {}"),
}
_LIMITS = {"mean_rank": (1, inf), "chosen": (0, inf)}  # the others are percentages
_FOUND = 10  # under this accuracy, nine in ten of the genes that are true or chosen are misses or mistakes


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison(Result):
    """Methods scored against a truth, from `compare`.

    Attributes
    ----------
    table : DataFrame
        One row a run: repeat, samples, target, method, accuracy, recall, precision, mean_rank and chosen.
    complete : bool
        False if the work was interrupted.
    """

    table: pd.DataFrame
    complete: bool

    def summary(self, measure: str = "accuracy") -> pd.DataFrame:
        """method, samples, mean, low, high (a 95% interval) and runs."""
        return intervals(self.table, ["method", "samples"], _known(measure), _LIMITS.get(measure, (0, 100)))

    def paired(
        self, first: str, second: str, measure: str = "accuracy", test: str = "wilcoxon"
    ) -> pd.DataFrame:
        """samples, difference (`first` minus `second`) and the p_value of a paired "wilcoxon" or "t" test."""
        wide = self.table.pivot(
            index=["samples", "target", "repeat"], columns="method", values=_known(measure)
        )
        if absent := {first, second} - set(wide):
            raise DataError(f"{listing(absent)} was not run. The methods are {listing(wide, most=20)}.")
        gaps = (wide[first] - wide[second]).groupby("samples")
        return pd.DataFrame({"difference": gaps.mean(), "p_value": gaps.agg(paired_p, test)}).reset_index()

    @property
    def verdict(self) -> str:
        """Which method is most accurate over all the sample sizes, and where another one beats it."""
        return self.verdict_on("accuracy")

    def verdict_on(self, measure: str) -> str:
        """The verdict by accuracy, recall, precision or mean_rank."""
        if measure not in _PHRASES:
            raise DataError(f"No verdict rests on {measure!r}. The choices are {listing(_PHRASES)}.")
        scored = self.table.dropna(subset=measure)
        if scored.empty:
            return "No run has finished." if self.table.empty else "No run has this score."
        (leads, number, words), sign = _PHRASES[measure], -1 if measure == "mean_rank" else 1
        runs = sign * scored.pivot(index=["samples", "target", "repeat"], columns="method", values=measure)
        means = runs.groupby("samples").mean()
        overall = means.mean().sort_values(ascending=False, kind="stable").abs()
        best, *others = overall.index
        sizes = " to ".join(f"{size:,}" for size in dict.fromkeys(means.index[[0, -1]]))
        opening, score = f"With {sizes} samples", words.format(number.format(overall[best]))
        if sign > 0 and means.max(axis=None) < _FOUND:
            who = "none of the methods found" if others else f"{label(best)} did not find"
            return f"{opening}, {who} the true genes: the best score is {score}."
        if not others:
            return f"{opening}, {label(best)} scores {score}."
        second = f"{label(others[0])} ({number.format(overall[others[0]])})"
        if not _ahead(runs, best, others[0]):
            return f"{opening}, {label(best)} ({score}) and {second} do best, and are too close to call."
        sentence = f"{opening}, {label(best)} {leads} ({score}), clearly ahead of {second}."
        for size, leader in means.idxmax(axis=1).items():
            if _ahead(runs.loc[size], leader, best):
                sentence += f" With {size:,}, {label(leader)} does better."
        return sentence


def _ahead(runs: pd.DataFrame, first: str, second: str) -> bool:
    gaps = runs[first] - runs[second]
    return bool(gaps.mean() > 0 and paired_p(gaps, "t") < 0.05)


def _known(measure: str) -> str:
    if measure not in MEASURES:
        raise DataError(f"There is no measure {measure!r}. The choices are {listing(MEASURES)}.")
    return measure
