"""Links that people have shared keep opening the same view, so their parameters never change."""

import json

import pytest

PREPARATION = {"log": False, "top": 40}
LINKS = [
    ("Data", {"example": "leukemia", "prepare": json.dumps(PREPARATION), "data_view": "Preparation"}),
    (
        "Ranked genes",
        {"example": "random", "n": "200", "target": "G12", "target_type": "continuous", "epsilon": "0.0123"}
        | {"kernel": "linear", "exact": "True", "ranking_view": "Heat map"},
    ),
    ("Markov blanket", {"example": "asia", "method": "iamb", "alpha": "0.05"}),
    (
        "Causal graph",
        {"example": "asia", "alpha": "0.02", "hops": "1", "centre": "smoke", "score": "False"}
        | {"arrows": '[["asia", "smoke", "required"]]', "tiers": '[["asia", "1"], ["xray", "2"]]'}
        | {"max_depth": "1", "target_tier": "last", "why_a": "asia", "why_b": "xray"},
    ),
    ("Learn", {"lesson": "pc", "step": "3"}),
]


@pytest.mark.parametrize(("title", "link"), LINKS, ids=[title for title, _ in LINKS])
def test_a_link_sets_its_controls(open_link, title, link):
    """Each control writes its own value back to the address, or removes one that it could not take."""
    app = open_link(title, **link)
    assert not app.toast
    assert {name: app.query_params.get(name) for name in link} == link


def test_a_link_sets_the_preparation(open_link):
    app = open_link("Data", **LINKS[0][1])
    assert [toggle.label for toggle in app.toggle if not toggle.value] == ["Take logarithms"]
    assert app.number_input[0].value == PREPARATION["top"]


def test_a_value_that_no_control_takes_leaves_the_link(open_link):
    app = open_link("Causal graph", example="asia", hops="9", arrows="[[", alpha="x")
    assert not {"hops", "arrows", "alpha"} & set(app.query_params)
