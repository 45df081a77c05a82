"""Rows of integers, and lists of strings, each in one block: free to open and searched in place."""

from __future__ import annotations

import struct
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, chain
from typing import Generic, Literal, TypeVar

Row = TypeVar("Row", bound=tuple[int, ...])
PackedTable = tuple[Literal["H", "i"], int, bytes]
PackedStrings = tuple[str, PackedTable]

_MARK = "\n"


def pack_table(rows: Collection[Sequence[int]]) -> PackedTable:
    cells = tuple(chain.from_iterable(rows))
    return _pack_cells(cells, len(cells) // len(rows) if rows else 1)


def _pack_cells(cells: Sequence[int], width: int) -> PackedTable:
    """Take two bytes a cell where that is enough, as it is for nearly all files."""
    try:
        return "H", width, struct.pack(f"{len(cells)}H", *cells)
    except struct.error:
        return "i", width, struct.pack(f"{len(cells)}i", *cells)


class Table(Generic[Row]):
    """A packed table. Searches assume that it is sorted by its first column."""

    __slots__ = ("_block", "_cells", "_keys", "_row_type", "_width")

    def __init__(self, packed: PackedTable, row_type: type[Row]) -> None:
        cell_type, self._width, self._block = packed
        self._cells = memoryview(self._block).cast(cell_type)
        self._keys = self._cells[:: self._width]
        self._row_type = row_type

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, number: int) -> Row:
        start = number * self._width
        return tuple.__new__(self._row_type, self._cells[start : start + self._width])

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(len(self._keys)))

    def column(self, number: int) -> Sequence[int]:
        return self._cells[number :: self._width]

    def count_below(self, key: int) -> int:
        return bisect_left(self._keys, key)

    def has(self, key: int) -> bool:
        keys = self._keys
        number = bisect_left(keys, key)
        return number < len(keys) and keys[number] == key

    def find(self, key: int) -> Row | None:
        keys = self._keys
        number = bisect_left(keys, key)
        return self[number] if number < len(keys) and keys[number] == key else None

    def between(self, low: int, high: int) -> Iterator[Row]:
        """Yield the rows whose key is at least `low` and below `high`."""
        return map(self.__getitem__, range(self.count_below(low), self.count_below(high)))

    def numbers_with(self, column: int, cells: Sequence[int]) -> list[int]:
        """Return the numbers of the rows that have these cells from a column on, in any order."""
        size, numbers = self._cells.itemsize, []
        if max(cells) >> 8 * size:
            return []
        wanted = struct.pack(f"{len(cells)}{self._cells.format}", *cells)
        at = self._block.find(wanted)
        while at >= 0:
            number, within = divmod(at, self._width * size)
            if within == column * size:
                numbers.append(number)
            at = self._block.find(wanted, at + 1)
        return numbers


def pack_strings(strings: Collection[str]) -> PackedStrings:
    starts = list(accumulate((len(each) + 1 for each in strings), initial=0))
    return _MARK.join(("", *strings, "")), _pack_cells(starts, 1)


class Strings:
    """A packed list of strings, which stays a single object however long it is."""

    __slots__ = ("_starts", "_text")

    def __init__(self, packed: PackedStrings) -> None:
        self._text, (cell_type, _, cells) = packed
        self._starts = memoryview(cells).cast(cell_type)

    def __getitem__(self, number: int) -> str:
        return self._text[self._starts[number] + 1 : self._starts[number + 1]]

    def numbers_of(self, string: str) -> list[int]:
        wanted, numbers = f"{_MARK}{string}{_MARK}", []
        at = self._text.find(wanted)
        while at >= 0:
            number = bisect_left(self._starts, at)
            if self._starts[number] == at and self._starts[number + 1] == at + len(string) + 1:
                numbers.append(number)
            at = self._text.find(wanted, at + 1)
        return numbers
