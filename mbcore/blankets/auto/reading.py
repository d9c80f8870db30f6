"""Reading the members, their roles and their groups from networks that have no hidden factors."""

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.groups import best_overlap, interchangeable
from mbcore.blankets.auto.model import Model
from mbcore.blankets.auto.posterior import Posterior
from mbcore.blankets.auto.regression import Regression
from mbcore.blankets.result import SURE, Finding, GroupShare, Member, NearMiss
from mbcore.core.compute import Ints
from mbcore.data.variables import Variables


def read_blanket(model: Model, variables: Variables, pool: Ints, posterior: Posterior) -> Finding:
    """Each member is the best of its group."""
    names, support = [variables.names[row] for row in pool], posterior.support
    places, held = interchangeable(model, pool, posterior.held.astype(float))
    groups = [(places[place], held[:, place].mean()) for place in best_overlap(held)]
    chosen = sorted((group[0] for group, _ in groups), key=lambda gene: -support[gene].round(9))
    members = []
    for gene in chosen:
        role, via = posterior.role(gene, chosen)
        if role in ("parent", "child") and support[gene] < SURE:
            role = "neighbour"
        if role == "parent" and isinstance(model, Regression) and variables.levels[variables.target_row] > 2:
            role = "neighbour"  # regression fits many classes better as an effect, whatever the truth
        members.append(Member(names[gene], role, "" if via is None else names[via], support[gene]))
    shares = [
        GroupShare(names[group[0]], together, names[gene], support[gene] / support[group].sum())
        for group, together in groups
        for gene in group
        if len(group) > 1
    ]
    others = np.setdiff1d(np.arange(len(pool)), [gene for group, _ in groups for gene in group])
    return Finding(members, near_misses({names[gene]: support[gene] for gene in others}), groups=shares)


def near_misses(supports: dict[str, float]) -> list[NearMiss]:
    """Those of these genes that are worth naming, best first."""
    worthy = [NearMiss(gene, support) for gene, support in supports.items() if support >= constants.NEAR_MISS]
    return sorted(worthy, key=lambda each: -round(each.support, 9))
