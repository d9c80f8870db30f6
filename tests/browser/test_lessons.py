"""The ten-minute class of docs/lesson-plan.md, and a student's link."""

from playwright.sync_api import expect


def outcome(visitor):
    return visitor.page.get_by_test_id("stAlert")


def test_a_class_on_why_correlation_is_not_enough(visitor):
    visitor.open("Learn").click("Fork", role="radio")
    expect(outcome(visitor)).to_contain_text("look linked")
    visitor.page.get_by_role("radio", name="B", exact=True).click()
    expect(outcome(visitor)).to_contain_text("look unrelated")
    visitor.click("Collider", role="radio")
    expect(outcome(visitor)).to_contain_text("creates a link")

    visitor.click("Markov blanket", role="radio")
    expect(outcome(visitor)).to_contain_text("miss the spouse. ExcCD's top three are exactly the blanket")
    visitor.slide("Samples", -1)
    expect(outcome(visitor)).to_contain_text("With 100 samples")

    visitor.click("step by step", role="radio").click("Next change")
    expect(outcome(visitor)).to_contain_text("the link goes")
    visitor.click("Back")
    expect(outcome(visitor)).to_contain_text("the link stays")

    visitor.click("Settings and limits", role="radio").page.get_by_text("A hidden cause").click()
    expect(outcome(visitor)).to_contain_text("C → B, which is false")
    visitor.page.get_by_text("Measure H").click()
    expect(outcome(visitor)).to_contain_text("false link is gone")
    visitor.settle().page.reload()
    expect(outcome(visitor)).to_contain_text("false link is gone")


def test_a_link_opens_a_lesson_with_its_settings(visitor):
    visitor.open("Learn?lesson=separation&pair=CD&given=B")
    expect(outcome(visitor)).to_contain_text("d-separated")
    visitor.choose("Hold fixed", "G")
    expect(outcome(visitor)).to_contain_text("C – E – F – D is open")
    for topic, says in {
        "alpha": "real links",
        "few": "real links",
        "epsilon": "blanket",
        "unfaithful": "drops",
    }.items():
        visitor.open(f"Learn?lesson=limits&topic={topic}")
        expect(outcome(visitor)).to_contain_text(says)


def test_a_hidden_factor_fools_a_classic_but_not_the_default(visitor):
    visitor.open("Learn?lesson=tissue")
    expect(outcome(visitor)).to_contain_text("and Auto none. Auto reports cell mix as a programme")
