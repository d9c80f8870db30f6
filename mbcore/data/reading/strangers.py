"""Columns that stand among the samples but do not behave like them, whatever they are called.

A column is set aside only if its name and its values both differ. One that is named like the samples is
an odd sample, and stays. Where the signs disagree, the user is asked.
"""

from collections import Counter
from typing import Any

import numpy as np

from mbcore.core.text import listing
from mbcore.data.reading import names
from mbcore.data.reading.behaviour import (
    CONSTANT,
    FRACTIONS,
    SHARES,
    SIGNED,
    TRACKS,
    TRACKS_WELL,
    WHOLE,
    Behaviour,
)
from mbcore.data.reading.names import shape, unnumbered
from mbcore.data.reading.question import Question
from mbcore.data.reading.table import Table

ODD_COLUMNS = {
    "keep": "They are samples too",
    "drop": "They are not samples",
    "only": "Only they are samples",
}
NEAR_END = 60  # in a wide table, what is not a sample stands before or after the samples
MOST = 0.7  # of the samples
WORD = "a"  # the shape of any one word, which shows no likeness
MOST_FITS = 12  # columns tried as formulas of the others
FAR = 0.25  # of the range of all values, by rank
FAR_LEVEL = 3  # powers of ten, by which no library is shallower than the rest
LAG = 0.4  # so far below the rank correlation of the samples, a column does not track them
FEW_PEPTIDES, MANY_IONS = 2, 4  # powers of ten
UNTRACKED, SHIFTED = "no rise and fall with the samples", "another range of values"
RATIOS = "values around 1"
FORMULA, MEASURE = "computed from the samples", "titled as another measure"


def without_strangers(
    table: Table, places: list[int], vouched: list[int], answer: str | None, reading: dict[str, Any]
) -> list[int]:
    """Of these columns, the samples. None, if no two of them are alike."""
    looked_at = places if len(places) <= 2 * NEAR_END else places[:NEAR_END] + places[-NEAR_END:]
    if len(places) < 2 or not (seen := Behaviour.of(table.body, looked_at)).is_telling:
        return places
    titles = [table.header[place] for place in looked_at]
    if len(places) == 2:
        return _of_two(seen, titles, places, answer, reading) if len(vouched) < 2 else places
    core, agreement = _core(seen, titles)
    if len(core) < 2:
        return places if len(set(map(shape, titles))) == 1 and shape(titles[0]) != WORD else vouched
    out, doubtful = (
        {column: why for column, why in found.items() if looked_at[column] not in vouched}
        for found in _judged(seen, titles, core, agreement)
    )
    samples = listing((titles[column] for column in core if column not in out | doubtful), 3)
    tracking = f", and agree across genes (rank correlation {agreement:.2f})" if agreement > TRACKS else ""
    reading["evidence"]["Columns that behave alike"] = f"{samples} hold {seen.kinds[core[0]]}{tracking}."
    if doubtful and answer is None:
        odd, why = listing((titles[column] for column in doubtful), 3), next(iter(doubtful.values()))
        question = f"Are these columns samples: {odd}? Unlike {samples}, they show {why}."
        raise Question(question, "odd_columns", ODD_COLUMNS)
    if doubtful:
        reading["odd_columns"] = answer
    if doubtful and answer == "only":
        return [looked_at[column] for column in doubtful]
    if answer == "drop":
        out |= doubtful
    if out:
        found = (f"{titles[column]} ({why})" for column, why in out.items())
        reading["evidence"]["Columns that behave otherwise"] = f"{listing(found, 12)}."
    dropped = {looked_at[column] for column in out}
    return [place for place in places if place not in dropped]


