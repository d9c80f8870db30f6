"""Every Python block and every mbcore command in the README and the docs is run."""

import re
import shlex
from pathlib import Path

import pytest

import mbcore
from mbcore.cli import main
from scripts import api_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}


def blocks(page):
    return re.findall(r"^```(python|sh|nginx|text)\n(.*?)^```", TEXTS[page], re.M | re.S)


def test_no_block_escapes_by_its_indent_or_language():
    assert [page.name for page in PAGES if TEXTS[page].count("```") != 2 * len(blocks(page))] == []


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        for command in re.findall(r"^mbcore (?!app)(.*)", code.replace("\\\n", ""), re.M):
            assert main(shlex.split(command, comments=True)) == 0, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", re.sub(r"`[^`]*`", "", TEXTS[page]))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_api_page_is_current():
    assert api_page.PAGE.read_text(encoding="utf-8") == api_page.page(), "run python -m scripts.api_page"


@pytest.mark.parametrize("name", [name for name in mbcore.__all__ if name.islower()])
def test_a_public_function_explains_itself(name):
    text = getattr(mbcore, name).__doc__
    assert [each for each in ("Parameters\n", "Examples\n") if each not in text] == []
