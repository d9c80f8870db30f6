"""On noise, false alarms stay at the stated level under every design; a planted effect is still found."""

import numpy as np
import pytest
from scipy.stats import binom

import mbcore
from mbcore.association.card import association
from mbcore.core.methods.blankets import BLANKETS
from tests.designs.studies import DESIGNS, study

pytestmark = pytest.mark.parametrize("design", DESIGNS)
TARGETS = ["treated", "level"]
GENES = 200


def at_most(level, alarms):
    """Fails a rate that this level would exceed less than once in a thousand times."""
    assert sum(alarms) <= binom.isf(0.001, len(alarms), level), f"{sum(alarms)} of {len(alarms)}"


def noise(design, runs, genes=GENES):
    return [(study(design, seed, genes), TARGETS[seed % 2]) for seed in range(runs)]


def test_auto_and_the_rankers_signal(design):
    runs = noise(design, 30)
    at_most(0.05, [bool(mbcore.blanket(*run).members) for run in runs])
    at_most(0.05, [mbcore.rank(*run).signal < 0.05 for run in runs])


def test_the_classic_methods_admit_no_more_than_alpha_allows(design):
    runs = noise(design, 10)
    for method in ["iamb", "hiton-mb", "mmmb", "pc-simple", "pc"]:
        found = [len(mbcore.blanket(*run, method, alpha=0.0001).members) for run in runs]
        at_most(0.0002 * GENES, [each > 0 for each in found])  # Fisher's z is twice too bold this far out


@pytest.mark.parametrize("test", ["fisher-z", "rank", "qn"])
def test_pc_passes_about_alpha_of_the_pairs(design, test):
    links = len(mbcore.pc(study(design, 0, 120), 0.02, target="treated", test=test, max_depth=0).edges)
    assert 0.012 < links / (121 * 120 / 2) < 0.03


def test_the_cards_p_values_are_uniform(design):
    runs = noise(design, 4, genes=50)
    p_values = np.array(
        [association(data, gene, target).p_value for data, target in runs for gene in data.genes]
    )
    at_most(0.05, p_values < 0.05)
    assert 0.4 < p_values.mean() < 0.6


def test_held_out_samples_are_predicted_at_chance(design):
    scores = [mbcore.cross_validate(*run, ["incd"], size=5) for run in noise(design, 4)]
    assert all(each.verdict.startswith("No method") for each in scores)


@pytest.mark.parametrize(("target", "gene"), [("treated", "g0"), ("level", "g1")])
def test_a_planted_effect_is_found(design, target, gene):
    data = study(design, 0, effect=8 if design == "repeats between" else 4)
    for method in BLANKETS:
        assert gene in mbcore.blanket(data, target, method, size=1).members, method
    assert mbcore.rank(data, target).signal < 0.05
    assert mbcore.gene_stability(data, target, "incd", size=1, resamples=5).table["gene"][0] == gene
