"""The command line of `mcp-nib eval agents`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from nib_assistant.execution.process import require_unix
from nib_harness.agents import prompts
from nib_harness.agents.agent import Agent, split_command
from nib_harness.agents.export import export_patches
from nib_harness.agents.fixes import suite_for, with_judges
from nib_harness.agents.instructions import instruction_digests
from nib_harness.agents.metrics import metrics_of, unanswered
from nib_harness.agents.schedule import Budget, Cap, interleaved
from nib_harness.agents.servers import ServerChoice
from nib_harness.agents.trial import ARMS, FORCED, MCP, NATIVE, Trials
from nib_harness.cases.batch import Batch
from nib_harness.cases.selection import batch_options
from nib_harness.cases.tasks import read_entries
from nib_harness.options import listed
from nib_harness.prices import Prices, prices_option
from nib_harness.report.conclusion import conclude
from nib_harness.results import Cell, Plan, Row, Trace, load_run
from nib_harness.results.progress import fill
from nib_harness.results.records import DEFAULT_MODEL
from nib_harness.trials.options import require_consent, suite_of, suite_options
from nib_harness.trials.suite import Suite
from nib_indexer import NibError
from nib_providers.core.toolsets import load_tool_sets

_POSITIVE = click.FloatRange(min=0, min_open=True)
_CAPS = {"cost_usd": "max_cost", "tokens": "max_tokens", "seconds": "max_time"}
_BOUND = ("server", "timeout", "test_timeout", "max_trial_cost", "image")
_UNJUDGED = "No --test-command was given: the patches are kept for SWE-bench's own scorer."


def _cap(name: str, metavar: str, text: str, **more: Any) -> Callable[[Any], Any]:
    return click.option(name, type=_POSITIVE, metavar=metavar, help=text, **more)


@click.command("agents")
@click.argument("tasks", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--agent",
    required=True,
    metavar="claude|codex|gemini|opencode|TEMPLATE",
    help="A client, or any command with {prompt}, {prompt_file}, {repo}, {mcp_config}, {arm} or "
    "{model} in it. No shell runs it, and the prompt is also its standard input.",
)
@click.option("--agent-arg", multiple=True, help="One more argument for the agent. Repeatable.")
@click.option("--model", help="The model, on every arm.  [default: the client's]")
@click.option("--tools", metavar="SET,...", help="The tool sets of the mcp arm.  [default: nib]")
@click.option(
    "--server", metavar="COMMAND", help="Another MCP server for that arm; {repo} is filled in."
)
@click.option(
    "--arm",
    **listed(ARMS),
    help="Without the server, with it, or made to use it.  [default: native,mcp]",
)
@click.option("--fix", is_flag=True, help="Have SWE-bench rows fixed; --test-command implies it.")
@_cap("--timeout", "SECONDS", "Time limit of one trial.", default=900, show_default=True)
@_cap("--max-trial-cost", "USD", "Cost limit of one trial (claude only).")
@_cap("--max-cost", "USD", "Start no trial once the run has cost this much.")
@_cap("--max-tokens", "N", "Start no trial once the run has used this many tokens.")
@_cap("--max-time", "SECONDS", "Start no trial once the agent has run this long in all.")
@prices_option
@suite_options
@batch_options
def command(tasks: Path, prices: Prices, **options: Any) -> None:
    """Run one agent on its own tools, and with an MCP server too, on the same tasks.

    TASKS comes from `eval mine`, or holds labelled cases, SWE-bench rows or symbols with their
    uses. Repeat a command with the same --out to resume it.
    """
    require_unix()
    suite = suite_of(options)
    agent, server = _agent(options, suite), _server(options, suite)
    caps = _caps(agent, prices, options)
    entries = read_entries(tasks, as_fixes=options["fix"] or bool(options["test_command"]))
    batch = Batch.from_options(entries, options)
    _check_consent(batch, agent, options)
    plan = _plan(batch, agent, server, suite, options)
    cells = batch.pending(plan, interleaved(plan))
    pending, judges = with_judges(batch.tasks_of(cells), suite, batch.jobs)
    batch.check_runnable(list(pending.values()), costs_money=True)
    with batch.writer(plan) as writer:
        trials = Trials(writer.run, pending, judges, agent, server, suite, options["timeout"])
        budget = Budget(caps, writer.run.rows.values())

        def run_cell(cell: Cell, trace: Trace) -> Row:
            return budget.charge(prices.priced(trials.run_cell(cell, trace), agent.model))

        fill(writer, cells, [run_cell] * batch.jobs, budget.reason_to_stop)
    if any(task.entry.fix for task in batch.tasks.values()):
        exported = export_patches(load_run(writer.run.folder))
        click.echo(f"For SWE-bench's scorer: {' '.join(map(str, exported))}", err=True)
    conclude(writer.run, batch.own_cases)


def _agent(options: dict[str, Any], suite: Suite) -> Agent:
    words = split_command(options["agent"], "--agent", is_local=suite.image is None)
    return Agent.of([*words, *options["agent_arg"]], options["model"], options["max_trial_cost"])


def _server(options: dict[str, Any], suite: Suite) -> ServerChoice:
    if options["server"] is None:
        sets = load_tool_sets(options["tools"] or "nib")
        return ServerChoice(tools=",".join(each.name for each in sets))
    if options["tools"]:
        raise click.UsageError("--tools chooses among mcp-nib's tools. Drop it, or drop --server.")
    words = split_command(options["server"], "--server", is_local=suite.image is None)
    return ServerChoice(other=words)


def _caps(agent: Agent, prices: Prices, options: dict[str, Any]) -> dict[str, Cap]:
    is_priced = agent.client is None or agent.client.reports_cost or agent.model in prices.by_model
    if options["max_cost"] and not is_priced:
        raise NibError(
            f"{agent.name} reports no cost, so --max-cost cannot be kept. "
            "Use --max-tokens, or pass --model and --prices with its price."
        )
    return {
        metric: Cap(f"--{name.replace('_', '-')}", options[name])
        for metric, name in _CAPS.items()
        if options[name]
    }


def _check_consent(batch: Batch, agent: Agent, options: dict[str, Any]) -> None:
    entries = [task.entry for task in batch.tasks.values()]
    if any(entry.fix for entry in entries):
        require_consent(
            options, "Fix tasks let the agent write and run anything, and run the tests"
        )
    elif options["fix"] or options["test_command"]:
        raise NibError("These tasks have no hidden tests. Mine them with --test-command.")
    if options["install_command"]:
        require_consent(options, "--install-command runs the repository's code")
    if options["server"]:
        require_consent(options, "Another server's tools may write or run code")
    if argument := agent.loosening_argument:
        require_consent(options, f"The argument {argument} may let the agent write")


def _plan(
    batch: Batch, agent: Agent, server: ServerChoice, suite: Suite, options: dict[str, Any]
) -> Plan:
    tasks = batch.tasks.values()
    kinds = {task.entry.kind for task in tasks}
    fixes = (task for task in tasks if task.entry.fix)
    unjudged = {task.id for task in fixes if not suite_for(task, suite).commands.test_command}
    commands = suite.commands.model_dump(exclude_unset=True)
    return batch.plan(
        kind="agents",
        arms=[arm for arm in ARMS if arm in (options["arm"] or (NATIVE, MCP))],
        model=agent.model or f"{DEFAULT_MODEL}{agent.name}",
        options={
            "agent": [agent.name, *agent.words[1:]],
            "tools": server.tools,
            "prompts": prompts.fingerprint(kinds, has_forced_arm=FORCED in options["arm"]),
            **{key: options[key] for key in _BOUND},
            **{key: value or "none" for key, value in commands.items()},
        },
        provenance={"instructions": instruction_digests(filter(None, (t.source for t in tasks)))},
        notes=[_UNJUDGED] * bool(unjudged),
        metrics=metrics_of(tasks),
        if_missing={task.id: unanswered(task, is_judged=task.id not in unjudged) for task in tasks},
    )
