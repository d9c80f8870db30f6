"""Samples are told from other columns by how they behave, under names that the reader has never seen."""

import numpy as np
import pandas as pd
import pytest

from mbcore import DataError
from mbcore.data.reading import Question
from tests.reading.files import read

SAMPLES = ["veh_1", "veh_2", "veh_3", "Dox_1", "Dox_2", "Dox_3"]
TISSUES = ["liver", "kidney", "heart", "brain", "lung", "spleen"]
RANDOM = np.random.default_rng(0)
MEANS = RANDOM.lognormal(6, 1.5, (200, 1)) * RANDOM.lognormal(0, 0.3, (200, 6))
SCALES = {"counts": RANDOM.poisson(MEANS) + 1, "intensities": MEANS.round(2), "logs": np.log2(MEANS).round(3)}
CHANGE = np.log2(MEANS[:, 3:]).mean(axis=1) - np.log2(MEANS[:, :3]).mean(axis=1)
CHANCES = RANDOM.random((200, 6)) ** 2
OTHERS = {
    "statistics": lambda table: {"Effekt": CHANGE, "Signif": CHANCES[:, 0], "BH": CHANCES[:, 0] ** 0.5},
    "ratio": lambda table: {"Verhältnis": 2**CHANGE},
    "summaries": lambda table: {"Mittel": table.mean(axis=1), "Links": table.iloc[:, :3].mean(axis=1)},
    "spreads": lambda table: (
        table.agg(["max", "min", "median", "std"], axis=1)
        .round(2)
        .set_axis(["Oben", "Unten", "Mitte", "Streuung"], axis=1)
    ),
    "rescaled": lambda table: (table / np.linspace(1.1, 1.9, 6)).add_suffix(" adj"),
    "logged": lambda table: np.log10(table).add_prefix("lg."),
    "chances": lambda table: {f"{name}.sig": CHANCES[:, place] for place, name in enumerate(table)},
}


def table(scale="counts", samples=SAMPLES):
    return pd.DataFrame(SCALES[scale], [f"QZ{place}" for place in range(200)], samples)


def samples_in(frame, **options):
    return read(frame.to_csv(index_label="gene"), **options).frame.index.tolist()


