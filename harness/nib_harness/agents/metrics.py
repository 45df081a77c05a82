"""The figures of a trial, and what a task scores when there is no answer."""

from __future__ import annotations

from collections.abc import Collection

from nib_harness.agents.clients.client import Tokens
from nib_harness.cases.tasks import Task
from nib_harness.results import Metric, Scores
from nib_harness.scoring import declare_metrics, failure_scores

SOLVED = Metric(name="solved", kind="rate", family="Verdict")
PARTIAL_CREDIT = Metric(name="partial_credit", family="Verdict", headline=False)
TESTS_BROKEN = Metric(name="tests_broken", kind="cost", family="Verdict", headline=False)
USES_PRECISION = Metric(name="uses_precision", family="Uses")
USES_RECALL = Metric(name="uses_recall", family="Uses")

_PLACES = ("file@1", "function@10")
_COSTS = ("tokens", "cost_usd", "seconds", "tool_calls")
_FURTHER_COSTS = ("tool_chars", *Tokens._fields, "server_calls", "server_chars", "failed_calls")


def metrics_of(tasks: Collection[Task]) -> list[Metric]:
    kinds = {task.entry.kind for task in tasks}
    places = declare_metrics(task.gold for task in tasks if task.entry.kind == "locate")
    headlines = (*_COSTS, "tool_chars") if "navigate" in kinds else _COSTS
    return [
        SOLVED,
        *([PARTIAL_CREDIT] if kinds != {"locate"} else []),
        *([TESTS_BROKEN] if "fix" in kinds else []),
        *([USES_PRECISION, USES_RECALL] if "navigate" in kinds else []),
        *(each.model_copy(update={"headline": each.name in _PLACES}) for each in places),
        *(
            Metric(name=name, kind="cost", family="Cost", headline=name in headlines)
            for name in (*_COSTS, *_FURTHER_COSTS)
        ),
    ]


def unanswered(task: Task, *, is_judged: bool) -> Scores:
    if not is_judged:
        return {SOLVED.name: None}
    if task.entry.kind == "locate":
        return {SOLVED.name: 0.0, **failure_scores(task.gold)}
    uses = (USES_PRECISION, USES_RECALL) if task.entry.kind == "navigate" else ()
    return {metric.name: 0.0 for metric in (SOLVED, PARTIAL_CREDIT, *uses)}
