import networkx as nx
import pandas as pd
import pytest

import mbcore
from mbcore.blankets import advice, true_blanket
from mbcore.core.methods.blankets import BLANKETS
from tests.blankets.tables import TRUTH, family


@pytest.mark.parametrize("method", ["auto", "iamb", "hiton-mb", "mmmb", "pc"])
def test_a_clear_blanket_is_recovered(method):
    assert set(mbcore.blanket(family(), "t", method).members) == TRUTH


@pytest.mark.parametrize("method", ["auto", "pc"])
def test_roles_follow_the_colliders(method):
    table = mbcore.blanket(family(), "t", method).table.set_index("gene")
    assert table["role"].to_dict() == {"p1": "parent", "p2": "parent", "child": "child", "spouse": "spouse"}
    assert table["via"].to_dict() == {"p1": "", "p2": "", "child": "", "spouse": "child"}


def test_a_ranker_gives_its_top():
    frame = family(n=100)
    top = mbcore.rank(frame, "t", "exccd", epsilon=0.01).table["gene"][:3].tolist()
    assert mbcore.blanket(frame, "t", "exccd", size=3, epsilon=0.01).members == top


@pytest.mark.parametrize("method", BLANKETS)
def test_a_result_reproduces_itself(method):
    frame = family(n=100).round()
    first = mbcore.blanket(frame, mbcore.Quantity("t"), method, alpha=0.1, size=2)
    again = mbcore.blanket(frame, target=first.outcome, method=first.method, **first.parameters)
    pd.testing.assert_frame_equal(first.table, again.table)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "best"}, "hiton-mb"),
        ({"method": "iamb", "alpha": 2}, "alpha"),
        ({"method": "mmmb", "max_given": 6}, "max_given"),
        ({"method": "incd", "size": 0}, "size"),
        ({"target": "T"}, "Close names: t"),
        ({"target": None}, "needs a target"),
    ],
)
def test_bad_arguments_are_refused_by_name(options, message):
    with pytest.raises(mbcore.DataError, match=message):
        mbcore.blanket(family(n=30), **{"target": "t"} | options)


def test_a_setting_that_the_method_lacks_is_pointed_out():
    assert "IAMB does not use size." in mbcore.blanket(family(), "t", "iamb", size=3).notes


def test_the_true_blanket_needs_its_target():
    with pytest.raises(mbcore.DataError, match="'x'"):
        true_blanket(nx.DiGraph(["ab"]), "x")


def test_advice_changes_with_the_samples():
    assert "no blanket" in advice(6)
    assert all("several hundred" in advice(samples) for samples in (30, 200))
    assert "several hundred" not in advice(500)
