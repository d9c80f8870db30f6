"""A blanket as an answer."""

from mbcore.blankets import Blanket
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.rankers import RANKERS
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.export.answer import Answer, directed, known_blanket, present
from mbcore.figures.blanket import blanket_edges, blanket_figure


@present.register
def _blanket(result: Blanket, data: Dataset) -> Answer:
    method, members, target = BLANKETS[result.method], result.members, str(result.target)
    if not members:
        sentence = f"No gene could be tied directly to {target} in {count(result.samples, 'sample')}."
    elif method.wraps in RANKERS.values():
        sentence = f"The top {len(members)} for {target} by {method.label}: {listing(members, 8)}."
    else:
        sentence = (
            f"The Markov blanket of {target} has {count(len(members), 'member')}: {listing(members, 8)}."
        )
    more = {"Near misses": result.near_misses, "Stand-ins": result.stand_ins}
    return Answer(
        data,
        result,
        "blanket",
        method,
        sentence,
        directed(result.table, result, data),
        members,
        lambda: blanket_figure(result, known_blanket(data, target)),
        [target, *members],
        blanket_edges(result),
        {title: table for title, table in more.items() if len(table)},
    )
