import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mbcore
from mbcore import Cancelled, DataError, Progress
from mbcore.data.encoding import encode
from mbcore.evaluation import baselines, compare, cross_validate
from mbcore.figures.experiments import comparison_curves, prediction_scores


@pytest.fixture(scope="module")
def data():
    return mbcore.example("random", 1000, p=12, neighbours=3)


@pytest.fixture(scope="module")
def result(data):
    return compare(data, None, ["iamb", "correlation"], [20, 400], repeats=8)


def test_every_method_sees_the_same_fresh_samples(data):
    seen = {"one": set(), "two": set()}
    methods = {
        name: lambda sample, _, name=name: seen[name].add(tuple(sample.frame.index)) or [] for name in seen
    }
    compare(data, None, methods, [20, 30], repeats=3)
    assert seen["one"] == seen["two"]
    assert sorted(len(set(rows)) for rows in seen["one"]) == [20, 20, 20, 30, 30, 30]


def test_a_ranking_is_cut_at_the_true_size_and_a_set_is_not(data):
    methods = {"list": lambda *_: ["G2", "G9", "G3", "G8"], "set": lambda *_: {"G2", "G9", "G3", "G8"}}
    table = compare(data.frame, {"G1": ["G2", "G3", "unmeasured"]}, methods, [20], repeats=1).table
    expected = [[100 / 3, 50, 50, 2, 2], [50, 100, 50, np.nan, 4]]
    np.testing.assert_allclose(table[["accuracy", "recall", "precision", "mean_rank", "chosen"]], expected)


def test_intervals_and_tests_are_scipys(result):
    runs = result.table[result.table["samples"] == 20].pivot(
        index="repeat", columns="method", values="accuracy"
    )
    row = result.summary().set_index(["method", "samples"]).loc["iamb", 20]
    assert (row["low"], row["high"]) == pytest.approx(
        stats.ttest_1samp(runs["iamb"], 0).confidence_interval()
    )
    for name, test in {"t": stats.ttest_rel, "wilcoxon": stats.wilcoxon}.items():
        ours = result.paired("iamb", "correlation", test=name)["p_value"][0]
        assert ours == pytest.approx(
            test(runs["iamb"], runs["correlation"]).pvalue, rel=0.2 * (name != "t") + 1e-6
        )


def test_neither_order_nor_workers_nor_company_change_the_figures(data, result):
    shuffled = replace(data, frame=data.frame.sample(frac=1, random_state=0).iloc[:, ::-1])
    with ThreadPoolExecutor(3) as pool:
        pd.testing.assert_frame_equal(
            compare(shuffled, **result.parameters, executor=pool).table, result.table
        )
    alone = compare(data, None, "iamb", [400], repeats=8).table
    pd.testing.assert_frame_equal(
        alone, result.table.query("method == 'iamb' and samples == 400").reset_index(drop=True)
    )


def test_the_verdict_calls_a_lead_only_when_there_is_one(data):
    methods = {"exact": lambda *_: {"G2"}, "same": lambda *_: {"G2"}, "half": lambda *_: {"G2", "G3"}}

    def verdict(*names):
        return compare(data, {"G1": ["G2"]}, {name: methods[name] for name in names}, [20], repeats=3).verdict

    assert "clearly ahead of half (50)" in verdict("half", "exact")
    assert "too close to call" in verdict("exact", "same")


def test_a_cancel_keeps_the_draws_that_every_method_finished(data):
    progress = Progress()
    calls = iter(range(1000))

    def fourth_cancels(sample, target):
        if next(calls) == 3:
            while not progress.message.startswith("run 7"):  # until the caller has the others
                time.sleep(0.01)
            raise Cancelled
        return {"G1"}

    with ThreadPoolExecutor(1) as pool:
        methods = {"iamb": "iamb", "mine": fourth_cancels}
        part = compare(data, None, methods, [20], repeats=50, executor=pool, progress=progress)
    assert not part.complete
    assert part.table.groupby("repeat").size().tolist() == [2, 2, 2]
    assert len(comparison_curves(part).data) == 4


def test_all_the_samples_are_one_draw(data):
    table = compare(data.take(range(60)), None, "correlation", [30, 100, 200], repeats=3).table
    assert table["samples"].value_counts().to_dict() == {30: 3, 60: 1}


def test_a_partial_truth_asks_for_known_neighbours_only(data):
    truth = nx.DiGraph([("G1", "G2"), ("G3", "G2"), ("G4", "G1")], partial=True)
    result = compare(replace(data, truth=truth), ["G1", "G9"], "correlation", [20], repeats=1)
    assert result.parameters["targets"] == {"G1": ["G2", "G4"]}
    assert any("links no measured gene to G9" in note for note in result.notes)


