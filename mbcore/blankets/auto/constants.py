"""Every number that shapes `auto`'s answers, with where it comes from. Costs are minus log odds.

Those marked "ablated" were varied one at a time with `benchmarks.ablation`; docs/blankets.md has the result.
"""

# The pool
WHOLE = 50  # a table of up to so many variables is modelled whole; a family's bits allow 57
STEP = 14  # otherwise the pool takes in this many at a time, so that four steps fill those bits
USUAL_ROUNDS, MOST_ROUNDS = 2, 5  # one round finds spouses, and the next their rivals
CROWDED = 0.4  # a pool goes on growing while the blanket fills more of it than this
ROUGH, FINAL = (4, 4), (12, 10)  # chains and sweeps; the last draw 480 networks, for support to about ±0.03

# Priors
FEWEST_RIVALS = 25  # a tiny table is no reason to expect that everything in it is linked
EXPECTED_PARENTS = 5.5  # of a measurement: a link's prior odds are this over the number of genes; ablated
DISCRETE_PARENTS = 2  # the same for a category, whose table grows with each parent; ablated
CURVE_COST = 3.0  # a curve or a product is a twentieth as likely as a straight link
TERM_COST = CURVE_COST + 0.7  # and half as likely again once it is picked from among a family's several
LUCKIEST = 3.5  # the best of a pool's candidates gains about the log of their number by chance; ablated
TIGHT_COST, TIGHT = 0.25, 0.01  # links cost this times -log of the variance left, down to a floor; ablated
HUMILITY = 0.85  # no regression is exactly right, so its evidence counts for a little less; ablated

RARE = 30  # a class with fewer samples, and under a tenth of them, gets no curves or products as causes

# Hidden factors
MOMENTUM = 0.4  # a k-th parent is k to this power times as likely as a first; in networks it does harm
STRENGTHS = (0, 1 / 16, 1 / 4, 1, 4)  # how far a target may follow them, as a multiple of a typical gene
PANEL_SIZES = range(10, 501)  # genes; more of a real tissue's show their factors plainly
# A graph's residuals scatter this much more than chance, by so many standard errors, in 9 of 10 real panels
# and 1 of 20 generated networks. Beyond PLENTY samples, the flaws of a straight line would show too.
TANGLED, TANGLED_Z, PLENTY = 0.2, 3.5, 300
LIGHT_TAILS = 5  # the kurtosis of two classes of which the smaller holds a seventh of the samples
STILL_TIED = 4.0  # the evidence that a member must keep beside the target's causes, for even odds; ablated
REWEIGHTINGS = 200  # for support to about ±0.03
MODULE_SIZES = (2, 4, 8, 16, 32, 64)  # the sets of co-expressed genes that a member must outdo
LARGEST_GROUP = 8  # a larger module is no longer a few genes to follow up, but a programme
PROGRAMME_ODDS = 0.25  # before the data are seen, that a target follows the factors

# What is reported
FALSE_ALARMS, SHUFFLES = 0.05, 200  # the share of unrelated targets that may get a blanket
PLAUSIBLE, SURELY_TIED = 0.25, 0.95  # chances that the blanket is not empty
SURE_OF_GENE = 0.99
SURE_OF_ROLE = 0.75  # of the networks that hold a gene
NEAR_MISS = 0.1
LEAST_SUPPORT = 0.2  # of a member in tissue, or of its group; ablated
LEAST_SHARE = 0.01  # for a gene to be worth naming in a group
SIMILAR = 0.7  # the correlation at which two genes share half their variation
NEAR_COPY = 0.9  # and that at which, in tissue, they are one finding, as two probes of a gene are
