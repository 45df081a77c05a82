"""One tantivy index on disk, read by many processes and written by one at a time."""

from __future__ import annotations

import os
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tantivy import Document, Index, Query, Searcher

from nib_indexer.ranking.index import passages
from nib_indexer.store.integrity import (
    META,
    DamagedError,
    Mark,
    is_engine_failure,
    live_files,
    mark_of,
    remove_leftovers,
    verify,
)
from nib_indexer.store.ledger import PAGES, Changes, Ledger, LedgerEntry, pack_page, unpack_page
from nib_indexer.store.record import BASENAME, DEFINES, FACTS, LINKS, WORDS, Fields, Record
from nib_indexer.store.schema import ENTRIES, KEY, PAGE, REVISION, count, integers, schema, term

_WRITER_BYTES = 48_000_000
_MANAGED = ".managed.json"


class WriteError(Exception):
    """The store could not be written; the last commit stands."""


@contextmanager
def _failing_with(kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if is_engine_failure(error):
            raise kind(str(error)) from error
        raise


@dataclass(frozen=True, eq=False)
class Commit:
    """What a store held at one moment."""

    index: Index
    searcher: Searcher
    ledger: Ledger
    revisions: dict[int, int]
    """Of each page of the ledger."""
    damage: str = ""
    """Why the files on disk are of no use, if they are not. The rest is then empty."""

    @classmethod
    def empty(cls, damage: str = "") -> Commit:
        index = Index(schema())
        index.config_reader("manual")
        return cls(index, index.searcher(), Ledger.empty(), {}, damage)


class Store:
    """Safe to use from several threads. Those who write hold the index's lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_in_memory = False
        self._mutex = threading.RLock()
        self._commit = Commit.empty()
        self._marks: dict[str, Mark | None] | None = None

    def is_current(self) -> bool:
        """Tell whether the files on disk are still those that were loaded."""
        marks = self._marks
        return marks is not None and all(mark_of(path) == mark for path, mark in marks.items())

    def holds(self, commit: Commit) -> bool:
        """Tell whether a commit is still the last."""
        return commit is self._commit and self.is_current()

    def load(self) -> Commit:
        """Return the last commit, whoever made it."""
        with self._mutex:
            commit, meta = self._commit, f"{self.folder}/{META}"
            # A merge can remove a file as it is read, but only after it has replaced the list.
            while not self.is_current():
                marks = {} if self.is_in_memory else {meta: mark_of(meta)}
                try:
                    commit, self._marks = self._read(marks)
                except DamagedError as error:
                    commit, self._marks = Commit.empty(str(error)), marks
            self._commit = commit
            return commit

    def create(self, seed: Path | None = None) -> Commit:
        """Replace whatever is on disk with an empty store, or with what another one holds."""
        with self._mutex, _failing_with(WriteError):
            names = [] if seed is None else live_files(seed)
            shutil.rmtree(self.folder, ignore_errors=True)
            # Windows keeps the segment files that any process has open. They go with the leftovers.
            self.folder.mkdir(parents=True, exist_ok=True)
            if seed is None:
                Index(schema(), str(self.folder), reuse=False)
            else:
                for name in names:
                    _share_file(seed / name, self.folder / name)
                for name in (_MANAGED, META):
                    shutil.copyfile(seed / name, self.folder / name)
            return self.load()

    def move_to_memory(self) -> None:
        """Start again from nothing, and leave the disk alone from now on."""
        with self._mutex:
            self.is_in_memory, self._commit, self._marks = True, Commit.empty(), {}

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Write. Whatever is not committed when the block ends is dropped."""
        with _failing_with(WriteError):
            if not self.is_in_memory:
                with suppress(DamagedError):  # The transaction reports it.
                    remove_leftovers(self.folder)
            transaction = Transaction(self)
            try:
                yield transaction
                transaction.finish_merges()
            finally:
                transaction.close()
            if not self.is_in_memory:
                # Tantivy writes these for their owner alone, which would hide an index built in CI.
                for name in (META, _MANAGED):
                    (self.folder / name).chmod(self.folder.stat().st_mode & 0o666)

    def load_for_writing(self) -> Commit:
        with self._mutex:
            if self.is_in_memory:  # It has no files to show that it changed.
                self._marks = None
            if (commit := self.load()).damage:
                raise WriteError(commit.damage)
            return commit

    def _read(self, marks: dict[str, Mark | None]) -> tuple[Commit, dict[str, Mark | None]]:
        """Check the segment files that are new to us, then open them."""
        marks, checked = marks.copy(), self._marks or {}
        with _failing_with(DamagedError):
            if self.is_in_memory:
                index = self._commit.index
                index.reload()
            else:
                for name in live_files(self.folder):
                    path = f"{self.folder}/{name}"
                    marks[path] = mark = mark_of(path)
                    if mark is None or mark != checked.get(path):
                        verify(path)
                index = Index(schema(), str(self.folder), reuse=True)
                index.config_reader("manual")
            return _read_commit(index, self._commit), marks


class Transaction:
    """Each path is put or corrected at most once between two commits."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._base = store.load_for_writing()
        self._writer = self._base.index.writer(_WRITER_BYTES, num_threads=1)
        self._changes: dict[str, LedgerEntry | None] = {}

    def put(self, record: Record) -> None:
        self._delete_documents(record.path)
        self._changes[record.path] = entry = record.entry
        if not record.skip:
            for fields in (_file_document(entry.key, record), *record.passages):
                self._writer.add_document(Document.from_dict(fields, schema()))

    def correct(self, changes: Changes) -> None:
        """Set entries that need no new documents: of files that are gone, skipped or restamped."""
        for path, entry in changes.items():
            if entry is None or entry.skip:
                self._delete_documents(path)
        self._changes.update(changes)

    def commit(self) -> None:
        """Make the changes so far durable and visible, all at once."""
        before = self._base.ledger
        for number, page in enumerate(before.changed(self._changes).pages):
            if page is not before.pages[number] or number not in self._base.revisions:
                fields = {PAGE: number, REVISION: secrets.randbits(62), ENTRIES: pack_page(page)}
                self._writer.delete_documents_by_query(term(PAGE, number))
                self._writer.add_document(Document.from_dict(fields, schema()))
        self._writer.commit()
        self._base, self._changes = self._store.load_for_writing(), {}

    def finish_merges(self) -> None:
        self._writer.wait_merging_threads()

    def close(self) -> None:
        """Release tantivy's own lock now, though a traceback may keep this object alive."""
        del self._writer

    def _delete_documents(self, path: str) -> None:
        if (entry := self._base.ledger.entries.get(path)) and not entry.skip:
            self._writer.delete_documents_by_query(term(KEY, entry.key))
            self._writer.delete_documents_by_term(passages.PATH, path)


def _share_file(source: Path, target: Path) -> None:
    """A segment file is never changed once written, so two stores can hold the same one."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def _file_document(key: int, record: Record) -> Fields:
    return {
        KEY: key,
        FACTS: record.facts,
        WORDS: record.words.decode(),
        DEFINES: record.defines,
        LINKS: record.links,
        BASENAME: record.path.rpartition("/")[2],
    }


def _read_commit(index: Index, known: Commit) -> Commit:
    """Of the ledger, only the pages that have been rewritten since `known` are read."""
    searcher = index.searcher()
    found = [hit for _, hit in searcher.search(Query.exists_query(PAGE), 2 * PAGES).hits]
    numbers = integers(searcher, PAGE, found)
    revisions = dict(zip(numbers, integers(searcher, REVISION, found), strict=True))
    if searcher.num_docs and sorted(numbers) != list(range(PAGES)):
        raise DamagedError("pages of the ledger are missing")
    pages = {
        number: unpack_page(searcher.doc(address)[ENTRIES][0])
        for number, address in zip(numbers, found, strict=True)
        if revisions[number] != known.revisions.get(number)
    }
    if len(pages) == len(found):
        ledger = Ledger.of([pages.get(number, {}) for number in range(PAGES)])
        # The list of segments has no checksum, so what it yields is checked against the ledger.
        if count(searcher, Query.exists_query(KEY)) != len(ledger.listing.by_key):
            raise DamagedError("the ledger does not match the documents")
    else:
        ledger = known.ledger.changed(
            {
                path: page.get(path)
                for number, page in pages.items()
                for path, _ in page.items() ^ known.ledger.pages[number].items()
            }
        )
    return Commit(index, searcher, ledger, revisions)
