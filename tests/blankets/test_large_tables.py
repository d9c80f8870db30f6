"""The routes for very large tables, with their limits lowered."""

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.blankets import screening
from mbcore.data.encoding import encode


@pytest.fixture
def all_are_large(monkeypatch):
    for module in ("blankets.recovery", "blankets.auto.regression", "data.variables"):
        monkeypatch.setattr(f"mbcore.{module}.LARGE_TABLE", 0)
    monkeypatch.setattr("mbcore.blankets.auto.regression._WORTH_THREADS", 0)


@pytest.fixture
def always_screen(monkeypatch, all_are_large):
    for name, limit in {"MOST_VALUES": 0, "FEWEST_SAMPLES": 0, "FEWEST_GENES": 40}.items():
        monkeypatch.setattr(screening, name, limit)


def tissue(seed=0):
    random = np.random.default_rng(seed)
    values = random.standard_normal((600, 400))
    values += random.standard_normal((600, 3)) @ random.normal(0, 0.5, (3, 400))
    frame = pd.DataFrame(values).add_prefix("g")
    return frame.assign(y=frame["g0"] + frame["g1"] + random.standard_normal(600))


def test_single_precision_storage_gives_the_same_blanket(request):
    usual = mbcore.blanket(tissue(), "y")
    request.getfixturevalue("all_are_large")
    pd.testing.assert_frame_equal(mbcore.blanket(tissue(), "y").table, usual.table, atol=0.01)


def test_a_screen_is_stated_and_keeps_the_causes_in_any_order_of_samples(always_screen):
    found, turned = (mbcore.blanket(frame, "y") for frame in (tissue(), tissue()[::-1]))
    assert set(found.members[:2]) == {"g0", "g1"} and found.samples == 480
    assert "120 samples chose the 40 of 400 genes" in found.notes[0]
    pd.testing.assert_frame_equal(found.table, turned.table)
    assert mbcore.blanket(tissue(), "y", among=["g0", "g1", "g2"]).samples == 600


def test_screened_genes_follow_noise_no_more_than_any_others(always_screen):
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((300, 2000))).add_prefix("g")
    kept = screening.screened(encode(frame, "g0"))
    correlations = np.delete(np.corrcoef(kept.values)[kept.target], kept.target)
    assert kept.samples * np.mean(correlations**2) < 1.6  # about 7 if the same samples had chosen them
