"""Names, searches, pathways and the panel, used as a person would."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

IDS = [f"ENSG00000{number}" for number in ("091831", "141736", "148773", "141510", "136997", "075624")]
SYMBOLS = ["ESR1", "ERBB2", "MKI67", "TP53", "MYC", "ACTB"]


def cohort(path, names, labels, seed, scale=1):
    random = np.random.default_rng(seed)
    values = 8 + random.standard_normal((60, 6))
    values[30:, :2] += 2
    frame = pd.DataFrame(scale * values, [f"s{row}" for row in range(60)], names)
    frame.assign(**{labels[0]: np.repeat(labels[1:], 30)}).to_csv(path, index_label="sample")
    return path


def test_ids_are_named_found_and_described(visitor, tmp_path):
    visitor.open("Data").upload(
        "source", cohort(tmp_path / "first.csv", IDS, ["state", "normal", "tumour"], 0)
    )
    visitor.go("Ranked genes").choose("Target", "her2").click("ERBB2")
    expect(visitor.answer).to_contain_text("ESR1")
    visitor.click_point("ranking", "ESR1")
    expect(visitor.page.get_by_role("dialog")).to_contain_text("estrogen receptor 1")
    expect(visitor.page.get_by_role("dialog")).to_contain_text(IDS[0])


def test_the_card_ranks_at_the_pages_settings(visitor):
    visitor.open("Ranked_genes?example=alarm&ranker=exccd&epsilon=1.0&kernel=linear")
    (gene,) = list(visitor.points("ranking"))[6]
    visitor.click_point("ranking", gene)
    expect(visitor.page.get_by_test_id("stMetricValue").first).to_have_text("7 of 36")


def test_pathways_are_bundled_or_the_visitors_own(visitor, tmp_path):
    visitor.open("Ranked_genes?example=ecoli-precise&target=fliC&ranker=incd")
    visitor.page.get_by_text("Pathways: what do these genes do?").click()
    expect(visitor.page.get_by_text("These genes are rich in")).to_contain_text("locomotion")
    (tmp_path / "mine.gmt").write_text("<b>motor</b>\t\tmotA\tmotB\tfliA\tcheA\tcheW\nlac\t\tlacZ\tlacY\n")
    visitor.page.locator(".st-key-box-gmt input[type=file]").set_input_files(tmp_path / "mine.gmt")
    expect(visitor.page.get_by_text("These genes are rich in")).to_contain_text("<b>motor</b> (5 genes)")


def test_a_panel_is_tested_in_a_cohort_with_other_names_and_another_scale(visitor, tmp_path):
    visitor.open("Data").upload(
        "source", cohort(tmp_path / "first.csv", IDS, ["state", "normal", "tumour"], 0)
    )
    visitor.go("Markov blanket").choose("Target", "state").click("Panel", role="radio")
    expect(visitor.answer).to_contain_text("predicts state in held-out samples: AUC")
    visitor.page.get_by_text("Test it in a second cohort").click()
    second = cohort(tmp_path / "second.csv", SYMBOLS, ["group", "healthy", "ill"], 1, scale=10)
    visitor.upload("cohort-source", second)
    visitor.choose("Which of its columns is state?", "group").choose("Which of its groups is tumour?", "ill")
    expect(visitor.answer).to_contain_text("it holds up: AUC")
    assert b"it holds up" in visitor.download("Report (HTML)")
    visitor.click("Blanket", role="radio")
    expect(visitor.answer).to_contain_text("ESR1")
