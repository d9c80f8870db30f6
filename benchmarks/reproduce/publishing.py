"""What the experiments share: where they keep finished runs, and how their results reach the docs."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from benchmarks.harness import SHARED
from mbcore.core.journal import Journal, run_kept
from mbcore.core.progress import Progress
from mbcore.data.dataset import Dataset
from mbcore.evaluation.comparison import Comparison
from mbcore.evaluation.experiments import compare
from mbcore.figures import theme

ROOT = Path(__file__).parents[2]
DATA = SHARED / "data"


@dataclass(frozen=True)
class Setup:
    journals: Path
    repeats: int | None
    without: list[str]
    scheduler: str | None
    progress: Progress = field(default_factory=Progress)

    def compare(
        self, data: Dataset, targets: Any, methods: Mapping[str, Any], sizes: Any, **options: Any
    ) -> Comparison:
        result = compare(
            data,
            targets,
            {name: method for name, method in methods.items() if name not in self.without},
            sizes,
            journal=self.journals / f"{data.name}.jsonl",
            executor=self.scheduler,
            progress=self.progress,
            **options,
        )
        self.progress.check()
        print(data.name, *result.notes, sep="\n  ")
        return result

    def rows(
        self, name: str, work: Callable[[Any, Progress], list[Any]], tasks: Sequence[Any], columns: list[str]
    ) -> pd.DataFrame:
        """Every task's rows in one table."""
        journal = Journal(self.journals / f"{name}.jsonl", name)
        done = run_kept(work, tasks, self.scheduler, self.progress, name, journal)
        self.progress.check()
        return pd.DataFrame([row for rows in done.values() for row in rows], columns=columns)


def publish(name: str, table: pd.DataFrame, page: str = "reproduction.md") -> None:
    """Print a table, and put it between the page's <!-- name --> and <!-- end --> lines."""
    cells = table.reset_index().map(lambda cell: "" if pd.isna(cell) else str(cell))
    rule = ["---"] * table.index.nlevels + ["--:"] * len(table.columns)
    text = "\n".join(f"| {' | '.join(row)} |" for row in [list(map(str, cells)), rule, *cells.to_numpy()])
    print(f"\n{name}\n{text}")
    path = ROOT / "docs" / page
    place = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    updated = place.sub(lambda _: f"\n{text}\n\n", path.read_text(encoding="utf-8"), count=1)
    path.write_text(updated, encoding="utf-8")


def draw(name: str, panels: Mapping[str, list[go.Scatter]], x: dict[str, Any], y: dict[str, Any]) -> None:
    """Small panels, three to a row, with one legend."""
    columns = min(3, len(panels))
    rows = -(-len(panels) // columns)
    figure = make_subplots(
        rows, columns, subplot_titles=list(panels), vertical_spacing=0.17, figure=theme.figure()
    )
    for place, traces in enumerate(panels.values()):
        for trace in traces:
            trace.update(showlegend=trace.showlegend is not False and not place, marker_size=5)
            figure.add_trace(trace, place // columns + 1, place % columns + 1)
    figure.update_xaxes(x, title=None, tickfont_size=12).update_xaxes(title=x["title"], row=rows)
    figure.update_yaxes(y, title=None, tickfont_size=12).update_yaxes(title=y["title"], col=1)
    figure.update_layout(width=900, height=90 + 230 * rows, paper_bgcolor="white", legend_y=1 + 0.14 / rows)
    figure.write_image(ROOT / "docs" / "images" / f"{name}.svg")


def p_value(value: float) -> str:
    return "" if pd.isna(value) else "< 0.001" if value < 0.001 else f"{value:.3f}"
