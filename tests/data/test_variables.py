import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mbcore.core.errors import DataError
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.equivalents import equivalent_rows
from mbcore.data.targets import KINDS, Quantity, is_class


def noise(columns="abct", n=20, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(n, len(columns))), columns=list(columns))


def row(variables, name):
    return variables.values[variables.position[name]]


def test_columns_are_sorted_by_name_and_keep_their_values():
    frame = noise("tcab")
    variables = encode(frame, "t")
    assert (variables.names, variables.target, variables.notes) == (["a", "b", "c", "t"], 3, [])
    np.testing.assert_array_equal(variables.values, frame[variables.names].to_numpy().T)


def test_a_table_wider_than_one_chunk_keeps_each_name_with_its_values():
    frame = noise([f"g{number}" for number in range(700)], n=400)
    variables = encode(frame)
    np.testing.assert_array_equal(variables.values, frame[variables.names].to_numpy().T)


@pytest.mark.parametrize("dtype", ["float32", "int16", "uint8", "Int64", "Float64", object])
def test_numbers_of_any_type_are_numbers(dtype):
    variables = encode(noise().assign(a=pd.Series(range(20)).astype(dtype)), "t")
    assert variables.levels[0] == 0
    assert row(variables, "a").tolist() == list(range(20))


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_labels_are_numbered_as_they_appear_and_gaps_take_the_commonest(dtype):
    labels = pd.Series(["z", "x", None, "x", "y"] * 4, dtype=dtype)
    variables = encode(noise().assign(a=labels), "t")
    assert row(variables, "a").tolist() == [0, 1, 1, 1, 2] * 4
    assert variables.levels.tolist() == [3, 0, 0, 0]
    assert "4 missing values in 1 column" in variables.notes[0]


@given(
    st.lists(st.sampled_from([-3, -1, 0, 0.5, 1, 256, 257, 1e30]), min_size=4).filter(
        lambda v: len(set(v)) > 1
    )
)
def test_any_numbers_become_categories_by_appearance(values):
    variables = encode(noise(n=len(values)).assign(a=np.array(values, float))).as_categories()
    assert row(variables, "a").tolist() == pd.factorize(np.array(values))[0].tolist()
    assert variables.levels[0] == len(set(values))


def test_gaps_and_infinities_take_the_median_and_the_table_is_untouched():
    frame = noise()
    frame.loc[:2, "a"] = [np.nan, np.inf, -np.inf]
    before = frame.copy()
    variables = encode(frame, "t")
    assert row(variables, "a")[:3].tolist() == [frame["a"][3:].median()] * 3
    assert "3 missing values in 1 column" in variables.notes[0]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("target", [[np.nan, np.inf, *np.linspace(0, 1, 18)], [None, None, *"xy" * 9]])
def test_samples_without_a_target_are_left_out(target):
    variables = encode(noise().assign(t=target), "t")
    np.testing.assert_array_equal(row(variables, "a"), noise()["a"][2:])
    assert variables.notes == ["Left out 2 samples with no value for t."]


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        (7.0, "one value"),
        ([0.3, 0.1 + 0.2] * 10, "one value"),
        ("same", "one value"),
        ([f"s{number}" for number in range(20)], "different label"),
        ([1.0, 2.0] + [np.nan] * 18, "missing in most"),
        (["x", "y"] + [None] * 18, "missing in most"),
    ],
)
def test_useless_columns_are_set_aside_by_name(column, reason):
    variables = encode(noise().assign(useless=column), "t")
    assert variables.names == ["a", "b", "c", "t"]
    assert reason in variables.notes[0]
    assert "useless" in variables.notes[0]


@pytest.mark.parametrize(
    ("target", "kind", "message"),
    [
        (1.0, None, "t has the same value"),
        (np.nan, None, "t has no values"),
        ([f"s{number}" for number in range(20)], None, "identifier"),
        (list("xy" * 10), "continuous", "holds text"),
        ([0.5, 1.5, 2.5] + [np.nan] * 17, None, "Only 3 samples"),
    ],
)
def test_a_hopeless_target_is_refused(target, kind, message):
    with pytest.raises(DataError, match=message):
        encode(noise().assign(t=target), KINDS[kind]("t") if kind else "t")


def test_a_table_with_nothing_to_compare_is_refused():
    for frame in pd.DataFrame(), noise("t"), noise("t").assign(a=1):
        with pytest.raises(DataError):
            encode(frame)


def test_a_tiny_class_is_pointed_out():
    assert "rare" in encode(noise().assign(t=["x"] * 10 + ["rare"] + ["y"] * 9), "t").notes[0]


def test_which_targets_are_classes():
    assert all(
        is_class(pd.Series(values)) for values in (["a", "b"], [True, False], range(10), [1.0, np.nan])
    )
    assert not any(is_class(pd.Series(values)) for values in (range(11), [0.5, 1.0]))
    assert encode(noise().assign(t=[1, 2] * 10), Quantity("t")).levels[-1] == 0


def test_only_genes_candidates_and_the_target_take_part():
    dataset = Dataset(noise("abcdt"), ["b", "a"], candidates=["d"])
    assert encode(dataset, "t").names == ["a", "b", "d", "t"]


def test_genotype_codes_are_discrete_and_measurements_are_not():
    codes = pd.DataFrame(np.random.default_rng(0).integers(3, size=(30, 4)))
    assert encode(codes).is_discrete()
    assert not encode(codes + 0.5).is_discrete()
    assert encode(10 * codes).is_discrete()


def test_sparse_counts_are_numbers():
    random = np.random.default_rng(0)
    sparse = random.poisson(20, (44, 30)) * (random.random((44, 30)) < 0.1)
    assert not encode(pd.DataFrame(sparse)).is_discrete()


def test_copies_are_named_and_one_of_each_can_be_kept():
    frame = noise().assign(half=lambda d: (0.5 * d["a"] + 100).round(5), s=lambda d: -d["t"])
    variables = encode(frame, "t")
    assert sorted(variables.equivalents) == [["a", "half"], ["s", "t"]]
    assert "a = half" in variables.notes[0]
    distinct = variables.without_copies()
    assert (distinct.names, distinct.target) == (["a", "b", "c", "t"], 3)
    np.testing.assert_array_equal(distinct.values, encode(noise()).values)


@given(st.integers(0, 1000))
def test_equivalent_rows_are_exactly_the_perfectly_correlated(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(12, 15))[random.integers(12, size=20)] * random.normal(size=(20, 1))
    same = np.corrcoef(values) ** 2 > 1 - 1e-9
    expected = {tuple(np.flatnonzero(each)) for each in same if each.sum() > 1}
    assert set(map(tuple, equivalent_rows(values))) == expected
