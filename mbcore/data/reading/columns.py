"""With samples in rows: which columns are genes, which are annotations, and the type of each."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from mbcore.core.compute import Floats
from mbcore.core.text import count, listing
from mbcore.data.reading import names
from mbcore.data.reading.grid import BLANK, GAP, TEXT, Grid
from mbcore.data.reading.spelling import TOO_HIGH, TOO_LOW, is_spelled
from mbcore.data.reading.table import Table

FEW_STATES, MOST_STATES = 5, 25  # of a network's variable
MOST_SLIPS = 6  # so many different words among numbers make a column of identifiers
NEAR_END = 100  # annotations stand before or after the genes, not among them
BACTERIAL = re.compile("[a-z]{3}[A-Z]")  # yeaR is a gene
SPACING = re.compile(r"(?<=[A-Za-z])[-_](?=[A-Za-z])|(?<!\d) | (?!\d)")
IN_WORDS = re.compile(r"[A-Za-z%]+([\W_]+[a-z]+)*(?<=[a-z]{3})")  # unlike GFP, Gfp, Trp53 or ERCC-00002
SHORT_LABELS = ("no", "wt", "ko", "m", "f")
NOT_APPLICABLE = -666  # CMap's code
MANY_GENES = 50  # among this many, a column named "target" is not one of them


def split_columns(table: Table, roles: dict[str, str], notes: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The genes and the annotations."""
    table = Table([title or f"column {place + 1}" for place, title in enumerate(table.header)], table.body)
    is_text = table.body.is_text & ~_never_detected(table.body)
    discrete = _is_discrete(table.body, is_text)
    is_gene = ~is_text | discrete
    facts = [] if discrete else [p for p in _numeric_annotations(table) if table.header[p] not in roles]
    if facts:
        is_gene[facts] = False
        found = listing((table.header[place] for place in facts), 8)
        notes.append(f"These numbers are taken as sample annotations, not as genes: {found}.")
    is_annotation = ~is_gene
    for place, title in enumerate(table.header):
        if title in roles:
            is_gene[place], is_annotation[place] = roles[title] == "gene", roles[title] == "annotation"
    annotations = annotations_of(table.columns(np.flatnonzero(is_annotation)), notes)
    genes = table.columns(np.flatnonzero(is_gene))
    is_label = is_text[is_gene] | discrete
    frame = pd.DataFrame(with_limits(genes.columns(np.flatnonzero(~is_label)), notes), copy=False)
    if is_label.any():
        frame.columns = pd.Index(np.flatnonzero(~is_label))
        frame = pd.DataFrame(
            {
                p: pd.Categorical(_labels(genes.body, p)) if label else frame[p]
                for p, label in enumerate(is_label)
            }
        )
    return _titled(frame, genes.header), annotations


def annotations_of(table: Table, notes: list[str]) -> pd.DataFrame:
    """Each column as numbers if it is numbers, bar a few slips, and otherwise as the text that was typed."""
    columns, slips, table = {}, [], _without_codes(table, notes)
    for place, title in enumerate(table.header):
        values, kinds, text = table.body.values[:, place], table.body.kinds(place), _labels(table.body, place)
        numbers, words = set(text[kinds == 0]), set(text[kinds == TEXT])
        padded = any(number[0] == "0" and number[1:2].isdigit() for number in numbers)
        codes = padded and len(numbers) == len(set(values[kinds == 0]))
        if codes or table.body.is_text[place] or len(words) >= min(MOST_SLIPS, max(1, len(numbers) / 3)):
            columns[place] = _spelled_alike(text, title, notes)
        else:
            whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
            columns[place] = values.astype(np.int64 if whole else float)
            slips += [f"{word!r} in {title}" for word in text[kinds > GAP]]
    if slips:
        notes.append(f"Treated as missing, among numbers: {listing(dict.fromkeys(slips), 3)}.")
    return _titled(pd.DataFrame(columns, index=pd.RangeIndex(table.body.shape[0])), table.header)


def _without_codes(table: Table, notes: list[str]) -> Table:
    """-666 is a gap, in a column that has no other negative number."""
    body = table.body
    coded = body.values == NOT_APPLICABLE
    coded &= ~((body.values < 0) & ~coded).any(axis=0)
    if not coded.any():
        return table
    notes.append("Treated -666 in the annotations as missing: it is CMap's code for 'does not apply'.")
    values, codes = np.where(coded, np.nan, body.values), np.where(coded, BLANK, body.codes)
    return replace(table, body=replace(body, values=values, codes=codes))


def _titled(frame: pd.DataFrame, titles: list[str]) -> pd.DataFrame:
    frame.columns = pd.Index(titles)  # `set_axis` would copy the values
    return frame


def _labels(body: Grid, place: int) -> np.ndarray:
    return np.where(body.kinds(place) == GAP, np.nan, np.array(body.column(place), object))


def _spelled_alike(labels: np.ndarray, title: str, notes: list[str]) -> np.ndarray:
    """Wild type, WILD-TYPE and "wildtype." are one group. Aa and AA are not."""
    seen = Counter(label for label in labels if isinstance(label, str))
    if len(seen) > MOST_STATES:
        return labels
    usual: dict[str, str] = {}
    changes = {}
    for label, _ in seen.most_common():
        key = SPACING.sub("", unicodedata.normalize("NFKC", label)).rstrip(".")
        if len(set(filter(str.isalpha, key.casefold()))) > 2 or key.casefold() in SHORT_LABELS:
            key = key.casefold()
        if usual.setdefault(key, label) != label:
            changes[label] = usual[key]
    if changes:
        notes.append(f"In {title}, read {listing(f'{old!r} as {new!r}' for old, new in changes.items())}.")
    return np.array([changes.get(label, label) for label in labels], object)


