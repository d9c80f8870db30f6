import numpy as np
from playwright.sync_api import expect

from tests.data.tables import counts


def test_one_click_leaves_out_a_failed_library_and_the_code_repeats_it(visitor, tmp_path):
    frame = counts(n=24, p=300)[0].rename(index={"s3": "*s3*"})
    frame.loc["*s3*"] = np.random.default_rng(0).binomial(frame.loc["*s3*"], 0.002)
    frame.T.rename_axis("gene").to_csv(tmp_path / "counts.csv")

    visitor.open("Data").upload("source", tmp_path / "counts.csv").choose("Target", "g1")
    warning = visitor.page.locator(".st-key-far-samples")
    expect(warning).to_contain_text("*s3* has only")
    expect(warning).to_be_in_viewport()
    warning.locator("summary").click()
    visitor.click("Leave it out")
    expect(warning).to_have_count(0)
    expect(visitor.page.get_by_text("Normalised 23 samples")).to_be_visible()
    assert "leave_out=['*s3*']" in visitor.go("Ranked genes").download("Python").decode()

    visitor.go("Data").click("Put back")
    warning.locator("summary").click()
    visitor.click("Keep it")
    expect(warning).to_have_count(0)
    visitor.click("Preparation", role="radio").page.get_by_text("Why they look like raw counts").click()
    expect(visitor.page.get_by_text("whole numbers from zero up")).to_be_visible()
