"""One consistent, read-only view of a repository. One snapshot serves one call from end to end."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from nib_indexer.base import limits
from nib_indexer.base.caches import Lru, Memos
from nib_indexer.base.errors import NibError
from nib_indexer.base.sorted_paths import below, parent_of
from nib_indexer.files.content import current_stamp, read_content, read_if_stamped
from nib_indexer.files.decoding import decode
from nib_indexer.languages import BY_NAME, Language, depends_on_text, language_of
from nib_indexer.model.facts import Facts, Symbol
from nib_indexer.model.source import SourceFile
from nib_indexer.store import queries
from nib_indexer.store.record import BASENAME, DEFINES, LINKS, spaced_words
from nib_indexer.store.schema import count, schema
from nib_indexer.store.vocabulary import Vocabulary
from nib_indexer.workspace import confinement
from nib_indexer.workspace.call import FileChangedError, StillIndexingError, current_call
from nib_indexer.workspace.flags import Flags
from nib_indexer.workspace.on_demand import OnDemand

if TYPE_CHECKING:
    from tantivy import Query, Searcher

    from nib_indexer.store.ledger import Ledger, LedgerEntry
    from nib_indexer.store.location import IndexLocation
    from nib_indexer.workspace.update.tracker import State

T = TypeVar("T")

_CACHED_SOURCE_BYTES = 1_500_000
_CACHED_FACTS_BYTES = 1_500_000
_CACHE_ENTRY_BYTES = 5000
_MEMOS = 4096


class Caches:
    """What stays true from one snapshot to the next. Files are keyed by their version."""

    def __init__(self) -> None:
        self.files: Lru[tuple[SourceFile, int]] = Lru(_CACHED_SOURCE_BYTES)
        self.facts: Lru[Facts] = Lru(_CACHED_FACTS_BYTES)
        self.vocabulary = Vocabulary()
        self.handed_down: dict[Hashable, Any] = {}


class Snapshot:
    """Paths are relative to `root`. Lists of them are sorted, and must not be changed.

    Each answer joins what the store holds to what is learned, on demand, of the pending files.
    """

    def __init__(
        self,
        location: IndexLocation,
        state: State,
        caches: Caches,
        notes: tuple[str, ...] = (),
        is_hasty: bool = False,
    ) -> None:
        self.root = location.root
        self.folder = location.folder
        self.notes = notes
        """Sentences that every answer from this snapshot must carry."""
        self.generation = state.generation
        self.views = state.views
        self.schema = schema()
        self.handed_down = caches.handed_down
        """What earlier snapshots left for later ones, which must check that it still holds."""
        self.location = location
        self._state = state
        self._searcher = state.commit.searcher
        self._ledger = state.ledger
        self._pending = state.backlog.files
        self._is_hasty = is_hasty
        self._caches = caches
        self._memos = Memos(_MEMOS)
        self._on_demand = OnDemand(state.backlog, is_hasty, on_remark=self._memos.clear)

    def __contains__(self, path: str) -> bool:
        entry = self._find(path)
        return entry is not None and not entry.skip

    @property
    def paths(self) -> list[str]:
        """All indexed text files."""
        return self._whole_ledger().listing.paths

    @cached_property
    def folders(self) -> frozenset[str]:
        """All folders below the root that are not ignored, empty ones too."""
        named = self._state.folders
        return named - {"", *(each for each in named if not each.isprintable())}

    @property
    def skipped(self) -> Mapping[str, str]:
        """The reason for each path of the file set that is not indexed."""
        return self._flags("skip")

    @property
    def remarks(self) -> Mapping[str, str]:
        """What is amiss with some indexed files, in words that follow the path."""
        return self._flags("remark")

    def paths_under(self, folder: str) -> list[str]:
        folder = "" if folder == "." else folder.rstrip("/")
        stored = below(self._ledger.listing.paths, folder)
        pending = self._text_files(below(self._state.backlog.paths, folder))
        return sorted(stored + pending) if pending else stored

    def language_of(self, path: str) -> Language | None:
        entry = self._find(path) if depends_on_text(path) else None
        return BY_NAME[entry.language] if entry and entry.language else language_of(path)

    def family_of(self, path: str) -> str:
        language = self.language_of(path)
        return language.family if language else ""

    def installed(self, ecosystem: str, name: str, folder: str) -> Sequence[str]:
        return ()

    def can_rank(self) -> bool:
        """Tell whether the store matches the files. The call first waits, if that is soon so."""
        if self._state.outdated_keys or self._pending:
            if not self._is_hasty:
                raise StillIndexingError
            return False
        return True

    @property
    def searcher(self) -> Searcher:
        """For ranking. If it lacks some files, `notes` says so."""
        self.can_rank()
        return self._searcher

    def path_of(self, key: int) -> str | None:
        """Return the indexed file that has this key in the store, if there is one."""
        return self._ledger.listing.by_key.get(key)

    def prefetch(self, paths: Iterable[str]) -> None:
        """Say whose facts are about to be read, so that pending files are parsed side by side."""
        if self._pending:
            self._on_demand.parse(paths)

    def digest(self, path: str) -> str:
        return self._entry(path).digest.hex()

    def version(self, path: str) -> Hashable:
        """Return what fixes a file's text and facts. A parse that failed may yet succeed."""
        entry = self._entry(path)
        return path, entry.digest, entry.remark

    def file(self, path: str) -> SourceFile:
        """Return a file's text and facts, having checked in this call that they are current."""
        checked = context.checked if (context := current_call.get()) else set()
        cached = self._caches.files.get(self.version(path))
        if cached and (path in checked or cached[1] == current_stamp(f"{self.root}/{path}")):
            file = cached[0]
        else:
            stamp, raw = self._read(path)
            file = (
                cached[0]
                if cached
                else SourceFile(path, decode(raw, path), self.facts(path), self.language_of(path))
            )
            self._caches.files.put(self.version(path), (file, stamp), len(raw) + _CACHE_ENTRY_BYTES)
        checked.add(path)
        return file

    def data(self, path: str) -> bytes:
        """Return a file's checked text without caching it, for a pass over many files."""
        return decode(self._read(path)[1], path)

    def facts(self, path: str) -> Facts:
        if (facts := self._caches.facts.get(self.version(path))) is None:
            if path in self._pending:
                blob = self._on_demand.parsed(path).facts or Facts.empty(path).pack()
            else:
                blob = queries.stored_facts(self._searcher, self._entry(path).key)
            facts = Facts.unpack(path, blob)
            self._caches.facts.put(self.version(path), facts, len(blob) + _CACHE_ENTRY_BYTES)
        return facts

    def definitions(self, name: str) -> list[Symbol]:
        """Return the symbols whose last name is `name`."""
        paths = self.files_defining(name)
        return [symbol for path in paths for symbol in self.facts(path).symbols_named(name)]

    def defined_names(self) -> list[str]:
        def gather() -> list[str]:
            pending = (record.defines for record in self._on_demand.records())
            return sorted(self._stored_names().union(*pending))

        return self.cached(DEFINES, gather)

    def names_to_suggest(self) -> list[str]:
        """Return `defined_names`, or in a long build those so far: a hint is not worth a wait."""
        if self._state.backlog.is_small:
            return self.defined_names()
        return self.cached("stored names", lambda: sorted(self._stored_names()))

    def files_defining(self, name: str, folder: str | None = None) -> list[str]:
        """With a `folder`, only the files right inside it, which costs far less."""
        query, among = queries.having(DEFINES, name), None
        if folder is not None:
            stored, among = self.cached(("files in", folder), lambda: self._files_in(folder))
            query = query.and_must_match(stored)
        pending = self._on_demand.whose(lambda record: name in record.defines, name, among)
        return self._files(query, pending)

    def files_with_key(self, key: str) -> list[str]:
        """Return the files whose facts have this link key."""
        pending = self._on_demand.whose(lambda record: key in record.links, key.partition(":")[2])
        return self._files(queries.having(LINKS, key), pending)

    def files_named(self, basename: str) -> list[str]:
        pending = self._text_files(self._state.backlog.by_basename.get(basename, []))
        return self._files(queries.having(BASENAME, basename), pending)

    def files_with_word(self, word: str) -> list[str]:
        """Return at least the files that hold `word` as a whole word, in this very case."""
        return self._files(queries.with_word(word), self._on_demand.with_words(word))

    def count_files_with_word(self, word: str) -> int:
        """For ranking: the length of `files_with_word(word)`, for less than the list would cost."""
        return count(self.searcher, queries.with_word(word))

    def sample_files_with_word(self, word: str, size: int) -> list[str]:
        """For ranking: a few of `files_with_word(word)`, the same from any index of these files."""
        keys = queries.least_keys(self.searcher, queries.with_word(word), size)
        return sorted(filter(None, map(self.path_of, keys)))

    def files_containing(self, literal: str, any_case: bool = False) -> list[str]:
        """Return at least the files that hold `literal`, which for `any_case` must be ASCII."""
        if any_case:
            part = max(spaced_words(literal.encode()).split(), key=len, default="")
            query = queries.containing_in_any_case(part)
            return self._files(query, self._on_demand.containing_in_any_case(part))
        query = queries.containing(self._searcher, self._ledger, self._caches.vocabulary, literal)
        return self._files(query, self._on_demand.containing(literal))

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
        ledger = self._ledger.changed(self._on_demand.entries(self._pending.keys() & {shown}))
        rules = self.location.rules(self._state.selection)
        return confinement.why_absent(self.root, rules, ledger, shown)

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return `make()`, remembered for as long as the repository stays as it is."""
        return self._memos.remember(key, make)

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

    def _find(self, path: str) -> LedgerEntry | None:
        file = self._pending.get(path)
        return self._ledger.entries.get(path) if file is None else file.entry

    def _entry(self, path: str) -> LedgerEntry:
        entry = self._find(path)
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
            raise FileChangedError(self.root, path)
        return content.stamp, content.raw

    def _files(self, query: Query, pending: list[str]) -> list[str]:
        # The ledger lacks the files whose documents are out of date.
        keys = queries.keys_matching(self._searcher, query)
        return sorted([*filter(None, map(self._ledger.listing.by_key.get, keys)), *pending])

    def _files_in(self, folder: str) -> tuple[Query, list[str]]:
        """Return a query for the stored ones, and the pending ones."""
        stored, pending = (
            [path for path in below(paths, folder) if parent_of(path) == folder]
            for paths in (self._ledger.listing.paths, self._state.backlog.paths)
        )
        return queries.among([self._ledger.entries[path].key for path in stored]), pending

    def _text_files(self, pending: list[str]) -> list[str]:
        return [path for path, entry in self._on_demand.entries(pending).items() if not entry.skip]

    def _whole_ledger(self) -> Ledger:
        if not self._pending:
            return self._ledger
        entries = self._on_demand.entries
        return self.cached("ledger", lambda: self._ledger.changed(entries(self._pending)))

    def _stored_names(self) -> set[str]:
        return queries.live_terms(self._searcher, DEFINES, self._state.outdated_keys)

    def _flags(self, field: str) -> Flags:
        def flagged() -> Mapping[str, LedgerEntry]:
            return self._ledger.flagged | self._on_demand.flagged()

        return Flags(field, self._find, flagged)
