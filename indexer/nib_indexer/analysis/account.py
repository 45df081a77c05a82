"""What became of each line that `grep -w` would show for a symbol's name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.steps import Covers, Step
from nib_indexer.languages import family_of, is_test_path, language_of
from nib_indexer.model.verdict import Doubt, Reason
from nib_indexer.ranking.index.roles import is_code, is_data, is_prose

if TYPE_CHECKING:
    from nib_indexer.analysis.references import References, Usage
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import Use
    from nib_indexer.workspace.snapshot import Snapshot

_GETTER = re.compile(r"(?:get|is)([A-Z])(\w*)")
_LONGEST_CHARACTER = 4


class Standing(IntEnum):
    """Why a line is no use of the symbol. Where several hold for one line, the first counts."""

    DEFINITION = auto()
    NAMESAKE = auto()
    OTHER_LANGUAGE = auto()
    TEXT = auto()
    SOMETHING_ELSE = auto()
    UNCHECKED = auto()
    NOT_COVERED = auto()


class Occurrence(NamedTuple):
    path: str
    line: int
    standing: Standing
    offset: int


class Accounts:
    def __init__(self, snapshot: Snapshot, references: References) -> None:
        self._snapshot = snapshot
        self._references = references

    def tally(
        self, symbols: Sequence[Symbol], covers: Covers, listed: Iterable[Step]
    ) -> Counter[Standing]:
        """Count the lines of all indexed files that hold the name and are not `listed`."""
        usage, taken = self._references.search(symbols, covers), _lines_of(listed)
        return Counter(
            each.standing
            for path in self._snapshot.files_with_word(symbols[0].name)
            for each in self._occurrences(symbols, path, usage, covers)
            if (path, each.line) not in taken
        )

    def mentions(self, symbols: Sequence[Symbol], covers: Covers) -> Iterator[Step]:
        """Yield the lines that may mean the symbol where no resolver looks, prose last."""
        symbol, usage = symbols[0], self._references.search(symbols, covers)
        taken = _lines_of(usage.steps)
        for step in self._property_reads(symbol, covers):
            taken.add((step.path, step.line))
            yield step
        holders = filter(covers, self._snapshot.files_with_word(symbol.name))
        for path in sorted(holders, key=_likeliest_first):
            for _, line, standing, offset in self._occurrences(symbols, path, usage, covers):
                if (
                    standing in (Standing.TEXT, Standing.OTHER_LANGUAGE)
                    and (path, line) not in taken
                ):
                    language = language_of(path) if standing is Standing.OTHER_LANGUAGE else None
                    reason = (
                        Reason(Doubt.BY_NAME, language.name) if language else Reason(Doubt.TEXT)
                    )
                    yield Step(path, reason, "text", offset, line)

    def _occurrences(
        self, symbols: Sequence[Symbol], path: str, usage: Usage, covers: Covers
    ) -> Iterator[Occurrence]:
        """Yield one for each line of a file that holds the name."""
        symbol = symbols[0]
        in_code: dict[int, Standing] = {}
        if not covers(path):
            otherwise = Standing.NOT_COVERED
        elif path in usage.unchecked or (path not in usage.seen and self._snapshot.out_of_time):
            otherwise = Standing.UNCHECKED
        else:
            otherwise = Standing.TEXT
            is_kin = family_of(path) == family_of(symbol.path)
            in_code = {
                use.offset: _standing(use, is_kin) for use in self._uses(symbol, path, usage)
            }
            in_code |= {s.name_start: Standing.DEFINITION for s in symbols if s.path == path}
        for line, found in groupby(
            whole_words(self._snapshot.data(path), symbol.name), itemgetter(0)
        ):
            yield Occurrence(path, line, *min((in_code.get(at, otherwise), at) for _, at in found))

    def _uses(self, symbol: Symbol, path: str, usage: Usage) -> list[Use]:
        if path in usage.seen:
            return usage.seen[path]
        return self._snapshot.file(path).uses_of(symbol.name) if is_code(path) else []

    def _property_reads(self, symbol: Symbol, covers: Covers) -> Iterator[Step]:
        """A template reads `getTotal()` as `.total`."""
        if symbol.kind != "method" or not (getter := _GETTER.fullmatch(symbol.name)):
            return
        name = getter[1].lower() + getter[2]
        reason = Reason(Doubt.PROPERTY, name)
        for path in filter(covers, self._snapshot.files_with_word(name)):
            if not (language_of(path) or is_prose(path) or is_data(path)):
                data = self._snapshot.data(path)
                reads = {n: at for n, at in whole_words(data, name) if data[at - 1 : at] == b"."}
                yield from (Step(path, reason, "text", at, line) for line, at in reads.items())


def whole_words(data: bytes, word: str) -> Iterator[tuple[int, int]]:
    """Yield the line and byte of each match that no letter, digit or underscore touches."""
    wanted, line, counted = word.encode(), 1, 0
    start = data.find(wanted) if wanted else -1
    while start >= 0:
        end = start + len(wanted)
        before = data[max(start - _LONGEST_CHARACTER, 0) : start].decode(errors="ignore")[-1:]
        after = data[end : end + _LONGEST_CHARACTER].decode(errors="ignore")[:1]
        if not (before.isalnum() or after.isalnum() or "_" in (before, after)):
            line += data.count(b"\n", counted, start)
            counted = start
            yield line, start
        start = data.find(wanted, start + 1)


def _standing(use: Use, is_kin: bool) -> Standing:
    if use.kind == "definition":
        return Standing.NAMESAKE
    return Standing.SOMETHING_ELSE if is_kin else Standing.OTHER_LANGUAGE


def _likeliest_first(path: str) -> tuple[bool, bool]:
    return is_prose(path) or is_data(path), is_test_path(path)


def _lines_of(steps: Iterable[Step]) -> set[tuple[str, int]]:
    return {(step.path, step.line) for step in steps}
