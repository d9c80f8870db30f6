"""Tables for spreadsheets, in which a gene named =1+1 stays a name."""

import io
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd

from mbcore.core.errors import DataError

_FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"


def delimited(table: pd.DataFrame, separator: str = ",") -> bytes:
    """Text has no way to mark a cell as text, so a name that looks like a formula gets a leading '."""
    safe = table.astype(dict.fromkeys(table.select_dtypes("category"), object))
    safe = safe.replace(_FORMULA, "'", regex=True)
    titles = [re.sub(_FORMULA, "'", str(title)) for title in table.columns]
    text = safe.to_csv(index=False, header=titles, sep=separator, lineterminator="\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark to read UTF-8


def workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    file = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        for name, table in sheets.items():
            if len(table) >= 2**20 or len(table.columns) > 2**14:
                raise DataError("This table is larger than an Excel sheet can be. Save it as .csv.")
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(str, type(sheet).write_string)  # even {=...}, which the options miss
            table.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.set_column(0, len(table.columns), 18)
    return file.getvalue()


def table_writer(path: str | Path) -> Callable[[pd.DataFrame], bytes]:
    """The writer that the extension names."""
    writers: dict[str, Callable[[pd.DataFrame], bytes]] = {
        ".csv": delimited,
        ".tsv": lambda table: delimited(table, "\t"),
        ".xlsx": lambda table: workbook({"Table": table}),
    }
    if Path(path).suffix.lower() not in writers:
        raise DataError(f"The ending of {Path(path).name} names no table format. Use .csv, .tsv or .xlsx.")
    return writers[Path(path).suffix.lower()]


def gene_list(genes: list[str]) -> bytes:
    """One name a line, as enrichment tools take them."""
    return "".join(f"{' '.join(gene.split())}\n" for gene in genes).encode()


def ranked_list(scores: pd.Series) -> bytes:
    """GSEA's .rnk: a name, a tab and a score on each line, with no header."""
    return "".join(f"{' '.join(gene.split())}\t{score:.8g}\n" for gene, score in scores.items()).encode()
