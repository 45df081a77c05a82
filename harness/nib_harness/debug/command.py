"""The command line of `mcp-nib eval debug`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from nib_assistant.cli.options import debugger_from, debugger_options
from nib_assistant.debug.roles import ROLES
from nib_assistant.debug.run import Debugger
from nib_harness.agents.export import export_patches
from nib_harness.agents.fixes import Judging, suite_for, with_judges
from nib_harness.agents.metrics import SOLVED
from nib_harness.cases.batch import Batch
from nib_harness.cases.rows import Commands
from nib_harness.cases.selection import batch_options
from nib_harness.cases.tasks import Task, read_entries
from nib_harness.debug.trial import METRICS, run_trial
from nib_harness.jsonl import digest
from nib_harness.prices import Prices, prices_option
from nib_harness.report.conclusion import conclude
from nib_harness.results import Cell, Plan, Row, Scores, Trace, load_run
from nib_harness.results.progress import fill
from nib_harness.results.records import DEFAULT_MODEL
from nib_harness.trials.shell import Image
from nib_harness.trials.suite import Suite

_BOUND = ("max_model_calls", "max_tool_calls", "executor", "test_runner", "test_command", "image")
_UNJUDGED = "Hidden tests judge only fix tasks, with an --executor and a test command."


@click.command("debug")
@click.argument("tasks", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@debugger_options
@prices_option
@batch_options
def command(tasks: Path, prices: Prices, **options: Any) -> None:
    """Run the debugging assistant over SWE-bench rows or mined fix tasks.

    It gets each task's text and code, and never its hidden tests. In --image, {instance_id} is
    filled in. Repeat a command with the same --out to resume it.
    """
    entries = read_entries(tasks, as_fixes=bool(options["test_command"]))
    batch, suite = Batch.from_options(entries, options), _judges_suite(options)

    def debugger_for(case: str) -> Debugger:
        own: dict[str, Any] = {"image": suite.image.for_case(case).name} if suite.image else {}
        return debugger_from(**options | own)

    may_run = options["executor"] != "none"
    judged = {task.id for task in batch.tasks.values() if may_run and _has_a_judge(task, suite)}
    first = debugger_for(next(iter(batch.own_cases or batch.tasks)))
    plan = _plan(batch, first, judged, options)
    cells = batch.pending(plan, plan.cells())
    pending = {task.id: task for task in batch.tasks_of(cells)}
    checked, judges = with_judges(
        [task for task in pending.values() if task.id in judged], suite, batch.jobs
    )
    pending |= checked
    batch.check_runnable(list(pending.values()), costs_money=True)
    with batch.writer(plan) as writer:
        judging = Judging(writer.run, pending, judges, suite)

        def run_cell(cell: Cell, trace: Trace) -> Row:
            return prices.priced(
                run_trial(cell, debugger_for(cell.case), judging, trace), plan.model
            )

        fill(writer, cells, [run_cell] * batch.jobs)
    exported = export_patches(load_run(writer.run.folder))
    click.echo(f"For SWE-bench's scorer: {' '.join(map(str, exported))}", err=True)
    conclude(writer.run, batch.own_cases)


def _judges_suite(options: dict[str, Any]) -> Suite:
    given, image = options["test_command"], options["image"]
    commands = Commands(test_command=given) if given else Commands()
    return Suite(commands, options["test_timeout"], Image(image) if image else None)


def _has_a_judge(task: Task, suite: Suite) -> bool:
    return bool(task.entry.fix and suite_for(task, suite).commands.test_command)


def _plan(batch: Batch, debugger: Debugger, judged: set[str], options: dict[str, Any]) -> Plan:
    settings = debugger.settings
    failed: Scores = {metric.name: 0.0 for metric in METRICS if metric.kind != "cost"}
    return batch.plan(
        kind="debug",
        arms=[settings.workflow],
        model=debugger.model or f"{DEFAULT_MODEL}{settings.options.provider}",
        options={
            "prompts": digest(ROLES)[:12],
            **{name: options[name] for name in _BOUND},
            **settings.options.model_dump(exclude={"timeout", "retries"}, mode="json"),
        },
        notes=[] if judged == batch.tasks.keys() else [_UNJUDGED],
        metrics=METRICS,
        if_missing={case: failed | {SOLVED.name: None} for case in batch.tasks.keys() - judged},
    )
