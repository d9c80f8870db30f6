import numpy as np
import pytest

from mbcore import DataError, prepare
from mbcore.data.dataset import as_dataset
from mbcore.data.preparation.far_samples import far_samples
from tests.data.tables import counts, logged


def far(frame, **options):
    return far_samples(as_dataset(frame), prepare(frame, **options))


@pytest.mark.parametrize(("n", "p"), [(6, 20), (6, 500), (40, 20), (700, 100)])
def test_ordinary_samples_are_not_named(n, p):
    assert not far(counts(n, p)[0])
    assert not far(logged(n, p))


def test_a_nearly_empty_library_is_named_and_harms_no_other():
    frame = counts(12, 2000)[0]
    frame.loc["s3"] = np.random.default_rng(0).binomial(frame.loc["s3"], 0.0005)
    assert list(far(frame)) == ["s3"]
    assert "perhaps failed: s3." in prepare(frame).steps["normalise"].text
    assert not far(frame, leave_out="s3")
    with_it, without = (prepare(table, steady=False, log=False).frame for table in (frame, frame.drop("s3")))
    assert np.ptp(np.log((with_it["g0"] / without["g0"]).dropna())) < 1e-6


def test_a_foreign_sample_is_named_but_a_small_group_is_not():
    frame = logged(p=300)
    frame.loc["s7"] = frame.loc["s7"].to_numpy()[::-1]
    frame.iloc[:3, :150] += 4
    assert list(far(frame)) == ["s7"]


def test_leaving_out_is_as_if_the_sample_were_never_there():
    frame = counts(n=20)[0]
    prepared = prepare(frame, leave_out=["s3", "nobody"])
    assert prepared.frame.equals(prepare(frame.drop("s3")).frame)
    assert "Not in the data: nobody." in prepared.steps["leave_out"].text
    assert [call.options for call in prepared.recipe] == [{"leave_out": ["s3", "nobody"]}]
    assert prepare(prepared, leave_out="s3").frame.equals(prepared.frame)


@pytest.mark.parametrize(("names", "cause"), [(["nobody"], "no sample named"), (["s0", "s1"], "too few")])
def test_impossible_names_are_refused(names, cause):
    with pytest.raises(DataError, match=cause):
        prepare(logged(n=5), leave_out=names)
