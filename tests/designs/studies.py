"""Simulated studies in which individuals and batches move every gene, and the target too."""

import numpy as np
import pandas as pd

import mbcore


def _layout(name, random):
    """Each sample's group, its class, and how `prepare` is told."""
    if name in ("pairs", "declared pairs"):
        groups, treated = np.repeat(np.arange(15), 2), np.tile([0, 1], 15)
    elif name == "unbalanced pairs":  # ten pairs, five treated twice, and twelve with no partner
        groups = np.r_[np.repeat(np.arange(10), 2), np.repeat(np.arange(10, 15), 3), np.arange(15, 27)]
        treated = np.r_[np.tile([0, 1], 10), np.tile([0, 1, 1], 5), np.ones(12, int)]
    elif name == "many batches":
        groups = np.repeat(np.arange(15), 4)
        treated = (random.random(60) < np.tile([0.25, 0.75], 8)[groups]).astype(int)
    elif name == "repeats between":
        groups = np.repeat(np.arange(24), random.integers(1, 6, 24))
        treated = groups % 2
    else:  # "repeats within": cells of each donor under each treatment
        groups, treated = np.repeat(np.arange(14), 8), np.tile(np.repeat([0, 1], 4), 14)
    declared = name.startswith(("repeats", "declared"))
    return groups, treated, {"individual": "donor"} if declared else {"adjust": ["donor"]}


DESIGNS = ["pairs", "declared pairs", "unbalanced pairs", "many batches", "repeats between", "repeats within"]


def study(name, seed, genes=200, effect=0.0):
    """Targets "treated" and "level". With an `effect`, gene g0 follows the first and g1 the second."""
    random = np.random.default_rng(seed)
    groups, treated, options = _layout(name, random)
    cultures = pd.factorize(2 * groups + treated)[0] if name == "repeats within" else np.arange(len(groups))
    values = 2 * random.standard_normal((groups.max() + 1, genes + 1))[groups]
    values += random.standard_normal((cultures.max() + 1, genes + 1))[cultures]
    if name == "repeats between":
        values[:, -1] = random.standard_normal(groups.max() + 1)[groups]
    level, values = values[:, -1], values[:, :-1] + 0.1 * random.standard_normal((len(groups), genes))
    values[:, 0] += effect * treated
    values[:, 1] += effect * level
    frame = pd.DataFrame(values).add_prefix("g")
    annotated = frame.assign(
        donor=[f"d{each}" for each in groups], treated=np.array(["no", "yes"])[treated], level=level
    )
    return mbcore.prepare(mbcore.Dataset(annotated, list(frame), scale="logged values"), **options)
