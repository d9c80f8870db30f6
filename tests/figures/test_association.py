import numpy as np
import pandas as pd
import pytest

from mbcore.association.card import association, levels_by_target, with_direction
from mbcore.data.dataset import as_dataset
from mbcore.data.encoding import encode
from mbcore.data.factors import hidden_factors
from mbcore.figures.association import association_figure


def test_holding_the_middle_of_a_chain_fixed_removes_the_pattern():
    data = as_dataset(
        pd.DataFrame(np.random.default_rng(0).normal(size=(500, 3)).cumsum(axis=1), columns=list("abc"))
    )
    alone, given = association(data, "a", "c"), association(data, "a", "c", ["b"])
    precision = np.linalg.inv(data.frame.corr())
    assert given.gene.corr(given.target) == pytest.approx(
        -precision[0, 2] / np.sqrt(precision[0, 0] * precision[2, 2])
    )
    assert alone.p_value < 1e-20 < 0.01 < given.p_value


def test_a_categorical_spouse_shows_once_the_child_is_fixed():
    target, spouse = np.random.default_rng(0).random((2, 400)) < 0.5
    data = as_dataset(pd.DataFrame({"target": target, "spouse": spouse, "child": target ^ spouse}))
    alone, given = (
        association(data, "spouse", "target"),
        association(data, "spouse", "target", ["child"], spouse=True),
    )
    table = pd.crosstab(target, spouse).to_numpy()
    assert alone.excess.to_numpy() == pytest.approx(table - np.outer(table.sum(1), table.sum(0)) / 400)
    assert given.excess.abs().to_numpy().min() > 40
    assert association_figure(given).data[0].z.shape == (2, 4)


def test_the_heat_map_orders_samples_by_the_target_and_leaves_out_those_without():
    frame = pd.DataFrame(
        {"y": [3.5, np.nan, 1.5, 2.5, 0.5], "g": [30.0, 99, 10, 20, 0], "h": [1.0, 2, 4, 3, 9]}
    )
    levels, target = levels_by_target(as_dataset(frame), ["g"], "y")
    assert target.tolist() == [0.5, 1.5, 2.5, 3.5]
    assert levels["g"].tolist() == pytest.approx(np.array([-15, -5, 5, 15]) / np.std([0, 10, 20, 30], ddof=1))


def test_direction_names_the_higher_class_or_gives_the_correlation():
    frame = pd.DataFrame(
        {"kind": list("abab"), "up": [1.0, 4, 2, 5], "down": [9.0, 1, 7, 2], "y": [0.5, 2, 1, 7]}
    )
    genes = pd.DataFrame({"gene": ["up", "down"]})
    by_class = with_direction(genes, as_dataset(frame), "kind")
    assert by_class[["highest", "difference"]].to_numpy().tolist() == [["b", 3], ["a", 6.5]]
    expected = frame[["up", "down"]].corrwith(frame["y"])
    assert with_direction(genes, as_dataset(frame), "y")["correlation"].tolist() == pytest.approx(
        expected.tolist()
    )


def test_a_member_keeps_its_difference_between_classes_and_a_bystander_loses_it():
    is_case, errors = np.arange(200) % 2 == 0, np.random.default_rng(0).normal(size=(200, 4))
    frame = pd.DataFrame(errors[:, :3] + 3 * is_case[:, None], columns=list("abc"))
    data = as_dataset(frame.assign(bystander=frame["b"] + errors[:, 3], t=is_case))

    def difference(gene):
        shown = association(data, gene, "t", ["b", "c"]).gene
        return shown[is_case].mean() - shown[~is_case].mean()

    assert difference("a") > 2.3
    assert abs(difference("bystander")) < 0.7


def test_a_link_that_a_hidden_factor_masks_shows_once_it_is_fixed():
    random = np.random.default_rng(0)
    factor, target = random.normal(size=(2, 100))
    frame = (
        pd.DataFrame(random.normal(size=(100, 200)) + 8 * factor[:, None]).add_prefix("g").assign(t=target)
    )
    data = as_dataset(frame.assign(g0=frame["g0"] + target))
    factors = hidden_factors(encode(data, "t"))
    assert (
        association(data, "g0", "t", factors=factors).p_value
        < 1e-9
        < 1e-3
        < association(data, "g0", "t").p_value
    )