def _of_two(
    seen: Behaviour, titles: list[str], places: list[int], answer: str | None, reading: dict[str, Any]
) -> list[int]:
    """Two columns with unlike names that do not rise and fall together may be a sample and a length."""
    alike = unnumbered(titles[0]) == unnumbered(titles[1]) or shape(titles[0]) == shape(titles[1]) != WORD
    if alike or seen.typical_agreement > TRACKS or set(seen.kinds) == {SIGNED}:
        return places
    if answer is None:
        question = f"{titles[0]} and {titles[1]} do not rise and fall together. Which are samples?"
        choices = {"keep": "Both", "drop": f"Only {titles[1]}", "only": f"Only {titles[0]}"}
        raise Question(question, "odd_columns", choices)
    reading["odd_columns"] = answer
    return {"keep": places, "drop": places[1:], "only": places[:1]}[answer]


def _core(seen: Behaviour, titles: list[str]) -> tuple[np.ndarray, float]:
    """The columns most like a set of samples, and how well they agree."""

    def tracking_in(group: np.ndarray) -> tuple[np.ndarray, float]:
        close = seen.agreement[np.ix_(group, group)] > TRACKS
        hub = close.sum(axis=1).argmax()
        tracking = group[close[hub] | (group == group[hub])]
        if len(tracking) < max(2, len(group) / 3):
            return group, 0.0
        return tracking, Behaviour(seen.values[:, tracking]).typical_agreement

    def merit(option: tuple[np.ndarray, float]) -> tuple[float, bool]:
        group, agreement = option
        kind = seen.kinds[group[0]]  # p-values and fold changes come in numbers too, so they count for less
        is_amount = agreement > TRACKS and kind not in (SHARES, SIGNED)
        return len(group) * (3 if is_amount else 1), kind == WHOLE

    kinds = (kind for kind in dict.fromkeys(seen.kinds) if kind != CONSTANT)
    options = [tracking_in(np.flatnonzero(seen.kinds == kind)) for kind in kinds]
    core, agreement = max(options, key=merit, default=(np.arange(len(seen.kinds)), 0.0))
    if seen.kinds[core[0]] == WHOLE and np.median(seen.level[core]) < FEW_PEPTIDES:
        # In a report of proteomics, tallies of peptides can outnumber the intensities.
        intensities = np.flatnonzero(np.isin(titles, names.preferred(titles)) & (seen.level > MANY_IONS))
        if len(intensities) > 1:
            return tracking_in(intensities)
    return core, agreement


def _judged(
    seen: Behaviour, titles: list[str], core: np.ndarray, agreement: float
) -> tuple[dict[int, str], dict[int, str]]:
    """The columns that are no samples and those in doubt, each with the reason."""
    numbered = Counter(unnumbered(titles[column]) for column in core)
    shapes = Counter(shape(titles[column]) for column in core)
    commonest, uses = shapes.most_common(1)[0]
    has_pattern = uses > MOST * len(core) and commonest != WORD
    usual = {column for column in core if shapes[shape(titles[column])] == uses}
    out, doubtful = _of_other_measures(titles, core), dict[int, str]()
    loners = [
        column
        for column, title in enumerate(titles)
        if column not in out and numbered[unnumbered(title)] <= int(column in core)
    ]
    terms = np.flatnonzero(seen.kinds == seen.kinds[core[0]])
    tried = sorted(loners, key=lambda column: (column in usual, -column))[:MOST_FITS]
    for column in sorted(
        tried
    ):  # one summary spoils the test of another, so each is tried on what precedes it
        before = np.setdiff1d(terms[terms < column], list(out))
        if seen.summarises(column, before) or seen.summarises(column, np.setdiff1d(terms, loners)):
            out[column] = FORMULA
    for column in tried:
        if column not in out and seen.follows_from(column, np.setdiff1d(terms, list(out))):
            out[column] = FORMULA
    for column in loners:
        if column in out or not (signs := _signs(seen, column, core, agreement)):
            continue
        own = shape(titles[column])
        alike = shapes[own] > int(column in core) and own != WORD
        other_kind = signs[0] not in (UNTRACKED, SHIFTED)
        if signs == [CONSTANT]:
            is_odd_sample = alike or not (has_pattern or seen.present[:, column].any())
        else:
            is_odd_sample = alike and not other_kind
        if not is_odd_sample:
            is_clear = other_kind and not alike and (len(signs) > 1 or signs[0] in (SHARES, CONSTANT))
            (out if is_clear else doubtful)[column] = " and ".join(signs)
    for kind in set(seen.kinds[list(out)]) - {CONSTANT}:
        rivals = [c for c in out if seen.kinds[c] == kind and out[c] not in (FORMULA, MEASURE)]
        if _may_be_the_samples(seen, rivals, core):
            doubtful |= {column: out.pop(column) for column in rivals}
    return out, doubtful


