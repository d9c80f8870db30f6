"""Auto, from variables to a graph."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mbcore.core.compute import serial_blas
from mbcore.core.methods.graphs import ORDER_SEARCH
from mbcore.core.notes import Caveat, Note
from mbcore.core.progress import Progress
from mbcore.core.text import count
from mbcore.data.factors import STRONG_GENES, hidden_factors, without_factors
from mbcore.data.variables import Variables
from mbcore.graphs.colliders import votes_of
from mbcore.graphs.explanation import factor_notes, few_caveat
from mbcore.graphs.knowledge import Knowledge, knowledge_in
from mbcore.graphs.orders.best_fit import BestFit
from mbcore.graphs.orders.checking import NO_DIRECTIONS, arrows_hold
from mbcore.graphs.orders.confounding import is_suspect, with_factors
from mbcore.graphs.orders.evidence import Evidence, Measurements, evidence_of
from mbcore.graphs.orders.nearby import surroundings, within
from mbcore.graphs.orders.search import OrderSearch
from mbcore.graphs.orders.worth import worth_of
from mbcore.graphs.orientation import Orientation
from mbcore.graphs.result import Graph
from mbcore.independence import choose_test

_MOST_REFINED = 2000  # variables; among more, a network's own components are too slight to pass for factors
_NOTICEABLY = 0.9


class _Found(NamedTuple):
    search: OrderSearch
    evidence: Evidence
    factors: int


@serial_blas()
def learn(variables: Variables, progress: Progress, **settings: Any) -> Graph:
    """`settings` are the method's parameters, and any prior knowledge."""
    given, hops, rivals = variables, settings["around"], len(variables.names)
    remarks = knowledge_in(settings, variables)[1]
    refine = settings["remove_factors"] and STRONG_GENES < rivals <= min(_MOST_REFINED, variables.design.df)
    if settings["remove_factors"] and not refine and not given.few:
        progress.report(0, "Looking for hidden factors")
        variables = without_factors(variables, hidden_factors(variables))
    projected = given.design.df - variables.design.df
    worth = worth_of(given, variables)
    if hops and not refine:
        variables = surroundings(variables, worth, settings, progress.stage(0, 0.8))
        progress = progress.stage(0.8, 1)
    names, knowledge = variables.names, knowledge_in(settings, variables)[0]
    evidence = evidence_of(variables.in_standard_order(), worth)
    search, evidence, shrunk = _search(evidence, knowledge, rivals, refine, progress)
    arrows, p_values, factors = search.arrows, search.p_values(evidence), projected + shrunk

    pairs, votes = np.sort(arrows, axis=1), votes_of(arrows)
    doubt = few_caveat(given) if given.few else None
    if not doubt and isinstance(evidence, Measurements):
        doubt = None if arrows_hold(evidence, arrows, votes, factors > 0) else NO_DIRECTIONS
    orientation = Orientation(pairs, None if doubt else votes, knowledge)
    nodes = within(arrows, variables.target_row, hops) if hops else np.arange(len(names))
    order = np.lexsort((*pairs.T[::-1], p_values))
    order = order[np.isin(pairs[order], nodes).all(axis=1)]
    notes = [*variables.notes, *factor_notes(factors, given, variables), *map(Note, remarks)]
    if doubt:
        notes.append(doubt)
    if worth.samples < _NOTICEABLY * variables.design.effective_samples:
        notes.append(
            Note(f"The samples resemble each other, so they count as {worth.samples:,} independent ones.")
        )
    if len(names) < rivals and hops:
        notes.append(
            Caveat(
                f"Only the {count(len(names), 'variable')} closest to the target were searched, so a link or "
                "an arrow can differ from the full graph's, most often at the rim."
            )
        )
    if not len(arrows):
        notes.append(Note("No link explains enough of the data to be told from chance."))
    return Graph(
        method=ORDER_SEARCH.name,
        **given.basis,
        parameters=settings,
        notes=notes,
        nodes=[names[row] for row in nodes],
        edges=pd.DataFrame(orientation.columns(pairs[order], names) | {"p_value": p_values[order]}),
        complete=True,
        test=choose_test(variables),
        depth=int(np.bincount(arrows[:, 1]).max(initial=1)) - 1,
        skipped=int(np.isnan(p_values).sum()),
        factors=factors,
        _symbols=given.dataset.symbols,
        _grounds=BestFit(names, arrows, p_values, orientation, knowledge, factors, doubt),
    )


def _search(
    evidence: Evidence, knowledge: Knowledge, rivals: int, refine: bool, progress: Progress
) -> _Found:
    """With `refine`, a suspect graph competes with one that has hidden factors."""
    size = evidence.size
    plain = OrderSearch(size, knowledge, rivals).run(evidence, progress.stage(0, 0.7 if refine else 1))
    if refine and isinstance(evidence, Measurements) and is_suspect(evidence, plain.arrows):
        rival = OrderSearch(size, knowledge, rivals)
        if shrunk := with_factors(evidence, rival, plain.score, progress.stage(0.7, 1)):
            return _Found(rival, shrunk.evidence, shrunk.factors)
    return _Found(plain, evidence, 0)
