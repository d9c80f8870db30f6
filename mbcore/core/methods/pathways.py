"""The test behind `enrich`."""

from mbcore.core.methods.declaration import Method

OVER_REPRESENTATION = Method(
    "hypergeometric",
    "Over-representation",
    "Counts each pathway's genes in the list, against the number that a random list of measured genes has.",
    "mbcore.genes:enrich",
)
