"""Where labels go so that they do not pile up."""

from collections.abc import Iterable, Mapping

import numpy as np

from mbcore.core.compute import Floats
from mbcore.figures import theme
from mbcore.figures.layout import Places

_SIDES = {
    "top center": (0, 1),
    "bottom center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
    "top right": (1, 1),
    "top left": (-1, 1),
    "bottom right": (1, -1),
    "bottom left": (-1, -1),
}
_DIRECTIONS = np.array(list(_SIDES.values()), float)
_UNIT = _DIRECTIONS / np.linalg.norm(_DIRECTIONS, axis=1, keepdims=True)
_LETTER, _CAPITAL, _LINE, _LEADING = 8.4, 9.8, 14, 18  # pixels, at a font size of 14
_SPOTS_ON_A_LINK = 24
_LEADER = 16  # pixels from a point to its label


def half_size(label: str) -> Floats:
    lines = label.split("\n")
    widest = max(sum(_CAPITAL if letter.isupper() else _LETTER for letter in line) for line in lines)
    return np.array([widest, _LINE + (len(lines) - 1) * _LEADING]) / 2


def label_sides(
    labels: Mapping[str, str], places: Places, links: Iterable[tuple[str, str]], pixels: float, radius: float
) -> dict[str, str]:
    """For each label that fits, the side of its node that is clearest of edges. Earlier labels come first.

    `pixels` is the length of one unit of `places` on the screen, and `radius` that of a node.
    """
    at = {name: np.multiply(places[name], pixels) for name in labels}
    ends = np.reshape([(at[a], at[b]) for a, b in links], (-1, 2, 2))
    spots = np.linspace(ends[:, 0], ends[:, 1], _SPOTS_ON_A_LINK).reshape(-1, 2)
    across = [pixels * x for x, _ in places.values()] or [0]
    middle = (min(across) + max(across)) / 2
    roomy = pixels > 25  # otherwise only a few are named, and they may cover the dots of other nodes
    taken = np.array([[*point, radius * 0.7, radius * 0.7] for point in at.values() if roomy]).reshape(-1, 4)
    sides: dict[str, str] = {}
    for name in list(labels)[: 400 if roomy else 25]:
        half = half_size(labels[name])
        centres = at[name] + _DIRECTIONS * half + _UNIT * (radius + 2)
        cut_off = abs(centres[:, 0] - middle) + half[0] > theme.width() / 2 - 4
        clash = cut_off | (_hits(centres, half + taken[:, 2:], taken[:, :2]) > 0)
        if clash.all() and sides:  # the first is always named
            continue
        near = spots[abs(spots[:, 1] - at[name][1]) < radius + 2 * _LINE]
        # A label that nearly touches another, or another node, would seem to belong to it.
        close = _hits(centres, half + taken[:, 2:] + 9, taken[:, :2])
        cost = 3 * _hits(centres, half + 3, near) + 6 * close
        best = int(np.argmin(np.where(clash, np.inf, cost)))
        sides[name] = list(_SIDES)[best]
        taken = np.vstack([taken, [*centres[best], *half]])
    return sides


def label_offsets(named: Mapping[str, Floats], others: Floats, size: Floats) -> dict[str, Floats]:
    """For each label that fits, the pixels from its point to its middle, where it covers the fewest `others`.

    Points are in pixels, in a plot of this `size`. Earlier labels come first.
    """
    taken = np.array([[*point, 7, 7] for point in named.values()]).reshape(-1, 4)
    offsets = {}
    for name, point in named.items():
        half = half_size(name)
        steps = np.vstack([_DIRECTIONS * half + _UNIT * _LEADER * reach for reach in (1, 2.5, 4)])
        centres = point + steps
        outside = ((centres < half) | (centres > size - half)).any(axis=1)
        clash = outside | (_hits(centres, half + taken[:, 2:] + 2, taken[:, :2]) > 0)
        if not clash.all():
            best = np.argmin(np.where(clash, np.inf, _hits(centres, half + 2, others)))
            offsets[name] = steps[best]
            taken = np.vstack([taken, [*centres[best], *half]])
    return offsets


def _hits(centres: Floats, reach: Floats, points: Floats) -> np.ndarray:
    """For each of the centres, how many points lie within reach both across and up."""
    return (abs(centres[:, None] - points) < reach).all(axis=2).sum(axis=1)
