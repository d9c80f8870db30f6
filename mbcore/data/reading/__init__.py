"""The files biologists have, into a `Dataset`.

bytes (`source`) → cells (`delimited`, `binary`) → header and body (`table`) → genes and annotations
(`matrix`, `geo`, `gct`) → joined with sample sheets, symbols and a known graph (`reader`).
"""

from mbcore.data.reading.description import describe
from mbcore.data.reading.question import Question
from mbcore.data.reading.reader import read, read_text

__all__ = ["Question", "describe", "read", "read_text"]
