import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import mbcore

QUESTION = "Do several samples come from the same patient, donor or animal?"


@pytest.fixture
def files(tmp_path):
    """Twelve donors before and after a drug, whose one effect is small beside their differences."""
    random, samples = np.random.default_rng(0), [f"s{place}" for place in range(24)]
    donors, treated = np.arange(24) // 2, np.arange(24) % 2
    logs = random.normal(8, 1, (200, 12))[:, donors] + random.normal(0, 0.05, (200, 24))
    logs[7] += 0.4 * treated
    sheet = {"Donor ID": [f"D{donor}" for donor in donors], "drug": np.where(treated, "yes", "no")}
    pd.DataFrame(logs, [f"gene{row}" for row in range(200)], samples).to_csv(tmp_path / "table.csv")
    pd.DataFrame(sheet, samples).to_csv(tmp_path / "sheet.csv")
    return tmp_path / "table.csv", tmp_path / "sheet.csv"


def test_one_click_declares_the_donors_and_reveals_the_paired_effect(visitor, files):
    table, sheet = files
    assert not mbcore.differential(mbcore.prepare(mbcore.read(table, samples=sheet)), "drug").genes()

    visitor.open("Data").upload("source", table).upload("samples", sheet).choose("Target", "drug")
    proposal = visitor.page.locator(".st-key-proposal")
    expect(proposal).to_contain_text(QUESTION)
    expect(proposal).to_be_in_viewport()
    visitor.click("Yes, group by Donor ID")
    expect(proposal).to_have_count(0)
    visitor.go("Ranked genes").click("Volcano plot", role="radio")
    expect(visitor.answer).to_contain_text(re.compile(r"[1-9] up"))
    expect(visitor.go("Markov blanket").answer).to_contain_text("gene7")
    expect(visitor.page.get_by_text("compared within each Donor ID")).to_be_visible()

    visitor.go("Data").click("Undo")
    proposal.get_by_role("button", name="No", exact=True).click()
    expect(proposal).to_have_count(0)
    visitor.settle().click("Preparation", role="radio").choose(QUESTION, "Donor ID")
    expect(visitor.page.get_by_text("count as coming from one individual")).to_be_visible()
