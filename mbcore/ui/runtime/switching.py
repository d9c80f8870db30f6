"""Turning to a visitor's own data, with every choice that still applies."""

from dataclasses import replace
from uuid import uuid4

from mbcore.core.text import listing
from mbcore.data.dataset import Dataset
from mbcore.data.scale import guess_scale
from mbcore.data.targets import Target
from mbcore.genes.names import bundled_symbols
from mbcore.ui.runtime.session import session, switch_to
from mbcore.ui.runtime.state import Session, Source


def use_upload(data: Dataset, *, same_table: bool = False) -> None:
    """A table of the same samples, such as a corrected one, carries on the study."""
    old, source = session(), Source(data, uuid4().hex)
    if same_table or (old.is_own and share_samples(old.source.data, data)):
        switch_to(carried_over(old, source))
    else:
        switch_to(old.afresh(source))


def share_samples(first: Dataset, second: Dataset) -> bool:
    """Whether most samples of the smaller are in the other."""
    names = set(first.frame.index), set(second.frame.index)
    return 2 * len(names[0] & names[1]) > min(map(len, names))


def carried_over(old: Session, source: Source) -> Session:
    before, data, choices = old.source.data, source.data, old.preparation
    known = {*data.frame.columns, *data.symbols.values(), *bundled_symbols(data).values()}
    dropped: list[str] = []

    def present(names: list[str]) -> list[str]:
        dropped.extend(name for name in names if name not in known)
        return [name for name in names if name in known]

    columns = list(old.target.columns if isinstance(old.target, Target) else filter(None, [old.target]))
    target = old.target if columns and present(columns) == columns else data.target
    preparation = replace(
        choices,
        scale=choices.scale if choices.scale and guess_scale(before) == guess_scale(data) else None,
        subset={name: choices.subset[name] for name in present(list(choices.subset))},
        leave_out=[name for name in choices.leave_out if name in data.frame.index],
        adjust=present(choices.adjust),
        individual=choices.individual if choices.individual and present([choices.individual]) else None,
        candidates=present(choices.candidates),
    )
    new = Session(source, target, preparation, dict(old.controls), old.gene_sets, old.cohort)
    if dropped:
        new.remarks.append(f"No longer in the data, so not used: {listing(dict.fromkeys(dropped))}.")
    if choices.scale != preparation.scale:
        new.remarks.append(f"The values differ in kind, so are no longer taken as {choices.scale}.")
    return new
