"""Write docs/api.md from the docstrings of the public names: `python -m scripts.api_page`."""

import inspect
import re
from pathlib import Path
from typing import Any

import mbcore

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
_SECTION = re.compile(r"^(\w+)\n-{3,}\n", re.MULTILINE)
_ENTRY = re.compile(r"^(\S.*)\n?((?: {4}.*\n?)*)", re.MULTILINE)  # a line, and those indented under it


def page() -> str:
    names = sorted(mbcore.__all__, key=lambda name: (name[0].isupper(), name))
    contents = " · ".join(f"[`{name}`](#mbcore{name.lower()}{_repeat(name, names)})" for name in names)
    opening = "# Python API\n\nMade from the docstrings by `python -m scripts.api_page`."
    return (
        "\n\n".join([opening, contents, *(_described(name, getattr(mbcore, name)) for name in names)]) + "\n"
    )


def _repeat(name: str, names: list[str]) -> str:
    """Anchors ignore case, so `Graph` after `graph` is numbered."""
    return "-1" if name[0].isupper() and name.lower() in names else ""


def _described(name: str, thing: Any) -> str:
    summary, *sections = _SECTION.split(inspect.getdoc(thing) or "")
    parts = [f"## mbcore.{name}"]
    if not inspect.isclass(thing):
        parts.append(f"`{name}{_signature(thing)}`")
    parts.append(summary.strip())
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title == "Examples":
            parts.append(f"```text\n{body.strip()}\n```")
        elif title == "References":
            parts.append(f"**Source:** {' '.join(body.split())}")
        else:
            parts.append(f"**{title}**\n\n" + "\n".join(_item(*entry) for entry in _ENTRY.findall(body)))
    return "\n\n".join(parts)


def _signature(function: Any) -> str:
    """Without the types, which the list of parameters gives in words."""
    bare = [each.replace(annotation=each.empty) for each in inspect.signature(function).parameters.values()]
    return str(inspect.Signature(bare))


def _item(head: str, text: str) -> str:
    name, _, kind = head.partition(" : ")
    line = f"- `{name}` ({kind})" if kind else f"- `{name}`"
    return f"{line}: {' '.join(text.split())}" if text else line


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
