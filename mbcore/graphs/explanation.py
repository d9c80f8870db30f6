"""The plain sentences behind a link, a missing link and an arrow."""

import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from mbcore.core.notes import Caveat, Note
from mbcore.core.text import count, listing
from mbcore.data.variables import Variables
from mbcore.graphs.orientation import Orientation, Reason
from mbcore.independence import Separation

_MUCH_OF_THE_TARGET = 0.5
# {a} → {b} is the arrow; {c} and {d} are the other variables that the rule looked at.
_RULES = {
    "required": "You required {a} → {b}.",
    "forbidden": "You forbade {b} → {a}, which leaves {a} → {b}.",
    "tiers": "{a} is in an earlier tier than {b}, so {a} → {b}.",
    "collider": "{a} → {b} ← {c} is a collider: {a} and {c} are not linked, and {b} is absent from "
    "{without} of the {total} that separate them.",
    "fitted collider": "{a} → {b} ← {c} is a collider: {a} and {c} are not linked, and the data fit best if "
    "both act on {b}.",
    "meek 1": "{a} → {b} follows from Meek's rule 1: {c} → {a}, so the reverse would make a collider at {a}, "
    "which the data speak against.",
    "meek 2": "{a} → {b} follows from Meek's rule 2: {a} → {c} → {b}, so the reverse would close a cycle.",
    "meek 3": "{a} → {b} follows from Meek's rule 3: {c} → {b} ← {d}, and both are linked to {a}, so the "
    "reverse would force a cycle or a new collider at {a}.",
    "meek 4": "{a} → {b} follows from Meek's rule 4: {c} → {d} → {b}, and {c} is linked to {a}, so the "
    "reverse would force a cycle or a new collider at {a}.",
}


def p_text(log_p: float) -> str:
    """
    >>> p_text(math.log(0.0312)), p_text(-1000)
    ('p = 0.031', 'p = 5.1e-435')
    """
    return f"p = {Decimal(max(log_p, -2e6)).exp():.2g}"


def given_text(given: Sequence[int], names: Sequence[str]) -> str:
    allowed_for = listing(sorted(names[each] for each in given), most=len(given))
    return f"allowing for {allowed_for}" if given else "on their own"


def reason_text(reason: Reason, names: Sequence[str]) -> str:
    words = dict(zip("abcd", (names[each] for each in reason.arrow + reason.through), strict=False))
    if reason.votes:
        words |= {"without": f"{reason.votes[0]:,}", "total": count(reason.votes[1], "set")}
    return _RULES[reason.rule].format(**words).replace("1 set that separate ", "1 set that separates ")


def banned_text(a: str, b: str) -> str:
    return f"{a} and {b} are not linked, because your prior knowledge rules out both directions."


def link_text(a: int, b: int, test: Separation, alpha: float, linked: bool, names: Sequence[str]) -> str:
    pair = f"{names[a]} and {names[b]}"
    if math.isnan(test.log_p):
        return f"{pair} stay linked only because there are too few samples to test them."
    evidence = f"{given_text(test.given, names)}, {p_text(test.log_p)}"
    if not linked:
        return f"{pair} are not linked: {evidence}, which is not below α = {alpha:g}."
    if test.log_p >= math.log(alpha):
        return (
            f"{pair} are linked only because you required it: {evidence}, which is not below α = {alpha:g}."
        )
    not_run = f" {count(test.skipped, 'test')} could not be run." if test.skipped else ""
    verdict = f"{pair} are linked: every test gave a p-value below α = {alpha:g}."
    return f"{verdict} At the weakest, {evidence}.{not_run}"


def direction_text(a: int, b: int, orientation: Orientation, names: Sequence[str]) -> str:
    if reason := orientation.arrows.get((a, b)) or orientation.arrows.get((b, a)):
        return reason_text(reason, names)
    if reasons := orientation.conflicts.get((min(a, b), max(a, b))):
        problem = "These disagree" if len(reasons) > 1 else "But that would close a cycle"
        told = " ".join(reason_text(reason, names) for reason in reasons)
        return f"{told} {problem}, so the link is marked as a conflict."
    return "No collider, rule or prior knowledge gives the link a direction."


def few_caveat(variables: Variables) -> Note:
    return Caveat(
        f"{variables.used} samples cannot tell direct links from indirect ones, or show their "
        "direction. These links are only pairs that vary together, and some will do so by chance."
    )


def factor_notes(factors: int, before: Variables, after: Variables) -> list[Note]:
    if not factors:
        return []
    removed = count(factors, "hidden factor")
    notes = [Note(f"Removed {removed}, such as cell mix or batch. Links show what genes share beyond that.")]
    if before.outcome and after.outcome:
        whole, left = (
            np.square(each.terms(each.target_row)).sum() / each.design.df for each in (before, after)
        )
        if (share := 1 - left / whole) > _MUCH_OF_THE_TARGET:
            notes.append(
                Caveat(
                    f"Hidden factors carry {share:.0%} of the variation in {before.outcome.name}, so it may "
                    "have few links of its own. The Markov blanket names the programmes that it follows."
                )
            )
    return notes
