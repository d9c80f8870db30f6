from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pandas as pd
import pytest

import mbcore
from mbcore import DataError, Progress
from mbcore.evaluation import batch, batches


@pytest.fixture(scope="module")
def data():
    return mbcore.example("random", 200, p=8, neighbours=3)


@pytest.fixture
def asked(monkeypatch):
    """The targets whose blankets were computed."""
    targets = []

    def spy(data, target, *arguments, **options):
        targets.append(target)
        return mbcore.blanket(data, target, *arguments, **options)

    monkeypatch.setattr(batches, "blanket", spy)
    return targets


class StopsAfterThree(Progress):
    def __init__(self, stop):
        super().__init__()
        self.interrupt = stop

    def report(self, fraction, message):
        if message.endswith("3 of 8"):
            raise self.interrupt


def test_the_table_holds_each_targets_blanket(data):
    result = batch(data, method="hiton-mb", alpha=0.05)
    assert result.complete
    for target in data.genes:
        rows = result.edges[result.edges["target"] == target]
        assert rows["gene"].tolist() == mbcore.blanket(data, target, "hiton-mb", alpha=0.05).members
    pd.testing.assert_frame_equal(batch(data, method=result.method, **result.parameters).edges, result.edges)


def test_a_bad_target_does_not_cost_the_others(data):
    result = batch(data.frame.assign(flat=1.0), ["flat", "G1", "nowhere"], "incd", size=2)
    assert result.edges[["target", "rank"]].to_numpy().tolist() == [["G1", 1], ["G1", 2]]
    assert list(result.refused) == ["flat", "nowhere"]
    assert "Skipped 2 targets" in result.notes[-1]
    with pytest.raises(DataError, match="no column named 'nowhere'"):
        batch(data, "nowhere")


@pytest.mark.parametrize("stop", [mbcore.Cancelled, KeyboardInterrupt])
def test_an_interrupted_batch_keeps_its_rows_and_resumes(data, tmp_path, asked, stop):
    journal, whole = tmp_path / "journal", batch(data, method="incd", size=2)
    with ThreadPoolExecutor(1) as pool:
        part = batch(
            data, method="incd", size=2, journal=journal, executor=pool, progress=StopsAfterThree(stop)
        )
    assert (part.complete, len(part.unfinished), len(part.edges)) == (False, 5, 6)

    with journal.open("a", encoding="utf-8") as file:
        file.write('\n["cut short by a cra')
    asked.clear()
    pd.testing.assert_frame_equal(batch(data, method="incd", size=2, journal=journal).edges, whole.edges)
    assert sorted(asked) == part.unfinished


def test_workers_that_die_leave_the_finished_rows_and_the_reason(data, monkeypatch):
    def dying(data, target, *arguments, **options):
        if target == "G3":
            raise BrokenExecutor
        return mbcore.blanket(data, target, *arguments, **options)

    monkeypatch.setattr(batches, "blanket", dying)
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(DataError, match="workers stopped"):
            batch(data, "G3", "incd", size=2, executor=pool)
        part = batch(data, ["G1", "G2", "G3"], "incd", size=2, executor=pool)
    assert (part.unfinished, len(part.edges)) == (["G3"], 4)
    assert "after 2 of 3 targets" in part.notes[-1] and "workers stopped" in part.notes[-1]


def test_a_journal_never_answers_for_other_data_or_settings(data, tmp_path, asked):
    changed = data.frame.copy()
    changed.iloc[7, 3] += 1
    for frame, size in [(data.frame, 2), (data.frame, 3), (changed, 2), (data.frame, 2)]:
        batch(frame, "G1", "incd", size=size, journal=tmp_path / "journal")
    assert len(asked) == 3


def test_an_unusable_journal_is_refused_before_any_work(data, tmp_path, asked):
    precious = tmp_path / "table.csv"
    precious.write_bytes(b"a,b\n\xff,2")
    for path, message in [(tmp_path / "absent" / "journal", "Cannot write"), (precious, "not a journal")]:
        with pytest.raises(DataError, match=message):
            batch(data, journal=path)
    assert (asked, precious.read_bytes()) == ([], b"a,b\n\xff,2")
