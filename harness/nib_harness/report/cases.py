"""The part of the page that opens each case: its gold, and each arm's patch and transcript."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from nib_harness.report import summary
from nib_harness.report.charts import colour
from nib_harness.report.markup import Content, Markup, folded, tag
from nib_harness.report.tables import Arm, Table
from nib_harness.results import Metric, Row, Turn

_MOST_CASES = 2_000
_LONGEST_TEXT = 12_000
_MOST_TESTS = 20
_DIFF_LINES = {"+": "added", "-": "removed", "@": "hunk", "d": "file"}
_TEST_LISTS = {"failed": "still failing", "not_run": "not run", "broken": "broken"}


def render_cases(table: Table, metrics: Sequence[Metric]) -> Iterator[Markup]:
    cases = table.plan.cases
    if len(cases) > _MOST_CASES:
        rows = (row for arm in table.arms for row in arm.rows)
        notable = {row.case for row in rows if row.flags or row.status != "ok"}
        cases = sorted(cases, key=lambda case: case not in notable)
        shown = f"{_MOST_CASES:,} of {len(cases):,} are shown, the failed and flagged first"
        yield tag("p", f"{shown}; the CSV has all.")
    for case in cases[:_MOST_CASES]:
        by_arm = [(arm, arm.rows_by_case[case]) for arm in table.arms]
        glances = (
            tag("span", arm.label, (_glance(row, metrics) for row in own)) for arm, own in by_arm
        )
        panels = (
            tag("div", (_cell(arm, row, metrics) for row in own), class_=colour(number))
            for number, (arm, own) in enumerate(by_arm)
        )
        name = tag("div", tag("b", case), " ", tag("small", table.plan.titles.get(case, "")))
        line = tag("summary", name, glances)
        yield tag("details", line, tag("div", panels, class_="panels"), class_="case")


def _glance(row: Row, metrics: Sequence[Metric]) -> Content:
    """Show how a cell went, by the first metric that it has."""
    metric = next((each for each in metrics if row.metrics.get(each.name) is not None), None)
    if row.status != "ok" or metric is None:
        text, tone = str(row.status), "plain" if row.status == "ok" else "bad"
    else:
        text = f"{metric.name} {_value(row, metric)}"
        tone = "plain" if metric.kind != "rate" else "good" if row.metrics[metric.name] else "bad"
    verdict = tag("mark", text, " ⚑" if row.flags else "", class_=tone, title=" ".join(row.flags))
    tokens = row.metrics.get("tokens")
    return [verdict, tag("small", f" {tokens:,.0f} tokens") if tokens else ""]


def _value(row: Row, metric: Metric) -> str:
    value = row.metrics[metric.name]
    if value is None:
        return summary.UNAVAILABLE
    if metric.kind == "rate" and value in (0, 1):
        return "✓" if value else "✗"
    return f"{value:,.0f}" if value == round(value) else summary.figure(metric, value)


def _cell(arm: Arm, row: Row, metrics: Sequence[Metric]) -> Markup:
    figures = (f"{each.name} {_value(row, each)}" for each in metrics if each.name in row.metrics)
    repeat = f", repeat {row.repeat + 1}" if arm.plan.repeats > 1 else ""
    run = arm.shard_of(row.cell)
    turns = run.transcript(row.cell)
    detail = tag("pre", _cut(json.dumps(row.detail, indent=1, ensure_ascii=False)))
    return tag(
        "article",
        tag("h4", f"{arm.label}{repeat}: {row.status}", (tag("mark", flag) for flag in row.flags)),
        tag("p", row.error, class_="error") if row.error else "",
        tag("p", " · ".join(figures), class_="figures"),
        _gold(row),
        _tests(row),
        _patch(run.patch(row.cell)),
        folded("Transcript", map(_turn, turns)) if "tests" in row.detail else map(_turn, turns),
        (folded("Details", detail) if turns else detail) if row.detail else "",
    )


def _gold(row: Row) -> Content:
    gold = row.detail.get("gold")
    if not isinstance(gold, dict):
        return ""
    places = [*gold.get("files", ()), *gold.get("functions", ()), *gold.get("uses", ())]
    return _turn(Turn(role="gold", text="\n".join(places)))


def _tests(row: Row) -> Iterator[Markup]:
    if not isinstance(tests := row.detail.get("tests"), dict):
        return
    fixed = f"{tests['fixed']} of {tests['to_fix']} tests fixed"
    yield tag("p", f"{fixed}; {len(tests['broken'])} of {tests['to_keep']} others broken.")
    for key, label in _TEST_LISTS.items():
        if names := tests[key]:
            more = [f"and {len(names) - _MOST_TESTS} more"] * (len(names) > _MOST_TESTS)
            yield _turn(Turn(role=label, text="\n".join([*names[:_MOST_TESTS], *more])))


def _patch(patch: str | None) -> Content:
    if patch is None:
        return ""
    lines = (
        tag("span", line, class_=_DIFF_LINES.get(line[0], "context"))
        for line in _cut(patch or "(no change)").splitlines(keepends=True)
    )
    return tag("div", tag("small", "patch"), tag("pre", lines), class_="turn patch")


def _turn(turn: Turn) -> Markup:
    label, text = tag("small", turn.role), tag("pre", _cut(turn.text))
    return tag("div", label, text, class_="turn", data_role=turn.role)


def _cut(text: str) -> str:
    if len(text) <= _LONGEST_TEXT:
        return text
    return f"{text[:_LONGEST_TEXT]}\n[cut from {len(text):,} characters; the run's folder has all]"
