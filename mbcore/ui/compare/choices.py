"""The Compare page's choices: the data to test on, the targets, the methods and the sample sizes."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import streamlit as st

from mbcore.data.dataset import Dataset
from mbcore.data.examples import EXAMPLES, example
from mbcore.evaluation.experiments import POOL, SIZES
from mbcore.evaluation.selection import CONTENDERS, DEFAULT_METHODS
from mbcore.evaluation.truths import linked_targets, several_targets
from mbcore.ui.runtime.session import session, visit_state
from mbcore.ui.runtime.study import Study, current_study
from mbcore.ui.widgets.controls import control, reset_control, several

STEPS = (25, 50, 100, 200, 300, 400, 500, 1000, 2000)
_LOADED = "loaded"


@dataclass
class _LastCompared:
    data_and_target: tuple[str, str | None] | None = None


def testbed() -> Study:
    """The loaded data, or a bundled network chosen for this page alone. Simulations get a large pool."""
    current = session()
    link = current.source.example or {}
    loaded = EXAMPLES.get(link.get("example", ""))
    labels = {_LOADED: loaded.label if loaded else f"Your data: {current.source.data.name}"}
    labels |= {name: each.label for name, each in EXAMPLES.items() if each.simulated and each is not loaded}
    hint = "A bundled network has a known answer. Choosing one here leaves your own data loaded."
    name = control(
        st.selectbox, "testbed", "Test on", list(labels), _LOADED, format_func=labels.get, help=hint
    )
    if name != _LOADED:
        data = _simulated(name)
        return Study.of(data, data.target, name, public=True)
    if loaded and loaded.simulated:
        options = {option: link[option] for option in ("seed", "p", "neighbours") if option in link}
        data = _simulated(loaded.name, **options)
        return Study.of(data, current.target, repr((loaded.name, options)), public=True)
    return current_study() or st.stop()


def targets_control(study: Study) -> list[str]:
    linked = linked_targets(study.data)
    names = {quote(name): name for name in linked}  # `several` keeps its keys between commas
    first = [name for name in linked if name == study.target_name] or several_targets(study.data)
    last, now = visit_state(_LastCompared), (study.data.name, study.target_name)
    if last.data_and_target not in (None, now):
        reset_control("targets")
    last.data_and_target = now
    return [names[key] for key in several("targets", "Targets", names, [quote(name) for name in first])]


def methods_control() -> list[str]:
    labels = {name: each.label for name, each in CONTENDERS.items()}
    return several("compared_methods", "Methods", labels, list(DEFAULT_METHODS))


def sizes_control(data: Dataset) -> list[int]:
    def capped(sizes: tuple[int, ...]) -> list[str]:
        return list(dict.fromkeys(str(min(size, len(data.frame))) for size in sizes))

    chosen = several("sizes", "Sample sizes", {size: size for size in capped(STEPS)}, capped(SIZES))
    return sorted(map(int, chosen))


@lru_cache(maxsize=3)
def _simulated(name: str, **options: Any) -> Dataset:
    return example(name, POOL, **options)
