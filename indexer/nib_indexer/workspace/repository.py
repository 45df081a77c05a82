"""A repository as a source of fresh snapshots."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from nib_indexer.base import limits, memory
from nib_indexer.base.errors import NibError
from nib_indexer.files.home import refusal
from nib_indexer.store.location import IndexLocation
from nib_indexer.workspace import notes
from nib_indexer.workspace.backlog import usual_seconds
from nib_indexer.workspace.call import (
    CallContext,
    FileChangedError,
    StillIndexingError,
    current_call,
    traffic,
)
from nib_indexer.workspace.parsing.jobs import Extent
from nib_indexer.workspace.parsing.pool import shared_pool
from nib_indexer.workspace.snapshot import Caches, Snapshot
from nib_indexer.workspace.update.barrier import Barrier
from nib_indexer.workspace.update.builder import Builder
from nib_indexer.workspace.update.chore import CLOSED
from nib_indexer.workspace.update.keeper import ManifestKeeper

if TYPE_CHECKING:
    from nib_indexer.workspace.update.tracker import State

T = TypeVar("T")

_RERUNS_PER_FILE = 2
_HEAVY_CALL_SECONDS = 0.25
_WAITS_PER_CALL = 2


@dataclass
class _Setbacks:
    """What has made a call start over."""

    changed: list[str] = field(default_factory=list)
    waits: int = 0
    is_hasty: bool = False


class Repository:
    """Safe to use from several threads. Nothing is built or watched before `start` or `read`."""

    def __init__(self, location: IndexLocation, problem: str | None = None) -> None:
        self.location = location
        self.root = location.root
        self.manifest_path = location.manifest_path
        self.refusal = problem or refusal(location.root)
        """Why every question is refused, if it is."""
        self._mutex = threading.Lock()
        self._running: tuple[Barrier, Builder] | None = None
        self._is_closed = False
        self._patience = limits.WAIT_SECONDS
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

    @property
    def barrier(self) -> Barrier:
        return self._run()[0]

    @property
    def builder(self) -> Builder:
        return self._run()[1]

    @property
    def is_building(self) -> bool:
        return self._running is not None and self._running[1].is_busy

    def start(self) -> None:
        """Begin to build the index, as a server does: no call will wait long for it to finish."""
        self._patience = limits.SERVER_PATIENCE_SECONDS
        if self.refusal is None:
            self._run()

    def finish_indexing(self) -> None:
        """Wait, however long it takes, until every write made before this call is stored."""
        self.builder.finish(math.inf, lambda: None)

    def read(
        self, question: Callable[[Snapshot], T], *, cancelled: threading.Event | None = None
    ) -> T:
        """Answer `question` from a snapshot that shows every write made before this call.

        It is put again if a file changes while it is being read, or if it needs a finished index.
        """
        return self.read_together([self], lambda snapshots: question(*snapshots), cancelled)

    @staticmethod
    def read_together(
        repositories: Sequence[Repository],
        question: Callable[[list[Snapshot]], T],
        cancelled: threading.Event | None = None,
    ) -> T:
        """Do as `read` does, with a snapshot of each repository and one deadline for all."""
        context = CallContext(cancelled)
        setbacks = {each.root: _Setbacks() for each in repositories}
        token = current_call.set(context)
        try:
            while True:
                taken = [each._snapshot(context, setbacks[each.root]) for each in repositories]
                snapshots = [snapshot for _, snapshot in taken]
                try:
                    with traffic.call():
                        return question(snapshots)
                except FileChangedError as error:
                    setbacks[error.root].changed.append(error.path)
                except StillIndexingError:
                    for each, (state, _) in zip(repositories, taken, strict=True):
                        each._wait_or_hasten(state, context, setbacks[each.root])
                snapshots[0].checkpoint()
                context.checked.clear()
        finally:
            current_call.reset(token)
            if context.elapsed > _HEAVY_CALL_SECONDS:
                memory.release_free_memory()

    def set_view(self, name: str, settings: dict[str, Any]) -> None:
        """Record an optional view in the manifest; snapshots show it in `views`."""
        ManifestKeeper(self.location).amend(None, **{name: settings})

    def close(self) -> None:
        """Finish the index if that is soon done, or else store what has been parsed."""
        if (running := self._running) is not None:
            barrier, builder = running
            if builder.is_busy:
                with suppress(NibError):
                    self._finish(barrier.tracker.state, self._patience, lambda: None)
            builder.close()
            barrier.close()
            shared_pool().rest()
        self._is_closed, self._running = True, None
        self._latest, self._caches = None, Caches()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> tuple[Barrier, Builder]:
        if problem := CLOSED if self._is_closed else self.refusal:
            raise NibError(problem)
        with self._mutex:
            if self._running is None:
                memory.share_one_heap()
                barrier = Barrier(self.location)
                self._running = barrier, Builder(barrier)
            return self._running

    def _finish(self, state: State, seconds: float, checkpoint: Callable[[], None]) -> bool:
        """Wait so long for the index, if little of it is left, and tell whether it was finished."""
        is_worth_it = usual_seconds(state.backlog.files.values()) <= self._patience
        return is_worth_it and self.builder.finish(time.monotonic() + seconds, checkpoint)

    def _wait_or_hasten(self, state: State, context: CallContext, setbacks: _Setbacks) -> None:
        setbacks.waits += 1
        may_wait = setbacks.waits <= _WAITS_PER_CALL and not setbacks.is_hasty
        seconds = limits.WAIT_SECONDS - context.elapsed
        setbacks.is_hasty = not (may_wait and self._finish(state, seconds, context.check_cancelled))

    def _snapshot(self, context: CallContext, setbacks: _Setbacks) -> tuple[State, Snapshot]:
        barrier, builder = self._run()
        deadline, changed = context.started + limits.WAIT_SECONDS, setbacks.changed
        state, is_fresh = barrier.cross(deadline, context.check_cancelled, changed[-1:])
        builder.notice_call(state)
        is_hasty = not is_fresh or (setbacks.is_hasty and not state.is_stored)
        left_out, said = set(), []
        if restless := {path for path in changed if changed.count(path) >= _RERUNS_PER_FILE}:
            left_out |= restless
            said.append(notes.restless(restless))
        if is_hasty:
            said.append(notes.still_indexing(state, builder.writer, self.location))
            if context.elapsed > limits.WAIT_SECONDS:
                files = state.backlog.files
                left_out.update(changed, (p for p in files if not files[p].has(Extent.FACTS)))
        if said:
            shown = state.without(left_out) if left_out else state
            return state, Snapshot(self.location, shown, self._caches, tuple(said), is_hasty)
        latest = self._latest
        if latest is None or latest.generation != state.generation:
            latest = self._latest = Snapshot(self.location, state, self._caches)
        return state, latest
