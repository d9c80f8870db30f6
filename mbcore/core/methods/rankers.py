"""The methods of `rank`."""

from mbcore.core.methods.declaration import Method, Parameter, by_name

EPSILON = Parameter(
    "epsilon",
    "Smoothing ε",
    "Small values let ExcCD fit fine detail; large values make it ignore noise and behave more like ExcD.",
    1e-4,
    choices=("cv",),  # chosen by cross-validation
    limits=(1e-10, 1e3),
    steps=(1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1, 0.3, 1.0),
)
KERNEL = Parameter(
    "kernel",
    "Kind of relation",
    "rbf finds curved relations as well as straight ones; linear finds only straight ones.",
    "rbf",
    str,
    choices=("rbf", "linear"),
)
KEEP = Parameter(
    "keep",
    "Share kept each round",
    "How many of the remaining genes survive a round. Larger shares are more careful and take longer.",
    0.8,
    limits=(0.1, 0.99),
    steps=(0.5, 0.6, 0.7, 0.8, 0.9, 0.95),
)
EXACT = Parameter(
    "exact",
    "Score every gene exactly",
    "Slower. Large tables otherwise have some scores estimated.",
    False,
    bool,
    choices=(False, True),
)
_PAPER = "Strobl and Visweswaran, kernel rankers ExcCD, ExcD and IncD (github.com/ericstrobl/DvCD)"

MODERATED = Method(  # what `rank` turns to with a handful of samples
    "moderated",
    "The moderated t-test",
    "Compares each gene's change with its noise, steadied by the noise of all the genes.",
    "mbcore.rankers.moderated:scores",
    citation="Smyth (2004), Linear models and empirical Bayes methods for assessing differential expression "
    "in microarray experiments, SAGMB 3:3",
)
INCD = Method(
    "incd",
    "IncD",
    "Takes each gene alone and asks how strongly it is linked to the target.",
    "mbcore.rankers.incd:scores",
    (KERNEL,),
    _PAPER,
)
RANKERS = by_name(
    Method(
        "exccd",
        "ExcCD",
        "Leaves each gene out and asks how much worse the others predict the target.",
        "mbcore.rankers.exccd:scores",
        (EPSILON, KERNEL, EXACT),
        _PAPER,
        joint=True,
    ),
    Method(
        "excd",
        "ExcD",
        "Leaves each gene out and asks how much weaker the others' link to the target becomes.",
        "mbcore.rankers.excd:scores",
        (KERNEL, EXACT),
        _PAPER,
        joint=True,
    ),
    INCD,
    Method(
        "elimination",
        "Backward elimination",
        "Repeats ExcCD, dropping the least useful genes each round. Slower, but noise gets out of the way.",
        "mbcore.rankers.elimination:scores",
        (EPSILON, KERNEL, KEEP, EXACT),
        _PAPER,
        joint=True,
    ),
)
