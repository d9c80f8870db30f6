"""From a dataset to `Variables`, with the one policy for awkward columns and for the study's design.

Samples without a target are left out. Identifiers, constant and mostly missing columns are set aside.
Other gaps take the column's median, or its commonest category. Columns are sorted by name, so that
their order in the table never changes a result.
"""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from mbcore.core.compute import Ints
from mbcore.core.errors import DataError
from mbcore.core.notes import Caveat, DataNote, Note
from mbcore.core.text import count, listing
from mbcore.data import repeats
from mbcore.data.dataset import Dataset, as_dataset
from mbcore.data.design import Design, Untestable, group_means, varies_within
from mbcore.data.equivalents import equivalent_rows
from mbcore.data.numeric import as_rows, fill_gaps, recode, survey
from mbcore.data.targets import Target, as_target
from mbcore.data.targets.labels import names_a_reference
from mbcore.data.variables import Variables

MOST_MISSING = 0.5
FEWEST_SAMPLES = 4
_DIGITS = 11  # kept of a residual, so that values that were tied before adjusting are tied after it
_MOST_NAMED = 6  # of a group of equivalent columns


def encode(data: Dataset | pd.DataFrame, target: str | Target | None = None) -> Variables:
    """The genes, the added candidates and the target of `data`, under its design, ready for a method."""
    variables = read_variables(data, target)
    if variables.dataset.individual:
        variables = _one_observation_each(variables)
    if not variables.design.is_plain:
        variables = adjusted(_without_lone_samples(variables))
    _require_enough(variables)
    groups = [[variables.names[row] for row in group] for group in equivalent_rows(variables.values)]
    variables = replace(variables, equivalents=groups)
    if not groups or variables.few:
        return variables
    named = listing(
        " = ".join(group if len(group) <= _MOST_NAMED else [*group[:_MOST_NAMED], "…"]) for group in groups
    )
    return _noted(variables, f"These columns are equivalent, so the data cannot tell them apart: {named}.")


def read_variables(data: Dataset | pd.DataFrame, target: str | Target | None) -> Variables:
    """One value a sample, as in the table: nothing is yet averaged or adjusted."""
    dataset = as_dataset(data)
    notes: list[Note] = [] if dataset is data else list(map(DataNote, dataset.notes))
    if "reduce" in dataset.steps:  # unlike the other steps, it changes which answers are possible
        notes.append(Caveat(dataset.steps["reduce"].text))
    outcome = None if target is None else as_target(dataset, target)
    names = [*dataset.genes, *dataset.candidates]
    if outcome:
        own = outcome.columns
        names = [outcome.name, *(name for name in names if name not in own)]
    names = sorted(dict.fromkeys(names))
    values, is_category = as_rows(dataset.frame, names, skip=outcome.name if outcome else None)
    rows, design = np.arange(len(dataset.frame)), dataset.design or Design.independent(len(dataset.frame))
    if outcome:
        column, row = outcome.read(dataset), names.index(outcome.name)
        is_category[row] = isinstance(column.dtype, pd.CategoricalDtype)
        values[row] = column.array.codes if is_category[row] else column
        notes += outcome.remarks(dataset)
        if (unknown := pd.isna(column.array)).any():
            rows = np.flatnonzero(~unknown)
            values, column, design = values.take(rows, axis=1), column.iloc[rows], design.take(rows)
        notes += outcome.review(column)
    _require_samples(len(rows))
    levels = is_category.astype(np.int64)
    return _cleaned(Variables(names, values, levels, outcome, design, dataset, rows, len(rows), [], notes))


def _cleaned(variables: Variables) -> Variables:
    """Fill gaps and count each category's levels, in place, and set aside what cannot be used."""
    values, levels, samples = variables.values, variables.levels, variables.samples
    gaps, varies = survey(values, levels > 0)
    sparse = gaps > MOST_MISSING * samples
    for row in np.flatnonzero((gaps > 0) & ~sparse).tolist():
        fill_gaps(values[row], levels[row] > 0)
    categories = np.flatnonzero((levels > 0) & ~sparse)
    levels[categories] = recode(values, categories)
    labels = varies & (levels == samples - gaps) & ~sparse
    filled = gaps[varies & ~sparse & ~labels]
    variables = _set_aside(
        variables,
        {
            "missing in most samples": sparse,
            "with one value in every sample": ~varies & ~sparse,
            "with a different label for every sample": labels,
        },
    )
    if not filled.any():
        return variables
    return _noted(
        variables,
        f"Filled {count(int(filled.sum()), 'missing value')} in {count(int((filled > 0).sum()), 'column')} "
        "with the column's median or commonest category.",
    )


def _one_observation_each(variables: Variables) -> Variables:
    """Average an individual's repeats, and block by individual if the target varies within them."""
    name, target, individuals = variables.dataset.individual, variables.target, variables.design.units
    if individuals.max() + 1 == variables.samples:
        return variables
    if target is None:
        plan = repeats.arrange(individuals, variables.values, is_class=False, is_measured=True)
    else:
        is_class = bool(variables.levels[target])
        is_gene = not is_class and variables.names[target] in variables.dataset.genes
        plan = repeats.arrange(individuals, variables.values[[target]], is_class, is_gene)
    if plan.within:
        variables = replace(variables, design=variables.design.blocked_by(individuals))
        how = f"Samples are compared within each {name}."
    else:
        how = f"Samples are compared between one {name} and another."
    if left_out := int((~plan.kept).sum()):
        how += f" Where a {name} has several classes the rarest is used, without {count(left_out, 'sample')}."
        variables = _of_samples(variables, np.flatnonzero(plan.kept))
    if (observations := int(plan.observations.max()) + 1) < variables.samples:
        if not plan.within:
            _require_alike(variables, plan.observations)
        how += f" Repeats were averaged, which turned {variables.samples:,} samples into {observations:,}."
        variables = _averaged(variables, plan.observations)
    return _cleaned(_noted(variables, how))


