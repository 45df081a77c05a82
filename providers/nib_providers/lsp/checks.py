"""What `doctor` says of each language server."""

from __future__ import annotations

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from nib_providers.lsp.launch import environment, find_program
from nib_providers.lsp.servers import Server, ServerError
from nib_providers.lsp.settings import load_servers

START_SECONDS = 20.0


@dataclass(frozen=True)
class ServerCheck:
    name: str
    languages: tuple[str, ...]
    state: Literal["ok", "missing", "broken"]
    detail: str
    """The program and its version, how to install it, or what went wrong."""


def check_servers(root: Path | None = None) -> list[ServerCheck]:
    """Start each installed server on an empty folder. Raises `NibError` for bad settings."""
    with ThreadPoolExecutor() as pool:
        checks = list(pool.map(lambda server: _check(server, root), load_servers(root)))
    return [_unless_unneeded(check, checks[:place]) for place, check in enumerate(checks)]


def _unless_unneeded(check: ServerCheck, better: list[ServerCheck]) -> ServerCheck:
    """A program may be installed for another use: TypeScript 5 brings a `tsc` that is no server."""
    for other in better if check.state == "broken" else ():
        if other.state == "ok" and set(check.languages) <= set(other.languages):
            return replace(check, state="ok", detail=f"not needed, since {other.name} answers")
    return check


def _check(server: Server, root: Path | None) -> ServerCheck:
    program = find_program(server, root)
    if program is None:
        advice = f"; to install: {server.install}" if server.install else ""
        detail = f"{server.command[0]} was not found outside the repository{advice}"
        return ServerCheck(server.name, server.languages, "missing", detail)
    try:
        version = _shake_hands(server, program, root)
    except (ServerError, TimeoutError) as error:
        problem = str(error) or f"did not answer in {START_SECONDS:g} s"
        return ServerCheck(server.name, server.languages, "broken", f"{program} {problem}")
    return ServerCheck(server.name, server.languages, "ok", f"{program} {version}".strip())


def _shake_hands(server: Server, program: str, root: Path | None) -> str:
    from nib_providers.lsp.client import Client  # pygls is slow to import

    with tempfile.TemporaryDirectory() as folder:
        client = Client(server, program, environment(server, root), Path(folder))
        try:
            client.finish_start(time.monotonic() + START_SECONDS)
        finally:
            client.connection.close()
    # gopls gives its whole build record as its version.
    return client.version if len(client.version) < 80 else ""
