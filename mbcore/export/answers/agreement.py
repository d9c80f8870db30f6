"""Several methods' blankets for one target, side by side, as an answer."""

from dataclasses import replace

import pandas as pd

from mbcore.blankets import Blanket
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.export.answer import Answer, present
from mbcore.export.snippet import literal, repeating_call
from mbcore.figures.blanket import agreement_figure

_TABLE_CODE = [
    "members = {name: mbcore.blanket(data, **options).members for name, options in methods.items()}",
    "genes = sorted(set().union(*members.values()))",
    "table = pd.DataFrame({name: [gene in chosen for gene in genes] for name, chosen in members.items()})",
    "print(table.assign(gene=genes, votes=table.sum(axis=1)))",
]


def agreement_answer(blankets: list[Blanket], data: Dataset) -> Answer:
    """The first is the page's own, whose settings a report gives."""
    answers = {BLANKETS[each.method].label: present(each, data) for each in blankets}
    members = {name: each.members for name, each in zip(answers, blankets, strict=True)}
    genes = list(dict.fromkeys(gene for chosen in members.values() for gene in chosen))
    table = pd.DataFrame({name: [gene in chosen for gene in genes] for name, chosen in members.items()})
    table = table.assign(gene=genes, votes=table.sum(axis=1))[["gene", "votes", *members]]
    table = table.sort_values("votes", ascending=False, kind="stable", ignore_index=True)
    calls = [
        f"    {literal(name)}: {literal(repeating_call(each).options)}," for name, each in answers.items()
    ]
    return replace(
        next(iter(answers.values())),
        sentence=_sentence(table, len(members), str(blankets[0].target)),
        table=table,
        genes=table["gene"].tolist(),
        figure=lambda: agreement_figure(members),
        nodes=[],
        edges=None,
        more={},
        own_code=["import pandas as pd", "", "methods = {", *calls, "}", *_TABLE_CODE],
        more_code=[],
    )


def _sentence(table: pd.DataFrame, methods: int, target: str) -> str:
    if table.empty:
        return f"No method chooses any gene for {target}."
    most = table["votes"].max()
    agreed = listing(table["gene"][table["votes"] == most], 6)
    if most == methods:
        others = (table["votes"] < most).sum()
        rest = f" They differ on {count(others, 'more gene')}." if others else ""
        return f"Every method chooses {agreed} for {target}.{rest}"
    return (
        f"No gene is chosen for {target} by all {methods} methods. The most agreed on, by {most}: {agreed}."
    )
