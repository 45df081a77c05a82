"""A report as tables in a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from nib_harness.report import summary
from nib_harness.report.comparisons import Difference, against_first
from nib_harness.report.ranking import rank
from nib_harness.report.tables import Table, arrange
from nib_harness.results import Metric, Run
from nib_harness.results.progress import printable

_PIPE_WIDTH = 240


def show(runs: Iterable[Run], *, everything: bool = False, chosen: Sequence[str] = ()) -> None:
    """Print the headline metrics of some runs, or else all of them."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    for table in arrange(runs, chosen):
        console.print(_text(table.title, "bold"))
        if ranking := rank(table):
            console.print(_filled(*ranking.cells()))
            if ranking.conclusion:
                console.print(_text(ranking.conclusion), soft_wrap=True)
        console.print(_means(table, table.metrics(everything=everything)))
        if compared := against_first(table, everything=everything):
            console.print(_differences(compared))
        for arm in table.arms:
            if calls := summary.calls_by_tool(arm).most_common():
                counts = ", ".join(f"{tool} {count}" for tool, count in calls)
                console.print(_text(f"Calls of {arm.label}: {counts}"), soft_wrap=True)
        for note in table.notes():
            console.print(_text(f"Note: {note}"), soft_wrap=True)


def _means(table: Table, metrics: Sequence[Metric]) -> Grid:
    grid = _grid("mean [95% interval]", *(arm.label for arm in table.arms))
    for family, members in groupby(metrics, key=lambda metric: metric.family):
        if family:
            grid.add_row(_text(family, "bold"))
        for metric in members:
            means = (summary.mean_text(metric, summary.estimate(arm, metric)) for arm in table.arms)
            cells = (Text.assemble(f"{mean:>7} ", (rest, "dim")) for mean, rest in means)
            grid.add_row(_text(f"  {metric.name}" if family else metric.name), *cells)
    return grid


def _differences(compared: Sequence[Difference]) -> Grid:
    headings = ("arm", "difference [95% interval]", "won-tied-lost", "p", "adjusted p", "verdict")
    return _filled((f"paired against {compared[0].baseline}", *headings), map(_cells, compared))


def _cells(found: Difference) -> Sequence[str]:
    mean = summary.figure(found.metric, found.mean, signed=True)
    return (
        found.metric.name,
        found.arm,
        f"{mean:>7} {summary.span(found.metric, found.interval, signed=True)}",
        "-".join(map(str, found.record)),
        summary.p_text(found.p_value),
        summary.p_text(found.adjusted_p_value),
        found.verdict,
    )


def _filled(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Grid:
    grid = _grid(*headings)
    for row in rows:
        grid.add_row(*map(_text, row))
    return grid


def _grid(*headings: str) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        grid.add_column(_text(heading), overflow="fold")
    return grid


def _text(text: str, style: str = "") -> Text:
    """Rich would read markup in a plain string."""
    return Text(printable(text), style)
