"""The steps of `auto`: screen a pool, weigh its networks, and report what beats chance."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.chance import beats_chance
from mbcore.blankets.auto.counts import Counts
from mbcore.blankets.auto.families import MOST_NODES, Families, childless
from mbcore.blankets.auto.links import read_links
from mbcore.blankets.auto.model import Model
from mbcore.blankets.auto.orders import draw_networks
from mbcore.blankets.auto.panels import tissue_spectrum
from mbcore.blankets.auto.pool import newcomers
from mbcore.blankets.auto.posterior import Posterior
from mbcore.blankets.auto.programmes import programmes
from mbcore.blankets.auto.reading import near_misses, read_blanket
from mbcore.blankets.auto.regression import Regression
from mbcore.blankets.auto.stand_ins import stand_ins
from mbcore.blankets.auto.tissue import Tissue
from mbcore.blankets.copies import search_without_copies
from mbcore.blankets.result import Finding
from mbcore.core.compute import Floats, Ints, serial_blas
from mbcore.core.errors import DataError
from mbcore.core.notes import Caveat, DataNote, Note
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.variables import Variables

MOST_LEVELS = 100

Effort = tuple[int, int]  # chains and sweeps


@serial_blas()
def recover(variables: Variables, progress: Progress) -> Finding:
    return search_without_copies(lambda distinct: _search(distinct, progress), variables, support=1.0)


def _search(variables: Variables, progress: Progress) -> Finding:
    progress.report(0, "Looking for hidden factors")
    variables, notes = _without_labels(variables)
    discrete = variables.whole.is_discrete()
    variables = (variables.as_categories() if discrete else variables).in_standard_order()
    components = tissue_spectrum(variables, progress.stage(0, 0.05))
    progress.report(0.05, "Screening the genes")
    if not (factors := len(components.factors(variables.design.df))):
        model = Counts(variables.values, variables.levels) if discrete else Regression(variables)
        finding = _find(model, variables, progress)
        return replace(finding, notes=notes + finding.notes)
    tissue, whole = Tissue(variables, components), variables.whole
    moving = programmes(whole, tissue.whole, components, [])
    finding = _find(tissue, variables, progress, is_related=bool(moving))
    if moving and (likely := [whole.position[each.gene] for each in finding.members if each.support > 0.5]):
        moving = programmes(whole, tissue.whole, components, likely)
    allowed = Note(
        f"Allowed for {count(factors, 'hidden factor')}: patterns, such as cell mix or batch, that move many "
        "genes at once. Members are tied to the target beyond them. Directions and spouses cannot be told "
        "reliably in such data, and are not given."
    )
    return replace(finding, notes=[*notes, allowed, *finding.notes], programmes=moving, factors=factors)


def _find(model: Model, variables: Variables, progress: Progress, is_related: bool = False) -> Finding:
    """`is_related` says that the target is already known not to be noise."""
    alone = model.marginal(variables.target_row, np.arange(variables.samples)[None])[0].round(6)
    alone[variables.target_row] = np.inf
    weigh = partial(_weigh, model, bool(variables.outcome and variables.outcome.comes_last), progress)
    pool = _gather(model, weigh, alone, progress)
    progress.report(0.6, "Weighing networks")
    posterior = weigh(pool, constants.FINAL)
    progress.report(0.9, "Comparing with chance")
    tied = np.mean(posterior.blankets != 0)
    # A screened pool is the luckiest of many genes, so networks alone vouch only for a whole, tall table.
    # Measurements must agree on one gene: where weak links are cheap, even noise is nearly always tied.
    if isinstance(model, Counts):
        sure = tied >= constants.SURELY_TIED
    else:
        sure = posterior.support.max() >= constants.SURE_OF_GENE
    found = sure and len(pool) == model.size <= model.samples
    if tied >= constants.PLAUSIBLE and not found:
        found = is_related or beats_chance(model, variables, np.sort(alone)[-2], progress)
    if isinstance(model, Tissue):
        finding = read_links(model, pool, posterior, alone)
    else:
        finding = read_blanket(model, variables, pool, posterior)
    if not found:  # networks may be sure of a gene that shuffled targets match; it has even odds at best
        return _as_leads(finding, max(2 * tied, 1))
    if len(pool) < model.size and len(finding.members) > constants.CROWDED * len(pool):
        finding.notes.append(
            Caveat(
                f"So many genes are tied to {variables.names[pool[0]]} that the blanket may go on beyond the "
                f"{len(pool) - 1} likeliest, which are the ones that were weighed."
            )
        )
    members = [variables.position[each.gene] for each in finding.members]
    return replace(finding, stand_ins=stand_ins(model, variables, members))


def _as_leads(finding: Finding, doubt: float) -> Finding:
    """No members, and near misses in their place whose support is divided by the `doubt`."""
    supports = {each.gene: each.support * each.share for each in finding.groups}
    supports |= {each.gene: each.support for each in finding.members} | dict(finding.near_misses)
    return Finding([], near_misses({gene: support / doubt for gene, support in supports.items()}))


def _gather(
    model: Model, weigh: Callable[[Ints, Effort], Posterior], alone: Floats, progress: Progress
) -> Ints:
    """The target, the genes most tied to it on their own, and those that its likely networks call for."""
    pool = np.argsort(-alone, kind="stable")
    if model.size <= constants.WHOLE:
        return pool
    pool = pool[: constants.STEP]
    for done in range(constants.MOST_ROUNDS):
        progress.report(0.1 + 0.5 * done / constants.MOST_ROUNDS, "Looking for hidden partners")
        posterior = weigh(pool, constants.ROUGH)
        new = newcomers(model, pool, posterior, constants.STEP, progress)
        least_likely = np.argsort(-posterior.support[1:], kind="stable")[MOST_NODES - 1 - len(new) :]
        crowded = posterior.support.sum() > constants.CROWDED * len(pool)
        pool = np.append(np.delete(pool, least_likely + 1), new)
        if len(pool) == model.size or (done + 1 >= constants.USUAL_ROUNDS and not crowded):
            break
    return pool


def _weigh(model: Model, target_last: bool, progress: Progress, pool: Ints, effort: Effort) -> Posterior:
    extend = childless(model.within(pool)) if target_last else model.within(pool)
    families = Families(extend, len(pool), model.link_costs(), progress)
    return Posterior(draw_networks(families, *effort))


def _without_labels(variables: Variables) -> tuple[Variables, list[Note]]:
    """Set aside columns with so many classes that they are nearly identifiers."""
    wide = variables.levels > MOST_LEVELS
    if not wide.any():
        return variables, []
    named = listing(variables.names[row] for row in np.flatnonzero(wide))
    if wide[variables.target_row] or np.count_nonzero(~wide) < 2:
        raise DataError(f"Auto cannot use more than {MOST_LEVELS} classes, as in {named}. Merge some first.")
    return variables.only(~wide), [
        DataNote(f"Set aside for having more than {MOST_LEVELS} classes: {named}.")
    ]
