"""Python source that reproduces a result."""

from typing import Any

from mbcore.core.methods.rankers import MODERATED
from mbcore.data.dataset import Call
from mbcore.data.targets import as_target
from mbcore.export.answer import Answer


def snippet(answer: Answer) -> str:
    """Names go in as `repr`, so whatever they hold stays a string."""
    result = answer.result
    lines = ["import mbcore", ""]
    if not answer.data.recipe or answer.data.recipe[0].function in ("prepare", "take"):
        lines.append("# data is your DataFrame")
    for call in answer.data.recipe:
        owner = "data" if call.function == "take" else "mbcore"
        lines.append(f"data = {owner}.{call.function}({_arguments(call, call.function == 'prepare')})")
    options = {"target": result.target, **result.parameters}
    if answer.function in ("rank", "blanket") and answer.method is not MODERATED:
        options["method"] = result.method
    options = _shortened(options, answer.data.genes)
    if result.outcome and result.outcome != as_target(answer.data, result.outcome.name):
        options["target"] = _Source(f"mbcore.{result.outcome!r}")
    arguments = _arguments(Call(answer.function, (), options), takes_data=True)
    lines.append(f"result = mbcore.{answer.function}({arguments})")
    if answer.least_frequency is None:
        lines.append(f"print(result.{'edges' if answer.function == 'pc' else 'table'})")
    else:
        lines.append(f"edges = mbcore.with_support(result.edges, mbcore.edge_stability({arguments}))")
        lines += [f"edges = edges[edges['frequency'] >= {answer.least_frequency}]", "print(edges)"]
    return "\n".join([*lines, ""])


class _Source(str):
    """Goes into the snippet as it is."""

    __repr__ = str.__str__


def _shortened(options: dict[str, Any], genes: list[str]) -> dict[str, Any]:
    """An arrow forbidden between the target and every gene is one expression, not 20,000 pairs."""
    target, forbidden = options["target"], set(options.get("forbidden", ()))
    for way, pair in ((1, f"({target!r}, gene)"), (-1, f"(gene, {target!r})")):
        every = {(target, gene)[::way] for gene in genes if gene != target}
        if every and every <= forbidden:
            rest = f" + {sorted(forbidden - every)!r}" if forbidden - every else ""
            return options | {
                "forbidden": _Source(f"[{pair} for gene in data.genes if gene != {target!r}]{rest}")
            }
    return options


def _arguments(call: Call, takes_data: bool) -> str:
    options = [f"{name}={value!r}" for name, value in call.options.items() if value not in (None, (), [])]
    arguments = [*map(repr, call.arguments), *options]
    return ", ".join(["data", *arguments] if takes_data else arguments)
