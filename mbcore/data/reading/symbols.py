"""Gene symbols for probe and gene ids."""

import re

from mbcore.core.errors import DataError
from mbcore.core.text import listing
from mbcore.data.reading import names
from mbcore.data.reading.table import Table

NO_SYMBOL = ("", "---", "-", "NA", "na", "nan", "NULL", "N/A", "#N/A", "-666")
VERSION = re.compile(r"(?<=\d)\.\d+$")


def own_symbols(ids: list[str], facts: Table) -> dict[str, str]:
    """From the columns that stand beside the ids in the matrix itself."""
    symbols = _symbols(facts)
    for place, title in enumerate(facts.header):  # GTEx and many GCT files keep them under another title
        if not symbols and names.squeeze(title) in ("description", "name", "gene", "genes"):
            column = facts.body.column(place)
            symbols = (
                column
                if facts.body.is_text[place] and sum(" " in cell for cell in column) < len(ids) / 20
                else []
            )
    return _paired(ids, symbols) if symbols else {}


def listed_symbols(ids: list[str], table: Table) -> dict[str, str]:
    """From an annotation table: a GEO platform, a .chip file, or any two columns."""
    columns = [table.body.column(place) for place in range(min(len(table.header), 30))]
    wanted = {VERSION.sub("", gene) for gene in ids} | set(ids)
    bare = [
        [VERSION.sub("", cell) if cell.startswith(("ENS", "NM_")) else cell for cell in c] for c in columns
    ]
    found = [len(wanted.intersection(column)) for column in bare]
    key = found.index(max(found))
    if not found[key]:
        raise DataError(f"None of its columns holds the gene ids of the matrix, such as {listing(ids[:2])}.")
    symbols = _symbols(table) or (columns[1 - key] if len(columns) == 2 else [])
    if not symbols:
        raise DataError(f"None of its columns ({listing(table.header)}) is titled Symbol or Gene Symbol.")
    known = _paired(bare[key], symbols)
    if len(columns) == 2:  # it may have no header
        known.setdefault(table.header[key], table.header[1 - key])
    return {gene: symbol for gene in ids if (symbol := known.get(gene) or known.get(VERSION.sub("", gene)))}


def _symbols(table: Table) -> list[str]:
    places = names.titled(table.header, names.SYMBOL_TITLE)
    if places:
        return table.body.column(min(places, key=lambda place: "symbol" not in table.header[place].lower()))
    if "gene_assignment" in table.header:  # Affymetrix: accession // symbol // title
        cells = table.body.column(table.header.index("gene_assignment"))
        return [[*cell.split(" // "), ""][1] for cell in cells]
    return []


def _paired(ids: list[str], symbols: list[str]) -> dict[str, str]:
    pairs = zip(reversed(ids), reversed(symbols), strict=True)  # the first mention wins
    return {gene: symbol for gene, symbol in pairs if symbol not in NO_SYMBOL and symbol != gene}
