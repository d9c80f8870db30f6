"""The steps of `prepare`. Each is a keyword argument that is on by default."""

from mbcore.core.methods.declaration import Parameter


def _switch(name: str, label: str, help: str) -> Parameter:
    return Parameter(name, label, help, True, bool, choices=(True, False))


STEPS = {
    step.name: step
    for step in (
        _switch(
            "symbols",
            "Name genes by symbol",
            "Shows symbols in place of probe ids. A gene's transcripts are summed. Of several probes, the "
            "most highly expressed is used.",
        ),
        _switch(
            "filter",
            "Set aside uninformative genes",
            "Genes that are constant, barely expressed or missing in most samples only add chance findings. "
            "Any of them can still be the target.",
        ),
        _switch(
            "normalise",
            "Normalise for library size",
            "A deeply sequenced or bright sample has more of every gene, so all genes would look linked.",
        ),
        _switch(
            "steady",
            "Even out counting noise",
            "Small counts from a shallow library are the least certain, so they are drawn towards the "
            "gene's average. Large counts barely move. Single cells are compared with others of like depth.",
        ),
        _switch(
            "log",
            "Take logarithms",
            "Genes change by fold. Without logs, a few high values decide every result.",
        ),
        _switch(
            "undetected",
            "Count undetected values as low",
            "A gene that was too weak to measure is low in that sample, not average. When this is off, "
            "such values are gaps like any other.",
        ),
        _switch(
            "fill",
            "Fill gaps",
            "A missing value takes its gene's median; the target's never does. When this is off, genes "
            "with gaps count as uninformative.",
        ),
    )
}

TOP = Parameter(
    "top",
    "Keep the most variable genes",
    "Fewer genes make a graph quicker to learn and easier to read. The target is always kept.",
    None,
    int,
    limits=(1, 10_000_000),
)
