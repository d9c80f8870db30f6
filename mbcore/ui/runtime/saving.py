"""The visitor's study as a .mbcore file, and such a file as their study."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

from mbcore.core.errors import DataError
from mbcore.core.methods.preparation import STEPS
from mbcore.core.result import Result
from mbcore.data.dataset import Dataset
from mbcore.data.targets import Target
from mbcore.export.answer import present
from mbcore.export.study import SavedStudy, study_bytes
from mbcore.ui.runtime.session import session, tab
from mbcore.ui.runtime.state import OwnSets, PreparationChoices, SavedResult, Session, Source

# For a study that was saved outside the dashboard: each function's page, and the control of its method.
_VIEWS = {
    "rank": ("Ranked genes", "ranker"),
    "blanket": ("Markov blanket", "method"),
    "pc": ("Causal graph", "graph_method"),
    "graph": ("Causal graph", "graph_method"),
}


def study_writer(data: Dataset, result: Result | None = None) -> Callable[[], bytes]:
    """Writes the study as it is now, whenever it is called. `data` is what `result` was computed from."""
    current = session()
    settings = {
        "page": tab().page,
        "target": current.target,  # a view may analyse another, such as the gene that it is centred on
        "controls": dict(current.controls),
        "preparation": current.preparation.options(),
        "gene_sets": current.gene_sets and current.gene_sets._asdict(),
        "cohort_key": current.cohort and current.cohort.key,
    }
    chosen = current.target if isinstance(current.target, Target) else None
    analyses = dict(current.analyses.latest) if data is current.analyses.data else None
    study = SavedStudy(
        data,
        result,
        result.outcome if result else chosen,
        current.source.data,
        settings,
        analyses,
        current.cohort.data if current.cohort else None,
    )
    return partial(study_bytes, study)


def reopened(study: SavedStudy) -> tuple[Session, str]:
    """The session that a file describes, and the title of the page that shows its result."""
    try:
        settings = study.settings if study.as_read else _settings_of(study)
        opened, page = _session_of(study, settings), str(settings["page"])
    except (KeyError, TypeError, AttributeError):
        raise DataError("The dashboard's settings in this study are damaged. Save it again.") from None
    if study.analyses is not None:
        analyses = opened.analyses
        analyses.data, analyses.saved, analyses.latest = study.data, study.analyses, dict(study.analyses)
    elif study.result:
        opened.saved_result, page = SavedResult(study.result, study.data, page), "Data"
        opened.controls.pop("data_view", None)
    return opened, page


def _session_of(study: SavedStudy, settings: dict[str, Any]) -> Session:
    if not isinstance(settings["target"], Target | str | None):
        raise TypeError
    opened = Session(
        Source(study.as_read or study.data, uuid4().hex),
        settings["target"],
        PreparationChoices.from_options(settings["preparation"]),
        {str(name): str(text) for name, text in settings["controls"].items()},
        saved_by=study.written_by,
    )
    if own := settings.get("gene_sets"):
        sets = {str(name): list(map(str, genes)) for name, genes in own["sets"].items()}
        opened.gene_sets = OwnSets(str(own["name"]), sets)
    if study.cohort:
        opened.cohort = Source(study.cohort, str(settings["cohort_key"]))
    return opened


def _settings_of(study: SavedStudy) -> dict[str, Any]:
    """Its data was prepared, if at all, before it was saved. Controls go by their parameters' names."""
    settings: dict[str, Any] = {"page": "Data", "controls": {}, "preparation": dict.fromkeys(STEPS, False)}
    result, settings["target"] = study.result, study.target or study.data.target
    view = _VIEWS.get(present(result, study.data).function) if result else None
    if result and view and not result.parameters.get("among"):  # a list that no control can be set to
        given = result.parameters
        arrows = [[*pair, rule] for rule in ("required", "forbidden") for pair in given.get(rule, ())]
        tiers = [[gene, str(tier)] for tier, genes in enumerate(given.get("tiers", ()), 1) for gene in genes]
        knowledge = {"arrows": json.dumps(arrows), "tiers": json.dumps(tiers)}
        near = {"near": given.get("around") is not None}
        settings |= {"page": view[0], "controls": {**given, **knowledge, **near, view[1]: result.method}}
    return settings
