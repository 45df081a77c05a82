"""One tantivy index on disk, read by many processes and written by one at a time."""

from __future__ import annotations

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tantivy import Document, Index, Query, Searcher

from nib_indexer.model.ids import key_of
from nib_indexer.ranking.index import passages
from nib_indexer.store.integrity import (
    META,
    DamagedError,
    Mark,
    is_engine_failure,
    live_files,
    mark_of,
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


class Store:
    """The last commit that was loaded: a searcher, and the ledger that goes with it.

    Those who write, or call `create`, hold the index's lock. With no folder, it lives in memory.
    """

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.ledger = Ledger.empty()
        self._index = Index(schema())
        self._index.config_reader("manual")
        self.searcher: Searcher = self._index.searcher()
        self._revisions: dict[int, int] = {}
        self._marks: dict[str, Mark | None] = {}

    def is_current(self) -> bool:
        """Tell whether the files on disk are still those that were loaded."""
        if self.folder is None:
            return True
        marks = self._marks
        return bool(marks) and all(mark_of(path) == mark for path, mark in marks.items())

    def load(self) -> set[str]:
        """Move to the last commit and return the paths that differ. Raises `DamagedError`."""
        if self.is_current():
            return set()
        marks = self._verified_marks()
        with _failing_with(DamagedError):
            index = Index(schema(), str(self.folder), reuse=True)
            index.config_reader("manual")
            searcher = index.searcher()
            ledger, revisions, changed = self._read_ledger(searcher)
        self._index, self.searcher, self._marks = index, searcher, marks
        self.ledger, self._revisions = ledger, revisions
        return changed

    def create(self, seed: Path | None = None) -> set[str]:
        """Replace whatever is on disk with an empty store, or with a copy of another."""
        assert self.folder is not None
        with _failing_with(WriteError):
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(parents=True)
            if seed is None:
                Index(schema(), str(self.folder), reuse=False)
            else:
                for name in (*live_files(seed), _MANAGED, META):
                    shutil.copyfile(seed / name, self.folder / name)
        self._marks = {}
        return self.load()

    def remember(self, changes: Changes) -> None:
        """Change the ledger in memory alone. Only for stamps, whose loss costs a mere read."""
        self.ledger = self.ledger.changed(changes)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Write. Whatever is not committed when the block ends is dropped."""
        with _failing_with(WriteError):
            transaction = Transaction(self, self._index)
            try:
                yield transaction
                transaction.finish_merges()
            finally:
                transaction.close()
            self._share()

    def advance(self, ledger: Ledger, revisions: dict[int, int]) -> None:
        """Take note of a commit of our own."""
        self._index.reload()
        self.searcher, self.ledger = self._index.searcher(), ledger
        self._revisions = self._revisions | revisions

    def missing_pages(self) -> set[int]:
        return set(range(PAGES)) - self._revisions.keys()

    def _share(self) -> None:
        """Tantivy writes two files for their owner alone, which would hide an index built in CI."""
        if self.folder is not None:
            mode = self.folder.stat().st_mode & 0o666
            for name in (META, _MANAGED):
                (self.folder / name).chmod(mode)

    def _verified_marks(self) -> dict[str, Mark | None]:
        assert self.folder is not None
        meta = f"{self.folder}/{META}"
        marks = {meta: mark_of(meta)}
        for name in live_files(self.folder):
            path = f"{self.folder}/{name}"
            marks[path] = mark = mark_of(path)
            if mark is None or mark != self._marks.get(path):
                verify(path)
        return marks

    def _read_ledger(self, searcher: Searcher) -> tuple[Ledger, dict[int, int], set[str]]:
        """Read the pages that have been rewritten since the last load."""
        found = [hit for _, hit in searcher.search(Query.exists_query(PAGE), 2 * PAGES).hits]
        numbers = integers(searcher, PAGE, found)
        revisions = dict(zip(numbers, integers(searcher, REVISION, found), strict=True))
        if searcher.num_docs and sorted(numbers) != list(range(PAGES)):
            raise DamagedError("pages of the ledger are missing")
        pages = {
            number: unpack_page(searcher.doc(address)[ENTRIES][0])
            for number, address in zip(numbers, found, strict=True)
            if revisions[number] != self._revisions.get(number)
        }
        if len(pages) == len(found):
            ledger = Ledger.of([pages.get(number, {}) for number in range(PAGES)])
            _check_count(searcher, ledger)
            return ledger, revisions, {*self.ledger.entries, *ledger.entries}
        changes = {
            path: page.get(path)
            for number, page in pages.items()
            for path, _ in page.items() ^ self.ledger.pages[number].items()
        }
        return self.ledger.changed(changes) if changes else self.ledger, revisions, set(changes)


class Transaction:
    def __init__(self, store: Store, index: Index) -> None:
        self._store = store
        self._writer = index.writer(_WRITER_BYTES, num_threads=1)
        self._changes: dict[str, LedgerEntry | None] = {}

    def put(self, record: Record) -> None:
        key = key_of(record.path)
        self.remove(record.path)
        if not record.skip:
            for fields in (_file_document(key, record), *(record.passages or ())):
                self._writer.add_document(Document.from_dict(fields, schema()))
        entry = LedgerEntry(key, record.stamp, record.digest, record.skip, record.remark)
        self._changes[record.path] = entry

    def remove(self, path: str) -> None:
        """Remove a file. Each path is put or removed at most once between two commits."""
        if (entry := self._store.ledger.entries.get(path)) and not entry.skip:
            self._writer.delete_documents_by_query(term(KEY, entry.key))
            self._writer.delete_documents_by_term(passages.PATH, path)
        self._changes[path] = None

    def restamp(self, changes: Changes) -> None:
        self._changes.update(changes)

    def commit(self) -> set[str]:
        """Make the changes so far durable and visible, all at once. Return their paths."""
        before = self._store.ledger
        ledger = before.changed(self._changes)
        touched = {n for n in range(PAGES) if ledger.pages[n] is not before.pages[n]}
        revisions = {n: secrets.randbits(62) for n in touched | self._store.missing_pages()}
        for number, revision in revisions.items():
            fields = {PAGE: number, REVISION: revision, ENTRIES: pack_page(ledger.pages[number])}
            self._writer.delete_documents_by_query(term(PAGE, number))
            self._writer.add_document(Document.from_dict(fields, schema()))
        self._writer.commit()
        self._store.advance(ledger, revisions)
        committed, self._changes = set(self._changes), {}
        return committed

    def finish_merges(self) -> None:
        self._writer.wait_merging_threads()

    def close(self) -> None:
        """Release tantivy's own lock now, though a traceback may keep this object alive."""
        del self._writer


def _file_document(key: int, record: Record) -> Fields:
    return {
        KEY: key,
        FACTS: record.facts,
        WORDS: record.words.decode(),
        DEFINES: record.defines,
        LINKS: record.links,
        BASENAME: record.path.rpartition("/")[2],
    }


def _check_count(searcher: Searcher, ledger: Ledger) -> None:
    """The list of segments has no checksum, so what it yields is checked against the ledger."""
    if count(searcher, Query.exists_query(KEY)) != len(ledger.listing.by_key):
        raise DamagedError("the ledger does not match the documents")
