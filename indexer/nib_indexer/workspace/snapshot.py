"""One consistent, read-only view of a repository. One snapshot serves one call from end to end."""

from __future__ import annotations

import threading
import time
import unicodedata
from collections.abc import Callable, Hashable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from nib_indexer.base import limits
from nib_indexer.base.caches import Lru
from nib_indexer.base.errors import NibError
from nib_indexer.base.sorted_paths import below
from nib_indexer.files.content import current_stamp, read_content, read_if_stamped
from nib_indexer.files.decoding import decode
from nib_indexer.languages import language_of
from nib_indexer.model.facts import Facts, Symbol
from nib_indexer.model.source import SourceFile
from nib_indexer.store import queries
from nib_indexer.store.record import BASENAME, DEFINES, LINKS
from nib_indexer.store.schema import count, schema
from nib_indexer.store.vocabulary import Vocabulary
from nib_indexer.workspace import confinement

if TYPE_CHECKING:
    from tantivy import Query

    from nib_indexer.store.ledger import LedgerEntry
    from nib_indexer.store.location import IndexLocation
    from nib_indexer.workspace.update.updater import State

T = TypeVar("T")

_CACHED_SOURCE_BYTES = 1_500_000
_CACHED_FACTS_BYTES = 1_500_000
_CACHE_ENTRY_BYTES = 5000
_MEMOS = 4096


