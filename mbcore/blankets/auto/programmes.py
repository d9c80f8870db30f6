"""Programmes: the part of the hidden factors that moves with the target."""

import numpy as np
import pandas as pd
from scipy.special import expit, fdtrc, logsumexp

from mbcore.blankets.auto import constants
from mbcore.blankets.auto.background import Background
from mbcore.blankets.auto.regression import Regression
from mbcore.blankets.result import SURE, Programme
from mbcore.core.compute import CACHED, Floats, in_threads, spans
from mbcore.data.design import Design, indicators, names_a_group
from mbcore.data.factors import Spectrum
from mbcore.data.features import unit
from mbcore.data.targets import MOST_CLASSES
from mbcore.data.variables import Variables

MOST_GENES = 50
_LEADING = 0.7  # of the first gene's closeness
_FOLLOWS, _BY_CHANCE = 0.25, 0.001  # the share that an annotation must explain, and its p-value


def programmes(
    variables: Variables, model: Regression, spectrum: Spectrum, members: list[int]
) -> list[Programme]:
    """One for a number or two classes; otherwise one for each class that the factors set apart.

    A target that follows the factors only because these `members` do has none.
    """
    design, factors = variables.design, spectrum.factors(variables.design.df)
    shared = Background.of_genes(spectrum, design.df)
    backgrounds = Background(factors, shared.excess[: len(factors)]).at_each_strength()
    moving = []
    for label, row in _contrasts(variables, model):
        alone, beside = (
            constants.HUMILITY
            * np.array([each.likelihood(row[None], model.rows(given), design.df) for each in backgrounds])
            for given in ([], members)
        )
        support = min(_support(alone), _support(beside))
        if support < SURE or not _beats_shuffles(row, factors, design):
            continue
        along = factors @ row
        score = unit((backgrounds[1 + alone[1:].argmax()].shared * along @ factors)[None], design)[0]
        moving.append((label, row, score, support, along))
    if not moving:
        return []
    found = []
    correlations = _correlations(variables, [each for _, row, score, *_ in moving for each in (score, row)])
    for place, (label, _, score, support, along) in enumerate(moving):
        genes = _leading(variables, correlations[:, 2 * place : 2 * place + 2])
        explained = _adjusted_share(float(along @ along), len(factors), design.df)
        name = f"{genes[0]} programme" + (f" of {label}" if label else "")
        found.append(Programme(name, support, genes, explained, _followed(score, variables)))
    return sorted(found, key=lambda each: (-round(each.explained, 9), each.programme))


def _contrasts(variables: Variables, model: Regression) -> list[tuple[str, Floats]]:
    """The target as rows of length one, each with the class that it sets apart if there are several."""
    target, design = variables.target_row, variables.design
    if variables.levels[target] <= 2:
        return [("", unit(model.rows([target]), design)[0])]
    codes = variables.values[target]
    labels = variables.shown(target).groupby(codes).first().astype(str)
    return list(zip(labels, unit(indicators(codes), design), strict=True))


def _support(fits: Floats) -> float:
    """The chance that the strength of the factors is not the first, which is zero."""
    return float(expit(logsumexp(fits[1:], b=constants.PROGRAMME_ODDS / len(fits[1:])) - fits[0]))


def _beats_shuffles(row: Floats, factors: Floats, design: Design) -> bool:
    """A rare class is far from normal, and may coincide with a few odd samples."""
    orders = design.shuffles(constants.SHUFFLES, np.random.default_rng(0))
    rows = np.vstack([row, design.shuffled(row[None], orders)[0]])
    shares = np.square(rows @ factors.T).cumsum(axis=1) / np.sqrt(np.arange(1, len(factors) + 1))
    return bool(np.mean(shares.max(axis=1) >= shares[0].max() - 1e-9) <= constants.FALSE_ALARMS)


def _correlations(variables: Variables, rows: list[Floats]) -> Floats:
    """Variables × these rows of length one, from a single pass over the table."""
    values, columns = variables.values, np.transpose(rows)
    parts = spans(len(values), CACHED // variables.samples)
    return np.vstack(in_threads(lambda part: unit(values[part], variables.design) @ columns, parts))


def _leading(variables: Variables, correlations: Floats) -> list[str]:
    """The genes that correlate with both a programme and the target, those closest to the target first."""
    genes = np.setdiff1d(np.flatnonzero(variables.levels == 0), [variables.target_row], assume_unique=True)
    correlations = correlations[genes]
    closeness = (np.abs(correlations).min(axis=1) * (correlations.prod(axis=1) > 0)).round(9)
    best = np.argsort(-closeness, kind="stable")[:MOST_GENES]
    best = best[closeness[best] >= _LEADING * closeness.max()]
    order = np.argsort(-np.abs(correlations[best, 1]).round(9), kind="stable")
    return [variables.names[gene] for gene in genes[best[order]]]


def _followed(score: Floats, variables: Variables) -> str:
    """The annotation that explains most of the programme, if any explains much."""
    dataset, design, shares = variables.dataset, variables.design, {"": _FOLLOWS}
    own = variables.outcome.columns if variables.outcome else ()
    target = variables.contrasts(variables.target_row)
    categories = [variables.names[row] for row in np.flatnonzero(variables.levels)]
    for name in sorted({*dataset.annotations, *categories} & set(dataset.frame) - {*own}):
        terms = _terms(dataset.frame[name].iloc[variables.rows])
        if not 0 < len(terms) <= design.df / 3 or not (used := len(span := design.span(terms))):
            continue
        if np.allclose(span @ target.T @ target, span) and not names_a_group(name):
            continue  # the target under other labels; a batch that coincides with it is worth knowing
        share, left = min(np.square(span @ score).sum(), 1 - 1e-12), design.df - used
        if fdtrc(used, left, share / used / ((1 - share) / left)) < _BY_CHANCE:
            shares[name] = round(_adjusted_share(share, used, design.df), 9)
    return max(shares, key=shares.__getitem__)


def _terms(column: pd.Series) -> Floats:
    """A number's ranks, or a row for each label."""
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > MOST_CLASSES:
        return column.rank(pct=True).fillna(0.5).to_numpy(float)[None]
    return indicators(pd.factorize(column)[0])[1:]


def _adjusted_share(share: float, terms: int, df: int) -> float:
    """R², less what so many terms would explain by chance."""
    return max(0.0, 1 - (1 - share) * df / (df - terms))
