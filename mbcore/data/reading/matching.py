"""Sample names that are spelled differently in the matrix and in the sample sheet."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

TCGA = re.compile(r"(tcga\W\w\w\W\w{4})(\W\d\d)?.*")  # patient, sample type, and what does not matter
PATH = re.compile(r"[/\\]|\.(bam|sam|cel|fastq|fq|gz|raw|rcc|txt)$", re.I)
Pairs = dict[str, str]  # a sample's name in the matrix → its name in the sheet


def same_names(samples: list[str], keys: set[str]) -> Pairs:
    """Exact names, then those that differ only in spelling, as after R has mangled them."""
    return _extended({sample: sample for sample in samples if sample in keys}, samples, keys, _same_parts)


def similar_names(samples: list[str], keys: set[str], pairs: Pairs) -> Pairs:
    """These pairs, and names that stand inside longer ones.

    Once some names are the same, P1 and P1_normal are two samples. Only a path or a barcode says otherwise.
    """
    for match in (_inside, lambda a, b: _flipped(_inside(b, a))):
        found = _extended(pairs, samples, keys, match)
        pairs = pairs | {
            sample: key
            for sample, key in found.items()
            if not pairs or TCGA.match(key.lower()) or PATH.search(sample) or PATH.search(key)
        }
    return pairs


def barcode_level(keys: set[str]) -> str | None:
    """Whether these are TCGA barcodes of a "sample" or of a "patient"."""
    found = TCGA.fullmatch(max(keys, default="").lower())
    return None if not found else "sample" if found[2] else "patient"


def _extended(pairs: Pairs, samples: list[str], keys: set[str], match: Callable[..., Pairs]) -> Pairs:
    """With the further pairs that `match` finds, where only one pairing is possible."""
    rest = [sample for sample in samples if sample not in pairs]
    found = match(rest, sorted(keys - set(pairs.values()))) if rest else {}
    uses = Counter(found.values())  # only a TCGA patient stands for several samples
    return pairs | {sample: key for sample, key in found.items() if uses[key] == 1 or TCGA.match(key.lower())}


def _words(name: str) -> tuple[str, ...]:
    """
    >>> _words("X2day.WT"), _words("2day-WT"), _words("TCGA-A1-A0SD-01A-11R")
    (('2day', 'wt'), ('2day', 'wt'), ('tcga', 'a1', 'a0sd', '01'))
    """
    name = TCGA.sub(r"\1\2", re.sub(r"^X(?=[\d._])", "", unicodedata.normalize("NFKC", name[:300])).lower())
    return tuple(re.findall(r"[^\W_]+|[+]", name))


def _parts(name: str) -> tuple[str, ...]:
    """
    >>> _parts("WT_01") == _parts("wt1")
    True
    """
    return tuple(part.lstrip("0") for part in re.findall(r"\d+|[^\d ]+", " ".join(_words(name))))


def _by(spelling: Callable[[str], tuple[str, ...]], names: list[str]) -> dict[tuple[str, ...], list[str]]:
    found = defaultdict(list)
    for name in names:
        found[spelling(name)].append(name)
    return found


def _same_parts(names: list[str], keys: list[str]) -> Pairs:
    known = _by(_parts, keys)
    return {name: known[parts][0] for name in names if len(known[parts := _parts(name)]) == 1 and parts}


def _inside(names: list[str], keys: list[str]) -> Pairs:
    """Each name with the one longest key that is a run of its words. A bare number is too weak a key."""
    known = {
        words: found for words, found in _by(_words, keys).items() if re.search(r"\D.|.\D", "".join(words))
    }
    lengths = sorted(set(map(len, known)), reverse=True)
    pairs = {}
    for name in names:
        words = _words(name)
        hits = ({key for run in _runs(words, length) for key in known.get(run, ())} for length in lengths)
        if len(found := next(filter(None, hits), set())) == 1:
            pairs[name] = found.pop()
    return pairs


def _runs(words: tuple[str, ...], length: int) -> Iterator[tuple[str, ...]]:
    return (words[start : start + length] for start in range(len(words) - length + 1))


def _flipped(pairs: Pairs) -> Pairs:
    uses = Counter(pairs.values())
    return {value: key for key, value in pairs.items() if uses[value] == 1}
