"""A repository as a source of fresh snapshots."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.files.home import refusal
from nib_indexer.store.location import IndexLocation
from nib_indexer.workspace.confinement import printable
from nib_indexer.workspace.snapshot import (
    Caches,
    CallContext,
    FileChangedError,
    Snapshot,
    current_call,
)
from nib_indexer.workspace.update.barrier import Barrier
from nib_indexer.workspace.update.keeper import ManifestKeeper

if TYPE_CHECKING:
    from nib_indexer.workspace.update.updater import State

T = TypeVar("T")

_RERUNS_PER_FILE = 2
_NAMED_IN_A_NOTE = 3


class Repository:
    """Safe to use from several threads. Nothing is built or watched before `start` or `read`."""

    def __init__(self, location: IndexLocation, problem: str | None = None) -> None:
        self.location = location
        self.root = location.root
        self.manifest_path = location.manifest_path
        self.barrier = Barrier(location)
        self.refusal = problem or refusal(location.root)
        """Why every question is refused, if it is."""
        self._caches = Caches()
        self._latest: Snapshot | None = None

    @classmethod
    def open(cls, repo: Path | None = None, manifest: Path | None = None) -> Self:
        """Open a repository. If none is named, this never raises: `read` explains instead."""
        try:
            return cls(IndexLocation.find(repo, manifest))
        except NibError as error:
            if repo is not None or manifest is not None:
                raise
            return cls(IndexLocation.find(Path("/")), str(error))

    def start(self) -> None:
        """Begin to bring the index up to date in the background."""
        if self.refusal is None:
            self.barrier.start()

    def read(
        self, question: Callable[[Snapshot], T], *, cancelled: threading.Event | None = None
    ) -> T:
        """Answer `question` from a snapshot that shows every write made before this call.

        If a file changes while it is being read, the question is put again.
        """
        if self.refusal is not None:
            raise NibError(self.refusal)
        context = CallContext(cancelled)
        token = current_call.set(context)
        changed: list[str] = []
        try:
            while True:
                snapshot = self._snapshot(context, changed)
                try:
                    return question(snapshot)
                except FileChangedError as error:
                    snapshot.checkpoint()
                    changed.append(error.path)
                    context.checked.clear()
        finally:
            current_call.reset(token)

    def set_view(self, name: str, settings: dict[str, Any]) -> None:
        """Record an optional view in the manifest; snapshots show it in `views`."""
        ManifestKeeper(self.location).amend(None, **{name: settings})

    def close(self) -> None:
        self.barrier.close()
        self._latest, self._caches = None, Caches()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _snapshot(self, context: CallContext, changed: list[str]) -> Snapshot:
        deadline = context.started + limits.WAIT_SECONDS
        state, is_fresh = self.barrier.cross(deadline, context.check_cancelled, changed[-1:])
        if not is_fresh:
            return self._partial(state, state.pending.union(changed), "Still indexing")
        if restless := {path for path in changed if changed.count(path) >= _RERUNS_PER_FILE}:
            return self._partial(state, frozenset(restless), "Files keep changing")
        latest = self._latest
        if latest is None or latest.generation != state.generation:
            latest = self._latest = Snapshot(self.location, state, self._caches)
        return latest

    def _partial(self, state: State, missing: frozenset[str], cause: str) -> Snapshot:
        """Leave out what is known to be out of date, and say so."""
        names = ", ".join(map(printable, sorted(missing)[:_NAMED_IN_A_NOTE]))
        more = ", ..." if len(missing) > _NAMED_IN_A_NOTE else ""
        files = "1 file is" if len(missing) == 1 else f"{len(missing):,} files are"
        extent = f"{files} pending ({names}{more})" if missing else "recent changes are pending"
        note = f"{cause}: {extent}, so this answer may be incomplete. Ask again shortly."
        return Snapshot(self.location, state.without(missing), self._caches, (note,))
