"""The independence tests, and `pc`."""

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
    "Search only this many links out from the target. Quick for any number of genes.",
    None,
    int,
    limits=(1, 1000),
    steps=(1, 2, 3),
)

PC = Method(
    "pc",
    "PC",
    "Starts with every pair linked, and removes a link when other genes explain it.",
    "mbcore.graphs.learning:learn",
    (ALPHA, TEST, MAX_DEPTH, AROUND),
    "Kalisch and Bühlmann (2007), Estimating high-dimensional directed acyclic graphs with the "
    "PC-algorithm, JMLR 8",
)
IDA = Method(
    "ida",
    "IDA",
    "Bounds each gene's total effect over the directions that the PC graph leaves open.",
    "mbcore.evaluation.stable_effects:bounds",
    PC.parameters,
    "Maathuis, Kalisch and Bühlmann (2009), Estimating high-dimensional intervention effects from "
    "observational data, Annals of Statistics 37",
)
