"""Naming the samples that lie far from the rest, and leaving them out."""

from dataclasses import dataclass, field

import streamlit as st

from mbcore.core.text import count, listing
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import FEWEST_SAMPLES
from mbcore.data.preparation.far_samples import far_samples
from mbcore.ui.markdown import plain
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.session import data_state, session, set_preparation
from mbcore.ui.runtime.study import Study

MOST_NAMED = 3  # the rest are folded away
_WHY = "A failed or mixed-up sample can make unrelated genes look linked. Keep it if it is simply unusual."


@dataclass
class _Accepted:
    samples: set[str] = field(default_factory=set)


def propose_leaving_out(source: Dataset, study: Study | None) -> None:
    """Offer any samples that look wrong."""
    if study is None or study.public:  # an example is shown as it was published
        return
    found = jobs.run(
        "far", study.key, lambda _: far_samples(source, study.data), doing="Checking the samples"
    )
    accepted = data_state(_Accepted).samples
    far = {name: why for name, why in (found or {}).items() if name not in accepted}
    if not far:
        return
    names, spare = list(far), len(study.data.frame) - FEWEST_SAMPLES
    title = f"**{count(len(far), 'sample')} far from the rest:** {plain(listing(names, MOST_NAMED))}"
    with st.container(key="far-samples"), st.expander(title, icon=":material/warning:"):
        st.markdown(_WHY)
        for name in names[:MOST_NAMED]:
            _sample(name, far[name], can_go=spare > 0)
        if len(names) > MOST_NAMED:
            with st.expander(f"{len(names) - MOST_NAMED:,} more"):
                st.text("\n".join(f"{name} {far[name]}." for name in names[MOST_NAMED:]))
        if len(names) > 1:
            with st.container(horizontal=True):
                everyone = f"Leave out all {len(names):,}"
                st.button(everyone, on_click=_leave_out, args=names, disabled=len(names) > spare)
                st.button("Keep all", type="tertiary", on_click=accepted.update, args=(names,))


def _sample(name: str, why: str, can_go: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(name)}** {why}.", width="content")
        st.button("Leave it out", f"leave-{name}", on_click=_leave_out, args=(name,), disabled=not can_go)
        keep = data_state(_Accepted).samples.add
        st.button("Keep it", f"keep-{name}", type="tertiary", on_click=keep, args=(name,))


def _leave_out(*names: str) -> None:
    set_preparation("leave_out", list(dict.fromkeys([*session().preparation.leave_out, *names])))
