"""Where the names of a file's code stand."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import Protocol

from nib_indexer.base.table import Table
from nib_indexer.model.skeleton import Label, Member, Span

_WORD = re.compile(rb"(?<![\w\x80-\xff])[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_WORD_BYTES = bytes(b for b in range(256) if b > 127 or chr(b).isalnum() or chr(b) == "_")
_ONLY_WORDS = bytes(b if b in _WORD_BYTES else 32 for b in range(256))
_LONGEST_NAME = 1000


def split_words(text: bytes) -> list[bytes]:
    """Return the runs of letters, digits, underscores and non-ASCII characters in a text."""
    return text.translate(_ONLY_WORDS).split()


class Names(Protocol):
    def starting_at(self, start: int) -> Span | None: ...

    def ending_at(self, end: int) -> Span | None: ...

    def between(self, start: int, end: int) -> Iterator[Span]:
        """Yield the names that start in a span."""


class ListedNames:
    """The names that a language's query has captured."""

    def __init__(self, table: Table[Span]) -> None:
        self._table = table

    def starting_at(self, start: int) -> Span | None:
        return self._table.find(start)

    def ending_at(self, end: int) -> Span | None:
        number = self._table.count_below(end) - 1
        return name if number >= 0 and (name := self._table[number])[1] == end else None

    def between(self, start: int, end: int) -> Iterator[Span]:
        return self._table.between(start, end)


class SpelledNames:
    """Every word that is no keyword and stands outside of prose.

    Where that is all there is to a name, indexing need not capture any, and they would be over
    half of its captures.
    """

    def __init__(
        self, data: bytes, borders: Table[tuple[int, ...]], keywords: Container[bytes]
    ) -> None:
        self._data = data
        self._borders = borders
        self._keywords = keywords

    def starting_at(self, start: int) -> Span | None:
        word = _WORD.match(self._data, start)
        return word.span() if word and self._is_name(word) else None

    def ending_at(self, end: int) -> Span | None:
        before = self._data[max(end - _LONGEST_NAME, 0) : end]
        name = self.starting_at(end - len(before) + len(before.rstrip(_WORD_BYTES)))
        return name if name and name[1] == end else None

    def between(self, start: int, end: int) -> Iterator[Span]:
        for word in _WORD.finditer(self._data, start):
            if word.start() >= end:
                return
            if self._is_name(word):
                yield word.span()

    def _is_name(self, word: re.Match[bytes]) -> bool:
        is_code = self._borders.count_below(word.start() + 1) % 2 == 0
        return is_code and word[0] not in self._keywords


def dotted_name(
    span: Span, names: Names, members: Table[Member], labels: Table[Label]
) -> list[Span]:
    """Return the parts of the name that leads a type or a base: `a.B` of `const a.B<C>*`."""
    parts: list[Span] = []
    for name in names.between(*span):
        member = members.find(name[0])
        continues = member and parts and member.receiver_start <= parts[0][0]
        if continues or not (parts or labels.has(name[0])):
            parts.append(name)
    return parts