def holds_states(body: Grid, is_text: np.ndarray) -> bool:
    """Whether most of these columns repeat a few labels, unlike the names in a list of links or gene sets."""
    places = np.flatnonzero(is_text)
    most = min(MOST_STATES, max(FEW_STATES, body.shape[0] / 2))
    sizes = [len(np.unique(body.codes[:, place])) for place in places[:: 1 + len(places) // NEAR_END]]
    return 2 * sum(size <= most for size in sizes) > len(sizes)


def _is_discrete(body: Grid, is_text: np.ndarray) -> bool:
    """Whether these are the states of a network or genotypes, so that the text columns are variables too."""
    if is_text.sum() < max(2, body.shape[1] / 4) or not holds_states(body, is_text):
        return False
    numbers = body.values[:, ~is_text]
    numbers = numbers[np.isfinite(numbers)]
    few = len(np.unique(numbers)) <= min(MOST_STATES, body.shape[0] / 2)
    return few and bool((numbers == np.round(numbers)).all())


def _numeric_annotations(table: Table) -> list[int]:
    """Columns titled like age or batch, and columns of fractions beside counts."""
    numeric = np.flatnonzero(~table.body.is_text)
    kinds = [names.SAMPLE_FACT, names.SAMPLE_TITLE]
    if len(numeric) > MANY_GENES:
        kinds.append(names.TARGET_TITLE)
    ends = table.ends(NEAR_END)
    titled = (ends[place] for place in names.titled([table.header[place] for place in ends], *kinds))
    facts = {place for place in titled if not BACTERIAL.fullmatch(table.header[place])}
    top = np.nan_to_num(table.body.values[:100], posinf=0, neginf=0)
    is_count = ((top == np.round(top)) & (top >= 0)).all(axis=0)[numeric]
    odd = np.flatnonzero(~is_count)
    at_ends = (odd == np.arange(len(odd))) | (odd == np.arange(len(numeric) - len(odd), len(numeric)))
    if len(odd) <= min(10, len(numeric) / 8) and at_ends.all():
        facts.update(numeric[odd].tolist())
    facts.update(_unlike_the_genes(table, numeric))
    facts &= set(numeric.tolist())
    return sorted(facts) if len(numeric) - len(facts) >= 2 else []


def _unlike_the_genes(table: Table, numeric: np.ndarray) -> list[int]:
    """Among genes named to one pattern, the columns near either end with another name.

    They must also have lower values, or stand apart from gene ids under a title in words.
    """
    if len(numeric) <= MANY_GENES:
        return []
    some = numeric[:: 1 + len(numeric) // 300]
    pattern, uses = Counter(names.unnumbered(table.header[place]) for place in some).most_common(1)[0]
    others = [
        p
        for p in np.intersect1d(table.ends(NEAR_END), numeric)
        if names.unnumbered(table.header[p]) != pattern
    ]
    if uses < 0.85 * len(some) or not others:
        return []
    top = table.body.values[:100]
    genes = [place for place in some if names.unnumbered(table.header[place]) == pattern]
    lowest = np.fmin.reduce(top[:, genes], axis=None)
    found = [int(place) for place in others if (top[:, place] < lowest / 2).all() and lowest > 0]
    if names.GENE_ID.match(table.header[genes[0]]):
        inner = np.setdiff1d(numeric, others)
        apart = [int(place) for place in others if not inner[0] < place < inner[-1]]
        found += [place for place in apart if IN_WORDS.fullmatch(table.header[place])]
    return found


def _never_detected(body: Grid) -> np.ndarray:
    """The columns that say Undetermined or <LOD throughout. They are genes, though they hold no number."""
    found = body.is_text & (body.tally[TEXT] == 0)
    for place in np.flatnonzero(found).tolist():
        words = set(body.words[body.codes[body.kinds(place) > GAP, place]])
        found[place] = len(words) == 1 and np.isinf(_limits(np.array(list(words)))).all()
    return np.asarray(found)


def _limits(words: np.ndarray) -> Floats:
    typed = pa.array(words, pa.string())
    return np.select([is_spelled(typed, TOO_LOW), is_spelled(typed, TOO_HIGH)], [-np.inf, np.inf], np.nan)


def with_limits(genes: Table, notes: list[str]) -> Floats:
    """The values, with −inf where one was too low to detect and +inf where too high. Other words are gaps."""
    body = genes.body
    gaps = np.isnan(body.values)
    if not gaps.any():
        return body.values
    codes = body.codes[gaps]
    uses = np.bincount(codes)
    used = np.flatnonzero(uses)
    limits = np.full(len(uses), np.nan)
    limits[used] = np.where(body.word_kinds[used] == GAP, np.nan, _limits(body.words[used]))
    columns = listing((genes.header[place] for place in np.flatnonzero(gaps.any(axis=0))), 3)
    for meaning, found in (
        ("missing", used[np.isnan(limits[used])]),
        ("beyond the limit of detection", used[np.isinf(limits[used])]),
    ):
        if found.size:
            words = dict.fromkeys(repr(word[:20]) for word in body.words[found[found > BLANK]])
            written = f" ({listing(words)})" if words else ""
            cells = count(int(uses[found].sum()), "cell")
            notes.append(f"Treated {cells} without a number{written} as {meaning}, in {columns}.")
    if not np.isinf(limits).any():
        return body.values
    values = body.values.copy()
    values[gaps] = limits[codes]
    return values
