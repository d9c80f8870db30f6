"""Total effects from a graph with undirected edges: local IDA (Maathuis, Kalisch and Bühlmann, 2009).

A gene's total effect on the target is its coefficient when the target is regressed on the gene and the
gene's parents. Undirected edges leave several possible sets of parents, and so a range of effects.
"""

from collections import defaultdict
from collections.abc import Iterator

import networkx as nx
import numpy as np
import pandas as pd

from mbcore.core.compute import Floats
from mbcore.data.variables import Variables

_BATCH_VALUES = 2**22
_SINGULAR = 1e-9  # of a variance of 1


def effect_bounds(variables: Variables, edges: pd.DataFrame) -> pd.DataFrame:
    """For each numeric variable, over its possible parents: gene, low, high, strength and t.

    `low` and `high` are in units of the target for each unit of the gene. `strength` is the effect nearest
    zero in standard deviations of both, and `t` the weakest t statistic; both are 0 if the sign is open.
    """
    target = variables.target_row
    blocks = [variables.terms(row) for row in range(len(variables.names))]
    starts = np.cumsum([0, *map(len, blocks)]).tolist()
    values = np.vstack(blocks)
    spread = values.std(axis=1)
    values = values / np.where(spread, spread, 1)[:, None]

    possible = _Neighbourhoods(edges, variables.position)
    models: dict[int, list[list[int]]] = defaultdict(list)  # by width: gene, its parents, target
    fits = [np.empty((0, 3))]
    for gene in np.flatnonzero(variables.levels == 0).tolist():
        for parents in possible.parent_sets(gene) if gene != target else ():
            if target in parents:  # nothing changes its own cause
                fits.append(np.array([[starts[gene], 0, 0]]))
            else:
                rows = [
                    row for each in (gene, *parents, target) for row in range(starts[each], starts[each + 1])
                ]
                models[len(rows)].append(rows)
    for width, group in models.items():
        batches = np.array_split(np.array(group), 1 + len(group) * width * variables.samples // _BATCH_VALUES)
        fits += [
            np.column_stack([batch[:, 0], *_regress(values[batch], variables.design.effective_samples)])
            for batch in batches
        ]

    table = pd.DataFrame(np.vstack(fits), columns=["row", "effect", "t"]).groupby("row")
    least, most = table.min(), table.max()
    rows = least.index.to_numpy(int)
    nearest = (least.clip(lower=0) - most.clip(upper=0)).reset_index(drop=True)
    units = spread[starts[target]] / spread[rows]
    return pd.DataFrame(
        {
            "gene": np.array(variables.names, object)[np.searchsorted(starts, rows)],
            "low": least["effect"].to_numpy() * units,
            "high": most["effect"].to_numpy() * units,
            "strength": nearest["effect"],
            "t": nearest["t"],
        }
    )


class _Neighbourhoods:
    def __init__(self, edges: pd.DataFrame, position: dict[str, int]) -> None:
        self.skeleton = nx.empty_graph(len(position))
        self.ends: dict[tuple[int, str], list[int]] = defaultdict(list)
        for source, target, kind in edges[["source", "target", "kind"]].to_numpy().tolist():
            tail, head = position[source], position[target]
            self.skeleton.add_edge(tail, head)
            self.ends[head, kind].append(tail)
            if kind != "directed":
                self.ends[tail, kind].append(head)

    def parent_sets(self, gene: int) -> Iterator[list[int]]:
        """Undirected edges may point in if that makes no new collider; of conflicts, none, one or all."""
        certain, disputed = self.ends[gene, "directed"], self.ends[gene, "conflict"]
        free = [
            each for each in self.ends[gene, "undirected"] if all(p in self.skeleton[each] for p in certain)
        ]
        singles = [[each] for each in free]
        cliques = nx.enumerate_all_cliques(self.skeleton.subgraph(free)) if len(free) > 1 else singles
        doubts = [[], *([each] for each in disputed)]
        if len(disputed) > 1:
            doubts.append(disputed)
        choices: list[list[int]] = [[], *cliques]
        return ([*certain, *clique, *doubt] for clique in choices for doubt in doubts)


def _regress(rows: Floats, worth: int) -> tuple[Floats, Floats]:
    """In each model, the first row's coefficient and t statistic when the last is regressed on the rest."""
    _, width, samples = rows.shape
    gram = rows @ rows.transpose(0, 2, 1) / samples
    for parent in range(1, width - 1):  # sweep out the parents, passing over any that repeats the others
        pivot = gram[:, parent, parent, None]
        weights = np.divide(gram[:, parent], pivot, np.zeros((len(gram), width)), where=pivot > _SINGULAR)
        gram -= gram[:, :, parent, None] * weights[:, None, :]
    own, shared, left = gram[:, 0, 0], gram[:, 0, -1], gram[:, -1, -1]
    # A gene that its parents determine was never seen to move alone, so the data shows no effect.
    effect = np.divide(shared, own, np.zeros(len(gram)), where=own > _SINGULAR)
    noise = np.maximum(left - effect * shared, _SINGULAR)
    return effect, effect * np.sqrt(np.maximum(own, 0) * max(worth - width, 0) / noise)
