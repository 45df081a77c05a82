"""Lays a SCIP document over a file.

SCIP records no digests. So the evidence that a file is the one that was indexed is that each
occurrence falls on a whole name, and on the right one.
"""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from nib_indexer.model.positions import ENCODINGS, byte_column
from nib_indexer.resolve.scip import symbols, wire

_WORD = re.compile(rb"\w+")
_WITHIN_A_WORD = re.compile(rb"(?<=\w)(?=\w)")


class Placed(NamedTuple):
    offset: int
    occurrence: wire.Occurrence
    is_name: bool = False
    """Whether the text there is the symbol's own name, or for a local any name."""


def fit(document: wire.Document, data: bytes, names: Container[str]) -> list[Placed] | None:
    """Return the occurrences by their bytes in `data`, or None if they are of another text.

    `names` are those of all the symbols in the SCIP file.
    """
    if document.text and document.text.lstrip("\ufeff").splitlines() != data.decode().splitlines():
        return None
    occurrences, text = list(wire.occurrences_in(document)), _Text(data, names)
    stated = "utf-8" if data.isascii() else wire.ENCODINGS.get(document.position_encoding)
    fits = (text.place(occurrences, encoding) for encoding in ([stated] if stated else ENCODINGS))
    return max((each for each in fits if each is not None), key=_count_names, default=None)


def _count_names(placed: list[Placed]) -> int:
    """Columns in the wrong units may fit too, but then fewer of them hold the symbol's name."""
    return sum(each.is_name for each in placed)


class _Text:
    def __init__(self, data: bytes, names: Container[str]) -> None:
        self._data = data
        self._names = names
        self._lines = data.split(b"\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._could_name = cache(self._could_name_anew)

    def place(self, occurrences: Sequence[wire.Occurrence], encoding: str) -> list[Placed] | None:
        placed = []
        for each in occurrences:
            if (place := self._place(each, encoding)) is None:
                return None
            placed.append(place)
        return placed

    def _place(self, occurrence: wire.Occurrence, encoding: str) -> Placed | None:
        number, start, end, symbol, is_definition = occurrence
        if not (0 <= number < len(self._lines) and 0 <= start <= end):
            return None
        line = self._lines[number]
        if not line.isascii():
            start, end = (byte_column(line.decode(), column, encoding) for column in (start, end))
        written = line[start:end]
        fits = start == end or (
            end <= len(line)
            and not (_WITHIN_A_WORD.match(line, start) or _WITHIN_A_WORD.match(line, end))
            and self._could_name(written, symbol, is_definition)
        )
        is_name = bool(_WORD.fullmatch(written)) and (
            symbols.is_local(symbol) or written.decode() in symbol
        )
        return Placed(self._starts[number] + start, occurrence, is_name) if fits else None

    def _could_name_anew(self, written: bytes, symbol: str, is_definition: bool) -> bool:
        """A use may be an alias: one that this file makes, or a word that names nothing else."""
        if not _WORD.fullmatch(written) or symbols.last_names(symbol)[1].encode() in self._data:
            return True
        return not is_definition and written.decode() not in self._names
