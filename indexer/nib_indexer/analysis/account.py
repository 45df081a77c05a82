"""What became of each line that `grep -w` would show for a symbol's name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from enum import IntEnum, auto
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.steps import Covers, Step
from nib_indexer.analysis.words import count_lines, whole_words
from nib_indexer.base.paths import source_first
from nib_indexer.model.verdict import Doubt, Reason
from nib_indexer.ranking.index.roles import is_data, is_prose

if TYPE_CHECKING:
    from nib_indexer.analysis.references import References
    from nib_indexer.analysis.usage import Usage
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import Use
    from nib_indexer.workspace.snapshot import Snapshot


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

    def tally(self, usage: Usage, listed: Iterable[Step]) -> Counter[Standing]:
        """Count the lines of all indexed files that hold the name and are not `listed`."""
        taken: dict[str, set[int]] = {}
        for step in listed:
            taken.setdefault(step.path, set()).add(step.line)
        unchecked, total = dict(usage.unchecked), Counter[Standing]()
        for path in self._snapshot.files_with_word(usage.symbols[0].name):
            lines = frozenset(taken.get(path, ()))
            key = path, lines, self._unread_standing(path, usage, unchecked)
            if (counts := usage.tallies.get(key)) is None:
                counts = usage.tallies[key] = self._tally_file(usage, *key)
            for standing, count in counts.items():
                total[standing] += count
        return +total

    def _unread_standing(
        self, path: str, usage: Usage, unchecked: Container[str]
    ) -> Standing | None:
        """Return the standing of all of a file's lines, if its code need not be looked at."""
        if not usage.covers(path):
            return Standing.NOT_COVERED
        if path in usage.seen:
            return None
        if path in unchecked or self._snapshot.out_of_time:
            return Standing.UNCHECKED
        return None if self._is_code(path) or path == usage.symbols[0].path else Standing.TEXT

    def _tally_file(
        self, usage: Usage, path: str, taken: frozenset[int], standing: Standing | None
    ) -> Counter[Standing]:
        if standing is not None and not taken:
            return Counter(
                {standing: count_lines(self._snapshot.data(path), usage.symbols[0].name)}
            )
        found = self._occurrences(path, usage, standing)
        return Counter(each.standing for each in found if each.line not in taken)

    def mentions(self, symbols: Sequence[Symbol], covers: Covers) -> Iterator[Step]:
        """Yield the lines that may mean the symbol where no resolver looks, prose last."""
        return self.mentions_beside(self._references.search(symbols, covers))

    def mentions_beside(self, usage: Usage) -> Iterator[Step]:
        symbol, taken, unchecked = usage.symbols[0], _lines_of(usage.steps), dict(usage.unchecked)
        holders = filter(usage.covers, self._snapshot.files_with_word(symbol.name))
        for path in sorted(holders, key=_likeliest_first):
            unread = self._unread_standing(path, usage, unchecked)
            for _, line, standing, offset in self._occurrences(path, usage, unread):
                if (
                    standing in (Standing.TEXT, Standing.OTHER_LANGUAGE)
                    and (path, line) not in taken
                ):
                    language = (
                        self._snapshot.language_of(path)
                        if standing is Standing.OTHER_LANGUAGE
                        else None
                    )
                    reason = (
                        Reason(Doubt.BY_NAME, language.name) if language else Reason(Doubt.TEXT)
                    )
                    yield Step(path, reason, "text", offset, line)

    def _occurrences(
        self, path: str, usage: Usage, unread: Standing | None
    ) -> Iterator[Occurrence]:
        """Yield one for each line of a file that holds the name."""
        symbols, symbol, otherwise = usage.symbols, usage.symbols[0], unread or Standing.TEXT
        in_code: dict[int, Standing] = {}
        if unread is None:
            is_kin = self._snapshot.family_of(path) == self._snapshot.family_of(symbol.path)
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
        return self._snapshot.file(path).uses_of(symbol.name) if self._is_code(path) else []

    def _is_code(self, path: str) -> bool:
        return self._snapshot.language_of(path) is not None and not is_prose(path)


def _standing(use: Use, is_kin: bool) -> Standing:
    if use.kind == "definition":
        return Standing.NAMESAKE
    return Standing.SOMETHING_ELSE if is_kin else Standing.OTHER_LANGUAGE


def _likeliest_first(path: str) -> tuple[bool, int]:
    return is_prose(path) or is_data(path), source_first(path)


def _lines_of(steps: Iterable[Step]) -> set[tuple[str, int]]:
    return {(step.path, step.line) for step in steps}
