"""Every gene's effect on its own, with a p-value and a false discovery rate."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from mbcore.association.directions import Shifts, directions
from mbcore.association.genewise import measured_rows
from mbcore.core.compute import Floats, serial_blas
from mbcore.core.errors import DataError
from mbcore.core.methods.differential import COX, FDR, LINEAR
from mbcore.core.notes import Caveat, Note
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.scale import LOGGED, UNLOGGED, guess_scale
from mbcore.data.targets import Ordered, Survival, Target
from mbcore.data.variables import Variables
from mbcore.independence import make_test

WAYS = ("both", "up", "down")


@dataclass(frozen=True, kw_only=True, eq=False)
class Differential(Result):
    """Every gene against the target on its own, from `differential`.

    Attributes
    ----------
    table : DataFrame
        gene, effect, p_value, fdr and statistic (t or z, or F for more than two classes); best first.
        A gene that is a category has a p-value, but no effect.
    measure : str
        What the effect is, such as "log2 fold change, treated against untreated".
    classes : list of str
        The classes that were compared, the reference first. With more than two, an effect has no sign.
    directions : DataFrame
        By gene: the class in which it is `highest` and its `difference` from the lowest, or `correlation`.
    """

    table: pd.DataFrame
    measure: str
    classes: list[str]
    directions: pd.DataFrame

    @property
    def is_signed(self) -> bool:
        """Whether the genes can be said to go up or down."""
        return len(self.classes) <= 2 and bool(self.table["effect"].notna().any())

    @property
    def ways(self) -> tuple[str, str]:
        """What it means for a gene to go up, and down."""
        if self.method == COX.name:
            return "Higher risk", "Lower risk"
        if self.classes:
            return f"Up in {self.classes[-1]}", f"Down in {self.classes[-1]}"
        return f"Rises with {self.target}", f"Falls with {self.target}"

    def at(self, fdr: float) -> Self:
        """The same table, with another limit for `genes`."""
        return replace(self, parameters={"fdr": FDR.check(fdr)})

    def genes(self, way: str = "both") -> list[str]:
        """The discoveries that go "up", "down" or "both" ways, best first."""
        if way not in WAYS:
            raise DataError(f"way cannot be {way!r}. Use 'up', 'down' or 'both'.")
        found = self.table[self.table["fdr"] <= self.parameters["fdr"]]
        if way != "both":
            self._require_sign()
            found = found[found["effect"] > 0 if way == "up" else found["effect"] < 0]
        return found["gene"].tolist()

    def signed_ranks(self) -> pd.Series:
        """Each gene's statistic, from the most up to the most down, as GSEA takes them."""
        self._require_sign()
        return self.table.set_index("gene")["statistic"].dropna().sort_values(ascending=False, kind="stable")

    def _require_sign(self) -> None:
        if len(self.classes) > 2:
            raise DataError(f"Among the classes of {self.target} there is no up or down. Choose a contrast.")
        if not self.is_signed:
            raise DataError("These variables are categories, which do not go up or down.")


@serial_blas()
def differential(
    data: Dataset | pd.DataFrame,
    target: str | Target,
    *,
    fdr: float = FDR.default,
    progress: Progress | None = None,
) -> Differential:
    """Test every gene on its own against the target, allowing for the study's design.

    The test is limma's moderated t or F with a trend, or for survival Cox regression. It finds the genes
    that differ, bystanders included; `blanket` finds those that are directly tied.

    Parameters
    ----------
    data : Dataset or DataFrame
        On a log scale, as `prepare` leaves counts and intensities.
    target : str or Target
        Of two classes, the reference is the one named like a control, or else the first in order.
        A `Contrast` chooses it.
    fdr : float
        The false discovery rate up to which a gene is listed by `Differential.genes`.
    progress : Progress, optional

    Returns
    -------
    Differential

    Raises
    ------
    DataError
        If the target cannot be used, or has no replicates.

    References
    ----------
    Smyth (2004), SAGMB 3:3. Law, Chen, Shi and Smyth (2014), Genome Biology 15:R29.
    Cox (1972), JRSS B 34:187. Benjamini and Hochberg (1995), JRSS B 57:289.

    Examples
    --------
    >>> import mbcore
    >>> found = differential(mbcore.example("leukemia"), "class")
    >>> found.classes, "ZYX" in found.genes("up")
    (['ALL', 'AML'], True)
    """
    fdr, progress = FDR.check(fdr), progress or Progress()
    variables = encode(data, target)
    method = COX if isinstance(variables.outcome, Survival) else LINEAR
    figures = np.full((3, len(variables.names)), np.nan)
    if len(measured := measured_rows(variables)):
        figures[:, measured] = method.run(variables, progress, {})
    categories = np.setdiff1d(np.flatnonzero(variables.levels), variables.target_row)
    if len(categories):
        figures[2, categories] = np.exp(make_test(variables).log_p(variables.target_row, categories))
    effect, statistic, p_value = np.delete(figures, variables.target_row, axis=1)
    columns = {"effect": effect, "p_value": p_value, "fdr": _fdr(p_value), "statistic": statistic}
    order = np.lexsort((-np.abs(statistic), p_value))  # the statistic still tells when p rounds to zero
    classes = Shifts(variables).classes
    return Differential(
        method=method.name,
        **variables.basis,
        parameters={"fdr": fdr},
        notes=[*variables.notes, *_caveats(variables, len(categories))],
        table=pd.DataFrame({"gene": variables.genes, **columns}).take(order).reset_index(drop=True),
        measure=_measure(variables, classes),
        classes=classes,
        directions=directions(variables, progress),
    )


def _fdr(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's, over the tests that could be run."""
    from scipy.stats import false_discovery_control

    result, tested = np.full(len(p_values), np.nan), ~np.isnan(p_values)
    result[tested] = false_discovery_control(p_values[tested].clip(0, 1))
    return result


def _measure(variables: Variables, classes: list[str]) -> str:
    outcome, dataset = variables.outcome, variables.dataset
    if isinstance(outcome, Survival):
        return "log hazard ratio, for one unit more of the gene"
    if "log" in dataset.steps:
        change = "log2 fold change"
    else:  # the base of a file's own logarithms is not known
        change = "log fold change" if dataset.scale == LOGGED else "difference"
    if len(classes) == 2:
        return f"{change}, {classes[1]} against {classes[0]}"
    if classes:
        return f"{change}, highest class against lowest"
    step = "step" if isinstance(outcome, Ordered) else "unit"
    return f"{change} for each {step} of {variables.names[variables.target_row]}"


def _caveats(variables: Variables, categories: int) -> list[Note]:
    notes: list[Note] = []
    if categories:
        notes.append(Note("Variables that are categories get a test of independence, and no effect."))
    if (scale := guess_scale(variables.dataset)) in UNLOGGED:
        notes.append(Caveat(f"These values look like {scale}, but the test needs logs. Prepare them first."))
    return notes
