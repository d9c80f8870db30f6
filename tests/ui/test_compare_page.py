import pytest


def text_of(app):
    return " ".join(each.value for each in app.markdown).replace("\\", "").replace("\u2060", "")


def test_a_network_leads_with_the_verdict_and_has_its_numbers(open_link):
    app = open_link("Compare", testbed="asia", compared_methods="iamb,incd", sizes="50,100", repeats="3")
    assert "With 50 to 100 samples" in text_of(app)
    assert set(app.dataframe[0].value["method"]) == {"IAMB", "IncD"}


@pytest.mark.parametrize(("measure", "best"), [("recall", max), ("precision", max), ("mean_rank", min)])
def test_the_headline_gives_the_best_of_the_plotted_scores(open_link, measure, best):
    link = {"testbed": "child", "compared_methods": "iamb,incd,correlation", "sizes": "50", "repeats": "3"}
    app = open_link("Compare", measure=measure, **link)
    score = best(app.dataframe[0].value["mean"].dropna())
    assert (f"rank of {score:.1f}" if measure == "mean_rank" else f"{score:.0f}%") in text_of(app)


def test_data_without_a_graph_is_judged_by_prediction(open_link):
    app = open_link("Compare", example="leukemia", compared_methods="correlation")
    assert "The genes that Correlation picks predict class best" in text_of(app)


def test_an_empty_choice_asks_for_one(open_link):
    app = open_link("Compare", compared_methods="")
    assert "Choose at least one" in app.info[0].value
