"""Lists and networks are decoded as tables are."""

import pytest

from mbcore import DataError
from mbcore.data.reading import Question, read_text
from tests.reading.files import read, upload

BIF = "variable ήπαρ { type discrete [2] {a, b}; }\nprobability (ήπαρ) { table 0.5, 0.5; }"


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16", "cp1253"])
def test_the_encoding_applies_to_whatever_is_not_unicode(saved_as):
    assert read_text(upload("TNF-α\r\nήπαρ".encode(saved_as)), "cp1253") == "TNF-α\nήπαρ"
    assert read(BIF.encode(saved_as), encoding="cp1253").genes == ["ήπαρ"]


@pytest.mark.parametrize("names", ["RDX\nEZR", "HR", "TP53", "a\n"])
def test_a_short_list_is_not_taken_for_something_else(names):
    assert read_text(upload(names)) == names


def test_a_list_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(Question, match=r"genes\.txt"):
        read_text(upload("печень".encode("cp1251"), "genes.txt"))
    with pytest.raises(DataError, match=r"absent\.txt"):
        read_text(tmp_path / "absent.txt")
