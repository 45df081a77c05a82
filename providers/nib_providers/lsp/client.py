"""The conversation with one running language server."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from nib_indexer import ENCODINGS
from nib_providers.lsp.batch import Batch
from nib_providers.lsp.connection import Connection, Interrupted, Refused
from nib_providers.lsp.positions import Place, places_in, position_of
from nib_providers.lsp.servers import Server, ServerError

_CAPABILITIES = {
    "general": {"positionEncodings": list(ENCODINGS)},
    "offsetEncoding": ["utf-8", "utf-16"],  # clangd's older form of the above
    "window": {"workDoneProgress": True},
    "workspace": {
        "configuration": True,
        "workspaceFolders": True,
        # Some servers watch the disk themselves, late, unless the client offers to.
        "didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True},
    },
    "textDocument": {"definition": {"linkSupport": True}},
    "experimental": {"serverStatusNotification": True},
}
_RETRY_PAUSE = 0.05
_WINDOW = 50
"""How many requests are under way at once."""


class Client:
    """Starts a server and begins the handshake, which goes on whether or not anyone waits."""

    def __init__(self, server: Server, program: str, env: dict[str, str], root: Path) -> None:
        self.server = server
        self.version = ""
        self.has_answered = False
        self._encoding: str | None = None
        self._checks_by_hover = False
        self._tasks: set[int | str] = set()
        self._idle: Future[None] = Future()
        self._set_idle(server.is_ready == "at once")
        self._folders = [{"uri": root.as_uri(), "name": root.name}] if server.takes_root else None
        self.connection = Connection((program, *server.command[1:]), env, self._handle)
        self._handshake = self.connection.send(
            "initialize",
            {
                "processId": os.getpid(),
                "clientInfo": {"name": "mcp-nib"},
                "rootUri": root.as_uri() if server.takes_root else None,
                "workspaceFolders": self._folders,
                "capabilities": _CAPABILITIES,
                "initializationOptions": server.options,
            },
        )

    @property
    def is_started(self) -> bool:
        return self._encoding is not None

    @property
    def is_busy(self) -> bool:
        return not self._idle.done()

    def finish_start(self, deadline: float) -> str:
        """Wait for the handshake, and return the position encoding that was agreed on."""
        if self._encoding is None:
            match self.connection.result(self._handshake, deadline):
                case {"capabilities": dict(capabilities)} as reply:
                    encoding = capabilities.get("positionEncoding") or reply.get("offsetEncoding")
                    self.version = str((reply.get("serverInfo") or {}).get("version", ""))
                    self._checks_by_hover = self.server.guesses and "hoverProvider" in capabilities
                case _:
                    raise ServerError("sent a malformed reply")
            self._encoding = encoding if encoding in ENCODINGS else "utf-16"
            self.connection.notify("initialized", {})
        return self._encoding

    def ask(self, uri: str, batch: Batch, deadline: float) -> None:
        """Ask for definitions until each comes from a server at rest."""
        refusals: dict[int, Refused] = {}
        while offsets := [each for each in batch.open if each not in refusals][:_WINDOW]:
            rest = None if self.is_busy else self._idle
            for offset, reply in self._replies(uri, batch.file.data, offsets, deadline):
                if isinstance(reply, Refused):
                    refusals[offset] = reply
                else:
                    (batch.found if rest is self._idle else batch.drafts)[offset] = reply
            if any(each not in batch.found and each not in refusals for each in offsets):
                self.connection.result(self._idle, deadline)
                time.sleep(_RETRY_PAUSE)
        self.has_answered = True
        if refusals:
            raise next(iter(refusals.values()))

    def _replies(
        self, uri: str, data: bytes, offsets: list[int], deadline: float
    ) -> Iterator[tuple[int, tuple[Place, ...] | Refused]]:
        encoding = self.finish_start(deadline)
        asked = {
            offset: {"textDocument": {"uri": uri}, "position": position_of(data, offset, encoding)}
            for offset in offsets
        }
        if self._checks_by_hover:
            # A hover rests on the parsed file alone: with none, a definition would be a guess.
            hovers = dict(self._results("textDocument/hover", asked, deadline))
            yield from ((offset, ()) for offset, hover in hovers.items() if not hover)
            asked = {offset: asked[offset] for offset, hover in hovers.items() if hover}
        for offset, result in self._results("textDocument/definition", asked, deadline):
            yield offset, result if isinstance(result, Refused) else _places(result, encoding)

    def _results(
        self, method: str, asked: dict[int, Any], deadline: float
    ) -> Iterator[tuple[int, Any]]:
        """Yield each result or refusal. A request that the server dropped has neither."""
        if time.monotonic() >= deadline:
            raise TimeoutError
        with self.connection.requests(method, asked.values()) as replies:
            for offset, reply in zip(asked, replies, strict=True):
                try:
                    yield offset, self.connection.result(reply, deadline)
                except Refused as refusal:
                    yield offset, refusal
                except Interrupted:
                    continue

    def _handle(self, method: str, params: Any) -> Any:
        """Answer the server. Whatever it asks beyond this, such as to edit a file, gets null."""
        match method, params:
            case "workspace/configuration", {"items": items}:
                return [self._setting(item.get("section")) for item in items]
            case "workspace/workspaceFolders", _:
                return self._folders
            case "experimental/serverStatus", {"quiescent": quiescent}:
                self._set_idle(quiescent)
            case "language/status", {"type": "ServiceReady"}:
                self._set_idle(True)
            case "$/progress", {"value": {"title": str(title)}} if title.startswith("Error"):
                pass  # gopls shows a lasting error as work that never ends.
            case "$/progress", {"token": token, "value": {"kind": "begin" | "end" as kind}}:
                (self._tasks.add if kind == "begin" else self._tasks.discard)(token)
                if self.server.is_ready != "by its status":
                    self._set_idle(not self._tasks)
        return None

    def _setting(self, section: str | None) -> Any:
        value: Any = self.server.settings
        for key in section.split(".") if section else ():
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def _set_idle(self, idle: bool) -> None:
        """Each spell of rest is one future, done for as long as it lasts and replaced after."""
        if idle and self.is_busy:
            self._idle.set_result(None)
        elif not idle and not self.is_busy:
            self._idle = Future()


def _places(result: Any, encoding: str) -> tuple[Place, ...]:
    try:
        return places_in(result, encoding)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ServerError("sent a malformed reply") from error
