"""The encoding of text, for tables, lists and networks alike. `File.text` is where it is applied."""

import re
from itertools import islice

import charset_normalizer

from mbcore.core.errors import DataError
from mbcore.data.reading.question import Question

UNICODE = ["utf_8", "utf_16", "utf_32"]
CODE_PAGES = {
    "cp1252": "Western",
    "mac_roman": "Western, Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}
# What can only be Western: units, and accents within a lower-case word. The bytes of á, â, ã, ê and ì are
# never enough, as Greek has them for the α, β, γ, κ and μ of gene names.
PLAINLY_WESTERN = re.compile(
    r"[µ°±\xa0]|(?:(?<=[a-z])|(?<=(?<![A-Za-z])[A-Z]))[àäåæçèéëíîïñòóôöøúûüß]{1,2}(?=[a-z])"
    r"|(?<=[a-z]{3})é|é(?=[a-z]{2})".encode("cp1252")
)


def encoding_of(name: str, content: bytes, code_page: str | None) -> str:
    """Unicode shows itself. Other text does not record its code page, so a doubt is put to the user."""
    if found := charset_normalizer.from_bytes(content, cp_isolation=UNICODE, threshold=1).best():
        return "utf_8_sig" if found.encoding == "utf_8" else found.encoding
    if b"\0" in content:
        raise DataError("It is not a text table. Save it as CSV (UTF-8) or Excel.")
    if code_page:
        return code_page
    words = (word[0] for word in re.finditer(rb'[^\s,;"]+', content) if not word[0].isascii())
    doubtful = (word for word in words if not PLAINLY_WESTERN.sub(b"", word).isascii())
    if not (sample := b", ".join(islice(doubtful, 10))):
        return "cp1252"
    spelled = {page: sample.decode(page, "replace")[:40] for page in CODE_PAGES}
    choices = {page: f"{text} ({CODE_PAGES[page]})" for page, text in spelled.items() if "\ufffd" not in text}
    raise Question(f"{name} was not saved as UTF-8. Which language spells it right?", "encoding", choices)
