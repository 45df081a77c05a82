"""A whole localization run: plan it, check it, and fill in its cells."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any
from urllib.parse import urlsplit

import click

from nib_harness.cases.batch import Batch
from nib_harness.cases.rows import LabelledRow
from nib_harness.cases.tasks import Task
from nib_harness.jsonl import digest
from nib_harness.localize.bench import Bench
from nib_harness.localize.localizer import MODEL_POLICIES, Prediction, Settings
from nib_harness.localize.predictions import Answers
from nib_harness.localize.preflight import check_arms, check_checkouts
from nib_harness.localize.replay import Recordings
from nib_harness.localize.runner import Runner, cost_metrics, scored_row
from nib_harness.results import Cell, Metric, Plan, Row, Run, Trace
from nib_harness.results.progress import fill
from nib_harness.scoring import declare_metrics, failure_scores
from nib_indexer.base.errors import NibError
from nib_indexer.files.git import head_commit

_OWN_PROMPTS = "The prompts are mcp-nib's own: this compares surfaces, not published scores."
_REPLAYED = "The model's answers were replayed from a recording; no model was called."


def run_policies(
    batch: Batch, arms: Mapping[str, Settings], recordings: Recordings | None, top_k: Sequence[int]
) -> Run:
    uses_model = any(arm.policy in MODEL_POLICIES for arm in arms.values())
    shared = next(iter(arms.values()))
    plan = _plan(
        batch,
        top_k,
        cost_metrics(uses_model=uses_model),
        arms=list(arms),
        model=shared.model,
        options=_bound_options(shared) | {"replay": recordings is not None},
        notes=[_OWN_PROMPTS] * uses_model + [_REPLAYED] * (recordings is not None),
    )
    cells = _along_history(batch, batch.pending(plan, plan.cells()))
    with ExitStack() as opened:
        benches = [opened.enter_context(Bench(arms)) for _ in range(batch.jobs)]
        tasks = batch.tasks_of(cells)
        if uses_model:
            tasks = check_checkouts(tasks, benches[0])
        batch.check_runnable(tasks, costs_money=uses_model)
        check_arms(tasks, benches[0])
        writer, by_id = opened.enter_context(batch.writer(plan)), {task.id: task for task in tasks}
        runners = (Runner(writer.run, bench, by_id, recordings, top_k) for bench in benches)
        fill(writer, cells, [runner.run_cell for runner in runners])
        return writer.run


def score_answers(batch: Batch, answers: Answers, top_k: Sequence[int]) -> Run:
    """Score the answers of localizers that ran elsewhere; each `explorer` is an arm."""
    if strangers := {case for _, case in answers} - set(batch.tasks):
        click.echo(f"Warning: {len(strangers)} predicted cases are not in this run.", err=True)

    def look_up(cell: Cell, task: Task) -> Prediction:
        if (cell.arm, cell.case) not in answers:
            raise NibError("There is no prediction for this case.")
        return answers[cell.arm, cell.case].prediction(task.source)

    content = digest([answers[key].model_dump() for key in sorted(answers)])
    arms = sorted({explorer for explorer, _ in answers})
    return score_function(batch, look_up, top_k, arms=arms, options={"predictions": content})


def score_function(
    batch: Batch, answer: Callable[[Cell, Task], Prediction], top_k: Sequence[int], **fields: Any
) -> Run:
    """Score whatever `answer` says, with no index and no surface."""
    plan = _plan(batch, top_k, [], **fields)

    def score_cell(cell: Cell, _: Trace) -> Row:
        task = batch.tasks[cell.case]
        if task.problem and not isinstance(task.entry.row, LabelledRow):
            raise NibError(task.problem)
        return scored_row(cell, task, answer(cell, task), top_k)

    cells = batch.pending(plan, plan.cells())
    with batch.writer(plan) as writer:
        fill(writer, cells, [score_cell])
        return writer.run


def _along_history(batch: Batch, cells: list[Cell]) -> list[Cell]:
    """Take each clone's commits oldest first: then little is indexed again from case to case."""
    places = {task.id: _place_in_history(task) for task in batch.tasks_of(cells)}
    return sorted(cells, key=lambda cell: places[cell.case])


def _place_in_history(task: Task) -> tuple[str, int]:
    source = task.source
    made = source.clone.time_of(source.commit) if source and source.clone else 0
    return task.entry.origin.repo, made


def _plan(
    batch: Batch, top_k: Sequence[int], costs: list[Metric], options: dict[str, Any], **fields: Any
) -> Plan:
    if any(task.entry.kind == "navigate" for task in batch.tasks.values()):
        raise NibError("These cases ask for a symbol's uses. Run them with `eval agents`.")
    golds = {case: task.gold for case, task in batch.tasks.items()}
    return batch.plan(
        kind="localize",
        metrics=declare_metrics(golds.values(), top_k) + costs,
        if_missing={case: failure_scores(gold, top_k) for case, gold in golds.items()},
        options=options | {"top_k": top_k[0] if len(top_k) == 1 else list(top_k)},
        **fields,
    )


def _bound_options(settings: Settings) -> dict[str, Any]:
    url = urlsplit(settings.base_url or "")
    # A key may hide in the user name or the query.
    endpoint = url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="")
    upstream = {name: head_commit(folder) or "?" for name, folder in settings.upstream.items()}
    return {"base_url": endpoint.geturl(), "upstream": upstream, "policy": dict(settings.options)}
