"""Hidden factors in a small panel, whose components alone look no stronger than a network's.

A sparse graph leaves a network's genes unrelated. It leaves real genes faintly tied, nearly all to all.
"""

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.core.progress import Progress
from mbcore.data.factors import Spectrum, share_a_cause, spectrum
from mbcore.data.variables import Variables
from mbcore.graphs.knowledge import Knowledge
from mbcore.graphs.orders.checking import residuals
from mbcore.graphs.orders.evidence import Measurements
from mbcore.graphs.orders.search import OrderSearch
from mbcore.graphs.orders.worth import Worth


def tissue_spectrum(variables: Variables, progress: Progress) -> Spectrum:
    """As `spectrum`, but faint components count too if no sparse graph accounts for the genes."""
    strong, whole = spectrum(variables), variables.whole
    if len(strong.directions) or np.count_nonzero(whole.levels == 0) not in constants.PANEL_SIZES:
        return strong
    faint = spectrum(variables, faint=True)
    if not len(faint.factors(df := whole.design.df)):
        return strong
    # The target is among these rows, so that its own effects do not pass for those of a hidden cause.
    evidence = Measurements.of(whole.in_standard_order(), Worth(df + 1))
    is_real = share_a_cause(evidence.rows, df) or _is_tangled(evidence, whole.levels == 0, progress)
    return faint if is_real else strong


def _is_tangled(evidence: Measurements, is_gene: np.ndarray, progress: Progress) -> bool:
    """Whether the residuals of unlinked genes correlate more than chance allows, and by enough to matter."""
    size, df = evidence.size, evidence.samples - 1
    arrows = OrderSearch(size, Knowledge(), size).run(evidence, progress).arrows
    left = residuals(evidence, arrows, evidence.rows)[evidence.starts[:-1]]
    left /= np.linalg.norm(left, axis=1, keepdims=True).clip(np.finfo(float).tiny)
    unlinked = np.outer(is_gene, is_gene)
    unlinked[tuple(np.sort(arrows, axis=1).T)] = False
    squares = np.square(left @ left.T)[np.triu(unlinked, 1)]
    if not len(squares):
        return True
    by_chance = constants.TANGLED_Z * np.sqrt(2 / len(squares)) / df
    return bool(squares.mean() - 1 / df > max(by_chance, constants.TANGLED / min(df, constants.PLENTY)))
