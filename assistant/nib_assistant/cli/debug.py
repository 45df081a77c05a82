"""`mcp-nib debug`."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from nib_assistant.cli.options import debugger_from, debugger_options
from nib_assistant.cli.text import decoded, harmless, text_of
from nib_assistant.debug import demo
from nib_assistant.debug.events import Event, Kind, RunLog, default_logs
from nib_assistant.debug.response import Response
from nib_assistant.debug.run import PATCH_FILE
from nib_assistant.execution.process import require_unix

_EXAMPLES = """\b
Examples:
  mcp-nib debug --demo
  mcp-nib debug "test_total fails on an empty cart" --provider claude-code --executor local
  pytest | mcp-nib debug - --model MODEL --base-url http://localhost:8000/v1
"""
_FOLDER = click.Path(path_type=Path, file_okay=False)


@click.command("debug", epilog=_EXAMPLES)
@click.argument("report", required=False)
@click.option("--repo", type=_FOLDER, metavar="DIR", help="The repository.  [default: this one]")
@debugger_options
@click.option("--logs", type=_FOLDER, metavar="DIR", help="Where each run gets a folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the response as JSON.")
@click.option("--demo", "is_demo", is_flag=True, help="Debug a small bug with a scripted model.")
def command(
    report: str | None,
    repo: Path | None,
    logs: Path | None,
    as_json: bool,
    is_demo: bool,
    **options: Any,
) -> None:
    """Have a model diagnose a bug, with citations, and propose a patch.

    REPORT is the text, a file that holds it, or - for stdin. With an executor, tests check the
    patch on a scratch copy. The repository is never changed. The exit code is 1 if the evidence
    is insufficient.
    """
    _unwind_on_sigterm()
    log = RunLog(logs or default_logs(), _show_progress)
    if is_demo:
        _refuse_with_demo("report", "repo", *options)
        require_unix()
        click.echo(
            "A script plays the model. The tools, tests and verification are real.", err=True
        )
        click.echo(f"Report: {demo.REPORT}\n", err=True)
        response = demo.run_demo(log)
    elif report is None:
        raise click.UsageError("Give a REPORT, or try --demo.")
    else:
        text = _report_text(report)
        response = debugger_from(**options).run(text, repo, log)
    if as_json:
        click.echo(response.model_dump_json(indent=2, ensure_ascii=True))
    else:
        click.echo(harmless("\n\n".join(_paragraphs(response, log.folder))))
    if response.status != "diagnosed":
        raise SystemExit(1)


def _unwind_on_sigterm() -> None:
    """As Ctrl-C does, so that the scratch copy is deleted."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, previous))


def _refuse_with_demo(*names: str) -> None:
    context = click.get_current_context()
    if any(context.get_parameter_source(name) == ParameterSource.COMMANDLINE for name in names):
        raise click.UsageError("--demo brings its own bug and model. It takes --json and --logs.")


def _report_text(argument: str) -> str:
    if argument != "-" and os.path.exists(argument) and not os.path.isdir(argument):
        return decoded(Path(argument).read_bytes(), "REPORT")
    return text_of(argument, "REPORT")


def _show_progress(event: Event) -> None:
    match event.event:
        case Kind.ROUTE:
            line = f"{event.role}: {event.reason}"
        case Kind.TOOL:
            line = f"  {event.tool or event.reason}: {event.outcome}"
        case Kind.TESTS:
            line = f"  tests ({event.stage}): {event.outcome}"
        case Kind.SYNTHESIS | Kind.PATCH if event.reason:
            line = f"  {event.event}: {event.reason}"
        case Kind.END:
            line = ""
        case _:
            return
    click.secho(line, err=True, dim=True)


def _paragraphs(response: Response, folder: Path) -> Iterator[str]:
    if response.status == "diagnosed":
        yield response.diagnosis
        yield "\n".join(["Sources:", *response.citations])
    else:
        yield f"{response.status}: {response.diagnosis}"
    if response.patch:
        yield response.patch.rstrip("\n")
    if response.test_runs:
        yield "\n".join(map(str, response.test_runs))
    verification = response.verification
    if response.patch:
        yield f"{'Verified' if response.patch_verified else 'Not verified'}: {verification.reason}."
    elif response.status == "diagnosed":
        yield f"No patch: {verification.reason}."
    if verification.still_failing:
        yield "\n".join(["Failing with and without the patch:", *verification.still_failing])
    yield f"Logs: {folder}" + (f"\nPatch: {folder / PATCH_FILE}" if response.patch else "")
