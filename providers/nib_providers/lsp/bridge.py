"""The language servers of one repository, found and started as each language needs them."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from nib_indexer import NibError
from nib_providers.lsp.backlog import Backlog
from nib_providers.lsp.batch import Answer
from nib_providers.lsp.launch import find_program
from nib_providers.lsp.servers import Server
from nib_providers.lsp.settings import load_servers
from nib_providers.lsp.supervisor import Supervisor
from nib_providers.lsp.team import Team

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile


class NoServerError(NibError):
    """A language has no server on this machine, which is no fault."""


class Bridge:
    """Safe to call from several threads."""

    def __init__(
        self, root: Path, servers: list[Server] | None = None, project: Path | None = None
    ) -> None:
        """`project` is the folder that the user works in, if that is below `root`."""
        self._root = root.resolve()
        self._project = project or self._root
        self._beside: dict[Path, Bridge] = {}
        self._servers = servers
        self._supervisors: dict[str, Supervisor] = {}
        self._backlogs: dict[tuple[str, ...], Backlog] = {}
        self._lock = threading.Lock()
        self._closed = False

    def for_root(self, root: Path) -> Bridge:
        """Return the bridge of another repository, which closes with this one."""
        with self._lock:
            for gone in [each for each in self._beside if not each.is_dir()]:
                self._beside.pop(gone).close()
            if root == self._root or self._closed:
                return self
            return self._beside.setdefault(root, Bridge(root))

    def definition(self, snapshot: Snapshot, file: SourceFile, offset: int, wait: float) -> Answer:
        """Ask where the name at a byte offset is defined, taking at most `wait` seconds."""
        try:
            backlog = self.backlog(language_name(file))
        except NibError as error:
            return Answer(notes=(str(error),))
        return backlog.ask_now(snapshot, file, [offset], wait)[offset]

    def backlog(self, language: str) -> Backlog:
        """Return the way to a language's servers, which languages with the same ones share."""
        with self._lock:
            names = tuple(self._installed(language))
            if names not in self._backlogs:
                self._backlogs[names] = Backlog(Team([self._supervisors[name] for name in names]))
            return self._backlogs[names]

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for backlog in self._backlogs.values():
            backlog.close()
        for supervisor in self._supervisors.values():
            supervisor.close()
        for bridge in self._beside.values():
            bridge.close()

    def _installed(self, language: str) -> list[str]:
        if self._closed:
            raise NibError("The language servers were shut down.")
        if self._servers is None:
            self._servers = load_servers(self._root)
        if not (rows := [server for server in self._servers if language in server.languages]):
            raise NoServerError(f"No language server is set up for {language}.")
        for row in rows:
            if row.name not in self._supervisors and (program := find_program(row, self._root)):
                self._supervisors[row.name] = Supervisor(row, program, self._root, self._project)
        if not (found := [row.name for row in rows if row.name in self._supervisors]):
            names = " or ".join(row.command[0] for row in rows)
            raise NoServerError(f"No language server for {language} is installed ({names}).")
        return found


def language_name(file: SourceFile) -> str:
    return file.language.name if file.language else "plain text"