def _of_other_measures(titles: list[str], core: np.ndarray) -> dict[int, str]:
    """Where most samples' titles name one measure, or none, the columns whose titles do otherwise."""
    measures = [frozenset(names.measure_words(title)) for title in titles]
    measure, uses = Counter(measures[column] for column in core).most_common(1)[0]
    if uses <= MOST * len(core) or (measure and not names.is_surely_measure(" ".join(measure))):
        return {}
    return {
        column: MEASURE
        for column, title in enumerate(titles)
        if (measure or names.is_surely_measure(title))
        and (measures[column] != measure or names.squeeze(title) in measure)
    }


def _signs(seen: Behaviour, column: int, core: np.ndarray, agreement: float) -> list[str]:
    """How a column differs from the core, with a difference in kind first."""
    kind, usual = seen.kinds[column], seen.kinds[core[0]]
    if kind == CONSTANT:
        return [CONSTANT]
    closest = seen.agreement[column, core].max()
    tracks = closest > TRACKS
    distances = np.abs(seen.spans - np.median(seen.spans[core], axis=0)).max(axis=1)
    shifted = distances[column] > max(FAR, 3 * np.median(distances[core]))
    if seen.present[:, column].mean() < 0.2 * np.median(seen.present[:, core].mean(axis=0)):
        return []  # a nearly empty library shows too little to be judged
    if kind == SHARES:
        other_kind = usual != SHARES and (usual == SIGNED or np.median(seen.highest[core]) > 2)
    else:
        other_kind = abs(seen.whole[column] - np.median(seen.whole[core])) > 0.8
        other_kind |= usual == SHARES and seen.highest[column] > 2
        other_kind |= kind == SIGNED and closest < TRACKS_WELL and np.median(seen.negative[core]) < 0.02
    if kind == FRACTIONS and not tracks and agreement > TRACKS_WELL and _is_around_one(seen, column, core):
        return [RATIOS, UNTRACKED]
    is_sparse = seen.present[:, column].mean() < 0.5
    shifted &= other_kind or not (tracks or is_sparse)  # or else it is a shallow or a deep library
    shifted |= abs(seen.level[column] - np.median(seen.level[core])) > FAR_LEVEL
    is_exception = len(core) >= MOST * len(seen.kinds) and agreement - closest > LAG
    lags = not tracks and (agreement > TRACKS_WELL or is_exception)
    found = {str(kind): other_kind, UNTRACKED: lags, SHIFTED: shifted}
    return [sign for sign, is_seen in found.items() if is_seen]


def _is_around_one(seen: Behaviour, column: int, core: np.ndarray) -> bool:
    """As ratios are, in every gene, while the samples lie elsewhere."""
    is_full = not (seen.values[:, column] <= 0).any()
    return bool(is_full and abs(seen.level[column]) < 0.1 and np.median(seen.level[core]) > 0.5)


def _may_be_the_samples(seen: Behaviour, rivals: list[int], core: np.ndarray) -> bool:
    """Whether columns of another kind are too many, or too much like amounts, to be set aside unasked."""
    if len(rivals) < 2:
        return False
    if seen.kinds[rivals[0]] in (SHARES, SIGNED):
        return len(rivals) > len(core)
    return 2 * len(rivals) >= len(core) and seen.agreement[np.ix_(rivals, rivals)].max() > TRACKS_WELL
