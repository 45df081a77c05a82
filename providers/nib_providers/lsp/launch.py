"""Finds a server's program and makes its environment, taking nothing from the repository."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ty import find_ty_bin

from nib_indexer import find_on_path
from nib_providers.lsp.servers import Server

# Variables that tell a server, or a program that it starts, where to load code from.
_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH")


def find_program(server: Server, root: Path | None) -> str | None:
    """Return the absolute path of the server's program, or None if it is not installed."""
    program = os.path.expanduser(server.command[0])
    if program == "ty":
        with suppress(FileNotFoundError):
            return find_ty_bin()
    if folder := os.path.dirname(program):
        return find_on_path(os.path.basename(program), [folder])
    found = find_on_path(program, os.get_exec_path(environment(server, root)))
    return found if found and _is_outside(found, root) else None


def environment(server: Server, root: Path | None) -> dict[str, str]:
    """Ours, less the search folders inside the repository, such as an activated `.venv/bin`."""
    env = dict(os.environ)
    for name in _SEARCH_PATHS:
        folders = env.pop(name, "").split(os.pathsep)
        if kept := [folder for folder in folders if _is_outside(folder, root)]:
            env[name] = os.pathsep.join(kept)
    return env | dict(server.env)


def find_hazard(server: Server, root: Path, folders: Iterable[str]) -> str | None:
    """Name what could make this server run a command. Ignored files count too."""
    if server.needs_trust:
        return "the repository"
    # Servers look for projects one level down, whether or not that folder is ignored.
    places = sorted({"", *folders, *os.listdir(root)}) if server.hazards else ()
    paths = (os.path.join(place, name) for place in places for name in server.hazards)
    return next((path for path in paths if os.path.lexists(root / path)), None)


def _is_outside(path: str, root: Path | None) -> bool:
    if not os.path.isabs(path):
        return False
    return root is None or not any(
        Path(form).is_relative_to(root) for form in (path, os.path.realpath(path))
    )
