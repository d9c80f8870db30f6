"""The figures from R are those of the survival package on reference/cohort.csv."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore import Contrast, Dataset, Ordered, Survival
from mbcore.association.card import association
from mbcore.association.survival import concordance_by_sample, kaplan_meier
from mbcore.figures.association import association_figure
from tests.association.test_differential import cohort
from tests.designs.studies import study

TARGET = Survival("time", "event")


def followed(seed, samples=240, effect=0.8, skewed=False):
    """g0 and g1 raise the hazard, and g2 only ends follow-up early."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(samples, 200))
    frame = pd.DataFrame(np.exp(1.5 * values) if skewed else values).add_prefix("g")
    ends = random.exponential(size=(2, samples)) / np.exp([effect * values[:, :2].sum(axis=1), values[:, 2]])
    return Dataset(frame.assign(time=ends.min(axis=0), event=ends[0] < ends[1]), list(frame))


def test_the_scores_follow_from_coxphs_residuals():
    data, martingale = cohort(["sex", "age"]), np.array([-0.22004772, 0.36147262, -1.30008246])
    event = data.frame["event"][:3].to_numpy()
    surviving = np.exp(martingale - event)
    expected = np.where(event, 2 * surviving - 1, surviving - 1)
    assert TARGET.read(data)[:3].tolist() == pytest.approx(expected, abs=1e-5)


def test_the_curve_and_the_c_index_are_survivals():
    data = cohort()
    follow_up, risk = TARGET.follow_up(data), data.frame["g1"].to_numpy()
    assert kaplan_meier(follow_up)["surviving"].asof([1.0, 5, 20]).tolist() == pytest.approx(
        [0.84722222, 0.55847785, 0.24805928]
    )
    parts = concordance_by_sample(risk, follow_up)
    assert (parts.mean(), parts.var() / len(parts)) == pytest.approx((0.71542261, 0.0019851655))


def test_the_card_has_coxphs_hazard_ratio_and_the_numbers_at_risk():
    found = association(cohort(), "g1", "time", ["g2"])
    assert (found.hazard.ratio, found.hazard.low, found.hazard.high) == pytest.approx(
        (2.2114152, 1.57594180, 3.1031331), rel=1e-4
    )
    at_risk = [trace for trace in association_figure(found).data if trace.mode == "text"]
    totals = np.sum([list(map(int, trace.text)) for trace in at_risk], axis=0)
    assert totals.tolist() == [(found.follow_up.time >= time).sum() for time in at_risk[0].x]


def test_skewed_genes_make_few_false_discoveries():
    runs = [mbcore.differential(followed(seed, 100, 0, skewed=True), TARGET) for seed in range(20)]
    assert sum(bool(run.genes()) for run in runs) <= 3


@pytest.mark.parametrize(
    ("design", "options"),
    [("many batches", {"adjust": ["donor"]}), ("repeats between", {"individual": "donor"})],
)
def test_a_hazard_shared_by_a_group_is_not_put_down_to_its_genes(design, options):
    p_values = []
    for seed in range(10):
        data, random = study(design, seed), np.random.default_rng(seed)
        groups = pd.factorize(data.frame["donor"])[0]
        own = random.exponential(size=len(groups))
        time = random.lognormal(size=groups.max() + 1)[groups] * (own if "adjust" in options else 1)
        data = replace(data, frame=data.frame.assign(time=time, event=groups % 4 > 0))
        p_values += mbcore.differential(data, TARGET).table["p_value"].tolist()
    assert 0.02 < np.mean(np.array(p_values) < 0.05) < 0.07


@pytest.mark.parametrize("method", ["auto", "iamb", "hiton-mb"])
def test_a_blanket_holds_the_hazards_genes_and_not_the_censorings(method):
    members = set(mbcore.blanket(followed(0), "time", method).members)
    assert members & {"g0", "g1", "g2", "event"} == {"g0", "g1"}


def test_held_out_scores_are_a_c_index():
    means = mbcore.cross_validate(followed(1), "time", ["correlation"], size=2).summary().set_index("method")
    assert means.loc["No genes", ["mean", "low", "high"]].tolist() == [50, 50, 50]
    assert 65 < means["mean"]["correlation"] < 82
    noise = mbcore.cross_validate(followed(1, effect=0), "time", ["correlation"], size=2)
    assert noise.verdict.startswith("No method")


@pytest.mark.parametrize("adjust", [[], ["batch"]])
@pytest.mark.parametrize(
    "target", [TARGET, Contrast("stage", "III", "I"), Ordered("stage", ["I", "II", "III"])]
)
def test_each_target_works_with_every_kind_of_method(target, adjust):
    data = followed(2, effect=1.2)
    data.frame["stage"] = pd.qcut(data.frame["g0"] + data.frame["g1"], 3, ["I", "II", "III"])
    data.frame["batch"] = ["a", "b"] * 120
    data, truth = mbcore.prepare(data, adjust=adjust, genes=data.genes[:12]), {"g0", "g1"}
    for method in ("exccd", "excd", "incd"):
        assert truth <= set(mbcore.rank(data, target, method).table["gene"][:3])
    edges = mbcore.pc(data, target=target).edges
    assert truth <= set(edges["source"][edges["target"] == target.name]) | set(
        edges["target"][edges["source"] == target.name]
    )
    assert set(mbcore.gene_stability(data, target, resamples=10).table["gene"][:2]) == truth
    assert set(mbcore.cross_validate(data, target, ["iamb"], folds=2).genes["gene"]) >= truth
