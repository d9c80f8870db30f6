"""Genes outside the blanket that could almost take a member's place, as co-expressed genes can."""

import numpy as np

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.model import Model
from mbcore.blankets.result import StandIn
from mbcore.data.variables import Variables

AS_TELLING = 0.9  # of the member's correlation with the target
MOST_EACH = 20


def stand_ins(model: Model, variables: Variables, members: list[int]) -> list[StandIn]:
    names, found = variables.names, []
    with_target, noise = model.similarity(variables.target_row), 1 / np.sqrt(model.samples - 3)
    by_chance = np.tanh(noise * np.sqrt(2 * np.log(20 * model.size)))  # unrelated genes seldom reach this
    for member in members:
        similarity = model.similarity(member).round(9)
        similarity[[variables.target_row, *members]] = 0
        telling = with_target >= AS_TELLING * with_target[member] - noise
        fit = np.flatnonzero(telling & (similarity >= max(constants.SIMILAR, by_chance)))
        best = fit[np.argsort(-similarity[fit], kind="stable")[:MOST_EACH]]
        found += [StandIn(names[gene], names[member], similarity[gene]) for gene in best]
    return found
