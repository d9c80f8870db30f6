import sys
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from mbcore.export.study import open_study
from mbcore.ui import frame
from mbcore.ui.runtime import jobs
from mbcore.ui.runtime.saving import reopened
from mbcore.ui.runtime.session import OWN_DATA
from mbcore.ui.runtime.state import Tab
from mbcore.ui.runtime.weighing import weigh

APP = Path(__file__).parents[2] / "app.py"


@pytest.fixture
def open_link(monkeypatch):
    """Opens a page, without a browser, as a link with these parameters would."""
    monkeypatch.setattr(jobs, "PATIENCE", 300)
    monkeypatch.setattr(frame, "start_up", lambda: None)  # it would change this process's settings
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit replaces it

    def open_page(title, tab=None, **link):
        app = AppTest.from_file(str(APP), default_timeout=300).switch_page(frame.PAGES[title])
        app.query_params.update(link)
        if tab:
            app.session_state["tab"] = tab
        app.run()
        assert not app.exception
        assert not [error.value for error in app.error]
        assert weigh(app.session_state["tab"])  # or it could not be kept while its visitor is away
        return app

    return open_page


@pytest.fixture
def reopen(open_link):
    """Opens a study's file on the page that the dashboard would turn to."""

    def open_file(file):
        opened, page = reopened(open_study(file))
        return open_link(page, Tab(opened), **OWN_DATA)

    return open_file
