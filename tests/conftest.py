import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(os.environ.get("MBCORE_SHARED", Path(__file__).parents[2] / "shared"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--require-browser", action="store_true", help="fail, not skip, without Chromium")
    parser.addoption("--require-shared", action="store_true", help="fail, not skip, a test of public data")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    needs_data = "shared" in getattr(item, "fixturenames", ())
    if report.skipped and needs_data and item.config.getoption("--require-shared"):
        report.outcome, report.longrepr = "failed", f"--require-shared forbids this skip: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets and outside references, which is kept beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the public data sets in ../shared, or in the folder named by MBCORE_SHARED")
    return SHARED
