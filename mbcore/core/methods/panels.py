"""The method behind `panel`."""

from mbcore.core.methods.declaration import Method, Parameter

LARGEST_PANEL = 20

PANEL_SIZE = Parameter(
    "size",
    "Genes in the panel",
    "Left to itself, the size is chosen without the samples that score it. One that you pick after seeing "
    "the scores flatters the panel a little.",
    None,
    int,
    limits=(1, LARGEST_PANEL),
    steps=(1, 2, 3, 4, 5, 6, 8, 10, 15, 20),
)
PANEL = Method(
    "forward-ridge",
    "Panel",
    "Adds one gene at a time to a weighted sum, and scores the whole procedure on samples that it never saw.",
    "mbcore.prediction:panel",
    (PANEL_SIZE,),
)
