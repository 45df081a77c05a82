"""Reads a list of arguments or parameters from the text, since the facts do not hold its items."""

from __future__ import annotations

import re

from nib_indexer.model.facts import Symbol
from nib_indexer.model.source import SourceFile

Span = tuple[int, int]

_TOKEN = re.compile(
    rb""" "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\\n])*' | `[^`]*` | /\*.*?\*/ | //[^\n]*
        | [-=]> | \s[<>]+=?\s | (?P<mark>[][(){}<>,]) """,
    re.VERBOSE | re.DOTALL,
)
_LOOKAHEAD_BYTES = 20_000


def listed_after(file: SourceFile, offset: int) -> list[Span] | None:
    """Return the items of the first list in round brackets after a byte; None if it has no end."""
    items: list[Span] = []
    opened: list[bytes] = []
    start = -1
    for token in _TOKEN.finditer(file.data, offset, offset + _LOOKAHEAD_BYTES):
        mark = token["mark"]
        if mark in (b"(", b"[", b"{", b"<"):
            start = token.end() if not opened else start
            opened.append(mark)
        elif mark == b">":
            opened = opened[:-1] if opened[-1:] == [b"<"] else opened
        elif mark == b",":
            if opened == [b"("]:
                items.append(_trimmed(file, start, token.start()))
                start = token.end()
        elif mark:
            while opened[-1:] == [b"<"]:  # It was a comparison after all.
                opened.pop()
            if opened == [b"("]:
                last = _trimmed(file, start, token.start())
                return [*items, last] if last[0] < last[1] else items
            if not opened:
                return None
            opened.pop()
    return None


def parameter_spans(file: SourceFile, function: Symbol) -> list[Span]:
    listed = listed_after(file, function.name_start + len(function.name.encode())) or []
    return [span for span in listed if file.span(*span) != "void"]


def _trimmed(file: SourceFile, start: int, end: int) -> Span:
    text = file.data[start:end]
    return start + len(text) - len(text.lstrip()), start + len(text.rstrip())
