from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from mbcore.ui.runtime import jobs

APP = Path(__file__).parents[2] / "app.py"


@pytest.fixture
def visit(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 300)

    def open_link(**link):
        app = AppTest.from_file(str(APP), default_timeout=300).switch_page("pages/6_Compare.py")
        app.query_params.update(link)
        app.run()
        assert not app.exception
        assert not app.error
        return app, " ".join(each.value for each in app.markdown)

    return open_link


def test_a_network_leads_with_the_verdict_and_has_its_numbers(visit):
    app, text = visit(testbed="asia", compared_methods="iamb,incd", sizes="50,100", repeats="3")
    assert "With 50 to 100 samples" in text
    assert list(app.dataframe[0].value.index) == ["IAMB", "IncD"]


def test_data_without_a_graph_is_judged_by_prediction(visit):
    _, text = visit(example="leukemia", compared_methods="correlation")
    assert "The genes that Correlation picks predict class best" in text


def test_an_empty_choice_asks_for_one(visit):
    app, _ = visit(compared_methods="")
    assert "Choose at least one" in app.info[0].value
