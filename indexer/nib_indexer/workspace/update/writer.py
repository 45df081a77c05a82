"""Putting what is pending into the store. No answer but a ranking has to wait for this."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from nib_indexer.base.paths import is_test_path
from nib_indexer.languages import language_of
from nib_indexer.store.schema import store_name
from nib_indexer.store.store import Transaction, WriteError
from nib_indexer.workspace.backlog import PendingFile, usual_seconds
from nib_indexer.workspace.parsing.jobs import Extent, Job
from nib_indexer.workspace.parsing.pool import shared_pool
from nib_indexer.workspace.update.tracker import State, Tracker

# A long build commits this often, so that it can be ranked, and a kill loses little.
_COMMIT_SECONDS = 15.0
_FIRST_COMMIT_SECONDS = 2.0
_LOCK_POLL_SECONDS = 0.1
_LOCK_PATIENCE_SECONDS = 2.0
_ATTEMPTS = 3

_log = logging.getLogger(__name__)

Progress = Callable[[int, int], None]
"""Is told how many files have been parsed, and how many there are to parse."""


class StoppedError(Exception):
    """The repository is being closed."""


class Writer:
    """One thread writes. Others may ask how it is getting on."""

    def __init__(
        self,
        tracker: Tracker,
        refresh: Callable[[], State],
        *,
        serving: bool,
        checkpoint: Callable[[], None] = lambda: None,
        progress: Progress | None = None,
    ) -> None:
        """`checkpoint` may pause, or raise `StoppedError`: what has been parsed is then kept."""
        self.parsed: set[str] = set()
        """The paths that it has sent to the workers."""
        self.is_locked_out = False
        """Whether another process has held the index's lock for longer than an edit takes."""
        self._tracker = tracker
        self._location = tracker.location
        self._store = tracker.store
        self._refresh = refresh
        self._serving = serving
        self._checkpoint = checkpoint
        self._progress = progress or (lambda *_: None)
        self._has_retried_faults = False
        self._left: dict[str, PendingFile] = {}
        self._started = self._usual_in_all = 0.0

    def has_work(self, state: State) -> bool:
        if not state.is_stored or self._faults_to_retry(state):
            return True
        self._has_retried_faults = True
        return not self._store.is_in_memory and self._tracker.keeper.is_outdated()

    def seconds_left(self, state: State) -> float:
        """Estimate it from the pace of the write under way, once there is one to go by."""
        elapsed, left = time.monotonic() - self._started, usual_seconds(list(self._left.values()))
        if left and elapsed > _FIRST_COMMIT_SECONDS and left < self._usual_in_all:
            return left * elapsed / (self._usual_in_all - left)
        return usual_seconds(state.backlog.files.values())

    def write(self) -> None:
        """Store the work tree as it is when the lock has been taken."""
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                with self._locked():
                    return self._write()
            except (WriteError, OSError) as error:
                # Most often the index was deleted as we wrote, and the next attempt succeeds.
                if attempts_left:
                    continue
                problem = self._location.cannot_write(error)
                if not self._serving:
                    raise problem from error
                _log.warning("%s Until this process ends, the index is kept in memory.", problem)
        self._store.move_to_memory()
        return self._write()

    def _write(self) -> None:
        keeper = self._tracker.keeper
        if damage := self._store.load().damage:
            _log.debug("The index is made anew: %s", damage)
            keeper.reload()
            keeper.save("building")
            self._tracker.seed()
            if self._store.load().damage:
                self._store.create()
            self._location.prune_stores(keep=store_name(), only_idle=self._serving)
        state = self._refresh()
        due = {*state.backlog.files, *self._faults_to_retry(state)}
        self.parsed |= due
        if due or state.corrections:
            with self._store.transaction() as transaction:
                transaction.correct(state.corrections)
                try:
                    self._take_in(due, state, transaction)
                except StoppedError:
                    transaction.commit()
                    raise
                transaction.commit()
        self._has_retried_faults = True
        if not self._store.is_in_memory:
            keeper.save("ready")

    def _take_in(self, due: set[str], state: State, transaction: Transaction) -> None:
        root = str(self._location.root)
        jobs = [Job(path, root, Extent.PASSAGES) for path in sorted(due, key=_priority)]
        self._left = dict(state.backlog.files)
        self._usual_in_all = usual_seconds(self._left.values())
        self._started = last_commit = time.monotonic()
        interval = _FIRST_COMMIT_SECONDS if self._serving else _COMMIT_SECONDS
        with closing(shared_pool().run(jobs, self._checkpoint)) as records:
            for done, record in enumerate(records, 1):
                transaction.put(record)
                self._left.pop(record.path, None)
                self._progress(done, len(jobs))
                if time.monotonic() - last_commit > interval:
                    transaction.commit()
                    last_commit, interval = time.monotonic(), min(2 * interval, _COMMIT_SECONDS)
                self._checkpoint()

    def _faults_to_retry(self, state: State) -> list[str]:
        """A parser's fault may have been the machine's, so each process tries once more."""
        flagged = {} if self._has_retried_faults else state.ledger.flagged
        return [path for path, entry in flagged.items() if entry.is_worth_retry]

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the index's lock, which the kernel releases if we die."""
        if self._store.is_in_memory:
            yield
            return
        lock, asked = self._location.lock(), time.monotonic()
        while not lock.is_locked:
            with suppress(TimeoutError):
                lock.acquire(timeout=_LOCK_POLL_SECONDS, poll_interval=0.005)
                break
            self._checkpoint()
            if not self.is_locked_out and time.monotonic() - asked > _LOCK_PATIENCE_SECONDS:
                self.is_locked_out = True
                level = logging.DEBUG if self._serving else logging.WARNING
                _log.log(level, "The index is being written by %s.", self._location.lock_holder())
        self.is_locked_out = False
        try:
            self._location.sign_lock()
            yield
        finally:
            lock.release()


def _priority(path: str) -> tuple[bool, bool, str]:
    """A partial ranking is worth most if the product's code was indexed first."""
    return language_of(path) is None, is_test_path(path), path
