"""Small SVG charts: a metric's bar for each arm, and a difference against zero."""

from __future__ import annotations

from nib_harness.report import summary
from nib_harness.report.comparisons import Difference
from nib_harness.report.markup import Markup, tag
from nib_harness.report.tables import Table
from nib_harness.results import Metric

_COLOURS = 6
_WIDTH, _ROW_HEIGHT, _BAR_TOP, _BAR_HEIGHT = 260, 38, 18, 12
_LONGEST_LABEL = 26
_HALF_GAP_WIDTH, _HALF_GAP_HEIGHT = 60, 8


def colour(arm_number: int) -> str:
    """Name the class that colours an arm."""
    return f"arm{arm_number % _COLOURS}"


def bar_chart(table: Table, metric: Metric) -> Markup:
    estimates = [summary.estimate(arm, metric) for arm in table.arms]
    reach = max((each.interval.high if each.interval else each.mean or 0) for each in estimates)
    # Rates and scores share the scale 0 to 1, so that a poor result looks poor.
    scale = _WIDTH / ((reach or 1) if metric.kind == "cost" else max(reach, 1))
    bars = (
        tag(
            "g",
            _bar(arm.label, summary.mean_text(metric, found)[0], found, scale),
            transform=f"translate(0 {number * _ROW_HEIGHT})",
            class_=colour(number),
        )
        for number, (arm, found) in enumerate(zip(table.arms, estimates, strict=True))
    )
    box = f"0 0 {_WIDTH} {len(estimates) * _ROW_HEIGHT}"
    direction = tag("small", " less is better") if metric.kind == "cost" else ""
    title = metric.family if table.plan.unlike_cases else metric.name
    chart = tag("svg", bars, viewBox=box, role="img", aria_label=metric.name)
    return tag("figure", tag("figcaption", title, direction), chart)


def _bar(label: str, value: str, found: summary.Estimate, scale: float) -> list[Markup]:
    short = label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
    length = max(found.mean or 0, 0) * scale
    parts = [
        tag("title", f"{label}: {value}"),
        tag("text", short, x=0, y=_BAR_TOP - 5),
        tag("text", value, x=_WIDTH, y=_BAR_TOP - 5, text_anchor="end"),
        tag("rect", y=_BAR_TOP, width=_WIDTH, height=_BAR_HEIGHT, class_="track"),
        tag("rect", y=_BAR_TOP, width=length, height=_BAR_HEIGHT, class_="bar"),
    ]
    if found.interval:
        low, high = (end * scale for end in found.interval)
        whisker = f"M{low:.1f} {_BAR_TOP + 2}v8m0-4H{high:.1f}m0-4v8"
        parts.append(tag("path", d=whisker, class_="whisker"))
    return parts


def gap_chart(difference: Difference) -> Markup:
    """Draw an interval around a line at zero, each on its own scale: does it cross the line?"""
    ends = difference.interval or (difference.mean, difference.mean)
    scale = _HALF_GAP_WIDTH / (max(map(abs, ends)) or 1)
    low, high = (end * scale for end in ends)
    width, height = 2 * _HALF_GAP_WIDTH, 2 * _HALF_GAP_HEIGHT
    return tag(
        "svg",
        tag("path", d=f"M0 {-_HALF_GAP_HEIGHT}v{height}", class_="zero"),
        tag("path", d=f"M{low:.1f} 0H{high:.1f}", class_="whisker"),
        tag("circle", cx=difference.mean * scale, r=3.5),
        viewBox=f"{-_HALF_GAP_WIDTH} {-_HALF_GAP_HEIGHT} {width} {height}",
        width=width,
        height=height,
        class_="gap",
        aria_hidden="true",
    )
