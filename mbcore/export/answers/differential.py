"""A differential table as an answer."""

from collections.abc import Callable

from mbcore.association import Differential
from mbcore.blankets import Blanket
from mbcore.blankets.result import SURE
from mbcore.core.methods.differential import COX, DIFFERENTIAL
from mbcore.core.result import Result
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.export.answer import TOP, Answer, present
from mbcore.export.columns import COLUMNS, Columns
from mbcore.export.snippet import literal
from mbcore.export.tables import gene_list, ranked_list
from mbcore.figures.ranking import bars
from mbcore.figures.volcano import volcano


@present.register
def _differential(result: Differential, data: Dataset) -> Answer:
    return differential_answer(result, data)


def differential_answer(result: Differential, data: Dataset, found: Blanket | None = None) -> Answer:
    """With the default method's blanket, it also tells the direct genes from the rest."""
    table = result.table
    more, code = {}, []
    if len(result.classes) > 2:
        table = table.join(result.directions["highest"], on="gene")
        code.append("print(result.directions.reset_index(names='gene'))")
    sentence, members = _discoveries(result), found.members if found else []
    if found:
        more["Markov blanket"] = found.table
        code.append(f"print(mbcore.blanket(data, {literal(found.outcome)}).table)")
        sure = found.table["gene"][found.table["support"] >= SURE].tolist()
        if sure:
            sentence += f" {listing(sure)} {'is' if len(sure) == 1 else 'are'} directly tied."
        elif result.genes():
            sentence += " None stands out for sure as directly tied."
    return Answer(
        data,
        result,
        "differential",
        DIFFERENTIAL[result.method],
        sentence,
        table,
        result.genes(),
        lambda: (
            volcano(result, members)
            if table["effect"].notna().any()
            else bars(table.head(TOP), "p_value", "p-value")
        ),
        more=more,
        more_code=code,
        columns=effect_column(result),
    )


def effect_column(result: Differential) -> Columns:
    """Titled with what the effect is, such as a log2 fold change."""
    return {"effect": COLUMNS["effect"]._replace(title=result.measure[0].upper() + result.measure[1:])}


def alone_code(result: Result) -> list[str]:
    """Lines that print how each gene goes with this result's target on its own."""
    return [
        f"alone = mbcore.differential(data, {literal(result.outcome)})",
        "print(alone.table.join(alone.directions, on='gene'))",
    ]


def _discoveries(result: Differential) -> str:
    found = len(result.genes())
    many = found > 1
    if len(result.classes) == 2:
        link = f"{'differ' if many else 'differs'} between {result.classes[1]} and {result.classes[0]}"
    elif result.classes:
        link = f"{'differ' if many else 'differs'} among the classes of {result.target}"
    else:
        link = f"{'go' if many else 'goes'} with {result.outcome.title if result.outcome else ''}"
    sentence = f"{count(found, 'gene') if found else 'No gene'} {link} at an FDR of "
    sentence += f"{100 * result.parameters['fdr']:g}%"
    if not (found and result.is_signed):
        return f"{sentence}."
    up, down = (len(result.genes(way)) for way in ("up", "down"))
    if result.method == COX.name:
        return f"{sentence}: {up:,} with a higher risk and {down:,} with a lower."
    where = f" in {result.classes[1]}" if result.classes else ""
    return f"{sentence}: {up:,} up and {down:,} down{where}."


def signed_files(result: Differential) -> dict[str, tuple[str, Callable[[], bytes]]]:
    """What only a signed table can become. By the ending of a file's name: its label and its writer."""
    up, down = result.ways
    return {
        "_up.txt": (f"Genes: {up}", lambda: gene_list(result.genes("up"))),
        "_down.txt": (f"Genes: {down}", lambda: gene_list(result.genes("down"))),
        ".rnk": ("Ranked list for GSEA", lambda: ranked_list(result.signed_ranks())),
    }
