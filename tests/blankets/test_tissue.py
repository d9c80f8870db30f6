"""`auto` where hidden factors move every gene."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal

import mbcore
from mbcore.blankets.auto.background import Background
from mbcore.blankets.auto.fitting import levelled
from mbcore.data.dataset import as_dataset
from mbcore.export.answer import present
from mbcore.export.methods_text import methods_text
from mbcore.figures.blanket import blanket_figure
from tests.blankets.tables import family, noise


def tissue(seed=0, samples=120, genes=400):
    """The genes, the first of their three factors, and unrelated noise."""
    random = np.random.default_rng(seed)
    hidden = random.standard_normal((samples, 3))
    values = hidden @ random.normal(0, 0.6, (3, genes)) + random.standard_normal((samples, genes))
    return pd.DataFrame(values).add_prefix("g"), hidden[:, 0], random.standard_normal(samples)


def confounded():
    genes, factor, error = tissue()
    return genes.assign(t=genes["g1"] - genes["g2"] + 1.5 * factor + 0.7 * error), factor


def sure(found):
    return set(found.table["gene"][found.table["support"] >= 0.8])


def sentence(found, frame):
    return present(found, as_dataset(frame)).sentence


def test_the_likelihood_is_that_of_a_mixed_model():
    random, samples = np.random.default_rng(0), 12
    directions = np.linalg.qr(random.standard_normal((samples, 2)))[0].T
    y, x = random.standard_normal((2, samples))

    def plain(excess):
        covariance = np.eye(samples) + directions.T * excess @ directions
        weights = np.linalg.inv(covariance)
        left = y - x * (x @ weights @ y) / (x @ weights @ x)
        return multivariate_normal.logpdf(left, cov=covariance * (left @ weights @ left) / samples)

    def ours(excess):
        return Background(directions, excess).likelihood(y[None], x[None], samples)

    some, none = np.array([9.0, 2.0]), np.zeros(2)
    assert ours(some) - ours(none) == pytest.approx(plain(some) - plain(none))


def test_causes_and_the_programme_are_told_apart():
    frame, factor = confounded()
    data = as_dataset(frame)
    data = replace(data, frame=frame.assign(batch=np.where(factor > 0, "a", "b"), sex=["f", "m"] * 60))
    found = mbcore.blanket(data, "t")
    assert sure(found) == {"g1", "g2"}
    assert set(found.table["role"]) == {"neighbour"}
    assert found.factors == 3
    (programme,) = found.programmes.itertuples()
    assert programme.follows == "batch"
    assert 0.2 < programme.explained < 0.8
    assert "in step with batch" in present(found, data).sentence
    assert "linear mixed model" in methods_text(present(found, data))[0]


@pytest.mark.parametrize("seed", range(3))
def test_a_factor_alone_gives_a_programme_and_no_sure_gene(seed):
    genes, factor, error = tissue(seed)
    frame = genes.assign(t=factor + 0.7 * error)
    found = mbcore.blanket(frame, "t")
    assert not sure(found)
    assert genes[found.programmes["genes"][0][:5]].corrwith(pd.Series(factor)).abs().min() > 0.5
    assert sentence(found, frame).startswith("t moves with a programme")


@pytest.mark.parametrize("size", [None, 2, 10])
def test_a_small_panel_shows_its_factors_and_noise_shows_none(size):
    genes, factor, error = tissue(samples=240, genes=25)
    groups = np.arange(240) // (size or 240)
    shifts = np.random.default_rng(1).normal(0, 2, (120, 26))[groups]

    def search(frame):
        data = replace(
            as_dataset(frame), frame=(frame + shifts).assign(group=[f"b{each}" for each in groups])
        )
        return mbcore.blanket(mbcore.prepare(data, "t", adjust=["group"] if size else []), "t")

    found = search(genes.assign(t=factor + 0.7 * error))
    assert found.factors
    assert not sure(found)
    assert not search(noise(240, 25).assign(t=error)).factors


def test_a_targets_many_effects_are_no_hidden_factor():
    genes, target = noise(200, 30), noise(200, 1, seed=5)["n0"]
    genes.iloc[:, :10] += target.to_numpy()[:, None]
    found = mbcore.blanket(genes.assign(t=target), "t")
    assert (found.factors, sure(found)) == (0, set(genes.columns[:10]))


@pytest.mark.parametrize("name, target", [("ecoli70", "lacZ"), ("arth150", "81")])
def test_a_network_of_the_same_size_has_none(name, target):
    assert not mbcore.blanket(mbcore.example(name, n=200), target).factors


def test_a_target_that_follows_the_factors_only_through_its_causes_has_no_programme():
    genes, _, error = tissue()
    found = mbcore.blanket(genes.assign(t=genes["g1"] + genes["g2"] + 0.5 * error), "t")
    assert sure(found) == {"g1", "g2"}
    assert found.programmes.empty


@pytest.mark.parametrize("adjust", [None, "pair", "batch"])
def test_an_unrelated_target_gets_nothing(adjust):
    named = 0
    for seed in range(4):
        genes, _, error = tissue(seed, samples=60)
        groups = np.arange(60) // (2 if adjust == "pair" else 10)
        shift = np.random.default_rng(seed).normal(0, 2, (30, 401))[groups] if adjust else 0
        frame = genes.assign(t=error) + shift
        data = replace(as_dataset(frame), frame=frame.assign(group=[f"b{each}" for each in groups]))
        named += bool(
            mbcore.blanket(mbcore.prepare(data, "t", adjust=["group"] if adjust else []), "t").genes
        )
    assert named <= 1


@pytest.mark.parametrize("with_factors", [False, True])
def test_near_copies_are_one_finding(with_factors):
    genes, _, error = tissue()
    cause = noise(120, 1, seed=5)["n0"]
    copies = (0.06 * noise(120, 6, seed=6)).add(cause, axis=0).add_prefix("copy")
    frame = (genes if with_factors else noise(120, 200)).join(copies).assign(t=cause + 0.7 * error)
    found = mbcore.blanket(frame, "t")
    (member,) = set(found.members) & set(copies)
    group = found.groups[found.groups["group"] == member]
    assert len(group) >= 3
    assert set(group["gene"]) <= set(copies)
    assert group["share"].sum() == pytest.approx(1)
    assert group["support"].min() >= 0.8
    assert f"genes like {member}" in sentence(found, frame)


def test_a_gene_that_only_just_beats_its_twin_is_not_sure():
    genes, _, error = tissue()
    cause, first, second = noise(120, 3, seed=5).to_numpy().T
    twins = genes.assign(one=cause + 0.45 * first, other=cause + 0.45 * second)
    found = mbcore.blanket(twins.assign(t=0.7 * twins["one"] + 0.3 * twins["other"] + 1.1 * error), "t")
    assert not sure(found)
    assert found.groups["gene"].tolist()[:2] == ["one", "other"]
    assert found.groups["support"][0] >= 0.8


@pytest.mark.parametrize("shape", ["square", "product", "skewed"])
def test_a_link_of_another_shape_is_sure(shape):
    genes, _, error = tissue(samples=200)
    first, second = noise(200, 2, seed=5).to_numpy().T
    if shape == "skewed":
        first = np.exp(0.5 * first)
    total = {"square": first**2, "product": second + first * second, "skewed": 2 * first + second}[shape]
    found = mbcore.blanket(genes.assign(a=first, b=second, t=total + 0.5 * error), "t")
    assert sure(found) == ({"a"} if shape == "square" else {"a", "b"})


@pytest.mark.parametrize("size", [2, 10])
def test_a_cause_is_sure_within_pairs_and_batches(size):
    genes, _, error = tissue()
    groups = np.arange(120) // size
    frame = (
        genes.assign(t=genes["g1"] + 0.6 * error) + np.random.default_rng(1).normal(0, 2, (60, 401))[groups]
    )
    data = replace(as_dataset(frame), frame=frame.assign(group=[f"b{each}" for each in groups]))
    assert sure(mbcore.blanket(mbcore.prepare(data, "t", adjust=["group"]), "t")) == {"g1"}


def test_a_rare_class_gains_no_false_member():
    genes, is_case = noise(1100, 300), np.arange(1100) < 8
    genes.loc[is_case, ["n0", "n1", "n2"]] += 3
    assert sure(mbcore.blanket(genes.assign(t=is_case), "t")) == {"n0", "n1", "n2"}


@pytest.mark.parametrize("distance", [0.5, 2, 4])
def test_a_levelled_gain_is_near_that_of_the_true_class_model(distance):
    is_case = np.arange(20_000) % 2
    gene = distance * is_case + np.random.default_rng(0).standard_normal(20_000)
    straight = -0.5 * np.log(1 - np.corrcoef(gene, is_case)[0, 1] ** 2)
    logistic = np.log(2) - np.logaddexp(0, (1 - 2 * is_case) * distance * (gene - distance / 2)).mean()
    assert levelled(straight, np.log(2)) == pytest.approx(logistic, rel=0.12)


def test_among_limits_the_members_but_not_the_factors():
    frame, _ = confounded()
    found = mbcore.blanket(frame, "t", among=["g1", "g7", "g8", "g9", "absent"])
    assert found.members == ["g1"]
    assert (found.factors, len(found.programmes)) == (3, 1)
    assert any("absent" in note for note in found.notes)
    assert set(mbcore.rank(frame, "t", among=["g1", "g7"]).table["gene"]) == {"g1", "g7"}
    assert mbcore.gene_stability(frame, "t", "iamb", among=["g2"], resamples=2).table["gene"].tolist() == [
        "g2"
    ]
    with pytest.raises(mbcore.DataError, match="None of"):
        mbcore.blanket(frame, "t", among=["absent"])


def test_the_order_of_rows_and_columns_does_not_matter():
    frame, _ = confounded()
    one, other = (mbcore.blanket(each, "t") for each in (frame, frame.iloc[::-1, ::-1]))
    pd.testing.assert_frame_equal(one.table, other.table)
    pd.testing.assert_frame_equal(one.programmes, other.programmes)


def test_the_leukaemia_example_leads_to_the_known_markers():
    data = mbcore.prepare(mbcore.example("leukemia"))
    first = mbcore.blanket(data, data.target).programmes["genes"][0][:20]
    assert {"ZYX", "CD33", data.resolve("M27891_at")} <= set(first)  # the last is CST3's probe


@pytest.mark.parametrize("target", ["class", "ZYX", "CD33"])
def test_a_gene_is_in_one_finding_at_most(target):
    found = mbcore.blanket(mbcore.prepare(mbcore.example("leukemia")), target)
    rivals = found.groups["gene"][found.groups["gene"] != found.groups["group"]]
    named = pd.Series([*{*found.members, *found.groups["group"]}, *rivals, *found.near_misses["gene"]])
    assert len(rivals)
    assert named.is_unique


def test_a_barely_detected_gene_is_no_sure_marker_of_kidney_tumours(shared):
    uploads = shared / "data" / "uploads"
    data = mbcore.read(uploads / "miRNA_HiSeq_gene.gz", samples=uploads / "KIRC_clinicalMatrix.gz")
    found = mbcore.blanket(mbcore.prepare(data, "sample_type"), "sample_type")
    assert all((data.frame[gene] > 0).mean() > 0.1 for gene in sure(found))
    assert found.programmes["explained"][0] > 0.8
    assert found.programmes["follows"][0] != "sample_type_id"  # the target under other labels


def test_a_classic_says_when_noise_would_do_as_well():
    frame = noise(60, 1000)
    found = mbcore.blanket(frame, "n0", "iamb")
    assert found.members
    assert "as it would for noise" in sentence(found, frame)
    assert not mbcore.blanket(family(), "t", "iamb").like_noise


def test_only_the_default_claims_a_likely_cause():
    def legend(method):
        return " ".join(
            str(trace.name) for trace in blanket_figure(mbcore.blanket(family(), "t", method)).data
        )

    assert "likely cause" in legend("auto")
    assert "likely" not in legend("pc")


def test_the_methods_paragraph_names_the_test_that_ran():
    data = mbcore.example("asia", n=500)
    paragraph, references = methods_text(present(mbcore.blanket(data, "smoke", "pc"), data))
    assert "G²" in paragraph
    assert any("Colombo" in each for each in references)
