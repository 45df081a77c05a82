"""A snapshot's view of its backlog: it has files read and parsed as a call comes to need them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable

from nib_indexer.base import limits
from nib_indexer.base.caches import Lru
from nib_indexer.store.ledger import LedgerEntry
from nib_indexer.store.record import FOLD_TO_ASCII, OVERLONG, Record, spaced_words, text_terms
from nib_indexer.workspace.backlog import Backlog, PendingFile, fill, usual_seconds
from nib_indexer.workspace.call import StillIndexingError, current_call
from nib_indexer.workspace.parsing.jobs import Extent

# The most that one look-up may have parsed, by `usual_seconds`: to be exact, and when in haste.
_MOST_SECONDS = 10.0
_MOST_SECONDS_IN_HASTE = 0.2
_REMEMBERED_HOLDERS = 500_000

_Words = list[tuple[bytes, PendingFile]]


class OnDemand:
    """Gives what the store would if it held the backlog, or raises `StillIndexingError`.

    In haste, a look-up that would cost much goes by the files that happen to be parsed.
    """

    def __init__(self, backlog: Backlog, is_hasty: bool, on_remark: Callable[[], None]) -> None:
        """`on_remark` is called when a parse finds something amiss that was not known."""
        self._on_remark = on_remark
        self._files = backlog.files
        self._is_hasty = is_hasty
        self._all_words: _Words | None = None
        self._holders: Lru[list[PendingFile]] = Lru(_REMEMBERED_HOLDERS)

    def entries(self, paths: Collection[str]) -> dict[str, LedgerEntry]:
        files = [self._files[path] for path in paths]
        fill(files, Extent.WORDS, _may_wait)
        return {file.path: file.entry for file in files}

    def flagged(self) -> dict[str, LedgerEntry]:
        """Return the entries with a skip or a remark. A parser's come with the file's facts."""
        fill(self._files.values(), Extent.WORDS, _may_wait)
        records = (file.read() for file in self._files.values())
        return {record.path: record.entry for record in records if record.skip or record.remark}

    def parse(self, paths: Iterable[str]) -> None:
        """Have those of some files that are pending parsed, side by side."""
        self._parse(filter(None, map(self._files.get, paths)))

    def parsed(self, path: str) -> Record:
        self.parse([path])
        return self._files[path].read()

    def with_words(self, text: str) -> list[str]:
        return [file.path for file in self._holding(text)] if self._files else []

    def containing(self, literal: str) -> list[str]:
        """Return at least the files that hold `literal`."""
        parts = spaced_words(literal.encode(errors="replace")).encode().split()
        found = _with_all(set(parts), self._words()) + _with_all([OVERLONG.encode()], self._words())
        return list({file.path for file in found})

    def containing_in_any_case(self, part: str) -> list[str]:
        needles = [each.encode() for each in (part.lower(), OVERLONG, *FOLD_TO_ASCII)]
        folded = ((words.lower(), file) for words, file in self._words())
        return [file.path for words, file in folded if any(each in words for each in needles)]

    def whose(
        self, test: Callable[[Record], bool], name: str, among: Collection[str] | None = None
    ) -> list[str]:
        """Return the files whose facts pass a test, which only those that hold `name` can."""
        return (
            [each.path for each in self.records(name, among) if test(each)] if self._files else []
        )

    def records(self, name: str = "", among: Collection[str] | None = None) -> list[Record]:
        """Return the parsed records of the files that hold the words of a name."""
        if among is None:
            files = self._holding(name)
        else:
            files = _with_all(_needles(name), _words_of([self._files[path] for path in among]))
        unparsed = [file for file in files if not file.has(Extent.FACTS)]
        seconds = usual_seconds(unparsed)
        if seconds <= (_MOST_SECONDS_IN_HASTE if self._is_hasty else _MOST_SECONDS):
            self._parse(unparsed)
        elif not self._is_hasty:
            raise StillIndexingError
        return [file.read() for file in files]

    def _parse(self, files: Iterable[PendingFile]) -> None:
        unparsed = [file for file in files if not file.has(Extent.FACTS)]
        fill(unparsed, Extent.FACTS, _may_wait)
        if any(file.read().remark for file in unparsed):
            self._on_remark()

    def _holding(self, text: str) -> list[PendingFile]:
        if (files := self._holders.get(text)) is None:
            files = _with_all(_needles(text), self._words())
            self._holders.put(text, files, len(files) + 100)
        return files

    def _words(self) -> _Words:
        # Not a `cached_property`, whose lock would make calls wait for each other past any limit.
        if self._all_words is None:
            self._all_words = _words_of(self._files.values())
        return self._all_words


def _words_of(files: Collection[PendingFile]) -> _Words:
    fill(files, Extent.WORDS, _may_wait)
    return [(file.read().words, file) for file in files if not file.read().skip]


def _needles(text: str) -> list[bytes]:
    return [f" {term} ".encode() for term in text_terms(text.encode(errors="replace"))]


def _with_all(needles: Iterable[bytes], files: _Words) -> list[PendingFile]:
    for needle in sorted(needles, key=len, reverse=True):
        files = [each for each in files if needle in each[0]]
    return [file for _, file in files]


def _may_wait() -> None:
    if (context := current_call.get()) is not None:
        context.check_cancelled()
        if context.elapsed > limits.WAIT_SECONDS:
            raise StillIndexingError
