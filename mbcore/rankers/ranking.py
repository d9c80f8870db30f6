"""From a table and a target to an ordered list of genes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mbcore.core.compute import serial_blas
from mbcore.core.errors import DataError
from mbcore.core.methods.declaration import choose
from mbcore.core.methods.rankers import EPSILON, MODERATED, RANKERS
from mbcore.core.progress import Progress
from mbcore.core.result import Result
from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.variables import FEW_SAMPLES, Variables, encode
from mbcore.rankers import exccd, incd
from mbcore.rankers.problem import Problem, Scores
from mbcore.rankers.signal import signal
from mbcore.rankers.tuning import cross_validated_epsilon

_GENES_TO_MODERATE = 50  # fewer are too few to learn their shared noise from


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking(Result):
    table: pd.DataFrame  # gene, rank, score, gain, estimated; best first
    signal: float  # the p-value for "the target is related to none of these genes"


@serial_blas()
def rank(
    data: Dataset | pd.DataFrame,
    target: str,
    method: str = "exccd",
    *,
    epsilon: float | str | None = None,
    kernel: str | None = None,
    exact: bool = False,
    target_type: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Ranking:
    """Order the genes by how closely they are tied to `target`.

    ExcCD leaves each gene out and asks how much worse the others predict the target, so with enough samples
    the target's Markov blanket comes first. Any table has a top ten: read `signal` before trusting it.

    `epsilon="cv"` chooses ε by cross-validation. `exact=True` estimates nothing, however long that takes.
    `options` are a method's further parameters, as declared in `mbcore.core.methods.rankers`.
    """
    progress = progress or Progress()
    declared = choose(RANKERS, method)
    settings = declared.settings({"epsilon": epsilon, "kernel": kernel, **options})
    if unknown := sorted(options.keys() - settings.keys()):
        raise DataError(f"{declared.label} has no option {listing(unknown)}. It has {listing(settings)}.")
    variables = encode(data, target, target_type)
    problem, genes, target, notes = _pose(variables)
    if epsilon is not None and "epsilon" not in settings:
        notes.append(f"{declared.label} does not use epsilon.")
    if problem.samples <= FEW_SAMPLES:
        notes.append(
            f"With only {problem.samples} samples, each gene is ranked alone. So few samples cannot "
            "tell a direct link from an indirect one, and many genes will follow the target by chance."
        )
        numeric = not np.delete(variables.levels, variables.target_row).any()
        if method != "incd" and numeric and len(genes) >= _GENES_TO_MODERATE:
            f, p_values = MODERATED.load()(variables)
            return Ranking(
                method=MODERATED.name,
                target=target,
                parameters={"target_type": target_type},
                samples=problem.samples,
                notes=notes,
                table=_table(genes, Scores(f, f)),
                signal=min(1.0, len(genes) * float(p_values.min())),
            )
        declared = RANKERS["incd"]
        settings = declared.settings(settings)
    if settings.get("epsilon") == "cv":
        settings["epsilon"] = cross_validated_epsilon(problem, settings["kernel"], progress)
        notes.append(f"Cross-validation chose ε = {settings['epsilon']:g}.")
    scores = declared.load()(problem, progress, exact=exact, **settings)
    return Ranking(
        method=declared.name,
        target=target,
        parameters={**settings, "exact": exact, "target_type": target_type},
        samples=problem.samples,
        notes=notes + scores.notes,
        table=_table(genes, scores),
        signal=signal(problem),
    )


@serial_blas()
def epsilon_path(
    data: Dataset | pd.DataFrame,
    target: str,
    epsilons: Iterable[float] | None = None,
    *,
    kernel: str | None = None,
    exact: bool = False,
    target_type: str | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """ExcCD's ranks at each ε (by default, the slider's stops): epsilon, gene, rank, estimated."""
    progress = progress or Progress()
    kernel = RANKERS["exccd"].settings({"kernel": kernel})["kernel"]
    stops = [EPSILON.check(epsilon) for epsilon in (EPSILON.steps if epsilons is None else epsilons)]
    if not stops or "cv" in stops:
        raise DataError("epsilons must be one or more numbers, such as [1e-4, 1e-2].")
    problem, genes, _, _ = _pose(encode(data, target, target_type))
    if problem.samples <= FEW_SAMPLES:
        results = [incd.scores(problem, progress, exact=exact, kernel=kernel)] * len(stops)
    else:
        results = exccd.path(problem, progress, exact=exact, epsilons=stops, kernel=kernel)
    tables = [_table(genes, scores).assign(epsilon=stop) for stop, scores in zip(stops, results, strict=True)]
    return pd.concat(tables, ignore_index=True)[["epsilon", "gene", "rank", "estimated"]]


def _pose(variables: Variables) -> tuple[Problem, list[str], str, list[str]]:
    """The problem, its genes' names, the target's name as the table spells it, and the notes so far."""
    if variables.target is None:
        raise DataError("A ranking needs a target. Choose the column that the genes should explain.")
    genes = list(variables.names)
    target = genes.pop(variables.target)
    return Problem.of(variables, variables.target), genes, target, list(variables.notes)


def _table(genes: list[str], scores: Scores) -> pd.DataFrame:
    order, ties = scores.best_first()
    gain = scores.gain[ties]
    return pd.DataFrame(
        {
            "gene": np.array(genes, object)[order],
            "rank": np.arange(1, len(order) + 1),
            "score": scores.score[ties],
            "gain": gain - min(gain[-1], 0),
            "estimated": np.broadcast_to(scores.estimated, len(order))[order],
        }
    )
