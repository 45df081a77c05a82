"""Keeping the store up to date in the background, in the gaps between calls."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from nib_indexer.base import memory
from nib_indexer.base.errors import NibError
from nib_indexer.workspace.backlog import fill
from nib_indexer.workspace.call import FileChangedError, traffic
from nib_indexer.workspace.parsing.jobs import Extent
from nib_indexer.workspace.update.barrier import Barrier
from nib_indexer.workspace.update.chore import Chore
from nib_indexer.workspace.update.tracker import State
from nib_indexer.workspace.update.writer import Writer

# Edits come in bursts, and calls do not need them stored, so a small write waits for a lull.
_LULL_SECONDS = 0.3
_LONGEST_DELAY_SECONDS = 5.0
_FILES_READ_AT_A_TIME = 2000
_CLOSE_SECONDS = 5.0


class _LockedOutError(Exception):
    pass


class Builder:
    def __init__(self, barrier: Barrier) -> None:
        self._barrier = barrier
        self._chore = Chore("nib-builder", self._build)
        self.writer = Writer(
            barrier.tracker, self._refresh, serving=True, checkpoint=self._checkpoint
        )
        self._is_awaited = threading.Event()
        self._last_call = 0.0
        self._chore.ask()

    @property
    def is_busy(self) -> bool:
        return self._chore.is_busy and not self._barrier.tracker.state.is_stored

    def notice_call(self, state: State) -> None:
        self._last_call = time.monotonic()
        if self.writer.has_work(state):
            self._chore.ask()

    def finish(self, deadline: float, checkpoint: Callable[[], None]) -> bool:
        """Store all that is pending now. False if the time ran out, or the lock is another's."""

        def watch() -> None:
            self._is_awaited.set()
            checkpoint()
            if self.writer.is_locked_out and deadline < math.inf:
                raise _LockedOutError

        try:
            is_done = self._chore.wait(self._chore.ask(), deadline, watch)
        except _LockedOutError:
            return False
        finally:
            self._is_awaited.clear()
        if is_done and self._chore.failure is not None:
            raise NibError(self._chore.failure)
        return is_done

    def close(self) -> None:
        self._chore.close(_CLOSE_SECONDS)

    def _build(self) -> None:
        self._await_lull()
        state = self._refresh()
        if self.writer.has_work(state):
            self._read_ahead(state)
            self.writer.write()
            self._refresh()
            memory.release_free_memory()

    def _await_lull(self) -> None:
        latest = time.monotonic() + _LONGEST_DELAY_SECONDS
        while (left := min(self._last_call + _LULL_SECONDS, latest) - time.monotonic()) > 0:
            if self._is_awaited.wait(left):
                return
            self._chore.check_open()

    def _read_ahead(self, state: State) -> None:
        """Before a long write, get the words of every file: most calls start from those."""
        files = list(state.backlog.files.values())
        if not state.backlog.is_small:
            for start in range(0, len(files), _FILES_READ_AT_A_TIME):
                some = files[start : start + _FILES_READ_AT_A_TIME]
                with suppress(FileChangedError):
                    fill(some, Extent.WORDS, self._checkpoint, urgent=False)

    def _refresh(self) -> State:
        return self._barrier.cross(math.inf, self._chore.check_open)[0]

    def _checkpoint(self) -> None:
        self._chore.check_open()
        traffic.give_way()
