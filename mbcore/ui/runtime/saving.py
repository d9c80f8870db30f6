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
from mbcore.ui.runtime.state import PreparationChoices, Session, Source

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
    }
    chosen = current.target if isinstance(current.target, Target) else None
    target = result.outcome if result else chosen
    return partial(study_bytes, SavedStudy(data, result, target, current.source.data, settings))


def reopened(study: SavedStudy) -> tuple[Session, str]:
    """The session that a file describes, and the title of its page."""
    try:
        settings = study.settings if study.as_read else _settings_of(study)
        controls = {str(name): str(text) for name, text in settings["controls"].items()}
        preparation = PreparationChoices.from_options(settings["preparation"])
        page, target = str(settings["page"]), settings["target"]
        if not isinstance(target, Target | str | None):
            raise TypeError
    except (KeyError, TypeError, AttributeError):
        raise DataError("The dashboard's settings in this study are damaged. Save it again.") from None
    source = Source(study.as_read or study.data, uuid4().hex)
    opened = Session(source, target, preparation, controls)
    if study.result and page == "Data":
        opened.remarks.append(f"The saved result: {present(study.result, study.data).sentence}")
    return opened, page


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
