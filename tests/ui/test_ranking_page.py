import json

import pytest

import mbcore


def answer(app):
    return " ".join(each.value for each in app.main.markdown).replace("\\", "").replace("\u2060", "")


@pytest.mark.parametrize(
    ("link", "ranker"),
    [({"n": "100"}, "IncD"), ({"n": "500"}, "ExcCD"), ({"n": "100", "epsilon": "0.0001"}, "ExcCD")],
)
def test_the_page_opens_on_the_ranker_that_suits(open_link, link, ranker):
    app = open_link("Ranked genes", example="ecoli70", **link)
    assert f"{ranker} ranks" in answer(app)
    assert len(app.select_slider) == (ranker == "ExcCD")


def test_a_handful_of_samples_leads_with_the_genes_that_differ(open_link):
    app = open_link("Ranked genes", example="ecoli-precise", n="8")
    assert "at an FDR of 5%" in answer(app)
    assert [slider.label for slider in app.select_slider] == ["False discovery rate"]
    assert not app.radio


def test_a_contrast_is_chosen_in_the_picker_and_lives_in_the_link(open_link):
    app = open_link("Ranked genes", example="leukemia-relapse", target="fusion")
    app.radio[0].set_value("Some groups against others").run()
    app.multiselect[0].set_value([]).run()  # on the way to another choice
    app.multiselect[0].set_value(["BCR/ABL"]).run()
    app.multiselect[1].set_value(["none"]).run()
    assert "fusion (BCR/ABL against none)" in answer(app)
    assert json.loads(app.query_params["target_options"]) == {"classes": ["BCR/ABL"], "against": ["none"]}
    assert answer(open_link("Ranked genes", **app.query_params)) == answer(app)


def test_a_follow_up_time_is_a_quantity_only_on_request(open_link):
    app = open_link("Ranked genes", example="leukemia-relapse")
    assert "survival (relapse_days)" in answer(app)
    assert "highest for relapse_days" in answer(app.radio[0].set_value("A quantity").run())


def test_the_slider_is_locked_at_the_epsilon_that_cross_validation_chose(open_link):
    (slider,) = open_link("Ranked genes", example="ecoli70", n="100", cv="True").select_slider
    chosen = mbcore.rank(mbcore.prepare(mbcore.example("ecoli70", n=100)), "lacZ", epsilon="cv")
    assert slider.disabled and slider.value == chosen.parameters["epsilon"] != 1e-4


def test_a_gene_is_found_by_its_original_id(open_link):
    app = open_link("Ranked genes", example="leukemia")
    found = app.text_input(key="search-ranking").set_value("X95735_at").run().dataframe[0].value
    assert found["gene"].tolist() == ["ZYX"]
