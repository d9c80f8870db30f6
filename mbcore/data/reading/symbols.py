"""Gene symbols and descriptions for probe and gene ids."""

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
        if not symbols and names.squeeze(title) in ("description", "name", "gene", "genes", "identifier"):
            column = facts.body.column(place)
            symbols = (
                column
                if facts.body.is_text[place] and sum(" " in cell for cell in column) < len(ids) / 20
                else []
            )
    return _paired(ids, symbols) if symbols else {}


def own_descriptions(ids: list[str], facts: Table) -> dict[str, str]:
    places = [p for p in names.titled(facts.header, names.DESCRIPTION_TITLE) if facts.body.is_text[p]]
    found = _paired(ids, facts.body.column(places[0])) if places else {}
    return {} if found and found == own_symbols(ids, facts) else found


def listed_genes(ids: list[str], table: Table) -> tuple[dict[str, str], dict[str, str]]:
    """Symbols and descriptions from an annotation table: a GEO platform, a .chip file, or any two columns."""
    columns = [table.body.column(place) for place in range(min(len(table.header), 30))]
    wanted = {VERSION.sub("", gene) for gene in ids} | set(ids)
    bare = [
        [VERSION.sub("", cell) if cell.startswith(("ENS", "NM_")) else cell for cell in c] for c in columns
    ]
    found = [len(wanted.intersection(column)) for column in bare]
    key = found.index(max(found))
    if not found[key]:
        raise DataError(f"None of its columns holds the gene ids of the matrix, such as {listing(ids[:2])}.")
    facts = table.columns([place for place in range(len(table.header)) if place != key])
    symbols, descriptions = own_symbols(bare[key], facts), own_descriptions(bare[key], facts)
    if len(columns) == 2 and not descriptions:  # it may have no header
        symbols = {table.header[key]: table.header[1 - key]} | _paired(bare[key], columns[1 - key])
    if not symbols and not descriptions:
        raise DataError(f"None of its columns ({listing(table.header)}) is titled Symbol or Gene Symbol.")
    return _of_ids(ids, symbols), _of_ids(ids, descriptions)


def _of_ids(ids: list[str], known: dict[str, str]) -> dict[str, str]:
    return {gene: text for gene in ids if (text := known.get(gene) or known.get(VERSION.sub("", gene)))}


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
