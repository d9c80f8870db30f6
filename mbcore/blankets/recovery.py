"""One entry point for every way of recovering a blanket."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import networkx as nx
import pandas as pd

from mbcore.blankets.auto.constants import FALSE_ALARMS
from mbcore.blankets.result import (
    Blanket,
    Finding,
    GroupShare,
    Member,
    NearMiss,
    Programme,
    StandIn,
    as_table,
)
from mbcore.blankets.screening import screened
from mbcore.core.errors import DataError
from mbcore.core.memory import LARGE_TABLE
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.declaration import Method, choose, unused_options
from mbcore.core.notes import Caveat
from mbcore.core.progress import Progress
from mbcore.core.result import FEW_SAMPLES
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.targets import Target
from mbcore.data.variables import Variables
from mbcore.rankers.problem import pose
from mbcore.rankers.signal import signal

SAMPLES_FOR_EXCCD = 400  # from here it beats IncD: see docs/reproduction.md


def blanket(
    data: Dataset | pd.DataFrame,
    target: str | Target,
    method: str = "auto",
    *,
    among: Iterable[str] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Blanket:
    """The genes that, once known, leave the others with nothing more to say about the target.

    Parameters
    ----------
    data : Dataset or DataFrame
    target : str or Target
    method : str
        "auto", which needs no settings; "iamb", "hiton-mb", "mmmb", "pc-simple", "pc" or any ranker.
    among : list of str, optional
        The only genes that may be members. Hidden factors and programmes still come from all genes.
    progress : Progress, optional
    **options
        The method's parameters: `alpha`, `test` and `max_given`, or a ranker's own and the `size` to keep.

    Returns
    -------
    Blanket

    Raises
    ------
    DataError
        If the target or an option cannot be used.

    References
    ----------
    Pearl (1988), Probabilistic Reasoning in Intelligent Systems. Each method's source is in its report.

    Examples
    --------
    >>> import mbcore
    >>> sorted(blanket(mbcore.example("asia", n=2000), "smoke").members)
    ['bronc', 'lung']
    """
    declared = choose(BLANKETS, method)
    unused = unused_options(options, [declared], BLANKETS.values())
    settings = declared.settings(options)
    variables = encode(data, target).among(among)
    if method == "auto" and variables.values.size > LARGE_TABLE:
        variables = variables if variables.wider else screened(variables)
        variables = variables.in_standard_order()  # as it would itself, but here the old order is freed
    found = blanket_by(declared, variables, settings, progress or Progress())
    found.notes.extend(unused)
    if method == "auto" or not found.members or _beat_chance(found.members, variables):
        return found
    found.notes.append(
        Caveat(
            f"Shuffled targets do as well: no member follows {found.target} more closely than the luckiest "
            f"gene would by chance. {declared.label} names members for pure noise too, so do not trust these."
        )
    )
    return replace(found, like_noise=True)


def _beat_chance(members: list[str], variables: Variables) -> bool:
    """Whether some member follows the target more closely than the luckiest of all the genes would."""
    level = FALSE_ALARMS * len(members) / (len(variables.names) - 1)
    return signal(pose(variables.among(members)), level) <= level


def blanket_by(
    method: Method, variables: Variables, settings: Mapping[str, Any], progress: Progress
) -> Blanket:
    name = variables.names[variables.target_row]
    if variables.few:
        finding = Finding([], notes=[Caveat(advice(variables.design.effective_samples, variables.used))])
    else:
        finding = method.run(variables, progress, settings)
    notes = [*variables.notes, *finding.notes]
    if not finding.members and not finding.programmes and not variables.few:
        notes.append(
            Caveat(
                f"No gene is tied to {name} more closely than chance would explain in {variables.used:,} "
                "samples, so the blanket is empty. A weak link may need more samples."
            )
        )
    return Blanket(
        method=method.name,
        **variables.basis,
        parameters={**settings, **variables.limit},
        notes=list(dict.fromkeys(notes)),
        table=as_table(finding.members, Member),
        near_misses=as_table(finding.near_misses, NearMiss),
        stand_ins=as_table(finding.stand_ins, StandIn),
        groups=as_table(finding.groups, GroupShare),
        programmes=as_table(finding.programmes, Programme),
        factors=finding.factors,
    )


def true_blanket(dag: nx.DiGraph, target: str) -> list[str]:
    """The target's parents, its children and their other parents.

    Parameters
    ----------
    dag : networkx.DiGraph
    target : str

    Returns
    -------
    list of str
        Sorted by name.

    Raises
    ------
    DataError
        If the target is not a node of the graph.

    Examples
    --------
    >>> true_blanket(nx.DiGraph(["at", "tc", "sc", "cd"]), "t")
    ['a', 'c', 's']
    """
    if target not in dag:
        raise DataError(f"The true graph has no node named {target!r}, so its blanket is unknown.")
    spouses = (parent for child in dag.succ[target] for parent in dag.pred[child])
    return sorted({*dag.pred[target], *dag.succ[target], *spouses} - {target})


def advice(samples: int, used: int | None = None, factors: int = 0) -> str:
    """What these data can show, and which method suits them.

    Parameters
    ----------
    samples : int
        Independent samples, such as a result's `effective_samples`.
    used : int, optional
        The samples that they came from, if pairing or covariates took some up.
    factors : int
        How many hidden factors the table has.

    Returns
    -------
    str

    Examples
    --------
    >>> advice(30)[:46]
    'With 30 samples only the strongest links show.'
    """
    worth = (
        f"{samples:,} samples" if used in (None, samples) else f"the worth of {samples:,} independent samples"
    )
    if samples <= FEW_SAMPLES:
        return (
            f"With only {worth}, direct links cannot be told from indirect ones or from chance, so "
            "no blanket is given. Rank the genes instead, and treat the list as leads."
        )
    if factors:
        return (
            "Hidden factors move many of these genes at once. Only Auto allows for them: the other methods "
            "can agree on genes that merely share a factor with the target."
        )
    if samples < SAMPLES_FOR_EXCCD:
        missed = "only the strongest links show" if samples < 50 else "weak links and some spouses are missed"
        best = "An IncD ranking gives more leads" if samples < 50 else "Auto copes best"
        return f"With {worth} {missed}. {best}; ExcCD needs several hundred samples."
    return (
        f"With {worth} every method has enough to work with, ExcCD included. "
        "Trust most the genes on which several methods agree."
    )
