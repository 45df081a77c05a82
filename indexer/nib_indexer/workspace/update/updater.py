"""The one routine that makes the store match the work tree, whatever state either is in."""

from __future__ import annotations

import itertools
import logging
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from tantivy import Searcher

from nib_indexer.files.rules import Selection
from nib_indexer.files.survey import Survey
from nib_indexer.store.integrity import DamagedError
from nib_indexer.store.ledger import Ledger
from nib_indexer.store.location import IndexLocation
from nib_indexer.store.manifest import Views
from nib_indexer.store.record import Record
from nib_indexer.store.schema import store_name
from nib_indexer.store.store import Store, WriteError
from nib_indexer.workspace.parsing.jobs import Extent, Job
from nib_indexer.workspace.parsing.pool import shared_pool
from nib_indexer.workspace.update.keeper import ManifestKeeper
from nib_indexer.workspace.update.plan import Plan, make_plan

# A long build commits this often, so that it can be asked, and a kill loses little.
_COMMIT_SECONDS = 15.0
_LOCK_PATIENCE_SECONDS = 0.25
_WRITE_ATTEMPTS = 3
_FEW_STAMPS = 50

_generations = itertools.count(1)
_log = logging.getLogger(__name__)

Progress = Callable[[int, int], None]
"""Is told how many files have been parsed, and how many there are to parse."""


class StoppedError(Exception):
    """The updater was told to stop."""


class State(NamedTuple):
    """One consistent view of the index."""

    generation: int
    searcher: Searcher
    ledger: Ledger
    folders: frozenset[str]
    views: Views
    selection: Selection
    pending: frozenset[str] = frozenset()
    """The paths whose entries are known to be out of date."""

    def without(self, paths: frozenset[str]) -> State:
        ledger = self.ledger.changed(dict.fromkeys(paths & self.ledger.entries.keys()))
        return self._replace(generation=next(_generations), ledger=ledger)


