"""Building a panel, and scoring the whole procedure by nested cross-validation."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mbcore.association.survival import follow_up_of
from mbcore.core.compute import Floats, Ints, serial_blas
from mbcore.core.errors import DataError
from mbcore.core.methods.panels import PANEL, PANEL_SIZE
from mbcore.core.notes import Caveat, Note
from mbcore.core.progress import Progress
from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.preparation.covariates import as_list, without_depth
from mbcore.data.targets import Survival, Target
from mbcore.data.targets.labels import labelled, labels_in
from mbcore.data.variables import Variables
from mbcore.genes import describe
from mbcore.prediction.locked import CAP, LockedModel
from mbcore.prediction.ordering import in_order_of_values
from mbcore.prediction.outcomes import (
    AUC,
    C_INDEX,
    R2,
    ClassOutcome,
    Outcome,
    QuantityOutcome,
    SurvivalOutcome,
    spreads,
)
from mbcore.prediction.results import Panel, is_prepared, sample_table
from mbcore.prediction.selection import FOLDS, Fit, fit

FEWEST_SAMPLES = 20
_FEWEST_UNITS = 2 * FOLDS  # independent groups of samples
_FEWEST_EVENTS = 2 * FOLDS
_LANDMARKS = 2000  # genes
_SHARED_TRAINING = 2  # each fold trains the others' models, which can double the variance of their score


def panel(
    data: Dataset | pd.DataFrame,
    target: str | Target,
    *,
    size: int | None = None,
    among: Iterable[str] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Panel:
    """Find a few genes whose weighted sum predicts the target, and score it on held-out samples.

    Parameters
    ----------
    data : Dataset or DataFrame
    target : str or Target
        Classes, a number, or survival.
    size : int, optional
        How many genes, from 1 to 20. By default it is chosen within each training split.
    among : list of str, optional
        The only genes to choose from, such as those that a second cohort has measured.
    seed : int
        Another seed draws other folds.
    progress : Progress, optional

    Returns
    -------
    Panel
        Built on all the samples. Its score is that of the same procedure on each four fifths of them.

    Raises
    ------
    DataError
        If the samples, the events or the members of a class are too few to hold some out.

    Examples
    --------
    >>> import mbcore
    >>> found = panel(mbcore.example("leukemia"), "class")
    >>> found.measure, found.score > 0.9, len(found.genes) < 10
    ('AUC', True, True)

    References
    ----------
    Ambroise and McLachlan (2002), Selection bias in gene extraction on the basis of microarray
    gene-expression data. PNAS 99:6562.
    """
    size, progress = PANEL_SIZE.check(size), progress or Progress()
    among = None if among is None else as_list(among)
    data = without_depth(data) if isinstance(data, Dataset) else data
    variables = in_order_of_values(encode(data, target).among(among).without_copies())
    outcome = _outcome(variables)
    terms, values = _terms(variables)
    features = ((values - terms[["mean"]].to_numpy()) / terms[["sd"]].to_numpy()).clip(-CAP, CAP)
    folds = variables.design.folds(FOLDS, outcome.strata, seed)
    trainings = [np.flatnonzero(folds != fold) for fold in range(FOLDS)] + [np.arange(len(outcome))]
    fits = []
    with serial_blas():
        for done, training in enumerate(trainings):
            progress.report(done / len(trainings), f"fit {done + 1} of {len(trainings)}")
            fits.append(fit(features, outcome, training, size, seed, progress))
        (*ours, final), (*simple, _) = zip(*fits, strict=True)

        sizes = pd.DataFrame({"size": np.arange(len(final.path.rows)) + 1})
        for column, each_fold in {"score": ours, "top_correlated": simple}.items():
            progress.check()
            along = _along_paths(each_fold, features, folds)
            sizes[column] = [outcome.score(each, folds).value for each in along]
    predictions = _held_out(ours, features, folds)
    score, model = outcome.score(predictions, folds), _locked(final, terms, values, variables)
    low, high = score.interval(_SHARED_TRAINING)
    samples = sample_table(variables.dataset.frame.index[variables.rows], outcome, predictions, model.labels)
    samples = samples.assign(fold=folds + 1, genes=np.array([each.size for each in ours])[folds])
    return Panel(
        method=PANEL.name,
        **variables.basis,
        parameters={"size": size, "among": among, "seed": seed},
        notes=[*variables.notes, _formula(model, outcome), *_remarks(variables)],
        measure=outcome.measure,
        score=score.value,
        low=low,
        high=high,
        predictions=samples.iloc[np.argsort(variables.rows)].reset_index(drop=True),
        classes=model.labels,
        table=_table(model, final, ours),
        sizes=sizes,
        top_correlated=outcome.score(_held_out(simple, features, folds), folds).value,
        model=model,
    )


def _outcome(variables: Variables) -> Outcome:
    row, design = variables.target_row, variables.design
    if variables.samples < FEWEST_SAMPLES:
        raise DataError(
            f"A panel is tested on samples that it has not seen, and {variables.samples} are too few to hold "
            f"some out. It needs {FEWEST_SAMPLES}."
        )
    if (groups := design.units.max() + 1) < _FEWEST_UNITS:
        raise DataError(
            f"The samples form {count(groups, 'independent group')}, too few to hold some out. "
            f"A panel needs {_FEWEST_UNITS}."
        )
    if isinstance(variables.outcome, Survival):
        time, events = follow_up_of(variables)
        if events.sum() < _FEWEST_EVENTS:
            raise DataError(f"A survival panel needs {_FEWEST_EVENTS} events, and there are {events.sum()}.")
        return SurvivalOutcome(time, design, events)
    if not variables.levels[row]:
        return QuantityOutcome(variables.values[row], design)
    shown = variables.shown(row)
    if (np.bincount(shown.cat.codes) >= FOLDS).sum() < 2:
        sizes = listing(f"{label} ({size})" for label, size in shown.value_counts().items())
        raise DataError(f"A panel needs two classes of at least {FOLDS} samples each. There are {sizes}.")
    return ClassOutcome(shown.cat.codes.to_numpy(float), design, labels_in(shown))


def _terms(variables: Variables) -> tuple[pd.DataFrame, Floats]:
    """What a panel can be made of, and its values: each number, and a flag for each class of a category."""
    others = np.delete(np.arange(len(variables.names)), variables.target_row)
    if not others.size:
        raise DataError(
            f"Every column is a copy of {variables.names[0]}, so there is nothing to predict it from."
        )
    numbers = others[variables.levels[others] == 0]
    names, values = [(variables.names[row], "") for row in numbers], [variables.values[numbers]]
    for row in others[variables.levels[others] > 0]:
        shown = variables.shown(row)
        levels = labels_in(shown)[int(variables.levels[row] == 2) :]
        names += [(variables.names[row], level) for level in levels]
        flags = (labelled(shown).to_numpy() == np.array(levels, object)[:, None]).astype(float)
        if not variables.design.is_plain:
            flags = variables.design.residuals(flags) + flags.mean(axis=1, keepdims=True)
        values.append(flags)
    rows = np.vstack(values)
    return pd.DataFrame(names, columns=["gene", "level"]).assign(
        mean=rows.mean(axis=1), sd=spreads(rows)
    ), rows


def _held_out(fits: list[Fit], features: Floats, folds: Ints) -> Floats:
    """Each sample's prediction by the fit that left it out."""
    predictions = np.empty((len(fits[0].outcome.outputs), len(folds)))
    for fold, each in enumerate(fits):
        predictions[:, folds == fold] = each.predict(features, np.flatnonzero(folds == fold), each.size)
    return predictions


