"""Tables that hold each sample several times, as counts and as CPM, or with bounds and p-values.

The titles show sets of columns that name the same things, such as `a CPM, b CPM` and `a, b`. A crossed
design (`a drug, b drug`) looks the same, so the values must show that a set only measures the others again.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.dataset import unique_names
from mbcore.data.reading import behaviour, names
from mbcore.data.reading.behaviour import TRACKS, TRACKS_WELL, Behaviour
from mbcore.data.reading.question import Question
from mbcore.data.reading.table import Table

ALL, PLAIN = "all", "plain"  # every set is samples; the set whose titles are the bare names
MOST_TRIES = 30
MOST_COMPARED = 12  # samples of each set
BREAK = re.compile(r"[\W_]+|(?<=[a-z\d])(?=[A-Z][A-Za-z]{2})")
NAMED, UNCLEAR = "their titles name another measure", "unclear"

Sets = dict[str, list[int]]  # what a set's titles share → its columns, in one order of samples


def one_measure(table: Table, places: list[int], chosen: str | None, reading: dict[str, Any]) -> list[int]:
    """Of these columns, those that are left when each sample is taken once."""
    for sets, stems in _crossings(table.header, places):
        seen = {label: Behaviour.of(table.body, found[:MOST_COMPARED]) for label, found in sets.items()}
        best = min(sets, key=lambda label: _preference(label, seen[label]))
        numbered = all(stem.isdigit() for stem in stems)
        reasons = {
            label: _why_second(best, label, seen[best], seen[label], numbered)
            for label in sets
            if label != best
        }
        if not all(reasons.values()):
            continue
        choices = {label: listing((table.header[p] for p in found), 2) for label, found in sets.items()}
        if chosen is None and UNCLEAR in reasons.values():
            question = "These sets of columns have like names but unlike values. Which are the samples?"
            raise Question(question, "measure", choices | {ALL: "All of them"})
        if chosen not in (None, ALL, *sets):
            raise DataError(f"It has no measure named {chosen!r}. Choose from {listing(sets, 10)}.")
        reading |= {"measure": chosen or best, "measures": [*sets, ALL]}
        if chosen == ALL:
            return places
        why = "; ".join(f"{choices[label]}: {reason}" for label, reason in reasons.items())
        reading["evidence"]["Each sample once"] = (
            f"Read {choices[chosen]}, as chosen." if chosen else f"Read {choices[best]}. Not {why}."
        )
        kept = _only(chosen or best, sets, table.header, places)
        if lone := sorted(set(places).difference(kept, *sets.values())):
            found = listing((table.header[place] for place in lone), 8)
            reading["evidence"]["Not measured like the samples"] = f"{found}."
        return kept
    if chosen not in (None, ALL):
        raise DataError("It has one measure of each sample. Leave out the option measure.")
    return places


def _only(label: str, sets: Sets, header: list[str], places: list[int]) -> list[int]:
    """The set, and any column like it that the other sets lack."""
    taken = {place for found in sets.values() for place in found}
    shapes = {names.shape(header[place]) for place in sets[label]}
    rest = [p for p in places if p not in taken and names.shape(header[p]) in shapes]
    rest = [p for p in rest if label == PLAIN or label in header[p]]
    return sorted(sets[label] + rest)


def _crossings(header: list[str], places: list[int]) -> Iterator[tuple[Sets, list[str]]]:
    """The ways to cut the titles into names and labels so that every name has every label.

    Those that would leave out the most columns come first.
    """
    columns: dict[tuple[str, bool], dict[str, int]] = defaultdict(dict)  # (label, it leads) → name → place
    labels = defaultdict(list)
    for place, title in zip(places, unique_names(header[place] for place in places), strict=True):
        cuts = [((PLAIN, False), title)]
        for cut in BREAK.finditer(title[:200]):
            head, tail = title[: cut.start()], title[cut.end() :]
            if head and tail:
                cuts += [((head, True), tail), ((tail, False), head)]
        for label, stem in cuts:
            columns[label][stem] = place
            labels[stem].append(label)
    found = {}
    for stems in columns.values():
        if len(stems) > 1 and (key := frozenset(stems)) not in found:
            rarest = min(stems, key=lambda stem: len(labels[stem]))
            sharing = [label for label in labels[rarest] if columns[label].keys() >= key]
            if len(sharing) > 1 and 4 * len(sharing) * len(stems) >= len(places):
                found[key] = sharing, list(stems)
    widest = sorted(found.values(), key=lambda way: (-(len(way[0]) - 1) * len(way[1]), len(way[1])))
    bare = (way for way in widest if not any(map(names.measure_words, way[1][:MOST_TRIES])))
    for sharing, shared in islice(bare, MOST_TRIES):
        sets = {label[0]: [columns[label][stem] for stem in shared] for label in sharing}
        if len({place for each in sets.values() for place in each}) == len(sharing) * len(shared):
            yield sets, shared


def _preference(label: str, seen: Behaviour) -> tuple[bool, bool, int, bool, int]:
    """Amounts before statistics, then the order of `names.MEASURES`. Whole numbers are taken for counts."""
    kind = _kind(seen)
    spelled = "count" if kind == behaviour.WHOLE and not names.measure_words(label) else label
    ranks = (rank for rank, measure in enumerate(names.MEASURES) if measure.search(spelled))
    return (
        names.NO_AMOUNT.search(label) is not None,
        kind == behaviour.CONSTANT,
        next(ranks, len(names.MEASURES)),
        kind in (behaviour.SHARES, behaviour.SIGNED),
        0 if label == PLAIN else len(label),
    )


def _why_second(best: str, label: str, first: Behaviour, second: Behaviour, numbered: bool) -> str:
    """Why a set is no further samples, or UNCLEAR. Nothing if it may well be."""
    ours, theirs = (set(BREAK.split(each.lower())) - {PLAIN, ""} for each in (best, label))
    named = [bool(names.measure_words(" ".join(side))) for side in (ours - theirs, theirs - ours) if side]
    is_sure = len(named) == 2 or names.is_surely_measure(f"{best} {label}")
    if is_sure and any(named) and (all(named) or names.measure_words(" ".join(ours & theirs))):
        return NAMED
    are_replicates = all(len(word) == 1 or word[-1].isdigit() for word in ours ^ theirs)
    if (
        are_replicates
        and ours < theirs
        and names.is_surely_measure(best)
        and behaviour.is_bound(first, second)
    ):
        return UNCLEAR  # a total and its parts, as SILAC's Intensity and Intensity L
    if not first.is_telling or (are_replicates and _kind(first) == _kind(second)):
        return ""
    if behaviour.are_copies(first, second) or behaviour.are_in_step(first, second):
        return "the same values, rescaled"
    kinds = [set(each.kinds) - {behaviour.CONSTANT} or {behaviour.CONSTANT} for each in (first, second)]
    other_level = (np.abs(first.level - second.level) > behaviour.OTHER_LEVEL).all()
    other_kind = kinds[0].isdisjoint(kinds[1]) and len(kinds[1]) == 1
    if behaviour.SIGNED in kinds[0] | kinds[1] and min(first.negative.mean(), second.negative.mean()) > 0.02:
        other_kind &= behaviour.SHARES in kinds[0] | kinds[1]  # both have negatives, one a few more
    if kinds[0] | kinds[1] == {behaviour.WHOLE, behaviour.FRACTIONS}:  # large values may only be rounded
        other_kind &= abs(first.whole.mean() - second.whole.mean()) > 0.8
    is_statistic = _kind(second) in (behaviour.SHARES, behaviour.SIGNED)
    if other_kind and (any(named) or (is_statistic and not numbered)):
        return f"{_kind(second)}, unlike the samples"
    is_bound = not numbered and _kind(first) != behaviour.WHOLE and behaviour.is_bound(first, second)
    if any(named) and (is_bound or other_level):
        return "always above or below the samples"
    # Beside methylation, p-values are of the same kind, but agree with nothing.
    is_noise = is_statistic and first.typical_agreement > TRACKS_WELL and second.agreement.max() < TRACKS
    return UNCLEAR if other_kind or is_bound or is_noise or (other_level and not numbered) else ""


def _kind(seen: Behaviour) -> str:
    kinds = seen.kinds.tolist()
    return str(max(kinds, key=kinds.count))
