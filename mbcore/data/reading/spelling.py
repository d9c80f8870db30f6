"""How people write numbers, and the lack of one."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mbcore.core.compute import Floats
from mbcore.data.reading.question import Question

MISSING = (
    r"|n/?a|n\.a\.|nan|null|<na>|[.?]|'?--+|#[a-z/0]+[!?]|#n/a"
    r"|\[(not [a-z ]+|discrepancy|unknown|pending)\]"  # the placeholders of TCGA's clinical tables
)
# A measurement beyond what the instrument can tell. A Ct that never came is beyond the last cycle.
TOO_LOW = r"[<≤].*|b[dq]l|b?lo[dq]|blq|below .*|not detected|undetect(ed|able)|oor ?<"
TOO_HIGH = r"[>≥].*|undetermined|undet\.?|no ?c[tq]|no amp|oor ?>"
# Among numbers these are no numbers, but among labels they are labels: "<5" can be an age group.
UNMEASURED = rf"{TOO_LOW}|{TOO_HIGH}|[-–—]|n\.?d\.?|none|missing|unknown|filtered|\[.*\]"
PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
MARKS = {".": "A point: 1.5", ",": "A comma: 1,5"}


def to_numbers(words: pa.Array, decimal: str) -> Floats:
    """The number each word spells, or NaN. `decimal` settles the likes of 1,046.

    >>> to_numbers(pa.array(["1,046", "1,5", "1.234,5", "−2", "1 000", "007", "2-Sep"]), ".").tolist()
    [1046.0, 1.5, 1234.5, -2.0, 1000.0, 7.0, nan]
    """
    if not pc.any(_matches(words, "^([^A-Za-z]|(?i:inf))")).as_py():  # only names
        return np.full(len(words), np.nan)
    words = pc.replace_substring(pc.utf8_normalize(words, "NFKC"), "−", "-")
    words = pc.replace_substring_regex(words, r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2")  # as in accounts
    words = pc.replace_substring_regex(words, " ?%$", "")
    other = "," if decimal == "." else "."
    for grouping, mark in ((other, decimal), ("\\p{Zs}'’", ".,"), (decimal, other)):
        fraction = f"([{mark}]\\d*)?" if grouping != decimal else f"([{mark}]\\d*|[{grouping}]\\d{{3}})"
        grouped = _matches(words, _grouped(grouping) + fraction + "$")
        if pc.any(grouped).as_py():
            words = pc.if_else(grouped, pc.replace_substring_regex(words, f"[{grouping}]", ""), words)
    words = pc.replace_substring(words, ",", ".")
    valid = _matches(words, PLAIN + "|^[+-]?(?i:inf|infinity)$")
    return pc.if_else(valid, words, None).cast(pa.float64()).to_numpy(zero_copy_only=False)


def decimal_mark(cells: pa.Array, separator: str) -> str:
    """The mark that these cells use. Where 1,046 could be either number, the user is asked."""
    marked = cells.filter(pc.or_(pc.match_substring(cells, ","), pc.match_substring(cells, ".")))[:5000]
    votes, doubtful = {}, {}
    for mark, other in (".,", ",."):
        either = _matches(marked, rf"^[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$")
        as_decimal = rf"^[+-]?\d*[{mark}]\d+([eE][+-]?\d+)?$|{_grouped(other)}([{mark}]\d*|[{other}]\d{{3}})$"
        votes[mark] = pc.and_not(_matches(marked, as_decimal), either).true_count
        doubtful[mark] = marked.filter(either)[:1].to_pylist()
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    if separator == ";":  # whole numbers beside 1.046 hint that the mark groups thousands
        unclear = doubtful["."] + doubtful[","] if pc.any(_matches(cells, r"^\d{1,3}$")).as_py() else []
    else:
        unclear = doubtful[","] if separator != "," and not doubtful["."] else []
    if unclear:
        question = f"Is {unclear[0]} a whole number or a decimal? Choose the file's decimal mark."
        raise Question(question, "decimal", MARKS)
    return "," if separator == ";" and doubtful[","] and not doubtful["."] else "."


def is_spelled(words: pa.Array, pattern: str) -> np.ndarray:
    return _matches(words, f"^(?i:{pattern})$").to_numpy(zero_copy_only=False)


def _grouped(separators: str) -> str:
    return rf"^[+-]?[1-9]\d{{0,2}}([{separators}]\d{{3}})+"


def _matches(words: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(words, pattern)
