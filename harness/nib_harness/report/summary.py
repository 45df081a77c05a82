"""An arm's means with their intervals, and how every format writes a figure."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from nib_harness.report.intervals import Interval, student, wilson
from nib_harness.report.tables import Arm
from nib_harness.results import Metric

UNAVAILABLE = "unavailable"


@dataclass(frozen=True)
class Estimate:
    """An arm's mean. `unavailable` counts the cells whose figure was not reported."""

    cases: int
    unavailable: int
    mean: float | None = None
    interval: Interval | None = None


def estimate(arm: Arm, metric: Metric) -> Estimate:
    values = list(arm.by_case(metric.name).values())
    unavailable = sum(row.metrics.get(metric.name, 0) is None for row in arm.rows)
    if not values:
        return Estimate(0, unavailable)
    mean = fmean(values)
    if metric.kind == "rate":
        return Estimate(len(values), unavailable, mean, wilson(mean, len(values)))
    interval = student(values)
    within_reach = interval and interval.within(min(values), max(values))
    return Estimate(len(values), unavailable, mean, within_reach)


def calls_by_tool(arm: Arm) -> Counter[str]:
    total: Counter[str] = Counter()
    for row in arm.rows:
        total.update(row.detail.get("calls_by_tool", {}))
    return total


def figure(metric: Metric, value: float, *, signed: bool = False) -> str:
    """Write a rate in percent (a difference in points), and anything else to a useful length."""
    sign = "+" if signed else ""
    if metric.kind == "rate":
        return f"{100 * value:{sign}.1f}{'' if signed else '%'}"
    is_fine = metric.kind == "score" or 0 < abs(value) < 0.1
    decimals = 0 if abs(value) >= 100 else 4 if is_fine else 2
    return f"{value:{sign},.{decimals}f}"


def span(metric: Metric, interval: Interval | None, *, signed: bool = False) -> str:
    if interval is None:
        return ""
    low, high = (figure(metric, end, signed=signed).rstrip("%") for end in interval)
    return f"[{low}, {high}]"


def mean_text(metric: Metric, found: Estimate) -> tuple[str, str]:
    """Return a mean, and the small print that goes with it."""
    if found.mean is None:
        return UNAVAILABLE if found.unavailable else "-", ""
    gaps = f", {found.unavailable} {UNAVAILABLE}" if found.unavailable else ""
    small_print = f"{span(metric, found.interval)} n={found.cases}{gaps}"
    return figure(metric, found.mean), small_print.strip()


def p_text(p_value: float | None) -> str:
    return "-" if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
