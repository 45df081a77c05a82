"""One server's life: started on first need, replaced when dead, hung or out of date."""

from __future__ import annotations

import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import settings_path
from nib_providers.lsp.documents import Documents
from nib_providers.lsp.launch import environment, find_hazard
from nib_providers.lsp.servers import Server, ServerError

if TYPE_CHECKING:
    from nib_indexer import Snapshot
    from nib_providers.lsp.batch import Batch
    from nib_providers.lsp.client import Client

MAX_CRASHES = 3
"""After this many in a row, the server is left alone for `PAUSE_SECONDS`."""
PAUSE_SECONDS = 60.0
HUNG_SECONDS = 120.0
"""A server that has answered nothing for this long, and reports no work, is replaced."""


class _Running(NamedTuple):
    client: Client
    documents: Documents


class Supervisor:
    def __init__(self, server: Server, program: str, root: Path, project: Path) -> None:
        self.server = server
        self._program = program
        self._root = root
        # A server looks for settings and environments in the folder that it is given.
        stands_alone = any(any(project.glob(name)) for name in server.project_files)
        self._folder = project if stands_alone else root
        self._running: _Running | None = None
        self._stand_in: TemporaryDirectory[str] | None = None
        self._closed = False
        self._crashes = 0
        self._last_crash = (0.0, "")
        self._silent_since: float | None = None
        # A server holds one state of the files, so it takes one batch at a time.
        self._turn = threading.Lock()
        self._life = threading.Lock()

    @property
    def is_busy(self) -> bool:
        running = self._running
        return running is not None and (running.client.is_busy or not running.client.is_started)

    @property
    def is_warm(self) -> bool:
        """Whether a question would find it loaded."""
        running = self._running
        return running is not None and running.client.has_answered and not running.client.is_busy

    def ask(self, snapshot: Snapshot, batch: Batch, deadline: float) -> None:
        """Raises `TimeoutError` at the deadline, and `ServerError` for any other failure."""
        if not self._turn.acquire(timeout=max(deadline - time.monotonic(), 0)):
            raise TimeoutError
        try:
            if self._running is not None:
                try:
                    return self._attempt(snapshot, batch, deadline)
                except ServerError:
                    # It may have died since the last call, through no fault of this one.
                    if self._running is not None:
                        raise
            return self._attempt(snapshot, batch, deadline)
        finally:
            self._turn.release()

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _attempt(self, snapshot: Snapshot, batch: Batch, deadline: float) -> None:
        client, documents = self._running or self._start(snapshot)
        try:
            client.finish_start(deadline)
            if not documents.update(snapshot):
                self._stop()
                return self._attempt(snapshot, batch, deadline)
            client.ask(documents.visit(batch.file.path, batch.file.data), batch, deadline)
        except TimeoutError:
            self._note_silence(client)
            raise
        except ServerError as error:
            if not (client.connection.is_open and client.is_started):
                self._crashes += 1
                self._last_crash = (time.monotonic(), str(error))
                self._stop()
            raise
        self._crashes, self._silent_since = 0, None
        return None

    def _note_silence(self, client: Client) -> None:
        now = time.monotonic()
        if self._silent_since is None or client.is_busy:
            self._silent_since = now
        elif now - self._silent_since >= HUNG_SECONDS:
            self._stop()

    def _start(self, snapshot: Snapshot) -> _Running:
        from nib_providers.lsp.client import Client  # pygls is slow to import

        when, cause = self._last_crash
        if self._crashes >= MAX_CRASHES and time.monotonic() - when < PAUSE_SECONDS:
            raise ServerError(f"{cause} {self._crashes} times in a row, and is paused for a minute")
        if hazard := find_hazard(self.server, self._root, snapshot.folders):
            raise ServerError(
                f"was not started, since {hazard} could make it run a command "
                f"(to allow that, add the repository to `trusted` in {settings_path()})"
            )
        with self._life:
            if self._closed:
                raise ServerError("was shut down")
            env = environment(self.server, self._root)
            client = Client(self.server, self._program, env, self._shown_root(snapshot))
            documents = Documents(self.server, snapshot, client.connection.notify)
            self._running = _Running(client, documents)
            return self._running

    def _shown_root(self, snapshot: Snapshot) -> Path:
        if self.server.stand_in is None:
            return self._folder
        self._stand_in = TemporaryDirectory(prefix="mcp-nib-", ignore_cleanup_errors=True)
        self.server.stand_in(snapshot, folder := Path(self._stand_in.name).resolve())
        return folder

    def _stop(self) -> None:
        with self._life:
            running, self._running, self._silent_since = self._running, None, None
            stand_in, self._stand_in = self._stand_in, None
        if running is not None:
            running.client.connection.close()
        if stand_in is not None:
            stand_in.cleanup()