def test_a_method_that_refuses_does_not_cost_the_others(data):
    result = compare(data, None, ["iamb", "correlation"], [50], repeats=2, test="g2")
    assert set(result.table["method"]) == {"correlation"}
    assert any("IAMB could not run on 2 draws" in note for note in result.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": []}, "at least one method"),
        ({"methods": ["magic"]}, "no method 'magic'"),
        ({"sizes": [3]}, "sample size cannot be 3"),
        ({"targets": []}, "at least one target"),
        ({"methods": "iamb", "test": "g2", "repeats": 1}, "G²"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(DataError, match=message):
        compare(data, **options)


def test_without_a_truth_the_refusal_points_to_prediction(data):
    with pytest.raises(DataError, match="cross_validate"):
        compare(data.frame, "G1")


def test_the_baselines_against_their_definitions(data):
    frame = data.frame.assign(G1=lambda each: each["G2"] ** 2, kind=np.take(list("abc"), np.arange(1000) % 3))
    variables = encode(frame.head(200), "G1")
    scores = pd.Series(baselines.correlation(variables, Progress()).gain, variables.genes)
    head = frame.head(200)
    expected = (head.drop(columns="kind").corr()["G1"] ** 2).drop("G1").to_dict()
    expected["kind"] = head.groupby("kind")["G1"].transform("mean").var() / head["G1"].var()
    assert scores.to_dict() == pytest.approx(expected)
    assert variables.genes[baselines.trees(variables, Progress()).gain.argmax()] == "G2"


def test_curves_show_the_summary_and_keep_names_as_text(data, result):
    line = next(trace for trace in comparison_curves(result).data if trace.name == "IAMB")
    assert list(line.y) == result.summary().query("method == 'iamb'")["mean"].tolist()
    odd = compare(data, None, {"<b>x</b>": "correlation"}, [20], repeats=1)
    assert comparison_curves(odd).data[-1].name == "&lt;b&gt;x&lt;/b&gt;"


@pytest.fixture(scope="module")
def wide():
    return pd.DataFrame(np.random.default_rng(0).standard_normal((60, 500))).add_prefix("g")


@pytest.mark.parametrize("as_class", [True, False])
def test_genes_are_chosen_inside_each_split_so_noise_predicts_nothing(wide, as_class):
    frame = wide.assign(g0=wide["g0"] > 0) if as_class else wide
    peeked = mbcore.rank(frame, "g0", "incd", kernel="linear").table["gene"].tolist()
    assert cross_validate(frame, "g0", "correlation").verdict.startswith("No method")
    assert cross_validate(frame, "g0", {"cheat": lambda *_: peeked}).verdict.startswith(
        "The genes that cheat"
    )


def test_a_real_signal_beats_the_baseline_in_any_row_order(wide):
    frame = wide.assign(kind=np.where(wide["g1"] > 0.3, "tumour", "normal"))
    result = cross_validate(frame, "kind", ["correlation", "iamb"], size=1)
    means = result.summary().set_index("method")
    assert means.loc["No genes", "mean"] == pytest.approx(100 * (frame["kind"] == "normal").mean())
    assert means.loc["correlation", ["mean", "genes"]].tolist() == [pytest.approx(97, abs=3.1), 1]
    assert list(prediction_scores(result).data[0].x) == means["mean"].tolist()
    pd.testing.assert_frame_equal(
        cross_validate(frame[::-1], result.target, **result.parameters).table, result.table
    )


def test_too_few_samples_to_hold_out_are_refused(wide):
    with pytest.raises(DataError, match="too few to hold some out"):
        cross_validate(wide.head(12), "g0")


def test_intervals_stay_within_what_the_score_can_be(data):
    answers = iter([{"G2"}, {"G2"}, {"G3"}])
    result = compare(data, {"G1": ["G2"]}, {"lucky": lambda *_: next(answers)}, [20], repeats=3)
    assert result.summary()[["low", "mean", "high"]].iloc[0].tolist() == pytest.approx([0, 200 / 3, 100])


def test_the_verdict_names_no_winner_when_none_found_the_genes(data):
    methods = {"scatter": lambda sample, target: set(sample.genes) - {target}, "wrong": lambda *_: {"G3"}}
    verdict = compare(data, {"G1": ["G2"]}, methods, [20], repeats=3).verdict
    assert "none of the methods found the true genes" in verdict and "scatter" not in verdict


def test_without_a_target_several_are_taken_from_few_links_to_many(data):
    targets = compare(replace(data, target=None), methods=["correlation"], sizes=[20], repeats=1).table[
        "target"
    ]
    links = [data.truth.degree[target] for target in targets]
    assert targets.nunique() == 5 and links == sorted(links) and 0 < links[0] < links[-1]
