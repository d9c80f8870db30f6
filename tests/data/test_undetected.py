from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mbcore import prepare, rank, read
from mbcore.data.dataset import as_dataset
from mbcore.data.reading.orientation import GENES_IN_ROWS
from tests.data.tables import counts, logged, named


def censored(mark, limit=5.5):
    """Logs in which what lies under the limit is marked. g0 is on in a fifth of the samples."""
    frame = logged(p=200)
    frame["g0"] = np.where(np.arange(60) < 12, frame["g0"].clip(8), 1)
    hidden = frame < limit
    return frame.mask(hidden, mark), hidden


@pytest.mark.parametrize(
    "frame",
    [censored(-np.inf)[0], censored(np.nan)[0], 2 ** (censored(-np.inf)[0] + 14), censored(-14)[0] + 14],
    ids=["-inf", "gaps", "zero intensities", "zero logs"],
)
def test_undetected_values_are_low_and_an_on_off_gene_stays(frame):
    prepared = prepare(frame)
    hidden = censored(0)[1][prepared.genes]
    lowest = prepared.frame.mask(hidden).min()
    below = (lowest - prepared.frame).to_numpy()[hidden.to_numpy()]
    assert below.min() > 0.99
    assert below.max() < 3.01
    assert "g0" in prepared.genes
    assert "fill" not in prepared.steps
    pd.testing.assert_frame_equal(prepare(prepared).frame, prepared.frame)


def test_gaps_at_random_take_the_median():
    frame = logged(p=200).mask(np.random.default_rng(1).random((60, 200)) < 0.2)
    prepared = prepare(frame)
    assert "undetected" not in prepared.steps
    pd.testing.assert_frame_equal(prepared.frame, frame.fillna(frame.median()))


def test_a_lone_gap_in_a_strong_gene_is_not_undetected():
    frame = censored(np.nan)[0]
    gene = frame.min().idxmax()
    frame.loc["s0", gene] = np.nan
    assert prepare(frame).frame.loc["s0", gene] == frame[gene].median()


@pytest.mark.parametrize("mark", [np.inf, np.nan])
def test_a_cycle_that_never_came_is_late(mark):
    cycles = named(np.random.default_rng(0).normal(np.linspace(18, 36, 40), 1.5, (30, 40)))
    late = cycles > 35
    delay = prepare(cycles.mask(late, mark)).frame - cycles.mask(late).max()
    assert delay.to_numpy()[late].min() > 0.99


def test_undetected_counts_are_zero():
    frame = counts()[0].astype(float)
    frame.iloc[:5, 0] = 0
    assert prepare(frame.replace(0, -np.inf)).frame.equals(prepare(frame).frame)


def test_undetected_values_hold_no_trace_of_brightness():
    frame = 2 ** (censored(-np.inf)[0] + 14).add(np.linspace(-2, 2, 60), axis=0)
    prepared = prepare(frame)
    assert "normalise" in prepared.steps
    assert np.ptp(prepared.frame["g0"][12:]) < 1e-9


def test_a_gene_that_is_hardly_ever_detected_is_set_aside():
    frame = logged().assign(once=[8] + [-np.inf] * 59, never=-np.inf)
    assert set(frame) - set(prepare(frame).genes) == {"once", "never"}


def test_gaps_in_a_target_count_as_low_only_if_it_is_surely_a_gene():
    frame = censored(np.nan)[0]
    in_rows = replace(as_dataset(frame), reading={"orientation": GENES_IN_ROWS})
    for target in (None, "g0"):
        assert rank(prepare(frame, target), "g0").samples == 12
        assert rank(prepare(in_rows, target), "g0").samples == 60


@pytest.mark.parametrize("step", ["undetected", "fill"])
def test_it_can_be_switched_off(step):
    assert "g0" not in prepare(censored(-np.inf)[0], **{step: False}).genes


def test_the_on_off_mirnas_of_kidney_tumours_stay(shared):
    data = read(shared / "data/uploads/miRNA_HiSeq_gene.gz")
    prepared, is_normal = prepare(data), data.frame.index.str.endswith("-11")
    detected = np.isfinite(data.frame[data.genes]).groupby(is_normal).mean()
    assert set(detected.diff().iloc[1].abs().nlargest(15).index) <= set(prepared.genes)
    tumours, normals = prepared.frame["MIMAT0000421"].groupby(is_normal).mean()
    assert tumours - normals > 3
