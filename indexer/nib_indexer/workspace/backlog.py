"""The files that the store has yet to take in.

A file's facts depend on its bytes alone, and hold no name that is not among its words. So a
question about a name needs the words of every pending file, which are cheap, but the facts of
only those that hold the name.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path

from nib_indexer.store.ledger import LedgerEntry
from nib_indexer.store.record import Record
from nib_indexer.workspace.call import FileChangedError
from nib_indexer.workspace.parsing.jobs import Extent, Job, make_record
from nib_indexer.workspace.parsing.pool import most_workers, shared_pool

# Fewer files than this are read sooner than a worker starts.
_FEW_FILES = 100
# Work is counted in bytes of code. These are rough, and serve only to choose whether to wait.
_WORK_PER_CORE_SECOND = 1_000_000
_WORK_OF_ANY_FILE = 500
_WORK_OF_AN_UNREAD_FILE = 6000
_PLAIN_TEXT_SHARE = 0.1
_MOST_CORES_OF_USE = 6
_SMALL_SECONDS = 0.5

_first_read = threading.Lock()


class PendingFile:
    """What has been learned of one file so far. It keeps to the content that it first read."""

    __slots__ = ("_entry", "known", "path", "root", "stamp")

    def __init__(self, root: str, path: str, stamp: int) -> None:
        self.root = root
        self.path = path
        self.stamp = stamp
        self.known: Record | None = None
        self._entry: LedgerEntry | None = None

    def is_current(self, stamp: object) -> bool:
        """Tell whether this still stands for a file that now has `stamp`."""
        with _first_read:
            return stamp == self.stamp and (self.known is None or self.known.stamp == stamp)

    def has(self, extent: Extent) -> bool:
        known = self.known
        if known is None:
            return False
        return extent is Extent.WORDS or known.facts is not None or bool(known.skip)

    def read(self) -> Record:
        """Return its record, which has the words at least."""
        if self.known is None:
            with _first_read:
                self.known = self.known or make_record(self.job(Extent.WORDS))
        return self.known

    @property
    def entry(self) -> LedgerEntry:
        record = self.read()
        if self._entry is None or self._entry.remark != record.remark:
            self._entry = record.entry
        return self._entry

    def job(self, extent: Extent) -> Job:
        return Job(self.path, self.root, extent)

    def learn(self, record: Record) -> None:
        """Take in a worker's record. Without a stamp that vouches for it, it is read here too."""
        if self.known is None and record.stamp == self.stamp:
            self.known = record
        elif self.read().digest != record.digest:
            raise FileChangedError(Path(self.root), self.path)
        elif record.facts is not None or record.skip:
            self.known = record._replace(stamp=self.read().stamp)

    @property
    def work(self) -> float:
        if (known := self.known) is None:
            return _WORK_OF_AN_UNREAD_FILE
        is_plain = known.facts is not None and not known.defines and not known.links
        return _WORK_OF_ANY_FILE + known.size * (_PLAIN_TEXT_SHARE if is_plain else 1)


class Backlog:
    """Which files are pending is fixed. What is known of them grows as questions need it."""

    def __init__(self, files: Mapping[str, PendingFile]) -> None:
        self.files = files

    def __bool__(self) -> bool:
        return bool(self.files)

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def by_basename(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for path in self.files:
            named.setdefault(path.rpartition("/")[2], []).append(path)
        return named

    @property
    def is_small(self) -> bool:
        """Whether all of it is indexed before anyone would notice."""
        return usual_seconds(self.files.values()) <= _SMALL_SECONDS


def fill(
    files: Iterable[PendingFile],
    extent: Extent,
    checkpoint: Callable[[], None],
    *,
    urgent: bool = True,
) -> None:
    """Learn this much of each file."""
    lacking = {file.path: file for file in files if not file.has(extent)}
    if extent is Extent.WORDS and len(lacking) < _FEW_FILES:
        for file in lacking.values():
            checkpoint()
            file.read()
        return
    jobs = [file.job(extent) for file in lacking.values()]
    with closing(shared_pool().run(jobs, checkpoint, urgent=urgent)) as records:
        for record in records:
            lacking[record.path].learn(record)


def usual_seconds(files: Collection[PendingFile]) -> float:
    """Return about how long it takes an idle machine to index some files."""
    cores = min(most_workers(), _MOST_CORES_OF_USE)
    return sum(file.work for file in files) / _WORK_PER_CORE_SECOND / cores
