"""One HTML file that tells the whole analysis and opens offline."""

import platform
from importlib.metadata import version

import jinja2

from mbcore import __version__
from mbcore.core.methods.graphs import TEST, TESTS
from mbcore.core.text import listing
from mbcore.data.reading import describe
from mbcore.export.answer import CAUTION, Answer
from mbcore.export.columns import titled
from mbcore.export.methods_text import methods_text
from mbcore.export.snippet import snippet
from mbcore.graphs import Graph

_ROWS = 100  # of each table
_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("mbcore.export", "."), autoescape=True)


def report(answer: Answer) -> bytes:
    tables = {
        title: (
            titled(table.head(_ROWS), answer.columns).to_html(
                index=False, border=0, na_rep="", float_format="{:.4g}".format
            ),
            len(table),
        )
        for title, table in {"Table": answer.table, **answer.more}.items()
    }
    packages = {"mbcore": __version__} | {
        name: version(name) for name in ("numpy", "scipy", "pandas", "numba")
    }
    page = _TEMPLATES.get_template("report.html").render(
        answer=answer,
        methods=methods_text(answer),
        summary=describe(answer.data),
        settings=_settings(answer),
        figure=answer.figure().to_html({"displaylogo": False, "showSendToCloud": False}, full_html=False),
        tables=tables,
        rows=_ROWS,
        caution=CAUTION,
        code=snippet(answer),
        versions={"Python": platform.python_version(), **packages},
    )
    return page.encode()


def _settings(answer: Answer) -> dict[str, object]:
    result = answer.result
    labels = {parameter.name: parameter.label for parameter in answer.method.parameters}
    settings = {
        labels.get(name, name.replace("_", " ").capitalize()): listing(value)
        if isinstance(value, list)
        else value
        for name, value in result.parameters.items()
        if value not in (None, (), [])
    }
    if isinstance(result, Graph):
        settings[TEST.label] = TESTS[result.test].label
    if answer.least_frequency is not None:
        settings["Least frequency over resamples"] = f"{answer.least_frequency:.0%}"
    return settings
