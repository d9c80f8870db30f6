"""The steps of `auto`: screen a pool, weigh its networks, and report what beats chance."""

import numpy as np

from mbcore.blankets.auto.chance import beats_chance
from mbcore.blankets.auto.counts import Counts
from mbcore.blankets.auto.families import MOST_NODES, Families
from mbcore.blankets.auto.model import Model
from mbcore.blankets.auto.orders import draw_networks
from mbcore.blankets.auto.pool import newcomers
from mbcore.blankets.auto.posterior import Posterior
from mbcore.blankets.auto.regression import Regression
from mbcore.blankets.auto.stand_ins import stand_ins
from mbcore.blankets.copies import search_without_copies
from mbcore.blankets.result import Finding, Member, NearMiss
from mbcore.core.compute import Floats, Ints
from mbcore.core.errors import DataError
from mbcore.core.notes import Caveat, DataNote, Note
from mbcore.core.progress import Progress
from mbcore.core.text import listing
from mbcore.data.variables import Variables

WHOLE = 50  # a table of up to so many variables is modelled whole
STEP = 14  # otherwise the pool takes in this many at a time
USUAL_ROUNDS, MOST_ROUNDS = 2, 5
CROWDED = 0.4  # a pool goes on growing while the blanket fills more of it than this
ROUGH, FINAL = (4, 4), (12, 10)  # chains and sweeps
PLAUSIBLE, SURE = 0.25, 0.95  # chances that the blanket is not empty
SURE_OF_GENE = 0.99
NEAR_MISS = 0.1
MOST_LEVELS = 100


def recover(variables: Variables, progress: Progress) -> Finding:
    return search_without_copies(lambda distinct: _search(distinct, progress), variables, support=1.0)


def _search(variables: Variables, progress: Progress) -> Finding:
    progress.report(0, "Screening the genes")
    variables, notes = _without_labels(variables)
    discrete = variables.is_discrete()
    variables = (variables.as_categories() if discrete else variables).in_standard_order()
    model = Counts(variables.values, variables.levels) if discrete else Regression(variables)
    alone = model.marginal(variables.target_row, np.arange(variables.samples)[None])[0].round(6)
    alone[variables.target_row] = np.inf
    pool = _gather(model, alone, progress)
    progress.report(0.6, "Weighing networks")
    posterior = _weigh(model, pool, FINAL, progress)
    progress.report(0.9, "Comparing with chance")
    tied = np.mean(posterior.blankets != 0)
    # A screened pool is the luckiest of many genes, so networks alone vouch only for a whole, tall table.
    # Measurements must agree on one gene: where weak links are cheap, even noise is nearly always tied.
    sure = tied >= SURE if discrete else posterior.support.max() >= SURE_OF_GENE
    found = sure and len(pool) == model.size <= model.samples
    if tied >= PLAUSIBLE and not found:
        found = beats_chance(model, variables, np.sort(alone)[-2], progress)
    chosen = posterior.best_blanket() if found else []
    # Networks may be sure of a gene that shuffled targets match; it then has even odds at best.
    support = posterior.support / (1 if found else max(2 * tied, 1))

    names = [variables.names[row] for row in pool]
    members = []
    for gene in chosen:
        role, via = posterior.role(gene, chosen)
        if role == "parent" and not discrete and variables.levels[variables.target_row] > 2:
            role = "neighbour"  # regression fits many classes better as an effect, whatever the truth
        members.append(Member(names[gene], role, "" if via is None else names[via], support[gene]))
    others = [gene for gene in np.argsort(-support, kind="stable") if gene not in chosen]
    misses = [NearMiss(names[gene], support[gene]) for gene in others if support[gene] >= NEAR_MISS]
    if len(pool) < model.size and len(chosen) > CROWDED * len(pool):
        notes.append(
            Caveat(
                f"So many genes are tied to {names[0]} that the blanket may go on beyond the {len(pool) - 1} "
                "likeliest, which are the ones that were weighed."
            )
        )
    return Finding(members, misses, stand_ins(model, variables, pool[chosen].tolist()), notes)


def _gather(model: Model, alone: Floats, progress: Progress) -> Ints:
    """The target, the genes most tied to it on their own, and those that its likely networks call for."""
    pool = np.argsort(-alone, kind="stable")
    if model.size <= WHOLE:
        return pool
    pool = pool[:STEP]
    for done in range(MOST_ROUNDS):
        progress.report(0.1 + 0.5 * done / MOST_ROUNDS, "Looking for hidden partners")
        posterior = _weigh(model, pool, ROUGH, progress)
        new = newcomers(model, pool, posterior, STEP, progress)
        least_likely = np.argsort(-posterior.support[1:], kind="stable")[MOST_NODES - 1 - len(new) :]
        crowded = posterior.support.sum() > CROWDED * len(pool)
        pool = np.append(np.delete(pool, least_likely + 1), new)
        if len(pool) == model.size or (done + 1 >= USUAL_ROUNDS and not crowded):
            break
    return pool


def _weigh(model: Model, pool: Ints, effort: tuple[int, int], progress: Progress) -> Posterior:
    families = Families(model.within(pool), len(pool), model.link_costs(), progress)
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
