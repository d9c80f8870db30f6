import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore import Classes, Contrast, DataError, Ordered, Quantity, Survival
from mbcore.data.dataset import Dataset
from mbcore.data.encoding import encode
from mbcore.data.targets import as_target
from mbcore.data.targets.orders import proposed_order
from tests.data.tables import counts

SAMPLES = 60


def study(**annotations):
    genes = pd.DataFrame(np.random.default_rng(0).normal(size=(SAMPLES, 6))).add_prefix("g")
    columns = {name: np.resize(np.array(values), SAMPLES) for name, values in annotations.items()}
    return Dataset(genes.assign(**columns), list(genes))


TIMES = np.random.default_rng(1).exponential(size=SAMPLES)


def test_a_contrast_pools_its_sides_and_leaves_out_the_others():
    data = study(kind=["B", "T4", "T8", "NK"])
    assert Contrast("kind", "B").read(data).value_counts().to_dict() == {"the rest": 45, "B": 15}
    values = Contrast("kind", ["T4", "T8"], against="B").read(data)
    assert values.value_counts().to_dict() == {"T4 + T8": 30, "B": 15}


def test_the_notes_count_what_was_left_out_and_name_the_event():
    data = study(kind=["B", "T", "NK"], time=TIMES, event=["dead", "alive", "alive"])
    assert "neither side of the comparison: NK (20)" in encode(data, Contrast("kind", "B", "T")).notes[0]
    assert "(event = dead) for 20 of 60" in encode(data, "time").notes[0]


def test_a_label_is_the_same_as_a_number_or_as_text():
    data = study(cluster=[0.0, 1.0, 2.0])
    assert Contrast("cluster", 1) == Contrast("cluster", "1")
    assert (Contrast("cluster", 1).read(data) == "1").sum() == 20


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Contrast("kind", ["B", "t"]), "No sample has 't'"),
        (lambda: Contrast("kind", "B", "B"), "both sides"),
        (lambda: Contrast("kind", []), "at least one"),
        (lambda: Ordered("kind", ["B", "T", "nk"]), "No sample has 'nk'"),
        (lambda: Ordered("kind", "B"), "at least two"),
        (lambda: Survival("kind", "dead"), "holds text"),
        (lambda: Survival("g0", "dead"), "negative"),
        (lambda: Survival("days", "kind"), "not clear which value"),
        (lambda: Survival("days", "censored"), "not clear which value"),
        (lambda: Survival("days", "dead", "yes"), "at least 3 events"),
        (lambda: Survival("days_to_death", "dead"), "survivors would be left out"),
        (lambda: "days_to_death", "looks like a follow-up time"),
    ],
)
def test_a_target_that_cannot_be_meant_is_refused(make, message):
    data = study(kind=["B", "T", "NK"], days=TIMES, dead=[0, 1], censored=[0, 1])
    data.frame["days_to_death"] = data.frame["days"].where(data.frame["dead"] == 1)
    with pytest.raises(DataError, match=message):
        mbcore.rank(data, make())


def test_a_subsample_may_lack_a_rare_class():
    data = study(kind=["A"] + ["B", "C", "D"] * 20)
    target = Contrast("kind", ["A", "B"]).resolved(data)
    assert encode(data.take(np.arange(1, SAMPLES)), target).samples == SAMPLES - 1


@pytest.mark.parametrize(("sizes", "kept"), [((29, 29, 2), 58), ((59, 1), 60), ((3, 3, 2), 8)])
def test_a_tiny_class_is_left_out_only_beside_two_larger_ones(sizes, kept):
    data = study(kind=np.repeat(list("ABC")[: len(sizes)], sizes)).take(np.arange(sum(sizes)))
    assert mbcore.rank(data, "kind").samples == kept


def test_ordered_classes_are_equal_steps():
    values = Ordered("stage", ["I", "II", "X"]).read(study(stage=["X", "I", "?", "II"]))
    np.testing.assert_array_equal(values[:4], [2, 0, np.nan, 1])


