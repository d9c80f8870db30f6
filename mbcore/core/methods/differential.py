"""The methods of `differential`, which the kind of target chooses between."""

from mbcore.core.methods.declaration import Method, Parameter, by_name

FDR = Parameter(
    "fdr",
    "False discovery rate",
    "The share of the listed genes that you can expect to be there by chance.",
    0.05,
    limits=(1e-12, 0.5),
    steps=(0.0001, 0.001, 0.01, 0.05, 0.1, 0.2),
)
_BH = "Benjamini and Hochberg (1995), Controlling the false discovery rate, JRSS B 57:289"

LINEAR = Method(
    "moderated",
    "The moderated t-test",
    "Compares each gene's change with its noise, steadied by the noise of genes at a similar level.",
    "mbcore.association.moderated:moderated_tests",
    citation="Smyth (2004), Linear models and empirical Bayes methods for assessing differential expression "
    "in microarray experiments, SAGMB 3:3; Law, Chen, Shi and Smyth (2014), voom: precision weights unlock "
    f"linear model analysis tools for RNA-seq read counts, Genome Biology 15:R29; {_BH}",
)
COX = Method(
    "cox",
    "Cox regression",
    "Asks, for each gene alone, whether the event comes sooner when the gene is higher.",
    "mbcore.association.survival:cox_tests",
    citation=f"Cox (1972), Regression models and life-tables, JRSS B 34:187; {_BH}",
)
DIFFERENTIAL = by_name(LINEAR, COX)
