"""The types in doc comments, which the grammar leaves as text, read into the rows of a draft."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from nib_indexer.extract.draft import Draft
from nib_indexer.model.skeleton import Span

_TAG = re.compile(
    rb"(?<=[\s*])@(?:phpstan-|psalm-)?(?:template-(?=ext|imp))?"
    rb"(param|return|var|throws|extends|implements|use|mixin|template|property|method)"
    rb"(?:-read|-write|-covariant|-contravariant)?[ \t]+(?:(?<=method )static +(?=\S+ +\w+\())?"
)
_NAME = re.compile(
    rb"\$this|\\?[A-Za-z_\x80-\xff][\w\x80-\xff\\-]*+(?:::[\w*]+)?|'[^'\n]*'|-?\d+|\*"
)
_KEY = re.compile(rb"""(?:[\w-]+|'[^'\n]*'|"[^"\n]*")\??:(?!:)""")
_SPACE = re.compile(rb"(?:\s*\n\s*\*(?!/))*\s*")
_SUBJECT = re.compile(rb"[ \t]+&?(?:\.\.\.)?(\$?\w+)")
_BOUND = re.compile(rb"[ \t]+(?:of|as)[ \t]+")
_UNION = re.compile(rb" ?([|]|&(?![$.])) ?")
_BRACKETS = {b"<": b">", b"{": b"}", b"(": b")"}
_MAX_DEPTH = 20


class Tag(NamedTuple):
    name: str
    type: Span | None
    subject: Span | None
    """The word after the type, or the name of a template."""


class DocReader:
    def __init__(self, data: bytes, draft: Draft) -> None:
        self._data = data
        self._draft = draft
        self._at = self._end = 0

    def tags(self, start: int, end: int) -> Iterator[Tag]:
        self._end = end
        for tag in _TAG.finditer(self._data, start, end):
            name, self._at = tag[1].decode(), tag.end()
            if name == "template":
                variable = self._take(_NAME)
                yield Tag(name, self._type(0) if self._take(_BOUND) else None, variable)
            else:
                written = self._type(0)
                subject = _SUBJECT.match(self._data, self._at, end)
                yield Tag(name, written, subject.span(1) if subject else None)

    def _type(self, depth: int) -> Span | None:
        start, operator, parts = self._at, "either", [self._simple(depth)]
        while (sign := self._sign_ahead()) and parts[-1]:
            operator = "both" if sign == b"&" else operator
            parts.append(self._simple(depth))
        known = [each for each in parts if each]
        if len(known) < len(parts):
            return None
        return known[0] if len(known) == 1 else self._add(operator, start, known)

    def _simple(self, depth: int) -> Span | None:
        self._takes(b"?")
        start = self._at
        if self._data.startswith(b"(", start):
            inner = self._items(depth)
            written = self._add("same", start, inner) if inner and len(inner) == 1 else None
        else:
            written = self._named(depth)
        while written and self._takes(b"[]"):
            written = self._add("array", start, [written])
        return written

    def _named(self, depth: int) -> Span | None:
        if (name := self._take(_NAME)) is None:
            return None
        self._add("documented", name[0], [])
        if (opener := self._data[self._at : self._at + 1]) not in _BRACKETS:
            return name
        if (items := self._items(depth)) is None:
            return None
        if opener == b"<":
            return self._add("apply", name[0], [name, *items])
        if opener == b"(" and self._takes(b":") and self._take(_SPACE):
            self._simple(depth + 1)
        return self._add("shape" if opener == b"{" else "callable", name[0], items)

    def _items(self, depth: int) -> list[Span] | None:
        closer, items = _BRACKETS[self._data[self._at : self._at + 1]], list[Span]()
        self._at += 1
        while self._take(_SPACE) and not self._takes(closer):
            if self._takes(b",") or self._takes(b"...") or self._takes(b"=") or self._take(_KEY):
                continue
            if depth > _MAX_DEPTH or (item := self._type(depth + 1)) is None:
                return None
            items.append(item)
            if closer == b")":
                self._take(_SUBJECT)
        return items

    def _sign_ahead(self) -> bytes:
        found = _UNION.match(self._data, self._at, self._end)
        self._at = found.end() if found else self._at
        return found[1] if found else b""

    def _add(self, operator: str, start: int, operands: list[Span]) -> Span:
        self._draft.add_expression(operator, (start, self._at), operands)
        return start, self._at

    def _take(self, pattern: re.Pattern[bytes]) -> Span | None:
        found = pattern.match(self._data, self._at, self._end)
        self._at = found.end() if found else self._at
        return found.span() if found else None

    def _takes(self, token: bytes) -> bool:
        is_next = self._data.startswith(token, self._at, self._end)
        self._at += len(token) * is_next
        return is_next
