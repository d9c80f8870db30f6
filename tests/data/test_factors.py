from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.data.encoding import encode
from mbcore.data.factors import hidden_factors, without_factors


def tissue(factors, samples=80, genes=600):
    random = np.random.default_rng(factors)
    hidden = random.standard_normal((samples, factors))
    values = hidden @ random.normal(0, 0.6, (factors, genes)) + random.standard_normal((samples, genes))
    return pd.DataFrame(values).add_prefix("g"), hidden


@pytest.mark.parametrize(("factors", "samples", "genes"), [(0, 80, 600), (1, 80, 600), (4, 400, 300)])
def test_the_planted_factors_are_found(factors, samples, genes):
    frame, hidden = tissue(factors, samples, genes)
    found = hidden_factors(encode(frame))
    assert found @ found.T == pytest.approx(np.eye(factors))
    centred = hidden - hidden.mean(axis=0)
    assert (np.linalg.norm(found @ centred, axis=0) > 0.95 * np.linalg.norm(centred, axis=0)).all()


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("arth150", {}),
        ("pigs", {}),
        ("random", {"p": 500, "neighbours": 3}),
        ("random", {"p": 500, "neighbours": 7}),
    ],
)
def test_a_network_has_none(name, shape):
    assert hidden_factors(encode(mbcore.example(name, n=200, **shape))).shape == (0, 200)


def test_the_target_plays_no_part():
    frame, hidden = tissue(2)
    one, other = (hidden_factors(encode(frame.assign(y=y), "y")) for y in (hidden[:, 0], np.arange(80.0)))
    assert np.array_equal(one, other)


def test_factors_are_removed_beside_the_design():
    variables = encode(tissue(3)[0])
    variables = replace(variables, design=variables.design.blocked_by(np.arange(80) // 2))
    factors, before = hidden_factors(variables), variables.values.copy()
    assert factors @ variables.design.basis == pytest.approx(0, abs=1e-9)
    left = without_factors(variables, factors)
    assert left.design.df == 40 - 3
    assert left.values @ factors.T == pytest.approx(0, abs=1e-8)
    assert np.array_equal(variables.values, before)
