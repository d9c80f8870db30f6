"""The independence tests, the graph searches, and `regulators`."""

from dataclasses import replace

from mbcore.core.methods.declaration import Method, Parameter, by_name

TESTS = by_name(
    Method(
        "fisher-z",
        "Correlation (Fisher z)",
        "For measurements such as logged expression.",
        "mbcore.independence.fisher:FisherZ",
    ),
    Method("g2", "Counts (G²)", "For categories such as genotypes.", "mbcore.independence.g2:GSquare"),
    Method(
        "mixed",
        "Mixed",
        "For classes, such as tumour or normal, among measurements.",
        "mbcore.independence.fisher:Mixed",
    ),
    Method(
        "rank",
        "Ranks (Spearman)",
        "For skewed measurements, or a few outlying samples.",
        "mbcore.independence.ranks:Rank",
    ),
    Method(
        "qn",
        "Robust (Qn)",
        "For measurements with gross outliers. Much slower.",
        "mbcore.independence.qn:Qn",
    ),
)

ALPHA = Parameter(
    "alpha",
    "Significance level α",
    "A link stays only if every test of it gives a p-value below α. Smaller values keep fewer, surer links.",
    0.005,
    limits=(1e-300, 0.999),
    steps=(1e-6, 1e-5, 1e-4, 5e-4, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1),
)
TEST = Parameter(
    "test",
    "Independence test",
    "How two genes are tested for a link. Automatic picks the test that suits your columns.",
    "auto",
    str,
    choices=("auto", *TESTS),
)
MAX_DEPTH = Parameter(
    "max_depth",
    "Depth limit",
    "The most genes that a test may allow for at once. A limit ends a long search early, but can leave "
    "links that a full search would remove.",
    None,
    int,
    limits=(0, 1000),
    steps=(0, 1, 2, 3, 4, 5),
)
AROUND = Parameter(
    "around",
    "Steps from the target",
    "Search only this many links out from the target. Much quicker on a whole genome.",
    None,
    int,
    limits=(1, 1000),
    steps=(1, 2, 3),
)
REMOVE_FACTORS = Parameter(
    "remove_factors",
    "Remove hidden factors",
    "Cell mix, batch and growth move many genes at once, and would link them all. Tables without such "
    "factors are left as they are.",
    True,
    bool,
    choices=(True, False),
)

ORDER_SEARCH = Method(
    "auto",
    "Auto",
    "Tries many orders of cause and effect, and keeps the graph that explains the data best with few links.",
    "mbcore.graphs.orders.learning:learn",
    (REMOVE_FACTORS, AROUND),
    "After Teyssier and Koller (2005), Ordering-based search, UAI 21, and Andrews and others (2023), Fast "
    "scalable and accurate discovery of DAGs using the best order score search, NeurIPS 36",
)
PC = Method(
    "pc",
    "PC",
    "Starts with every pair linked, and removes a link when other genes explain it.",
    "mbcore.graphs.learning:learn",
    (ALPHA, TEST, MAX_DEPTH, AROUND, replace(REMOVE_FACTORS, default=False)),
    "Kalisch and Bühlmann (2007), Estimating high-dimensional directed acyclic graphs with the "
    "PC-algorithm, JMLR 8",
)
GRAPHS = by_name(ORDER_SEARCH, PC)
IDA = Method(
    "ida",
    "IDA",
    "Bounds each gene's total effect over the directions that the graph leaves open.",
    "mbcore.evaluation.stable_effects:bounds",
    PC.parameters,
    "Maathuis, Kalisch and Bühlmann (2009), Estimating high-dimensional intervention effects from "
    "observational data, Annals of Statistics 37",
)
REGULATORS = Method(
    "regulators",
    "Regulator ranking",
    "Ranks the links from regulators to genes by how far each stands out from what the genome explains.",
    "mbcore.graphs.regulation:rank_links",
    citation="After Faith and others (2007), Large-scale mapping and validation of Escherichia coli "
    "transcriptional regulation from a compendium of expression profiles, PLoS Biology 5",
)
