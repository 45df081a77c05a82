"""The checks behind `doctor`. Each failure comes with its mend."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from mcp import Client as Connection
from mcp import StdioServerParameters
from pydantic import ValidationError

from nib_indexer import LANGUAGES, NibError, Repository, find_on_path, nib_home, refusal, status
from nib_providers.lsp import check_servers
from nib_server.clients.catalog import Client, known_clients, own_command
from nib_server.clients.registration import PROJECT_COMMAND, Registration
from nib_server.probe import call_text, converse, resource_text

REINSTALL = "Reinstall mcp-nib."
BUNDLED_SERVER = "ty"


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "FAIL"]
    subject: str
    detail: str
    mend: str = ""


def examine(repo: Path | None) -> Iterator[Finding]:
    with Repository.open(repo) as repository:
        root = repository.root
        yield _grammars()
        yield _index(repository)
    if find_on_path("git") is None:
        yield Finding("note", "git", "not on PATH, so `impact` cannot answer", "Install git.")
    yield from _clients(root)
    yield from _language_servers(root)


def _grammars() -> Finding:
    try:
        from nib_indexer import load_grammar

        for language in LANGUAGES:
            load_grammar(language)
    except (NibError, ImportError) as error:
        return Finding("FAIL", "Grammars", str(error), REINSTALL)
    return Finding("ok", "Grammars", f"all {len(LANGUAGES)} load")


def _index(repository: Repository) -> Finding:
    """Bring the index up to date, as a first call would."""
    if problem := status(repository)["problem"]:
        return Finding("note", "Index", problem, "Run `mcp-nib doctor` in a project.")
    try:
        notes = repository.read(lambda snapshot: snapshot.notes)
    except (NibError, OSError) as error:
        mend = f"Make {nib_home()} writable with room to spare, or set MCP_NIB_HOME to a folder."
        return Finding("FAIL", "Index", str(error), mend)
    if notes:
        return Finding("note", "Index", " ".join(notes), "Run `mcp-nib index` to finish it.")
    report = status(repository)
    counts = f"{report['files']:,} indexed, {len(report['skipped']):,} skipped"
    return Finding("ok", "Index", f"{repository.root}: {counts}")


def _clients(root: Path) -> Iterator[Finding]:
    clients = known_clients(root)
    findings = (finding for client in clients.values() for finding in _client(client, root))
    any_started = False
    for finding in findings:
        any_started |= finding.verdict == "ok"
        yield finding
    if not any_started:
        claude = clients["claude"]
        yield _start("Server", claude, claude.entry(own_command()), root, root, REINSTALL)


def _client(client: Client, root: Path) -> Iterator[Finding]:
    findings = [_registration(client, root, project) for project in (None, root)]
    yield from filter(None, findings)
    if client.is_found and not any(findings):
        yield Finding("note", client.title, "not registered", f"mcp-nib install {client.name}")


def _registration(client: Client, root: Path, project: Path | None) -> Finding | None:
    if project and refusal(project):
        return None
    subject = f"{client.title} ({'project' if project else 'user'})"
    install = f"mcp-nib install {client.name}" + (" --scope project" if project else "")
    try:
        registration = Registration(client, project)
        entry = registration.entry
        if entry is None:
            return None
        if isinstance(entry, dict) and "url" in entry:
            return Finding("note", subject, "names an HTTP server, which was not contacted")
        if isinstance(entry, dict) and (entry.get("enabled") is False or entry.get("disabled")):
            mend = f"Turn it on in {registration.scope.file}."
            return Finding("note", subject, "is turned off, so the client does not start it", mend)
        missing = "; ".join(change.removeprefix("+ ") for change in registration.missing())
    except NibError as error:
        return Finding("FAIL", subject, str(error), f"Correct that file, then run: {install}")
    if project and missing:
        # A repository's files must not get us to run a command.
        return Finding("note", subject, f"not started, as it lacks: {missing}", install)
    if project:
        program = find_on_path(PROJECT_COMMAND)
        if program is None or not os.path.samefile(program, own_command()[0]):
            return _not_on_path(subject, program)
        entry = client.entry([program])
    folder = Path.home() if registration.scope.starts_at_home else root
    finding = _start(subject, client, entry, root, folder, install)
    if finding.verdict == "ok" and missing:
        return Finding("note", subject, f"{finding.detail}, but lacks: {missing}", install)
    return finding


def _not_on_path(subject: str, found: str | None) -> Finding:
    mend = f"Put {os.path.dirname(own_command()[0])} on PATH."
    if found is None:
        return Finding("FAIL", subject, f"starts {PROJECT_COMMAND}, which is not on PATH", mend)
    return Finding("note", subject, f"not started, as {found} is another installation", mend)


def _start(
    subject: str, client: Client, entry: dict[str, Any], root: Path, folder: Path, mend: str
) -> Finding:
    """Start a server in `folder`, as the client does when it has `root` open."""
    started = time.monotonic()

    async def talk(connection: Connection) -> Finding:
        tools = (await connection.list_tools()).tools
        listed = f"lists {len(tools)} tools in {time.monotonic() - started:.1f} s"
        report = json.loads(await resource_text(connection, "nib://status"))
        if refusal(root):
            return Finding("ok", subject, listed)
        if report["problem"]:
            return Finding("FAIL", subject, f"{listed}, but says: {report['problem']}", mend)
        if any(tool.name == "outline" for tool in tools):
            await call_text(connection, "outline", {})
        served = Path(report["repo"]["path"])
        detail = f"{listed} and answers for {served} (MCP {connection.protocol_version})"
        if root.is_relative_to(served):
            return Finding("ok", subject, detail)
        return Finding("note", subject, detail, "Take the folder out of the entry's arguments.")

    try:
        server = _parameters(client, entry, root, folder)
        offered = root if client.offers_roots else None
        return converse(server, talk, modern=client.modern, root=offered)
    except (NibError, ValidationError, TypeError, AttributeError) as error:
        return Finding("FAIL", subject, f"{entry.get('command')} failed: {error}", mend)


def _parameters(
    client: Client, entry: dict[str, Any], root: Path, folder: Path
) -> StdioServerParameters:
    def expanded(value: object) -> str:
        return str(value).replace("${workspaceFolder}", str(root))

    passed = (
        os.environ if client.inherits is None else [*client.inherits, *entry.get("env_vars", ())]
    )
    environment = {name: os.environ[name] for name in passed if name in os.environ}
    environment.pop("CLAUDE_PROJECT_DIR", None)
    if client.project_variable:
        environment[client.project_variable] = str(root)
    return StdioServerParameters(
        command=entry.get("command", ""),
        args=list(map(expanded, entry.get("args", []))),
        env=environment | {name: expanded(value) for name, value in entry.get("env", {}).items()},
        cwd=expanded(entry.get("cwd", folder)),
    )


def _language_servers(root: Path) -> Iterator[Finding]:
    try:
        checks = check_servers(None if refusal(root) else root)
    except NibError as error:
        yield Finding("FAIL", "Language servers", str(error), "Correct or remove that file.")
        return
    for check in checks:
        subject = f"{check.name} ({', '.join(check.languages)})"
        if check.state == "ok":
            yield Finding("ok", subject, check.detail)
        elif check.name == BUNDLED_SERVER:
            yield Finding("FAIL", subject, check.detail, REINSTALL)
        elif check.state == "missing":
            yield Finding("note", subject, f"optional; {check.detail}")
        else:
            yield Finding("note", subject, check.detail, f"Reinstall {check.name}, or remove it.")
