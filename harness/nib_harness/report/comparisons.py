"""Arms against each other, case by case, and the verdicts that the evidence allows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from nib_harness.report.intervals import Interval, bonett_price, student
from nib_harness.report.significance import ALPHA, holm, sign_flip_test
from nib_harness.report.tables import Arm, Table
from nib_harness.results import Metric

_FEWEST_PAIRS = 6
"""Five wins in five come by chance one time in 16, so no fewer cases can pass the test."""


@dataclass(frozen=True)
class Difference:
    """An arm less the baseline, over the cases that both have run and have the figure for."""

    metric: Metric
    arm: str
    baseline: str
    gaps: tuple[float, ...]
    p_value: float = 1.0
    adjusted_p_value: float | None = None
    """None for a metric that is no headline: it is there to be looked at, and gets no verdict."""

    @property
    def mean(self) -> float:
        return fmean(self.gaps)

    @property
    def interval(self) -> Interval | None:
        return bonett_price(self.gaps) if self.metric.kind == "rate" else student(self.gaps)

    @property
    def record(self) -> tuple[int, int, int]:
        """The arm's wins, ties and losses."""
        gains = [-gap if self.metric.kind == "cost" else gap for gap in self.gaps]
        return sum(gain > 0 for gain in gains), gains.count(0), sum(gain < 0 for gain in gains)

    @property
    def winner(self) -> str | None:
        if self.adjusted_p_value is None or self.adjusted_p_value > ALPHA:
            return None
        return self.arm if (self.mean > 0) != (self.metric.kind == "cost") else self.baseline

    @property
    def verdict(self) -> str:
        if self.winner:
            return f"{self.winner} is better"
        if self.adjusted_p_value is None:
            return "not tested"
        return "too few cases" if len(self.gaps) < _FEWEST_PAIRS else "no clear difference"


def compare(table: Table, *, everything: bool = False) -> list[Difference]:
    """Compare each arm with the first and, on the metric that ranks them, with every other.

    All verdicts of a table are corrected together, and are the same with `everything`.
    """
    found = list(_differences(table, everything))
    # Where every case is a tie there is nothing to find, so nothing to allow for.
    family = [each for each in found if each.metric.headline and any(each.gaps)]
    p_values = {each: sign_flip_test(each.gaps, len(family)) for each in found}
    adjusted = dict(zip(family, holm([p_values[each] for each in family]), strict=True))
    return [
        replace(
            each,
            p_value=p_values[each],
            adjusted_p_value=adjusted.get(each, 1.0) if each.metric.headline else None,
        )
        for each in found
    ]


def against_first(table: Table, *, everything: bool = False) -> list[Difference]:
    compared = compare(table, everything=everything)
    return [each for each in compared if each.baseline == table.arms[0].label]


def _differences(table: Table, everything: bool) -> Iterator[Difference]:
    metrics, ranked_by = table.metrics(everything=everything), table.ranked_by
    for baseline, arm in () if table.plan.unlike_cases else combinations(table.arms, 2):
        for metric in metrics:
            is_wanted = baseline is table.arms[0] or metric == ranked_by
            if is_wanted and (gaps := _gaps(arm, baseline, metric.name)):
                yield Difference(metric, arm.label, baseline.label, gaps)


def _gaps(arm: Arm, baseline: Arm, metric: str) -> tuple[float, ...]:
    """Cells that have not run are left out, or a finished run would beat one that is under way."""
    ours, theirs = (each.by_case(metric, only_run=True) for each in (arm, baseline))
    # Rounded, or float noise between equal arms would count as wins.
    return tuple(round(ours[case] - theirs[case], 12) for case in ours if case in theirs)
