"""How much is read. A TCGA cohort of 1,200 × 60,000 is 72 million cells and up to 1.4 GB of text."""

from mbcore.core.errors import DataError

MOST_BYTES = 4 * 10**9  # of a file, and of what it unpacks to
MOST_CELLS = 250 * 10**6
MOST_WORKBOOK_CELLS = 100 * 10**6
MOST_LINE = 64 * 10**6  # characters
MOST_FILES = 10_000  # in one archive


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise DataError(
            f"It holds more than the limit of {MOST_BYTES / 1e9:g} GB. Keep fewer genes or samples."
        )


def most_cells(workbook: bool) -> int:
    return min(MOST_CELLS, MOST_WORKBOOK_CELLS) if workbook else MOST_CELLS


def check_cells(rows: int, columns: int, workbook: bool = False) -> None:
    most = most_cells(workbook)
    if rows * columns > most:
        raise DataError(
            f"Its {rows:,} rows × {columns:,} columns are more than the limit of {most:,} cells. "
            "Keep fewer genes or samples."
        )
