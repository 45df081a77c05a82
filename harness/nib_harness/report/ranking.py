"""Whole set-ups in order: how often each solves a task, how reliably, and at what price."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import comb, inf
from statistics import fmean

from nib_harness.report import summary
from nib_harness.report.comparisons import Difference, compare
from nib_harness.report.tables import Arm, Table
from nib_harness.results import Metric


@dataclass(frozen=True)
class Standing:
    arm: Arm
    solved: summary.Estimate
    pass_at: dict[int, float]
    """By k, the chance that at least one of k tries solves a task: pass@k."""
    pass_all: dict[int, float]
    """By k, the chance that all of k tries do: pass^k."""
    partial_credit: float | None
    tests_broken: float | None
    seconds: float | None
    cost_per_solve: float | None
    worse_than: list[str]


@dataclass(frozen=True)
class Ranking:
    metric: Metric
    standings: list[Standing]

    @property
    def cheapest(self) -> Standing | None:
        """The least cost per solve, among the arms that no other is clearly better than."""
        priced = (each for each in self._contenders if each.cost_per_solve is not None)
        return min(priced, key=_price, default=None)

    @property
    def conclusion(self) -> str:
        cheapest, first = self.cheapest, self.standings[0]
        if cheapest is None or len(self.standings) == 1:
            return ""
        text = f"Cheapest per solve that is not clearly worse: {cheapest.arm.label}."
        if cheapest.solved.mean != first.solved.mean:
            text += f" It solved less than {first.arm.label}: more cases may tell them apart."
        solvers = filter(_rate, self._contenders)
        if unknown := [each.arm.label for each in solvers if each.cost_per_solve is None]:
            text += f" No cost per solve is known for {', '.join(unknown)}."
        return text

    def cells(self) -> tuple[list[str], list[list[str]]]:
        """Return the headings and rows to show. A column that no arm has a value for is dropped."""
        columns = {name: list(map(text, self.standings)) for name, text in self._columns()}
        shown = {name: [text or "-" for text in col] for name, col in columns.items() if any(col)}
        return list(shown), [list(row) for row in zip(*shown.values(), strict=True)]

    @property
    def _contenders(self) -> list[Standing]:
        return [each for each in self.standings if not each.worse_than]

    def _columns(self) -> Iterator[tuple[str, Callable[[Standing], str]]]:
        yield "ranking", lambda each: f"{self._place(each)}. {each.arm.label}"
        yield "set-up", lambda each: each.arm.setup
        yield self.metric.name, lambda each: " ".join(summary.mean_text(self.metric, each.solved))
        if k := min({each.arm.plan.repeats for each in self.standings} - {1}, default=0):
            yield f"pass@{k}", lambda each: _written("{:.1%}", each.pass_at.get(k))
            yield f"pass^{k}", lambda each: _written("{:.1%}", each.pass_all.get(k))
        yield "partial credit", lambda each: _written("{:.1%}", each.partial_credit)
        yield "tests broken", lambda each: _written("{:,.1f}", each.tests_broken)
        yield "seconds", lambda each: _written("{:,.1f}", each.seconds)
        yield "USD per solve", lambda each: _written("{:,.4f}", each.cost_per_solve)
        yield "clearly worse than", lambda each: ", ".join(each.worse_than)

    def _place(self, standing: Standing) -> int:
        return 1 + sum(_rate(other) > _rate(standing) for other in self.standings)


def rank(table: Table) -> Ranking | None:
    """Order the arms, best first, if there is anything to say that their means do not."""
    metric = table.ranked_by
    if metric is None or (len(table.arms) == 1 and table.plan.repeats == 1):
        return None
    compared = [each for each in compare(table) if each.metric == metric]
    standings = [_standing(arm, metric, compared) for arm in table.arms]
    if not any(each.solved.cases for each in standings):
        return None
    return Ranking(metric, sorted(standings, key=lambda each: (-_rate(each), _price(each))))


def pass_at(k: int, solved: int, tries: int) -> float:
    """The chance that k of the tries, drawn at random, hold a solved one. It has no bias."""
    return 1 - pass_all(k, tries - solved, tries)


def pass_all(k: int, solved: int, tries: int) -> float:
    return comb(solved, k) / comb(tries, k)


def _standing(arm: Arm, metric: Metric, compared: Sequence[Difference]) -> Standing:
    solved, cost, tries = summary.estimate(arm, metric), _mean(arm, "cost_usd"), arm.plan.repeats
    counts = [round(rate * tries) for rate in arm.by_case(metric.name).values()]
    ks = range(1, tries + 1) if counts else ()
    winners = (each.winner for each in compared if arm.label in (each.arm, each.baseline))
    return Standing(
        arm,
        solved,
        pass_at={k: fmean(pass_at(k, count, tries) for count in counts) for k in ks},
        pass_all={k: fmean(pass_all(k, count, tries) for count in counts) for k in ks},
        partial_credit=_mean(arm, "partial_credit"),
        tests_broken=_mean(arm, "tests_broken"),
        seconds=_mean(arm, "seconds"),
        # What the failures cost is part of the price of a solve.
        cost_per_solve=cost / solved.mean if cost is not None and solved.mean else None,
        worse_than=[winner for winner in winners if winner and winner != arm.label],
    )


def _mean(arm: Arm, metric: str) -> float | None:
    values = arm.by_case(metric).values()
    return fmean(values) if values else None


def _rate(standing: Standing) -> float:
    return round(standing.solved.mean or 0, 12)


def _price(standing: Standing) -> float:
    return inf if standing.cost_per_solve is None else standing.cost_per_solve


def _written(form: str, value: float | None) -> str:
    return "" if value is None else form.format(value)
