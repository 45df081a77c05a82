"""A report as one HTML page that needs no script and loads nothing."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import groupby

from nib_harness.report import summary
from nib_harness.report.cases import render_cases
from nib_harness.report.charts import bar_chart, gap_chart
from nib_harness.report.comparisons import against_first
from nib_harness.report.markup import Content, Markup, folded, tag
from nib_harness.report.ranking import rank
from nib_harness.report.tables import Table
from nib_harness.results import Metric

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_METHOD = (
    "Brackets and whiskers are 95% intervals over cases, each by itself: Wilson's for rates, "
    "Bonett and Price's for their differences, Student's for the rest. Verdicts rest on a paired "
    "permutation test over cases, with Holm's correction for all comparisons of a table: equal "
    "arms get any verdict in at most 5% of runs."
)


def render_page(tables: Sequence[Table]) -> str:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", "mcp-nib report"),
        tag("style", Markup(style)),
    )
    body = tag("body", tag("h1", "mcp-nib report"), map(_section, tables), tag("footer", _METHOD))
    return f"<!doctype html>\n{tag('html', head, body, lang='en').source}\n"


def _section(table: Table) -> Markup:
    headlines, everything = table.metrics(everything=False), table.metrics(everything=True)
    further = [metric for metric in everything if not metric.headline]
    return tag(
        "section",
        tag("h2", table.title),
        tag("ul", (tag("li", note) for note in table.notes()), class_="notes"),
        _ranking(table),
        _differences(table),
        tag("div", (bar_chart(table, metric) for metric in headlines), class_="charts"),
        tag("div", _means(table, headlines), _tool_calls(table), class_="beside"),
        folded(f"{len(further)} more metrics", _means(table, further)) if further else "",
        folded("What was run", _provenance(table)),
        tag("h3", "Cases"),
        render_cases(table, headlines or everything),
    )


def _grid(headings: Iterable[str], rows: Content) -> Markup:
    head = tag("thead", tag("tr", (tag("th", heading) for heading in headings)))
    return tag("div", tag("table", head, tag("tbody", rows)), class_="wide")


def _line(*cells: Content) -> Markup:
    return tag("tr", (tag("td", cell) for cell in cells))


def _means(table: Table, metrics: Sequence[Metric]) -> Markup:
    rows = []
    for family, members in groupby(metrics, key=lambda metric: metric.family):
        if family:
            rows.append(tag("tr", tag("th", family, colspan=len(table.arms) + 1)))
        for metric in members:
            means = (summary.mean_text(metric, summary.estimate(arm, metric)) for arm in table.arms)
            rows.append(
                _line(metric.name, *([mean, " ", tag("small", rest)] for mean, rest in means))
            )
    return _grid(["Mean", *(arm.label for arm in table.arms)], rows)


def _ranking(table: Table) -> Content:
    ranking = rank(table)
    if ranking is None:
        return ""
    headings, rows = ranking.cells()
    return [_grid(headings, (_line(*row) for row in rows)), tag("p", ranking.conclusion)]


def _differences(table: Table) -> Content:
    rows = [
        _line(
            each.metric.name,
            each.arm,
            tag("strong" if each.winner else "span", each.verdict),
            [
                summary.figure(each.metric, each.mean, signed=True),
                " ",
                tag("small", summary.span(each.metric, each.interval, signed=True)),
            ],
            gap_chart(each),
            "-".join(map(str, each.record)),
            summary.p_text(each.p_value),
            summary.p_text(each.adjusted_p_value),
        )
        for each in against_first(table)
    ]
    baseline = f"Paired against {table.arms[0].label}"
    evidence = ("Difference", "Against zero", "Won-tied-lost", "p", "Adjusted p")
    return _grid((baseline, "Arm", "Verdict", *evidence), rows) if rows else ""


def _tool_calls(table: Table) -> Content:
    calls = [summary.calls_by_tool(arm) for arm in table.arms]
    tools = sorted({tool for counts in calls for tool in counts})
    rows = [_line(tool, *(str(counts[tool]) for counts in calls)) for tool in tools]
    return _grid(["Calls", *(arm.label for arm in table.arms)], rows) if rows else ""


def _provenance(table: Table) -> Markup:
    rows = (
        _line(
            arm.label,
            arm.plan.build,
            arm.plan.cases_digest[:16],
            json.dumps(arm.plan.options),
            json.dumps(arm.plan.provenance),
        )
        for arm in table.arms
    )
    return _grid(("Arm", "Version", "Digest of the cases", "Options", "Provenance"), rows)
