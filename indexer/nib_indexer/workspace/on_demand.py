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


class OnDemand:
    """Gives what the store would if it held the backlog, or raises `StillIndexingError`.

    In haste, a look-up that would cost much goes by the files that happen to be parsed.
    """

    def __init__(self, backlog: Backlog, is_hasty: bool, on_remark: Callable[[], None]) -> None:
        """`on_remark` is called when a parse finds something amiss that was not known."""
        self._on_remark = on_remark
        self._files = backlog.files
        self._is_hasty = is_hasty
        self._all_words: list[tuple[bytes, PendingFile]] | None = None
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
        found = self._with_all(set(parts)) + self._with_all([f" {OVERLONG} ".encode()])
        return list({file.path for file in found})

    def containing_in_any_case(self, part: str) -> list[str]:
        needles = [each.encode() for each in (part.lower(), OVERLONG, *FOLD_TO_ASCII)]
        folded = ((words.lower(), file) for words, file in self._words())
        return [file.path for words, file in folded if any(each in words for each in needles)]

    def whose(self, test: Callable[[Record], bool], name: str) -> list[str]:
        """Return the files whose facts pass a test, which only those that hold `name` can."""
        return [each.path for each in self.records(name) if test(each)] if self._files else []

    def records(self, name: str = "") -> list[Record]:
        """Return the parsed records of the files that hold the words of a name."""
        files = self._holding(name)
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
            terms = text_terms(text.encode(errors="replace"))
            files = self._with_all(f" {term} ".encode() for term in terms)
            self._holders.put(text, files, len(files) + 100)
        return files

    def _with_all(self, needles: Iterable[bytes]) -> list[PendingFile]:
        found = self._words()
        for needle in sorted(needles, key=len, reverse=True):
            found = [each for each in found if needle in each[0]]
        return [file for _, file in found]

    def _words(self) -> list[tuple[bytes, PendingFile]]:
        # Not a `cached_property`, whose lock would make calls wait for each other past any limit.
        if self._all_words is None:
            fill(files := self._files.values(), Extent.WORDS, _may_wait)
            self._all_words = [(each.read().words, each) for each in files if not each.read().skip]
        return self._all_words


def _may_wait() -> None:
    if (context := current_call.get()) is not None:
        context.check_cancelled()
        if context.elapsed > limits.WAIT_SECONDS:
            raise StillIndexingError
