"""A blanket as an answer. Its sentence names only what is sure."""

import pandas as pd
import plotly.graph_objects as go

from mbcore.blankets import Blanket
from mbcore.blankets.result import SURE
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.rankers import RANKERS
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.export.answer import TOP, Answer, directed, known_blanket, present
from mbcore.export.answers.differential import alone_code
from mbcore.figures.blanket import blanket_edges, blanket_figure
from mbcore.figures.ranking import bars
from mbcore.genes import leading_process


@present.register
def _blanket(result: Blanket, data: Dataset) -> Answer:
    def figure() -> go.Figure:
        if leads_with_programmes(result):
            return programme_figure(result, data)
        return blanket_figure(result, known_blanket(data, result.target))

    more = {
        "Groups": result.groups,
        "Programmes": programme_table(result, data),
        "Near misses": result.near_misses,
        "Stand-ins": result.stand_ins,
    }
    more = {title: table for title, table in more.items() if len(table)}
    code = [f"print(result.{title.lower().replace(' ', '_').replace('-', '_')})" for title in more]
    return Answer(
        data,
        result,
        "blanket",
        BLANKETS[result.method],
        _sentence(result),
        directed(result.table, result, data),
        result.genes,
        figure,
        [str(result.target), *result.members],
        blanket_edges(result),
        more,
        more_code=[*code, *alone_code(result)] if result.members and not result.few else code,
    )


def leads_with_programmes(result: Blanket) -> bool:
    """Unless a member is sure, alone or with its group."""
    groups = result.groups[result.groups["group"].isin(result.members)]
    is_sure = (result.table["support"] >= SURE).any() or (groups["support"] >= SURE).any()
    return len(result.programmes) > 0 and not is_sure


def programme_table(result: Blanket, data: Dataset) -> pd.DataFrame:
    """With the genes as text, and the process that most of them share."""
    genes = result.programmes["genes"]
    return result.programmes.drop(columns="genes").assign(
        process=[leading_process(each, data) for each in genes], genes=[", ".join(each) for each in genes]
    )


def programme_figure(result: Blanket, data: Dataset) -> go.Figure:
    """The first genes of each programme, and which way they go."""
    each = max(1, TOP // len(result.programmes))
    genes = dict.fromkeys(gene for leading in result.programmes["genes"] for gene in leading[:each])
    table = directed(pd.DataFrame({"gene": list(genes)}), result, data)
    if "difference" in table:
        return bars(table, "difference", "Leading genes: the highest class's mean less the lowest's")
    table = table.assign(strength=table["correlation"].abs())
    ways = ("Higher risk", "Lower risk") if result.outcome and result.outcome.comes_last else None
    return bars(table, "strength", "Leading genes: strength of correlation with the target", None, ways)


def _sentence(result: Blanket) -> str:
    method, members, target = BLANKETS[result.method], result.members, result.target
    if not result.genes:
        return f"No gene could be tied directly to {target} in {count(result.samples, 'sample')}."
    if result.like_noise:
        return f"{method.label} names {count(len(members), 'gene')} for {target}, as it would for noise."
    if method.wraps in RANKERS.values():
        return f"The top {len(members)} for {target} by {method.label}: {listing(members, 8)}."
    if result.method != "auto":
        size = count(len(members), "member")
        return f"By {method.label}, the Markov blanket of {target} has {size}: {listing(members, 8)}."
    parts = [_direct(result), _programmes(result)]
    return " ".join(filter(None, reversed(parts) if leads_with_programmes(result) else parts))


def _direct(result: Blanket) -> str:
    sure = result.table["gene"][result.table["support"] >= SURE].tolist()
    groups = result.groups[(result.groups["support"] >= SURE) & ~result.groups["group"].isin(sure)]
    sizes = groups.groupby("group", sort=False).size()
    findings = sure + [f"one of {size} genes like {gene}" for gene, size in sizes.items()]
    if not findings and len(result.programmes):
        return "No single gene is surely direct."
    if not findings:
        return f"No gene is surely in the Markov blanket of {result.target}. Treat those shown as leads."
    if result.factors:
        sentence = f"Beyond hidden factors, {result.target} is tied to {listing(findings, 6)}."
    else:
        size = count(len(findings), "sure member")
        sentence = f"The Markov blanket of {result.target} has {size}: {listing(findings, 8)}."
    if unsure := len({*result.members} - {*sure, *sizes.index}):
        sentence += f" {count(unsure, 'other gene is a lead', 'other genes are leads')}."
    return sentence


def _programmes(result: Blanket) -> str:
    rows = result.programmes
    if rows.empty:
        return ""
    follows = [name for name in dict.fromkeys(rows["follows"]) if name]
    if not leads_with_programmes(result):
        ending = f", in step with {listing(follows)}" if follows else ""
        return f"It also moves with {count(len(rows), 'programme')} of many genes{ending}."
    if len(rows) == 1:
        what = f"a programme of many genes, led by {listing(rows['genes'][0][:3])}"
        ending = f", which explains {rows['explained'][0]:.0%} of it"
        ending += f" and follows {follows[0]}" if follows else ""
    else:
        what = f"{len(rows)} programmes of many genes, led by {listing(genes[0] for genes in rows['genes'])}"
        ending = f". At least one follows {listing(follows)}" if follows else ""
    return f"{result.target} moves with {what}{ending}."
