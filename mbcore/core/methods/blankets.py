"""The methods of `blanket`."""

from dataclasses import replace

from mbcore.core.methods.declaration import Method, Parameter, by_name
from mbcore.core.methods.graphs import ALPHA, PC, TEST
from mbcore.core.methods.rankers import RANKERS

SIZE = Parameter(
    "size",
    "Blanket size",
    "How many of the top-ranked genes to keep. A ranker cannot tell where the blanket ends.",
    10,
    int,
    limits=(1, 1e6),
    steps=(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50),
)
MAX_GIVEN = Parameter(
    "max_given",
    "Genes held fixed at once",
    "The most genes that are tried together to explain a link away. More is stricter, and slower.",
    3,
    int,
    limits=(1, 5),
    steps=(1, 2, 3, 4, 5),
)
_ALPHA = replace(ALPHA, default=0.01)

BLANKETS = by_name(
    Method(
        "auto",
        "Auto",
        "Weighs many small networks around the target, allows for hidden factors and says how sure it is.",
        "mbcore.blankets.auto:recover",
        citation="Friedman N and Koller D (2003), Being Bayesian about network structure, Machine Learning "
        "50:95-125",
    ),
    Method(
        "iamb",
        "IAMB",
        "Adds the gene that tells most about the target until none helps, then drops the redundant ones.",
        "mbcore.blankets.classics:iamb",
        (_ALPHA, TEST),
        "Tsamardinos, Aliferis and Statnikov (2003), Algorithms for large scale Markov blanket discovery, "
        "FLAIRS 16:376-380",
    ),
    Method(
        "hiton-mb",
        "HITON-MB",
        "Tries genes from the most to the least associated, keeps those no others explain, adds spouses.",
        "mbcore.blankets.classics:hiton_mb",
        (_ALPHA, MAX_GIVEN, TEST),
        "Aliferis, Tsamardinos and Statnikov (2003), HITON: a novel Markov blanket algorithm for optimal "
        "variable selection, AMIA Annual Symposium Proceedings, 21-25",
    ),
    Method(
        "mmmb",
        "MMMB",
        "Keeps adding the gene whose weakest link to the target is strongest, then adds spouses.",
        "mbcore.blankets.classics:mmmb",
        (_ALPHA, MAX_GIVEN, TEST),
        "Tsamardinos, Aliferis and Statnikov (2003), Time and sample efficient discovery of Markov blankets "
        "and direct causal relations, KDD 9:673-678",
    ),
    Method(
        "pc-simple",
        "PC-simple",
        "Starts with every gene and removes those that others explain. Finds neighbours, not spouses.",
        "mbcore.blankets.classics:pc_simple",
        (_ALPHA, TEST),
        "Bühlmann, Kalisch and Maathuis (2010), Variable selection in high-dimensional linear models: "
        "partially faithful distributions and the PC-simple algorithm, Biometrika 97:261-278",
    ),
    replace(
        PC,
        summary="Learns the PC graph and reads off the target's parents, children and spouses.",
        entry="mbcore.blankets.borrowed:from_graph",
        parameters=(ALPHA, TEST),
        wraps=PC,
    ),
    *(
        replace(
            ranker,
            entry="mbcore.blankets.borrowed:from_ranking",
            parameters=(SIZE, *ranker.parameters),
            wraps=ranker,
        )
        for ranker in RANKERS.values()
    ),
)