def _require_alike(variables: Variables, groups: Ints) -> None:
    """Normal tissue or a control, which only some individuals have, would dilute just their averages."""
    dataset = variables.dataset
    for name, column in dataset.frame[dataset.annotations].select_dtypes(exclude="number").items():
        references = [label for label in column.dropna().unique() if names_a_reference(label)]
        if not references:
            continue
        is_reference = column.isin(references)
        kinds = np.array([is_reference, ~is_reference & column.notna()], float)[:, variables.rows]
        has_reference, has_other = group_means(kinds, groups) > 0
        mixed = np.count_nonzero(has_reference & has_other)
        if mixed and (has_other & ~has_reference).any() and variables.design.residuals(kinds[:1]).any():
            raise DataError(
                f"Each {dataset.individual} counts once here, but for {mixed:,} of them that would average "
                f"{listing(map(str, references), 2)} with other kinds of sample. Prepare the data with only "
                f"one kind of {name}, or adjust for {name}."
            )


def _averaged(variables: Variables, groups: Ints) -> Variables:
    mixed = variables.levels > 0
    mixed[mixed] = varies_within(variables.values[mixed], groups)
    variables = _set_aside(variables, {"whose label differs between the samples that were averaged": mixed})
    return replace(
        variables,
        values=variables.design.means(variables.values, groups),
        design=variables.design.averaged(groups),
        rows=variables.rows[np.unique(groups, return_index=True)[1]],
    )


def _without_lone_samples(variables: Variables) -> Variables:
    lone = variables.design.lone
    _require_samples(variables.design.effective_samples, variables)
    if not lone.any():
        return variables
    note = f"Left out {count(int(lone.sum()), 'sample')} with no other of the same {_factors(variables)}."
    return _cleaned(_noted(_of_samples(variables, np.flatnonzero(~lone)), note))


def adjusted(variables: Variables) -> Variables:
    """Each number becomes its mean plus its residual, in place. Categories are adjusted in their `terms`."""
    values, numbers = variables.values, np.flatnonzero(variables.levels == 0)
    explained = np.zeros(len(values), bool)
    for rows in np.array_split(numbers, 1 + values.size // 2**20):  # bounds the working copies
        left = variables.design.residuals(values[rows])
        sizes = np.abs(left).max(axis=1, keepdims=True)
        explained[rows] = sizes[:, 0] == 0
        left = np.round(left / np.where(sizes, sizes, 1), _DIGITS) * sizes
        values[rows] = left + values[rows].mean(axis=1, keepdims=True)
    for row in np.flatnonzero(variables.levels).tolist():
        explained[row] = not variables.terms(row).any()
    return _set_aside(
        variables, {f"that {_factors(variables) or 'a hidden factor'} explains entirely": explained}
    )


def of_samples(variables: Variables, samples: Ints) -> Variables:
    """Without the variables that do not vary among these samples."""
    return _cleaned(_of_samples(variables, samples))


def _of_samples(variables: Variables, samples: Ints) -> Variables:
    return replace(
        variables,
        values=variables.values.take(samples, axis=1),
        design=variables.design.take(samples),
        rows=variables.rows[samples],
        used=variables.used - (variables.samples - len(samples)),
    )


def _set_aside(variables: Variables, reasons: dict[str, np.ndarray]) -> Variables:
    gone = np.any(list(reasons.values()), axis=0)
    if not gone.any():
        return variables
    if variables.target is not None and gone[variables.target]:
        raise Untestable(_why_untestable(variables))
    for reason, rows in reasons.items():
        if found := list(compress(variables.names, rows)):
            variables = _noted(
                variables, f"Set aside {count(len(found), 'column')} {reason}: {listing(found)}."
            )
    return variables.only(~gone)


def _why_untestable(variables: Variables) -> str:
    name, dataset = variables.names[variables.target_row], variables.dataset
    if not dataset.design:
        return f"The target {name} varies only by rounding error. Choose a target that varies."
    if not dataset.adjusted and not dataset.individual:
        return (
            f"Library size determines {name}. Choose another target, or switch off the counting noise step."
        )
    if not dataset.adjusted:
        return f"The target {name} cannot be compared once each {dataset.individual} counts only once."
    return (
        f"{_factors(variables)} determines {name}, so nothing of the target is left after adjusting for it. "
        "Stop adjusting for it. If it names the patient or donor of repeated samples, declare it as the "
        "individual instead."
    )


def _require_enough(variables: Variables) -> None:
    _require_samples(variables.design.effective_samples, variables)
    if len(variables.names) < 2:
        raise DataError(
            " ".join(["At least two columns that vary between samples are needed.", *variables.notes])
        )


def _require_samples(samples: int, under: Variables | None = None) -> None:
    if samples < FEWEST_SAMPLES:
        after = f"After allowing for {_factors(under)}, only the worth of" if under else "Only"
        raise Untestable(
            f"{after} {count(samples, 'sample')} can be used; at least {FEWEST_SAMPLES} are needed."
        )


def _factors(variables: Variables) -> str:
    dataset = variables.dataset
    depth = "library size" if "depth" in dataset.steps and not dataset.individual else None
    return listing(dict.fromkeys(filter(None, [*dataset.adjusted, dataset.individual, depth])))


def _noted(variables: Variables, note: str) -> Variables:
    return replace(variables, notes=[*variables.notes, DataNote(note)])
