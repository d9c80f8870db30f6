"""What each column of a result is called on screen and in downloads, and what it means."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pandas as pd

SHARE = "percent"  # the form of a number from 0 to 1


class Column(NamedTuple):
    title: str
    meaning: str = ""
    form: str = ""  # of a number on screen: printf's, or SHARE


Columns = Mapping[str, Column]

COLUMNS: Columns = {
    "rank": Column("Rank", "1 is the most closely tied."),
    "gene": Column("Gene"),
    "gain": Column("Importance", "Larger means more closely tied.", "%.3g"),
    "score": Column("Raw score", "The measure as the method defines it.", "%.8g"),
    "estimated": Column("Estimated", "Whether the score is an approximation, made to save time."),
    "epsilon": Column("Smoothing ε", "ExcCD's regularisation.", "%g"),
    "highest": Column("Highest in", "The group with the highest mean."),
    "difference": Column(
        "Difference", "Highest group's mean less the lowest's. On log2 values, 1 is twofold.", "%.2f"
    ),
    "correlation": Column("Correlation", "With the target or regulator, for this gene on its own.", "%+.2f"),
    "effect": Column("Effect", "Of this gene on its own.", "%+.3g"),
    "p_value": Column("p-value", "For a gene, on its own. For a link, allowing for other genes.", "%.2g"),
    "fdr": Column("FDR", "The share of chance findings among those with a p-value this small.", "%.2g"),
    "statistic": Column("Test statistic", "t or z, or F for more than two groups.", "%.3g"),
    "role": Column("Role", "A parent is a likely cause, a child a likely effect; a spouse shares a child."),
    "via": Column("Shared child", "The child of the target on which a spouse also acts."),
    "support": Column("Support", "How sure it is that this is tied to the target, in either way.", SHARE),
    "frequency": Column("Frequency", "The share of subsets of the samples in which it was found.", SHARE),
    "votes": Column("Methods that chose it"),
    "group": Column("Group", "Genes that the data cannot tell apart, named after the likeliest."),
    "share": Column("Share", "How likely this gene is to be the one, if one of its group belongs.", SHARE),
    "programme": Column("Programme", "Many genes that move together."),
    "genes": Column("Genes"),
    "explained": Column("Explains", "The share of the target's variation that goes with it.", SHARE),
    "follows": Column("Follows", "A sample annotation that the programme moves with."),
    "process": Column("Commonest process", "The Gene Ontology term that its genes share most."),
    "member": Column("Could replace", "The member that this gene resembles."),
    "similarity": Column("Similarity", "How alike the two genes are across the samples.", SHARE),
    "regulator": Column("Regulator"),
    "source": Column("From"),
    "target": Column("To"),
    "kind": Column("Kind", "directed is an arrow; undirected has no known direction; conflict has both."),
    "status": Column("Against the known graph"),
    "forward": Column("This way", "The share of subsets in which the arrow ran from From to To.", SHARE),
    "backward": Column("The other way", "The share in which it ran from To to From.", SHARE),
    "low": Column("Effect, at least", "Over all the ways that undirected links could point.", "%+.2f"),
    "high": Column("Effect, at most", "Over all the ways that undirected links could point.", "%+.2f"),
    "strength": Column("Strength", "The least size that the effect can have.", "%.2f"),
    "stability": Column("Stability", "The share of half-samples in which it was among the strongest.", SHARE),
    "method": Column("Method"),
    "sample": Column("Sample"),
    "samples": Column("Samples"),
    "fold": Column("Fold", "The part of the samples that was held out."),
}


def column(name: str, own: Columns) -> Column:
    """`own` has the columns that mean something else in one kind of result."""
    return own.get(name) or COLUMNS.get(name) or Column(name)


def titled(table: pd.DataFrame, own: Columns) -> pd.DataFrame:
    return table.rename(columns=lambda name: column(name, own).title)


def glossary(tables: Iterable[pd.DataFrame], own: Columns) -> pd.DataFrame:
    names = dict.fromkeys(name for table in tables for name in table if name in own or name in COLUMNS)
    rows = [(column(name, own).title, name, column(name, own).meaning) for name in names]
    return pd.DataFrame(rows, columns=["On screen", "In Python", "Meaning"])
