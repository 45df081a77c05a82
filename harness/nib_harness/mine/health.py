"""A summary of a mined set: what it holds, how that compares with the history, and its doubts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from nib_harness.mine.mix import Mix, Traits
from nib_harness.results.progress import printable
from nib_harness.trials.verifier import TESTS_EXIT

_VALUES_SHOWN = 5
_FEW_TASKS = 30
_MOST_DRIFT = 0.2

Rows = Sequence[dict[str, Any]]


def describe(tasks: Rows, history: Mix) -> Iterator[str]:
    """`history` is the mix of all commits that could have been tasks, before tests or sampling."""
    mix = Mix(Traits(**task["change"]) for task in tasks)
    for label, field in (("stated", "grade"), ("text from", "issue_source")):
        counts = Counter(task[field] for task in tasks).most_common()
        yield f"{label:>11}: {', '.join(f'{value} {count}' for value, count in counts)}"
    for trait in Traits._fields:
        shares = (
            f"{printable(value)} {mix.share(trait, value):.0%} ({history.share(trait, value):.0%})"
            for value in history.values(trait)[:_VALUES_SHOWN]
        )
        yield f"{trait:>11}: {', '.join(shares)}"
    yield f"In brackets: the share among the {history.count} usable commits that were examined."
    yield from (f"Warning: {doubt}" for doubt in _doubts(tasks, mix, history))


def _doubts(tasks: Rows, mix: Mix, history: Mix) -> Iterator[str]:
    if len(tasks) < _FEW_TASKS:
        yield f"with {len(tasks)} tasks, only a very large difference between agents can show."
    if poor := sum(task["grade"] == "poor" for task in tasks):
        yield f"{poor} are poorly stated. Mine with --gh or --issues, or run with --min-grade fair."
    if unnamed := sum(task.get("fail_to_pass") == [TESTS_EXIT] for task in tasks):
        yield f"{unnamed} are judged by an exit code alone. Have the runner write to {{report}}."
    if alone := sum(task.get("pass_to_pass") == [] for task in tasks):
        yield f"{alone} have no tests that must still pass. Check --regression-command."
    for trait in Traits._fields:
        gaps = (
            abs(mix.share(trait, each) - history.share(trait, each))
            for each in history.values(trait)
        )
        if max(gaps) > _MOST_DRIFT:
            yield f"the set's mix of {trait} is far from the history's."
