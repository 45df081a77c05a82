"""Puts a question to the best server for a file's language, and turns failures into notes."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from nib_indexer import NibError
from nib_providers.lsp.launch import find_program
from nib_providers.lsp.positions import Place
from nib_providers.lsp.servers import Server, ServerError
from nib_providers.lsp.settings import load_servers
from nib_providers.lsp.supervisor import Supervisor

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile

WAIT_SECONDS = 5.0


@dataclass(frozen=True)
class Answer:
    server: str | None = None
    """Who answered. None means that nobody could look, and the notes say why."""
    places: tuple[Place, ...] = ()
    notes: tuple[str, ...] = ()
    is_late: bool = False
    """Whether the time ran out, so that asking again may give more."""


class Bridge:
    """The language servers of one repository. Safe to call from several threads."""

    def __init__(self, root: Path, servers: list[Server] | None = None) -> None:
        self._root = root.resolve()
        self._servers = servers
        self._supervisors: dict[str, Supervisor] = {}
        self._lock = threading.Lock()
        self._closed = False

    def definition(self, snapshot: Snapshot, file: SourceFile, offset: int, wait: float) -> Answer:
        """Ask where the name at a byte offset is defined, taking at most `wait` seconds."""
        deadline = time.monotonic() + wait
        try:
            supervisors = self._for_language(file.language.name if file.language else "plain text")
        except NibError as error:
            return Answer(notes=(str(error),))
        failures = []
        for supervisor in supervisors:
            name = supervisor.server.name
            try:
                places = supervisor.definition(snapshot, file, offset, deadline)
            except ServerError as error:
                failures.append(f"The language server {name} {error}.")
            except TimeoutError:
                state = "is still loading" if supervisor.is_busy else f"took over {wait:.2g} s"
                note = f"The language server {name} {state}, so this may be partial. Ask again."
                return Answer(notes=(note,), is_late=True)
            else:
                if time.monotonic() < deadline:
                    return Answer(name, places)
                note = f"The language server {name} is still loading, so this may be partial."
                return Answer(name, places, (note,), is_late=True)
        return Answer(notes=tuple(failures))

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for supervisor in self._supervisors.values():
            supervisor.close()

    def _for_language(self, language: str) -> list[Supervisor]:
        with self._lock:
            if self._closed:
                raise NibError("The language servers were shut down.")
            if self._servers is None:
                self._servers = load_servers(self._root)
            rows = [server for server in self._servers if language in server.languages]
            for row in rows:
                if row.name not in self._supervisors and (program := find_program(row, self._root)):
                    self._supervisors[row.name] = Supervisor(row, program, self._root)
            found = [self._supervisors[row.name] for row in rows if row.name in self._supervisors]
        if not rows:
            raise NibError(f"No language server is set up for {language}.")
        if not found:
            names = " or ".join(row.command[0] for row in rows)
            raise NibError(f"No language server for {language} is installed ({names}).")
        return found
