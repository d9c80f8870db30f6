"""Copies of a gene would explain each other away, so a search sees one of each."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mbcore.blankets.result import Finding, GroupShare, Member, StandIn
from mbcore.data.variables import Variables

_ODDS_OF_CHANCE = 20  # against some gene matching the target's arrangement by luck


def search_without_copies(
    search: Callable[[Variables], Finding], variables: Variables, support: float = math.nan
) -> Finding:
    """Then put the copies back: the target's as members with this `support`, a member's as its stand-ins."""
    distinct = variables.without_copies()
    finding = search(distinct) if distinct.genes else Finding([])
    target, chosen = variables.names[variables.target_row], {each.gene for each in finding.members}
    members, stand_ins = [], []
    for group in variables.equivalents:
        if target in group and not _could_match_by_chance(variables):
            members = [Member(gene, support=support) for gene in group if gene != target]
        elif group[0] in chosen:
            stand_ins += [StandIn(gene, group[0], 1.0) for gene in group[1:]]
    return replace(
        finding,
        members=members + finding.members,
        stand_ins=stand_ins + finding.stand_ins,
        groups=_with_copies(finding, variables.equivalents),
    )


def _with_copies(finding: Finding, equivalents: list[list[str]]) -> list[GroupShare]:
    """A gene's share of its group is divided among its copies. A member with copies is a group."""
    copies, grouped = {group[0]: group for group in equivalents}, {each.gene for each in finding.groups}
    alone = [each for each in finding.members if each.gene in copies and each.gene not in grouped]
    rows = finding.groups + [GroupShare(each.gene, each.support, each.gene, 1.0) for each in alone]
    shares = []
    for row in rows:
        same = copies.get(row.gene, [row.gene])
        shares += [row._replace(gene=gene, share=row.share / len(same)) for gene in same]
    return shares


def _could_match_by_chance(variables: Variables) -> bool:
    """A target that stands out in one or two samples has so few arrangements that some gene shares one."""
    log_arrangements = variables.design.log_arrangements(variables.values[variables.target_row])
    return log_arrangements < np.log(_ODDS_OF_CHANCE * len(variables.names))