class Updater:
    """Only one thread may update. Others may read `state`, and set `stop`."""

    def __init__(
        self, location: IndexLocation, *, serving: bool, progress: Progress | None = None
    ) -> None:
        self.location = location
        self.stop = threading.Event()
        self.keeper = ManifestKeeper(location)
        self.parsed: set[str] = set()
        """The last batch of paths that was sent to the workers."""
        self._serving = serving
        self._progress = progress
        self._store = Store(location.folder / store_name())
        self._selection = self.keeper.manifest.selection
        self.survey = self._new_survey()
        self._suspects: set[str] = set()
        self._distrusted: set[str] = set()
        self._is_loaded = False
        self._has_moved_on = False
        store = self._store
        self.state = State(0, store.searcher, store.ledger, frozenset(), {}, self._selection)

    @property
    def is_in_memory(self) -> bool:
        return self._store.folder is None

    def is_current(self) -> bool:
        """Tell, in microseconds, whether it is certain that `update` has nothing to do."""
        return self.survey.is_current() and self._store.is_current() and self.keeper.is_current()

    def update(self, distrusted: frozenset[str] = frozenset()) -> None:
        """Catch up with every write so far. `distrusted` paths are parsed whatever their stamp."""
        self._suspects |= self.survey.rescan(distrusted)
        self._distrusted |= distrusted
        for attempts_left in reversed(range(_WRITE_ATTEMPTS)):
            try:
                self._update()
                return
            except (WriteError, DamagedError, OSError) as error:
                # Most often the index was deleted as we wrote, and the next attempt succeeds.
                if not attempts_left:
                    self._do_without_disk(error)
                    self._update()

    def close(self) -> None:
        shared_pool().rest()
        self.survey.close()

    def _update(self) -> None:
        self._follow_manifest()
        self._suspects |= self.survey.refresh()
        self._load()
        plan = self._plan()
        needs_writing = not self._is_loaded or len(plan.restamps) > _FEW_STAMPS or plan.outdated
        if needs_writing or (self.keeper.is_outdated() and not self.is_in_memory):
            self._publish(plan.outdated)
            with self._locked():
                self._write()
        elif plan.restamps:
            self._store.remember(plan.restamps)
        self._suspects.clear()
        self._distrusted.clear()
        self._publish(frozenset())

    def _write(self) -> None:
        """Whatever was learned before the lock was taken may have been overtaken since."""
        if self._follow_manifest():
            self._suspects |= self.survey.refresh()
        self._load()
        if not self._is_loaded:
            self.keeper.save("building")
            self._create()
        plan = self._plan()
        if plan.outdated or plan.restamps:
            self._publish(plan.outdated)
            self._carry_out(plan)
            self._store.load()
        if not self.is_in_memory:
            self.keeper.save("ready")

    def _carry_out(self, plan: Plan) -> None:
        pending, last_commit = plan.outdated, time.monotonic()
        with self._store.transaction() as transaction, closing(self._records(plan)) as records:
            transaction.restamp(plan.restamps)
            for path in plan.removals:
                transaction.remove(path)
            for record in records:
                transaction.put(record)
                if time.monotonic() - last_commit > _COMMIT_SECONDS:
                    pending -= transaction.commit()
                    self._has_moved_on, last_commit = True, time.monotonic()
                    self._publish(pending)
            transaction.commit()
            self._has_moved_on = True

    def _records(self, plan: Plan) -> Generator[Record, None, None]:
        yield from plan.skips
        self.parsed = set(plan.to_parse)
        jobs = [Job(path, str(self.location.root), Extent.PASSAGES) for path in plan.to_parse]
        with closing(shared_pool().run(jobs, self._check_stop)) as records:
            for done, record in enumerate(records, 1):
                yield record
                if self._progress is not None:
                    self._progress(done, len(jobs))

    def _plan(self) -> Plan:
        plan = make_plan(
            self.location.root,
            self._suspects,
            self.survey.files,
            self._store.ledger,
            self._distrusted,
        )
        self._suspects = {*plan.outdated, *plan.restamps}
        return plan

    def _follow_manifest(self) -> bool:
        """Take up a change of selection, and tell whether there was one."""
        self.keeper.reload()
        if self.keeper.manifest.selection == self._selection:
            return False
        self._selection = self.keeper.manifest.selection
        self._suspects.update(self.survey.files)
        self.survey.close()
        self.survey = self._new_survey()
        return True

    def _new_survey(self) -> Survey:
        rules = self.location.rules(self._selection)
        return Survey(self.location.root, rules, watch=self._serving, checkpoint=self._check_stop)

    def _load(self) -> None:
        """Take up what other processes have committed, and check it against the disk."""
        try:
            changed = self._store.load()
        except DamagedError as error:
            _log.debug("The index cannot be loaded: %s", error)
            self._replace_store(Store(self._store.folder))
            self._is_loaded = False
        else:
            self._suspect(changed)
            self._is_loaded = True

    def _create(self) -> None:
        for relative in self.location.relatives():
            with suppress(DamagedError, WriteError):
                self._suspect(self._store.create(seed=relative.parent / store_name()))
                break
        else:
            self._store.create()
        self._is_loaded = True
        self.location.prune_stores(keep=store_name(), only_idle=self._serving)

    def _suspect(self, changed: set[str]) -> None:
        if changed:
            self._has_moved_on = True
            # Another process may know of a file that is newer than our survey.
            self._suspects |= changed | self.survey.rescan(changed - self.survey.files.keys())

    def _replace_store(self, store: Store) -> None:
        self._store, self._has_moved_on = store, True
        self._suspects.update(self.survey.files)

    def _do_without_disk(self, error: Exception) -> None:
        problem = self.location.cannot_write(error)
        if not self._serving:
            raise problem from error
        _log.warning("%s Until this process ends, the index is kept in memory.", problem)
        self._replace_store(Store(None))

    def _publish(self, pending: frozenset[str]) -> None:
        old, store = self.state, self._store
        folders, views = self.survey.folders, self.keeper.manifest.views
        same_folders = folders is old.folders or folders == old.folders
        is_same = same_folders and views == old.views and not self._has_moved_on
        generation = old.generation if is_same else next(_generations)
        self._has_moved_on = False
        self.state = State(
            generation, store.searcher, store.ledger, folders, views, self._selection, pending
        )

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the index's lock, which the kernel releases if we die."""
        if self.is_in_memory:
            yield
            return
        lock = self.location.lock()
        while True:
            with suppress(TimeoutError):
                lock.acquire(timeout=_LOCK_PATIENCE_SECONDS, poll_interval=0.005)
                break
            self._check_stop()
            if not self._store.is_current():
                self._load()
                self._publish(self._plan().outdated)
        try:
            yield
        finally:
            lock.release()

    def _check_stop(self) -> None:
        if self.stop.is_set():
            raise StoppedError