def _along_paths(fits: list[Fit], features: Floats, folds: Ints) -> Floats:
    """The same at every size. Only R² needs them calibrated, since the other measures go by order."""
    predictions = np.empty((*fits[0].held_out.shape[:2], len(folds)))
    for fold, each in enumerate(fits):
        samples, sizes = np.flatnonzero(folds == fold), range(1, len(predictions) + 1)
        if each.outcome.measure == R2:
            predictions[..., samples] = [each.predict(features, samples, size) for size in sizes]
        else:
            predictions[..., samples] = each.path.sums(features, samples)
    return predictions


def _locked(final: Fit, terms: pd.DataFrame, values: Floats, variables: Variables) -> LockedModel:
    rows, data = final.path.rows[: final.size], variables.dataset
    chosen = terms.iloc[rows].reset_index(drop=True)
    chosen["symbol"] = [describe(gene, data).symbol for gene in chosen["gene"]]
    # The probes that the genes were named from. A bare number could be another table's row number.
    probes = {gene: probe for probe, gene in reversed(data.symbols.items()) if not probe.isdigit()}
    chosen["id"] = [probes.get(gene, gene) for gene in chosen["gene"]]
    numbers = terms[terms["level"] == ""].set_index("gene")[["mean", "sd"]]
    labels = final.outcome.labels if isinstance(final.outcome, ClassOutcome) else []
    landmarks = numbers[
        numbers.index.isin([*numbers.index[:: 1 + len(numbers) // _LANDMARKS], *chosen["gene"]])
    ]
    target_symbol = describe(variables.names[variables.target_row], data).symbol
    return LockedModel(
        chosen, *final.model(final.size), values[rows], landmarks, labels, target_symbol, is_prepared(data)
    )


def _table(model: LockedModel, final: Fit, folds: list[Fit]) -> pd.DataFrame:
    table = model.terms[["gene", "level"] if (model.terms["level"] != "").any() else ["gene"]].copy()
    for output, row in zip(final.outcome.outputs, model.coefficients, strict=True):
        table["coefficient" if len(model.coefficients) == 1 else f"coefficient for {output}"] = row
    chosen = [np.isin(final.path.rows[: final.size], each.path.rows[: each.size]) for each in folds]
    return table.assign(frequency=np.mean(chosen, axis=0), mean=model.terms["mean"], sd=model.terms["sd"])


def _formula(model: LockedModel, outcome: Outcome) -> Note:
    what = {
        AUC: f"the log odds of {listing(outcome.outputs, 20)}",
        C_INDEX: "the log hazard",
        R2: "the prediction",
    }
    start = listing((f"{each:.4g}" for each in model.intercepts), 20)
    return Note(
        f"For {what[outcome.measure]}, start from {start} and add each gene's coefficient times its "
        f"(value − mean) / sd, kept within ±{CAP}."
    )


def _remarks(variables: Variables) -> list[Note]:
    notes: list[Note] = [Caveat("Genes that predict need not be causes, and others may predict as well.")]
    if not variables.design.is_plain:
        data = variables.dataset
        factors = listing(dict.fromkeys(filter(None, [*data.adjusted, data.individual])))
        notes.append(Caveat(f"The score is for genes adjusted for {factors}, as new samples must be too."))
    return notes