@pytest.mark.parametrize(
    ("name", "labels", "order"),
    [
        ("grade", ["G3", "GX", "G1", "G2"], ["G1", "G2", "G3"]),
        ("dose", [10, 0, 2.5], ["0", "2.5", "10"]),
        ("risk", ["High", "Low", "Medium"], ["Low", "Medium", "High"]),
        ("cluster", [1, 2, 3], []),
        ("group", ["G1", "G2", "G3"], []),
    ],
)
def test_an_order_is_proposed_for_stages_grades_and_doses(name, labels, order):
    assert proposed_order(pd.Series(labels, name=name)) == order


@pytest.mark.parametrize(
    ("time", "event", "values"),
    [
        ("OS.time", "OS", [0, 1]),
        ("OS_MONTHS", "OS_STATUS", ["0:LIVING", "1:DECEASED"]),
        ("DFS_MONTHS", "DFS_STATUS", ["DiseaseFree", "Recurred/Progressed"]),
        ("time", "event", [False, True]),
        ("time", "status", [1, 2]),
        ("futime", "fustat", [0, 1]),
        ("t.rfs", "e.rfs", [0, 1]),
        ("Overall Survival (Months)", "Overall Survival Status", ["Alive", "Dead"]),
        ("survival_time", "vital_status", ["Alive", "Dead"]),
    ],
)
def test_a_bare_follow_up_time_means_survival(time, event, values):
    data = study(**{time: TIMES, event: values, "PFI": [0, 1], "ER_STATUS": [0, 1]})
    target = as_target(data, time)
    assert target == Survival(time, event, values[1])
    assert event not in mbcore.rank(data.frame, time).table["gene"].tolist()
    assert as_target(data, Quantity(time)) == Quantity(time)


def test_a_time_course_is_no_survival():
    data = study(time=[0, 2, 4, 8, 24], status=["mock", "infected"])
    assert as_target(data, "time") == Classes("time")
    data = study(treatment_days=TIMES, treatment=[0, 1], T=TIMES, status=[0, 1])
    assert {type(as_target(data, name)) for name in ("treatment_days", "T")} == {Quantity}


def test_an_individual_counts_once_in_the_risk_sets():
    data = study(time=TIMES, event=[0, 1, 1], patient=[f"p{number}" for number in range(SAMPLES)])
    repeated = data.take([*range(SAMPLES), *range(10), *range(10)])
    once, thrice = (encode(mbcore.prepare(each, individual="patient"), "time") for each in (data, repeated))
    np.testing.assert_allclose(once.values, thrice.values, atol=1e-9)


def test_the_counts_of_a_gene_in_few_samples_are_a_quantity():
    frame = pd.DataFrame({"TP53": [120, 98, 143, 20, 31, 25], "MYC": [15, 230, 41, 300, 280, 310]})
    assert mbcore.rank(frame, "TP53").outcome == Quantity("TP53")


@pytest.mark.parametrize(
    "titles",
    [
        ("days_to_death", "days_to_last_follow_up", "vital_status"),
        ("demographic.days_to_death", "diagnoses.days_to_last_follow_up", "demographic.vital_status"),
        ("death_days_to", "last_contact_days_to", "vital_status"),
        ("daystodeath", "daystolastfollowup", "vitalstatus"),
    ],
)
def test_tcgas_two_times_are_merged(titles):
    days, is_dead = np.arange(100.0, 130), np.arange(30) % 3 == 0
    status = np.where(is_dead, "Dead", "Alive").astype(object)
    status[1] = "Not Reported"
    columns = np.where(is_dead, days, np.nan), np.where(is_dead, 5, days), status
    frame = counts(n=30, p=60)[0].assign(**dict(zip(titles, columns, strict=True)))
    for target in (*titles[:2], Survival(titles[0], titles[2])):
        data = mbcore.prepare(frame, target)
        found = mbcore.differential(data, target)
        time, event = found.outcome.follow_up(data)
        np.testing.assert_array_equal(time, np.where(status == "Not Reported", np.nan, days))
        assert event.tolist() == is_dead.tolist() and not found.table["gene"].isin(titles).any()
        assert f"Follow-up is {titles[0]} for those who died, and {titles[1]} for" in found.notes[0]
