"""A whole localization run: plan it, check it, and fill in its cells."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from nib_harness.cases.batch import Batch
from nib_harness.cases.rows import LabelledRow
from nib_harness.cases.tasks import Task
from nib_harness.jsonl import digest
from nib_harness.localize.bench import Bench
from nib_harness.localize.localizer import MODEL_POLICIES, Settings
from nib_harness.localize.predictions import read_predictions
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
    batch: Batch, arms: Mapping[str, Settings], recordings: Recordings | None, top_k: int | None
) -> Run:
    uses_model = any(arm.policy in MODEL_POLICIES for arm in arms.values())
    shared = next(iter(arms.values()))
    plan = _plan(
        batch,
        cost_metrics(uses_model=uses_model),
        arms=list(arms),
        model=shared.model,
        options=_bound_options(shared) | {"replay": recordings is not None, "top_k": top_k},
        notes=[_OWN_PROMPTS] * uses_model + [_REPLAYED] * (recordings is not None),
    )
    cells = _along_history(batch, batch.pending(plan, plan.cells()))
    with Bench(arms) as bench:
        tasks = batch.tasks_of(cells)
        if uses_model:
            tasks = check_checkouts(tasks, bench)
        batch.check_runnable(tasks, costs_money=uses_model)
        check_arms(tasks, bench)
        with batch.writer(plan) as writer:
            runner = Runner(writer.run, bench, {task.id: task for task in tasks}, recordings, top_k)
            fill(writer, cells, runner.run_cell)
            return writer.run


def score_predictions(batch: Batch, path: Path, top_k: int | None) -> Run:
    """Score the answers of localizers that ran elsewhere; each `explorer` is an arm."""
    rows = read_predictions(path)
    if strangers := {case for _, case in rows} - set(batch.tasks):
        click.echo(f"Warning: {len(strangers)} predicted cases are not in this run.", err=True)
    answers = digest([rows[key].model_dump() for key in sorted(rows)])
    arms = sorted({explorer for explorer, _ in rows})
    plan = _plan(batch, [], arms=arms, options={"predictions": answers, "top_k": top_k})

    def score_cell(cell: Cell, _: Trace) -> Row:
        task = batch.tasks[cell.case]
        if task.problem and not isinstance(task.entry.row, LabelledRow):
            raise NibError(task.problem)
        if (cell.arm, cell.case) not in rows:
            raise NibError("There is no prediction for this case.")
        return scored_row(cell, task, rows[cell.arm, cell.case].prediction(), top_k)

    cells = batch.pending(plan, plan.cells())
    with batch.writer(plan) as writer:
        fill(writer, cells, score_cell)
        return writer.run


def _along_history(batch: Batch, cells: list[Cell]) -> list[Cell]:
    """Take each clone's commits oldest first: then little is indexed again from case to case."""
    places = {task.id: _place_in_history(task) for task in batch.tasks_of(cells)}
    return sorted(cells, key=lambda cell: places[cell.case])


def _place_in_history(task: Task) -> tuple[str, int]:
    source = task.source
    made = source.clone.time_of(source.commit) if source and source.clone else 0
    return task.entry.origin.repo, made


def _plan(batch: Batch, costs: list[Metric], **fields: Any) -> Plan:
    golds = {case: task.gold for case, task in batch.tasks.items()}
    return batch.plan(
        kind="localize",
        metrics=declare_metrics(golds.values()) + costs,
        if_missing={case: failure_scores(gold) for case, gold in golds.items()},
        **fields,
    )


def _bound_options(settings: Settings) -> dict[str, Any]:
    url = urlsplit(settings.base_url or "")
    # A key may hide in the user name or the query.
    endpoint = url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="")
    upstream = {name: head_commit(folder) or "?" for name, folder in settings.upstream.items()}
    return {"base_url": endpoint.geturl(), "upstream": upstream, "policy": dict(settings.options)}