class FileChangedError(Exception):
    """A file is not what the snapshot says it is. The repository absorbs it and reruns the call."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.path = path


@dataclass
class CallContext:
    """What belongs to one call. It is kept apart from the snapshot, which calls share."""

    cancelled: threading.Event | None = None
    started: float = field(default_factory=time.monotonic)
    checked: set[str] = field(default_factory=set)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def check_cancelled(self) -> None:
        if self.cancelled is not None and self.cancelled.is_set():
            raise NibError("The call was cancelled.")


current_call: ContextVar[CallContext | None] = ContextVar("current_call", default=None)


class Caches:
    """What stays true from one snapshot to the next. Files are keyed by path and digest."""

    def __init__(self) -> None:
        self.files: Lru[tuple[SourceFile, int]] = Lru(_CACHED_SOURCE_BYTES)
        self.facts: Lru[Facts] = Lru(_CACHED_FACTS_BYTES)
        self.vocabulary = Vocabulary()


class Snapshot:
    """Paths are relative to `root`. Lists of them are sorted, and must not be changed."""

    def __init__(
        self, location: IndexLocation, state: State, caches: Caches, notes: tuple[str, ...] = ()
    ) -> None:
        self.root = location.root
        self.folder = location.folder
        self.notes = notes
        """Sentences that every answer from this snapshot must carry."""
        self.generation = state.generation
        self.views = state.views
        self.searcher = state.searcher
        self.schema = schema()
        self._location = location
        self._state = state
        self._ledger = state.ledger
        self._caches = caches
        self._memos: Lru[tuple[Any]] = Lru(_MEMOS)

    def __contains__(self, path: str) -> bool:
        entry = self._ledger.entries.get(path)
        return entry is not None and not entry.skip

    @property
    def paths(self) -> list[str]:
        """All indexed text files."""
        return self._ledger.listing.paths

    @cached_property
    def folders(self) -> frozenset[str]:
        """All folders below the root that are not ignored, empty ones too."""
        named = self._state.folders
        return named - {"", *(each for each in named if not each.isprintable())}

    @cached_property
    def skipped(self) -> Mapping[str, str]:
        """The reason for each path of the file set that is not indexed."""
        flagged = sorted(self._ledger.flagged.items())
        return {confinement.printable(path): entry.skip for path, entry in flagged if entry.skip}

    @cached_property
    def remarks(self) -> Mapping[str, str]:
        """What is amiss with some indexed files, in words that follow the path."""
        flagged = sorted(self._ledger.flagged.items())
        return {path: entry.remark for path, entry in flagged if entry.remark}

    def paths_under(self, folder: str) -> list[str]:
        return below(self.paths, "" if folder == "." else folder.rstrip("/"))

    def path_of(self, key: int) -> str | None:
        """Return the indexed file that has this key in the store, if there is one."""
        return self._ledger.listing.by_key.get(key)

    def digest(self, path: str) -> str:
        return self._entry(path).digest.hex()

    def file(self, path: str) -> SourceFile:
        """Return a file's text and facts, having checked in this call that they are current."""
        key = path, self._entry(path).digest
        checked = context.checked if (context := current_call.get()) else set()
        cached = self._caches.files.get(key)
        if cached and (path in checked or cached[1] == current_stamp(f"{self.root}/{path}")):
            file = cached[0]
        else:
            stamp, raw = self._read(path)
            file = (
                cached[0]
                if cached
                else SourceFile(path, decode(raw, path), self.facts(path), language_of(path))
            )
            self._caches.files.put(key, (file, stamp), len(raw) + _CACHE_ENTRY_BYTES)
        checked.add(path)
        return file

    def data(self, path: str) -> bytes:
        """Return a file's checked text without caching it, for a pass over many files."""
        return decode(self._read(path)[1], path)

    def facts(self, path: str) -> Facts:
        entry = self._entry(path)
        if (facts := self._caches.facts.get((path, entry.digest))) is None:
            blob = queries.stored_facts(self.searcher, entry.key)
            facts = Facts.unpack(path, blob)
            self._caches.facts.put((path, entry.digest), facts, len(blob) + _CACHE_ENTRY_BYTES)
        return facts

    def definitions(self, name: str) -> list[Symbol]:
        """Return the symbols whose last name is `name`."""
        paths = self.files_defining(name)
        return [symbol for path in paths for symbol in self.facts(path).symbols_named(name)]

    def defined_names(self) -> list[str]:
        return self.cached(DEFINES, lambda: queries.live_terms(self.searcher, DEFINES))

    def files_defining(self, name: str) -> list[str]:
        return self._files(queries.having(DEFINES, name))

    def files_with_key(self, key: str) -> list[str]:
        """Return the files whose facts have this link key."""
        return self._files(queries.having(LINKS, key))

    def files_named(self, basename: str) -> list[str]:
        return self._files(queries.having(BASENAME, basename))

    def files_with_word(self, word: str) -> list[str]:
        """Return at least the files that hold `word` as a whole word, in this very case."""
        return self._files(queries.with_word(word))

    def count_files_with_word(self, word: str) -> int:
        """Return the length of `files_with_word(word)`, for less than the list would cost."""
        return count(self.searcher, queries.with_word(word))

    def files_containing(self, literal: str) -> list[str]:
        """Return at least the files that hold `literal`."""
        vocabulary = self._caches.vocabulary
        return self._files(queries.containing(self.searcher, self._ledger, vocabulary, literal))

    def relative(self, typed: str) -> str:
        """Normalise a path that a user gave; "" is the root. Raises if it leads outside."""
        if typed in self:
            return typed
        path = confinement.relative_path(self.root, typed)
        # macOS stores accents apart from their letters, and people type them composed.
        spellings = (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
        return next((s for s in spellings if s in self or s in self._state.folders), path)

    def why_absent(self, path: str) -> str:
        """Say in a sentence why `path` is not an indexed file."""
        try:
            inside = confinement.relative_path(self.root, path)
        except NibError as error:
            return str(error)
        shown = path if path in self._ledger.flagged else inside
        rules = self._location.rules(self._state.selection)
        return confinement.why_absent(self.root, rules, self._ledger, shown)

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return `make()`, remembered for as long as the repository stays as it is."""
        if (memo := self._memos.get(key)) is None:
            memo = (make(),)
            self._memos.put(key, memo)
        value: T = memo[0]
        return value

    @property
    def out_of_time(self) -> bool:
        """Whether the call should stop and answer with what it has."""
        context = current_call.get()
        return context is not None and context.elapsed > limits.PARTIAL_ANSWER_SECONDS

    def checkpoint(self) -> None:
        """Raise if the call has been cancelled or has run too long. For use in long loops."""
        if (context := current_call.get()) is None:
            return
        context.check_cancelled()
        if context.elapsed > limits.CALL_SECONDS:
            raise NibError(
                f"Gave up after {limits.CALL_SECONDS:.0f} s. Narrow the question, or ask again."
            )

    def _entry(self, path: str) -> LedgerEntry:
        entry = self._ledger.entries.get(path)
        if entry is None or entry.skip:
            raise NibError(self.why_absent(path))
        return entry

    def _read(self, path: str) -> tuple[int, bytes]:
        """Return a file's stamp and bytes, which are sure to be those that were indexed."""
        entry, absolute = self._entry(path), f"{self.root}/{path}"
        if (raw := read_if_stamped(absolute, entry.stamp)) is not None:
            return entry.stamp, raw
        content = read_content(absolute)
        if content.digest != entry.digest:
            raise FileChangedError(path)
        return content.stamp, content.raw

    def _files(self, query: Query) -> list[str]:
        # A partial snapshot's ledger lacks the files whose documents are out of date.
        keys = queries.keys_matching(self.searcher, query)
        return sorted(filter(None, map(self._ledger.listing.by_key.get, keys)))
