"""How each column of a result is titled, formatted and explained on a page."""

from typing import Any

import streamlit as st

from mbcore.export.tables import TITLES

_NUMBERS = {
    "gain": ("%.3g", "Larger means more closely tied."),
    "score": ("%.8g", "The measure as the method defines it."),
    "difference": ("%.2f", "Highest group's mean less the lowest's. On log2 values, 1 is a twofold change."),
    "correlation": ("%+.2f", "With the target, for this gene on its own."),
    "p_value": ("%.2g", "The weakest evidence among the tests that this link passed."),
    "low": ("%+.2f", None),
    "high": ("%+.2f", None),
}
_SHARES = {
    "support": "How sure it is that the gene, or the link, belongs. It is not about the direction.",
    "similarity": "How alike the two genes are across the samples.",
    "forward": "The share of subsets of the samples in which the arrow ran from From to To.",
    "backward": "The share in which it ran from To to From.",
    "stability": "The share of half-samples in which the gene was among the strongest.",
}

COLUMNS: dict[str, Any] = {
    **TITLES,
    **{
        name: st.column_config.NumberColumn(TITLES[name], format=form, help=meaning)
        for name, (form, meaning) in _NUMBERS.items()
    },
    **{
        name: st.column_config.ProgressColumn(
            TITLES[name], help=meaning, min_value=0, max_value=1, step=0.01, format="percent"
        )
        for name, meaning in _SHARES.items()
    },
}
