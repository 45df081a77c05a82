"""The command line of `mcp-nib eval agents`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from nib_assistant.execution.process import require_unix
from nib_harness.agents import prompts
from nib_harness.agents.clients import Agent, split_command
from nib_harness.agents.schedule import Budget, Cap, interleaved
from nib_harness.agents.trial import ARMS, COSTS, SOLVED, Trials
from nib_harness.cases.batch import Batch
from nib_harness.cases.clones import Clone
from nib_harness.cases.selection import batch_options
from nib_harness.cases.tasks import Task, read_entries
from nib_harness.jsonl import digest
from nib_harness.report.conclusion import conclude
from nib_harness.results import Plan
from nib_harness.results.progress import fill
from nib_harness.scoring import declare_metrics, failure_scores
from nib_harness.trials.verifier import no_sandbox_option, require_consent, test_timeout_option
from nib_indexer.base.errors import NibError
from nib_providers.core.toolsets import load_tool_sets

_POSITIVE = click.FloatRange(min=0, min_open=True)
_CAPS = {"cost_usd": "max_cost", "tokens": "max_tokens", "seconds": "max_time"}
_HEADLINES = ("file@1", "function@10")
_BOUND = ("timeout", "test_timeout", "max_trial_cost")


def _cap(name: str, metavar: str, text: str, **more: Any) -> Callable[[Any], Any]:
    return click.option(name, type=_POSITIVE, metavar=metavar, help=text, **more)


@click.command("agents")
@click.argument("tasks", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--agent",
    required=True,
    metavar="claude|codex|TEMPLATE",
    help="A client, or any command with {prompt}, {prompt_file}, {repo}, {mcp_config}, {arm} or "
    "{model} in it. No shell runs it, and the prompt is also its standard input.",
)
@click.option("--agent-arg", multiple=True, help="One more argument for the agent. Repeatable.")
@click.option("--model", help="The model, on both arms.  [default: the client's]")
@click.option("--tools", metavar="SET,...", help="The tool sets of the mcp arm.  [default: nib]")
@click.option(
    "--server", metavar="COMMAND", help="Another MCP server for that arm; {repo} is filled in."
)
@click.option("--arm", multiple=True, type=click.Choice(ARMS), help="Run only this arm.")
@click.option("--repeats", type=click.IntRange(min=1), default=1, help="Trials per task and arm.")
@_cap("--timeout", "SECONDS", "Time limit of one trial.", default=900, show_default=True)
@_cap("--max-trial-cost", "USD", "Cost limit of one trial (claude only).")
@_cap("--max-cost", "USD", "Start no trial once the run has cost this much.")
@_cap("--max-tokens", "N", "Start no trial once the run has used this many tokens.")
@_cap("--max-time", "SECONDS", "Start no trial once the agent has run this long in all.")
@test_timeout_option
@no_sandbox_option
@batch_options
def command(tasks: Path, **options: Any) -> None:
    """Run one agent on its own tools, and with an MCP server too, on the same tasks.

    TASKS comes from `eval mine`; labelled cases and SWE-bench rows serve as locate tasks. Repeat a
    command with the same --out to resume it.
    """
    require_unix()
    agent = Agent.parse(
        *(options[key] for key in ("agent", "agent_arg", "model", "max_trial_cost"))
    )
    tools, server = _server(options)
    caps = _caps(agent, options)
    batch = Batch.from_options(read_entries(tasks), options)
    _check_consent(batch, agent, server, options["no_sandbox"])
    plan = _plan(batch, agent, tools, options)
    cells = batch.pending(plan, interleaved(plan))
    pending = {task.id: _checked(task) for task in batch.tasks_of(cells)}
    batch.check_runnable(list(pending.values()), costs_money=True)
    with batch.writer(plan) as writer:
        limits = options["timeout"], options["test_timeout"]
        trials = Trials(writer.run, pending, agent, tools, server, *limits)
        budget = Budget(caps, writer.run.rows.values())
        fill(
            writer,
            cells,
            lambda *trial: budget.charge(trials.run_cell(*trial)),
            budget.reason_to_stop,
        )
    conclude(writer.run, batch.own_cases)


def _server(options: dict[str, Any]) -> tuple[str, list[str] | None]:
    if options["server"] is None:
        return ",".join(each.name for each in load_tool_sets(options["tools"] or "nib")), None
    if options["tools"]:
        raise click.UsageError("--tools chooses among mcp-nib's tools. Drop it, or drop --server.")
    return "", split_command(options["server"], "--server")


def _caps(agent: Agent, options: dict[str, Any]) -> dict[str, Cap]:
    if agent.kind == "codex" and options["max_cost"]:
        raise NibError("Codex reports no cost, so --max-cost cannot be kept. Use --max-tokens.")
    return {
        metric: Cap(f"--{name.replace('_', '-')}", options[name])
        for metric, name in _CAPS.items()
        if options[name]
    }


def _check_consent(batch: Batch, agent: Agent, server: Sequence[str] | None, given: bool) -> None:
    if any(task.entry.fix for task in batch.tasks.values()):
        require_consent(given, "Fix tasks let the agent write and run anything, and run the tests")
    if server is not None:
        require_consent(given, "Another server's tools may write or run code")
    if argument := agent.loosening_argument:
        require_consent(given, f"The argument {argument} may let the agent write")


def _checked(task: Task) -> Task:
    fix, source = task.entry.fix, task.source
    if fix and source and not Clone(source.folder).resolve(fix.commit or ""):
        return replace(task, problem=f"{source.folder} lacks the commit with the tests. Fetch it.")
    return task


def _plan(batch: Batch, agent: Agent, tools: str, options: dict[str, Any]) -> Plan:
    located = {case: task.gold for case, task in batch.tasks.items() if not task.entry.fix}
    places = [
        metric.model_copy(update={"headline": metric.name in _HEADLINES})
        for metric in declare_metrics(located.values())
    ]
    name = Path(agent.words[0]).name
    return batch.plan(
        kind="agents",
        arms=[arm for arm in ARMS if arm in (options["arm"] or ARMS)],
        repeats=options["repeats"],
        model=agent.model or f"default of {name}",
        options={
            "agent": [name, *agent.words[1:]],
            "tools": tools,
            "server": options["server"],
            "prompts": digest([prompts.LOCATE, prompts.FIX])[:12],
            **{key: options[key] for key in _BOUND},
        },
        metrics=[SOLVED, *places, *COSTS],
        if_missing={
            case: {SOLVED.name: 0.0, **(failure_scores(located[case]) if case in located else {})}
            for case in batch.tasks
        },
    )
