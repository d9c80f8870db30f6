"""The methods paragraph of a report, in words that can go into a paper."""

from mbcore import __version__
from mbcore.blankets import Blanket
from mbcore.blankets.auto import constants
from mbcore.core.text import count, listing
from mbcore.data.encoding import encode
from mbcore.export.answer import Answer
from mbcore.independence import choose_test

_TESTS = {
    "fisher-z": "Fisher's z test of partial correlation",
    "g2": "the G² likelihood-ratio test",
    "mixed": "a regression test for classes among measurements",
    "rank": "Fisher's z test of partial rank correlation",
    "qn": "Fisher's z test of robust (Qn) partial correlation",
}
_PC = (
    "The graph was estimated with the PC algorithm (Spirtes et al., 2000) in its order-independent form, "
    "PC-stable, with colliders decided by the majority rule (Colombo and Maathuis, 2014) and further "
    "arrows by the rules of Meek (1995)."
)
_PC_REFERENCES = (
    "Spirtes P, Glymour C and Scheines R (2000), Causation, Prediction, and Search, 2nd edition, MIT Press",
    "Colombo D and Maathuis MH (2014), Order-independent constraint-based causal structure learning, "
    "Journal of Machine Learning Research 15:3921-3962",
    "Meek C (1995), Causal inference and causal explanation with background knowledge, UAI 11:403-410",
)
_MIXED_MODEL = (
    "Kang HM, Sul JH, Service SK and others (2010), Variance component model to account for sample "
    "structure in genome-wide association studies, Nature Genetics 42:348-354"
)
_BOOTSTRAP = "Rubin DB (1981), The Bayesian bootstrap, Annals of Statistics 9:130-134"


def methods_text(answer: Answer) -> tuple[str, list[str]]:
    """The paragraph and its references."""
    result, method = answer.result, answer.method
    target = f", with {result.target} as the target" if result.target else ""
    sentences = [f"We analysed {count(result.samples, 'sample')} in mbcore {__version__}{target}."]
    references = [method.citation] if method.citation else []
    if answer.data.adjusted:
        sentences.append(f"Every test was adjusted for {listing(answer.data.adjusted)}.")
    if answer.data.individual:
        sentences.append(f"Samples of one {answer.data.individual} were not treated as independent.")
    if isinstance(result, Blanket) and result.method == "auto":
        sentences += _auto(result, answer)
        references += [_MIXED_MODEL, _BOOTSTRAP] if result.factors else []
    elif result.method in ("pc", "ida"):
        sentences.append(_PC)
        references += _PC_REFERENCES
    if result.method != "pc" and not (isinstance(result, Blanket) and result.method == "auto"):
        sentences.append(f"{method.label} {method.summary[0].lower()}{method.summary[1:]}")
    if "test" in result.parameters and "alpha" in result.parameters:
        test = getattr(result, "test", None) or choose_test(
            encode(answer.data, result.outcome), result.parameters["test"]
        )
        alpha = result.parameters["alpha"]
        sentences.append(f"Conditional independence was tested by {_TESTS.get(test, test)} at α = {alpha}.")
    if among := result.parameters.get("among"):
        sentences.append(f"The candidates were limited to {count(len(among), 'gene')}.")
    return " ".join(sentences), references


def _auto(result: Blanket, answer: Answer) -> list[str]:
    if result.few:
        return ["The samples were too few for a Markov blanket to be estimated."]
    discrete = encode(answer.data, result.outcome).is_discrete()
    score = "Dirichlet marginal likelihoods" if discrete else "penalised regression likelihoods"
    sentences = [
        "The Markov blanket was estimated by Bayesian model averaging over networks of the target and a "
        "screened pool of genes, sampled by Markov chain Monte Carlo over orders (Friedman and Koller, "
        f"2003) and scored by {score}."
    ]
    if result.factors:
        sentences.append(
            f"The genes showed {count(result.factors, 'hidden factor')} (principal components above the "
            "Marchenko-Pastur edge), so each regression was a linear mixed model whose random effect has the "
            "genes' covariance between samples (Kang et al., 2010). Only direct links were counted, each "
            "discounted by the probability that a module of co-expressed genes fits better. A gene's support "
            "is the lesser of that posterior probability and its mean probability against co-expressed "
            f"genes, their modules and no link over {constants.REWEIGHTINGS} Bayesian bootstrap replicates "
            "(Rubin, 1981). A programme is the fitted random effect of the target."
        )
    else:
        sentences.append("A gene's support is its posterior probability of membership.")
    sentences.append(
        "Unless the networks alone were decisive, a finding had to exceed the "
        f"{1 - constants.FALSE_ALARMS:.0%} quantile of up to {constants.SHUFFLES} permutations of the target."
    )
    return sentences
