"""Why an edge is drawn, in plain words."""

from mbcore.blankets import Blanket
from mbcore.figures.blanket import trusted_roles
from mbcore.graphs import Graph

_ROLES = {
    "parent": "{gene} is a parent of {target}: the data fit best if it acts on {target} directly.",
    "child": "{gene} is a child of {target}: the data fit best if {target} acts on it directly.",
    "neighbour": "The data fit best if {gene} and {target} are linked directly, in either direction.",
    "spouse": "{gene} and {target} both act on {via}, so once that is known each tells about the other.",
    "member": "The method chose {gene} for {target}, but cannot tell if it is a parent, child or spouse.",
}


def reason(result: Blanket | Graph, a: str, b: str) -> str:
    if isinstance(result, Graph):
        return result.why(a, b)
    member = trusted_roles(result).set_index("gene", drop=False).loc[b if a == result.target else a]
    sentence = _ROLES[member["role"]].format(
        gene=member["gene"], via=member["via"] or "a third gene", target=result.target
    )
    return sentence + (
        f" Its support as a member is {member['support']:.0%}." if member["support"] >= 0 else ""
    )
