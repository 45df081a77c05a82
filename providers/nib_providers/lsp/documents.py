"""Keeps a server's picture of the files equal to a snapshot's, by messages alone.

A server reads its messages in order, so whatever it is told before a request is in the answer.
A file event is not enough for an edit: servers compare times and sizes, which an edit can keep.
So an edited file is also opened, with its text, and stays open.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import translate
from posixpath import basename, splitext
from typing import TYPE_CHECKING, Any

from nib_indexer import language_of
from nib_providers.lsp.servers import Server

if TYPE_CHECKING:
    from nib_indexer import Snapshot

MAX_EDITED = 64
"""Past this many edited files, a new server costs less than keeping them all open."""
MAX_VISITED = 8

_CREATED, _CHANGED, _DELETED = 1, 2, 3
_LANGUAGE_IDS = {".tsx": "typescriptreact", ".jsx": "javascriptreact", ".sh": "shellscript"}


class Documents:
    def __init__(
        self, server: Server, snapshot: Snapshot, notify: Callable[[str, Any], None]
    ) -> None:
        self._server = server
        self._root = snapshot.root
        self._notify = notify
        self._digests = relevant_digests(server, snapshot)
        self._edited: set[str] = set()
        self._visited: list[str] = []
        self._version = 0

    def update(self, snapshot: Snapshot) -> bool:
        """Tell the server what changed. Returns False if only a new server would be right."""
        digests = relevant_digests(self._server, snapshot)
        if digests is self._digests:
            return True
        events = _events(self._digests, digests)
        if self._needs_restart(events):
            return False
        # Read first: a file that changes under us ends this attempt with nothing half told.
        texts = {path: snapshot.data(path) for path in events if path in digests}
        if events:
            self._tell(events, texts)
        self._digests = digests
        return True

    def visit(self, path: str, data: bytes) -> str:
        """Make sure that a file is open, as a request about it needs, and return its URI."""
        if path not in self._visited:
            if path in self._edited:
                self._close(path)
            self._open(path, data)
            self._visited.append(path)
            if len(self._visited) > MAX_VISITED:
                self._leave(self._visited.pop(0))
        return self._uri(path)

    def _needs_restart(self, events: dict[str, int]) -> bool:
        return (
            len(self._edited | events.keys()) > MAX_EDITED
            or any(_project_files(self._server).match(basename(path)) for path in events)
            or not (self._server.follows_events or set(events.values()) <= {_CHANGED})
        )

    def _tell(self, events: dict[str, int], texts: dict[str, bytes]) -> None:
        # An open file can hold a stale view of what it includes; opening it anew drops that.
        while self._visited:
            self._leave(self._visited.pop())
        for path in self._edited & events.keys():
            self._close(path)
        changes = [{"uri": self._uri(path), "type": kind} for path, kind in events.items()]
        self._notify("workspace/didChangeWatchedFiles", {"changes": changes})
        for path, data in texts.items():
            self._open(path, data)
        self._edited = (self._edited - events.keys()) | texts.keys()

    def _open(self, path: str, data: bytes) -> None:
        self._version += 1
        document = {
            "uri": self._uri(path),
            "languageId": _LANGUAGE_IDS.get(splitext(path)[1], _language_name(path)),
            "version": self._version,
            "text": data.decode(),
        }
        self._notify("textDocument/didOpen", {"textDocument": document})

    def _leave(self, path: str) -> None:
        if path not in self._edited:
            self._close(path)

    def _close(self, path: str) -> None:
        self._notify("textDocument/didClose", {"textDocument": {"uri": self._uri(path)}})

    def _uri(self, path: str) -> str:
        return (self._root / path).as_uri()


def relevant_digests(server: Server, snapshot: Snapshot) -> dict[str, str]:
    """Return the digests of the files that matter to a server: one object per snapshot."""

    def digests() -> dict[str, str]:
        is_project_file = _project_files(server).match
        return {
            path: snapshot.digest(path)
            for path in snapshot.paths
            if _language_name(path) in server.languages or is_project_file(basename(path))
        }

    return snapshot.cached((relevant_digests, server.name), digests)


def _project_files(server: Server) -> re.Pattern[str]:
    names = (*server.project_files, *map(basename, server.hazards))
    return re.compile("|".join(map(translate, names)) or "(?!)")


def _events(before: dict[str, str], after: dict[str, str]) -> dict[str, int]:
    changed = sorted({path for path, _ in before.items() ^ after.items()})
    return {
        path: _CREATED if path not in before else _CHANGED if path in after else _DELETED
        for path in changed
    }


def _language_name(path: str) -> str:
    language = language_of(path)
    return language.name if language else ""