@pytest.mark.parametrize("samples", [SAMPLES, TISSUES], ids=["replicates", "words"])
@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("kind", OTHERS)
def test_other_columns_fall_out(kind, scale, samples):
    frame = table(scale, samples)
    assert samples_in(frame.assign(**OTHERS[kind](frame))) == samples


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("title", ["Dox_3", "Mock_1"])
@pytest.mark.parametrize("odd", ["empty", "nearly empty", "shallow", "unrelated"])
def test_odd_samples_stay(odd, title, scale):
    frame = table(scale)
    last = frame["Dox_3"].to_numpy()
    values = {"empty": 0, "nearly empty": last * (CHANCES[:, 0] > 0.9), "unrelated": last[::-1]}
    frame[title] = values.get(odd, last[:] // 50 if scale == "counts" else last / 50 + 1)
    assert samples_in(frame) == list(frame)


@pytest.mark.parametrize("scale", SCALES)
def test_a_crossed_design_is_not_two_measures(scale):
    frame = table(scale, [f"{tissue} {time}" for tissue in TISSUES[:3] for time in ("pre", "post")])
    assert samples_in(frame) == list(frame)


@pytest.mark.parametrize("samples", [TISSUES, [f"{tissue}_{run}" for tissue in TISSUES[:3] for run in "12"]])
def test_close_replicates_are_neither_summaries_nor_copies(samples):
    counts = RANDOM.poisson(1000 * MEANS[:, [0, 0, 1, 1, 2, 2]])
    frame = pd.DataFrame(counts, table().index, samples).assign(Span=RANDOM.integers(500, 9000, 200))
    assert samples_in(frame, odd_columns="drop") == samples


def test_split_evidence_is_a_question():
    frame = table().assign(Span=RANDOM.integers(500, 9000, 200))
    with pytest.raises(Question, match=r"Span.*veh_1") as asked:
        samples_in(frame)
    answers = [samples_in(frame, odd_columns=answer) for answer in asked.value.choices]
    assert answers == [[*SAMPLES, "Span"], SAMPLES, ["Span"]]
    assert samples_in(frame, roles={"Span": "ignore"}) == SAMPLES
    assert samples_in(frame, samples="id,group\n" + "".join(f"{name},a\n" for name in frame)) == list(frame)


def test_another_measure_can_be_chosen():
    frame = table().join(table("intensities").add_suffix(" TPM"))
    assert samples_in(frame, measure="TPM") == [f"{name} TPM" for name in SAMPLES]
    assert samples_in(frame, measure="all") == list(frame)


def test_proteome_discoverer():
    titles = [f"F{place}: Sample, {name}" for place, name in enumerate(TISSUES)]
    plain = table("intensities", titles)
    others = {
        "Abundance Ratio: (a) / (b)": 2**CHANGE,
        "# AAs": RANDOM.integers(90, 900, 200),
        "calc. pI": 7 + CHANGE,
    }
    frame = plain.add_prefix("Abundance: ").join((plain * 1.1).add_prefix("Abundances (Normalized): "))
    assert samples_in(frame.assign(**others)) == list(frame)[:6]


def test_one_title_above_several_measures():
    frame = pd.concat([table(), table() / table().sum()], axis=1).sort_index(axis=1, kind="stable")
    assert samples_in(frame) == sorted(SAMPLES)


def test_statistics_do_not_turn_the_table():
    frame = table("intensities", TISSUES)
    text = frame.assign(**OTHERS["statistics"](frame)).to_csv()
    with pytest.raises(Question, match="genes or samples"):
        read(text)


@pytest.mark.parametrize("samples", [["WT_1", "WT_2", "WT_3", "KO_1", "KO_2", "KO_3"], SAMPLES, TISSUES])
def test_a_count_table_without_gene_names_is_not_turned_unasked(samples):
    text = table(samples=samples).to_csv(index=False)
    with pytest.raises(Question, match="no names"):
        read(text)
    assert read(text, orientation="genes_in_rows").frame.index.tolist() == samples


@pytest.mark.parametrize("order", [1, -1])
def test_entrez_ids_of_one_sample_without_a_header(order):
    lines = [f"{7000 + 3 * place}\t{value}\n" for place, value in enumerate(SCALES["counts"][:, 0])][::order]
    assert read("".join(lines) + "__no_feature\t9\n").frame.shape == (1, 200)


@pytest.mark.parametrize("word", ["corrected", "peptide", "area", "SD"])
def test_a_word_that_can_name_a_measure_does_not_drop_a_sample(word):
    for samples in ["A", "B", "C", f"A_{word}", f"B_{word}", f"C_{word}"], [*SAMPLES[:5], f"{word}_1"]:
        assert samples_in(table(samples=samples)) == samples


def test_with_samples_in_rows_scale_factors_are_not_genes():
    frame = (table("intensities") + 9).T.assign(NormScale=np.linspace(0.9, 1.1, 6))
    assert read(frame.to_csv(index_label="sample")).annotations == ["NormScale"]


def test_a_length_beside_a_single_sample_is_a_question():
    frame = table()[["veh_1"]].assign(Span=RANDOM.integers(500, 9000, 200))
    with pytest.raises(Question, match="veh_1 and Span") as asked:
        samples_in(frame)
    answers = {label: samples_in(frame, odd_columns=answer) for answer, label in asked.value.choices.items()}
    assert answers == {"Both": ["veh_1", "Span"], "Only Span": ["Span"], "Only veh_1": ["veh_1"]}
    assert samples_in(table(samples=TISSUES)[TISSUES[:2]]) == TISSUES[:2]


def test_a_number_titled_in_words_beside_gene_ids_is_not_a_gene():
    frame = table("logs").rename(lambda name: f"ENSG{name[2:]:0>11}").T.assign(GFP=8.5, tumour_content=9.5)
    data = read(frame.to_csv(index_label="sample"))
    assert (data.annotations, data.genes[-1]) == (["tumour_content"], "GFP")


def test_a_label_above_the_measures_of_one_sample_is_its_name():
    frame = pd.concat({"raw_count": table(), "scaled_estimate": table() / 3e6}, axis=1).swaplevel(axis=1)
    data = read("Hybridization REF" + frame[SAMPLES].to_csv().replace("\n,raw", "\ngene_id,raw"))
    assert (data.frame.index.tolist(), data.annotations) == (SAMPLES, [])


def test_two_measures_of_a_single_sample():
    frame = table(samples=["a_TPM", "a_count", *"wxyz"]).iloc[:, :2]
    assert samples_in(frame) == ["a_count"]


def test_a_mean_among_gaps_is_not_a_sample():
    frame = table("intensities", TISSUES).mask(CHANCES < 0.2).iloc[:20]
    assert samples_in(frame.assign(Mittel=frame.mean(axis=1))) == TISSUES


def test_tallies_of_peptides_do_not_outvote_the_intensities():
    tallies = RANDOM.poisson(RANDOM.uniform(3, 30, (200, 1)), (200, 20))
    frame = pd.DataFrame(tallies, table().index, [f"{chr(65 + place)} Count" for place in range(20)])
    intensities = (1e5 * table("intensities")).iloc[:, :3].add_prefix("Intensity ")
    text = frame.assign(Length=9, Start=1).join(intensities).to_csv(index_label="Sequence")
    assert read(text).frame.index.tolist() == list(intensities)


def test_a_total_beside_its_parts_is_a_question():
    light, heavy = table(), table()[::-1].set_axis(table().index)
    parts = {"Intensity ": light + heavy, "Intensity L ": light, "Intensity H ": heavy}
    frame = pd.concat([part.add_prefix(label) for label, part in parts.items()], axis=1)
    with pytest.raises(Question, match="sets of columns"):
        samples_in(frame)


@pytest.mark.parametrize(
    ("titles", "message"),
    [
        (["pval", "se_b", "var_obs", "sigma_sq"], "statistics"),
        (["p_val", "cluster"], "statistics"),
        (["pvalue", "Count"], "statistics"),
        (["Chromosome", "Start", "t_ref", "t_alt"], "facts about genes"),
    ],
)
def test_a_table_of_results_is_no_table_of_samples(titles, message):
    frame = pd.DataFrame(1 + 50 * CHANCES[:, : len(titles)], table().index, titles).round(3)
    with pytest.raises(DataError, match=message):
        read(frame.to_csv(index_label="gene"))


def test_samples_named_in_words_stay_beside_a_test():
    assert samples_in(table(samples=TISSUES).iloc[:, :3].assign(pvalue=CHANCES[:, 0])) == TISSUES[:3]


def test_links_between_genes_are_no_categories():
    with pytest.raises(DataError, match="known graph"):
        read("tf,target\n" + "".join(f"QZ{place // 2},QZ{place // 3 + 9}\n" for place in range(120)))


def test_whole_numbers_that_are_titled_as_intensities_are_no_counts():
    assert read(table().add_suffix(" Intensity").to_csv()).scale == "unlogged intensities"
    assert read(table("logs").add_suffix(" Intensity").to_csv()).scale is None
