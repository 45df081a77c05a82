"""The freshness barrier: a call passes it only when every earlier write has been absorbed."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from nib_indexer.base import memory
from nib_indexer.base.errors import NibError
from nib_indexer.workspace.update.updater import StoppedError, Updater

if TYPE_CHECKING:
    from nib_indexer.store.location import IndexLocation
    from nib_indexer.workspace.update.updater import State

_POLL_SECONDS = 0.05
_CLOSE_SECONDS = 2.0
_CLOSED = "This repository has been closed. Open it again."

_log = logging.getLogger(__name__)


class Barrier:
    """Runs updates on a thread of its own, so that a caller can stop waiting for a long one.

    A caller takes a ticket, and waits for an update that began after that. Callers who arrive
    together share one.
    """

    def __init__(self, location: IndexLocation) -> None:
        self._location = location
        self._turn = threading.Condition()
        self._thread: threading.Thread | None = None
        self.updater: Updater | None = None
        self._asked = 0
        self._served = 0
        self._distrusted: set[str] = set()
        self._failure: str | None = None
        self._fresh: State
        self._is_closed = False

    @property
    def is_busy(self) -> bool:
        return self._served < self._asked

    def start(self) -> Updater:
        with self._turn:
            if self._is_closed:
                raise NibError(_CLOSED)
            if self.updater is None:
                memory.share_one_heap()
                self.updater = Updater(self._location, serving=True)
                self._asked += 1
                self._thread = threading.Thread(
                    target=self._serve, args=(self.updater,), name="nib-updater", daemon=True
                )
                self._thread.start()
            return self.updater

    def cross(
        self, deadline: float, check_cancelled: Callable[[], None], distrusted: Collection[str]
    ) -> tuple[State, bool]:
        """Return the latest state, and whether it became fresh before the deadline."""
        with self._turn:
            updater = self.start()
            # Waiting out the update under way first often shows that no other is needed.
            if not self._wait_for(self._asked, deadline, check_cancelled):
                self._distrusted.update(distrusted)
                return updater.state, False
            if self.is_busy or self._failure or distrusted or not updater.is_current():
                self._distrusted.update(distrusted)
                self._asked += 1
                self._turn.notify_all()
                if not self._wait_for(self._asked, deadline, check_cancelled):
                    return updater.state, False
            if self._failure is not None:
                raise NibError(self._failure)
            return self._fresh, True

    def close(self) -> None:
        with self._turn:
            self._is_closed = True
            self._turn.notify_all()
        if self.updater is not None and self._thread is not None:
            self.updater.stop.set()
            self._thread.join(_CLOSE_SECONDS)

    def _wait_for(self, ticket: int, deadline: float, check_cancelled: Callable[[], None]) -> bool:
        while self._served < ticket:
            check_cancelled()
            if self._is_closed:
                raise NibError(_CLOSED)
            if (left := deadline - time.monotonic()) <= 0:
                return False
            self._turn.wait(min(left, _POLL_SECONDS))
        return True

    def _serve(self, updater: Updater) -> None:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self.is_busy or self._is_closed)
                if self._is_closed:
                    break
                ticket, distrusted = self._asked, frozenset(self._distrusted)
                self._distrusted.clear()
            generation = updater.state.generation
            failure = _failure_of(updater, distrusted)
            with self._turn:
                self._served, self._failure, self._fresh = ticket, failure, updater.state
                self._turn.notify_all()
            if updater.state.generation != generation:
                memory.release_free_memory()
        updater.close()


def _failure_of(updater: Updater, distrusted: frozenset[str]) -> str | None:
    try:
        updater.update(distrusted)
    except NibError as error:
        return str(error)
    except StoppedError:
        return _CLOSED
    except Exception as error:
        _log.exception("Updating the index failed")
        return f"Updating the index failed: {error!r}. Ask again, or run `mcp-nib clean --all`."
    return None
