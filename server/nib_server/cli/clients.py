"""The commands that set clients up: install, uninstall and doctor."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from nib_indexer import NibError, default_root, find_on_path
from nib_server.cli.options import dry_run_option, repo_argument
from nib_server.cli.terminal import show_error
from nib_server.clients.catalog import Client, known_clients
from nib_server.clients.registration import PROJECT_COMMAND, Registration
from nib_server.clients.text_file import TextFile

CLIENT_NAMES = ("claude", "codex", "cursor", "vscode", "gemini")
VERDICT_COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}

clients_argument = click.argument(
    "names", nargs=-1, type=click.Choice(CLIENT_NAMES), metavar=f"[{'|'.join(CLIENT_NAMES)}]..."
)
scope_option = click.option(
    "--scope",
    type=click.Choice(["user", "project"]),
    default="user",
    show_default=True,
    help="For every folder, or for the repository around this one.",
)


@click.command(
    epilog="""\b
Examples:
  mcp-nib install                         every client that is found
  mcp-nib install claude codex --instructions
  mcp-nib install cursor --scope project --dry-run
"""
)
@clients_argument
@scope_option
@click.option(
    "--instructions",
    is_flag=True,
    help="Also add four lines to the client's instruction file, so that subagents use the tools.",
)
@dry_run_option
def install(names: tuple[str, ...], scope: str, instructions: bool, dry_run: bool) -> None:
    """Register the server as `nib` with the named clients, or with those that are found."""
    known = known_clients(default_root())
    clients = [known[name] for name in names] or [each for each in known.values() if each.is_found]
    if not clients:
        raise NibError(f"No client was found. Name one: mcp-nib install {'|'.join(known)}")

    def change(registration: Registration) -> None:
        changed = registration.install(instructions=instructions, dry_run=dry_run)
        done = "would be registered" if dry_run else "registered; it loads in the next session"
        _show(registration.client, done if changed else "already registered", changed)
        for advice in _advice(registration, instructions):
            click.echo(f"  {advice}")

    _for_each(clients, scope, change)


@click.command()
@clients_argument
@scope_option
@dry_run_option
def uninstall(names: tuple[str, ...], scope: str, dry_run: bool) -> None:
    """Take back what `install` added, for the named clients or for all. Indexes are kept."""
    known = known_clients(default_root())

    def change(registration: Registration) -> None:
        changed = registration.uninstall(dry_run=dry_run)
        done = "would be unregistered" if dry_run else "unregistered"
        if registration.entry is not None:
            done = f"{registration.scope.file} keeps an entry that `install` did not write"
        elif not changed:
            done = f"not registered for the {scope}"
        _show(registration.client, done, changed)

    _for_each([known[name] for name in names or known], scope, change)


@click.command()
@repo_argument
def doctor(repo: Path | None) -> None:
    """Start the server as each client would, and check the index, grammars and language servers.

    Exits with 1 if a check fails.
    """
    from nib_server.doctor import examine

    failed = False
    for finding in examine(repo):
        verdict = click.style(f"{finding.verdict:4}", fg=VERDICT_COLOURS[finding.verdict])
        click.echo(f"{verdict}  {click.style(finding.subject, bold=True)}: {finding.detail}")
        if finding.mend:
            click.echo(f"      Mend: {finding.mend}")
        failed |= finding.verdict == "FAIL"
    sys.exit(int(failed))


def _for_each(
    clients: Iterable[Client], scope: str, change: Callable[[Registration], None]
) -> None:
    """One client's broken settings do not stop the others, but they do fail the command."""
    project = default_root() if scope == "project" else None
    if project and project.resolve() == Path.home().resolve():
        raise NibError("The home folder is no project. Run this in one, or leave out --scope.")
    failed = False
    for client in clients:
        try:
            change(Registration(client, project))
        except (NibError, OSError) as error:
            _show(client, "failed", [])
            show_error(error)
            failed = True
    sys.exit(int(failed))


def _advice(registration: Registration, instructions: bool) -> Iterator[str]:
    if registration.scope.advice:
        yield registration.scope.advice
    if registration.project and not find_on_path(PROJECT_COMMAND):
        yield f"The entry starts `{PROJECT_COMMAND}` from PATH, where it is not yet."
    if instructions and not registration.scope.instructions:
        yield "It has no instruction file for the user. Add one with --scope project."


def _show(client: Client, outcome: str, files: list[TextFile]) -> None:
    click.echo(f"{click.style(client.title, bold=True)}: {outcome}")
    for file in files:
        click.echo(f"  {file.path}")
        for change in file.changes:
            click.secho(f"    {change}", fg="green" if change.startswith("+") else "red")
