"""Awkward tables, each with every method."""

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.core.methods.blankets import BLANKETS
from mbcore.core.methods.rankers import RANKERS
from mbcore.core.progress import Progress
from tests.blankets.tables import TRUTH, family, noise

SELF_SIZING = [name for name in BLANKETS if name not in RANKERS]
every_method = pytest.mark.parametrize("method", BLANKETS)
self_sizing = pytest.mark.parametrize("method", SELF_SIZING)


def run(frame, method, target="t", **options):
    return mbcore.blanket(frame, target, method, **({"size": 5} if method in RANKERS else {}) | options)


def said(result, *words):
    return any(all(word in note for word in words) for note in result.notes)


@pytest.fixture(scope="module")
def frame():
    return family(n=200)


@pytest.mark.parametrize(
    "method", [*SELF_SIZING, "incd"]
)  # leaving one copy out changes nothing, by definition
def test_copies_are_named_and_the_link_survives(method, frame):
    result = run(frame.assign(half=0.5 * frame["child"], most=0.8 * frame["child"]), method)
    assert {"child", "half", "most"} & set(result.members)
    assert said(result, "child = half = most")


@pytest.mark.parametrize("method", [name for name in SELF_SIZING if name != "pc"])
def test_copies_stand_in_and_a_copy_of_the_target_hides_nothing(method, frame):
    result = run(frame.assign(twin=frame["p1"], echo=2 * frame["t"]), method)
    assert {"echo", "p1", "child"} <= set(result.members)
    assert result.stand_ins.iloc[0].tolist() == ["twin", "p1", 1.0]


@every_method
def test_shares_that_sum_to_one_cause_no_trouble(method):
    a, b, d = np.random.default_rng(0).random((3, 200)) / 2
    table = pd.DataFrame({"a": a, "b": b, "c": 1 - a - b, "d": d})
    assert run(table, method, "c").members[0] in ("a", "b")
    assert method in RANKERS or not run(table, method, "d").members


@every_method
def test_a_constant_gene_is_listed_and_a_constant_target_refused(method, frame):
    result = run(frame.assign(flat=3.0), method)
    assert "flat" not in result.members
    assert said(result, "Set aside", "flat")
    with pytest.raises(mbcore.DataError, match="flat"):
        run(frame.assign(flat=3.0), method, "flat")


@every_method
def test_a_mostly_zero_gene_and_a_huge_outlier(method, frame):
    table = frame.assign(
        n0=frame["n0"].where(frame.index % 10 == 0, 0), n1=frame["n1"].where(frame.index > 0, 1e9)
    )
    assert "child" in run(table, method).members


@every_method
@pytest.mark.parametrize("n", [4, 8])
def test_a_handful_of_samples_gives_no_blanket_and_says_why(method, n, frame):
    result = run(frame.head(n), method)
    assert not result.members
    assert said(result, f"only {n} samples", "Rank the genes instead")


@every_method
def test_gaps_follow_one_policy_with_counts(method, frame):
    table = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.05)
    table.loc[0, "p1"] = np.inf
    result = run(table, method)
    assert "child" in result.members
    assert result.samples == table["t"].count()
    assert said(result, "Left out")
    assert said(result, "Filled")


@pytest.mark.parametrize("method", [name for name in BLANKETS if name not in (*RANKERS, "auto")])
def test_measurements_are_refused_by_name_under_g2(method, frame):
    with pytest.raises(mbcore.DataError, match="child"):
        run(frame, method, test="g2")


@every_method
def test_many_levels(method):
    codes = np.random.default_rng(0).integers(20, size=(2000 if method in SELF_SIZING else 200, 9))
    codes[:, 1] = np.where(codes[:, 1] < 18, codes[:, 0], codes[:, 1])
    assert run(pd.DataFrame(codes).astype(str), method, "0").members[0] == "1"


@every_method
def test_an_identifier_is_neither_predictor_nor_target(method, frame):
    table = frame.assign(id=[f"s{row}" for row in frame.index])
    assert said(run(table, method), "Set aside", "id")
    with pytest.raises(mbcore.DataError, match="identifier"):
        run(table, method, "id")


@every_method
def test_a_class_target_with_a_class_of_one(method, frame):
    status = np.where(frame["t"] > 0, "tumour", "normal")
    status[0] = "odd"
    result = run(frame.assign(t=status), method)
    assert TRUTH & set(result.members)
    assert said(result, "odd")


@every_method
@pytest.mark.parametrize("kind", ["numbers", "class", "categories"])
def test_shuffling_and_respelling_change_nothing(method, kind, frame):
    classes = frame.assign(t=pd.qcut(frame["t"], 3, labels=list("abc")).astype(str))
    table = {"numbers": frame, "class": classes}.get(kind)
    table = mbcore.example("asia", n=300).frame.rename(columns={"bronc": "t"}) if table is None else table
    other = table.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    for name in other.select_dtypes(exclude="number"):
        other[name] = [f"{-ord(label[0])}" for label in other[name]]
    first, second = run(table, method), run(other, method)
    assert first.members
    for part in "table", "near_misses", "stand_ins":
        pd.testing.assert_frame_equal(getattr(first, part), getattr(second, part))


@self_sizing
def test_an_independent_target_has_an_empty_blanket_with_its_own_message(method):
    result = run(noise(100, 8), method, "n0")
    assert result.members == []
    assert list(result.table) == ["gene", "role", "via", "support"]
    assert said(result, "empty")


@every_method
def test_one_predictor(method, frame):
    result = run(frame[["t", "child"]], method)
    assert result.members == ["child"]
    assert result.table["role"][0] in ("neighbour", "member")
    assert method not in RANKERS or said(result, "only 1 gene")


@every_method
def test_a_target_beside_only_its_own_copy(method, frame):
    assert run(frame[["t"]].assign(echo=frame["t"] + 1), method).members == ["echo"]


@pytest.mark.parametrize("method", ["auto", "iamb", "hiton-mb", "mmmb", "pc-simple"])
def test_a_wide_table_of_mostly_zeros_finishes(method):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.lognormal(size=(44, 17_000)) * (random.random((44, 17_000)) < 0.1))
    target = random.normal(size=44)
    assert (
        "driver" in run(table.assign(t=target, driver=target + 0.3 * random.normal(size=44)), method).members
    )


@every_method
def test_every_method_can_be_cancelled(method, frame):
    progress = Progress()
    progress.cancel()
    with pytest.raises(mbcore.Cancelled):
        run(frame, method, progress=progress)
