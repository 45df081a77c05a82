"""Finds the code of a component with the grammar of its markup, and a query beside this file."""

from __future__ import annotations

import re
from functools import partial

from nib_indexer.extract.grammar import Captures, load_grammar
from nib_indexer.extract.regions import Layout, MarkupScope, Region
from nib_indexer.model.language import Language, queries_beside
from nib_indexer.model.skeleton import Span

# The grammars leave all of these as text.
_LOOP = re.compile(rb"(.*?)\s(?:in|of)\s(.*)", re.DOTALL)
_KEYED = re.compile(rb"[^(]+?\s\((.*)\)\s*", re.DOTALL)
_BOUND_NAME = re.compile(rb"=[^,}\]]*|([A-Za-z_$\x80-\xff][\w$\x80-\xff]*+)(?!\s*:)")
_BRACED = re.compile(rb"\{((?:[^{}]++|\{[^{}]*+\})++)\}")
_DIRECTIVE = re.compile(rb"\w+:([\w$.]+)")
_PADDING = re.compile(rb"\s*(?:\.\.\.)?")


class _Reader:
    """The capture `@role` goes to the method `take_role`."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.layout = Layout()

    def take_script(self, span: Span, _: Captures) -> None:
        self.layout.scripts.append(Region(*span))

    def take_expression(self, span: Span, _: Captures | None = None) -> None:
        start, end = self._trimmed(span)
        if start < end:
            # Where a statement starts, a brace would open a block and not an object.
            opener = b"!" if self._data.startswith(b"{", start) else b""
            self.layout.expressions.append(Region(start, end, opener, b";"))

    def take_braced(self, span: Span, _: Captures) -> None:
        self.take_expression((span[0] + 1, span[1] - 1))

    def take_interpolated(self, span: Span, _: Captures) -> None:
        for found in _BRACED.finditer(self._data, *span):
            self.take_expression(found.span(1))

    def take_directive(self, span: Span, _: Captures) -> None:
        if found := _DIRECTIVE.match(self._data, *span):
            self.take_expression(found.span(1))

    def take_tag(self, span: Span, _: Captures) -> None:
        self.layout.tags.append(span)

    def take_loop(self, span: Span, captures: Captures) -> None:
        if found := _LOOP.fullmatch(self._data, *span):
            self.take_expression(found.span(2))
            self._bind(captures, found.span(1), found.span(2))

    def take_pattern(self, span: Span, captures: Captures) -> None:
        if keyed := _KEYED.fullmatch(self._data, *span):
            self.take_expression(keyed.span(1))
            span = span[0], keyed.start(1)
        self._bind(captures, span, captures["items"][0].byte_range if "items" in captures else None)

    def _bind(self, captures: Captures, pattern: Span, items: Span | None) -> None:
        names = [each.span(1) for each in _BOUND_NAME.finditer(self._data, *pattern) if each[1]]
        is_plain = not self._data[slice(*pattern)].lstrip(b"( ").startswith((b"{", b"["))
        source = self._trimmed(items) if items and names and is_plain else None
        self.layout.scopes.append(MarkupScope(captures["scope"][0].byte_range, names, source))

    def _trimmed(self, span: Span) -> Span:
        padding = _PADDING.match(self._data, *span)
        start = padding.end() if padding else span[0]
        return start, start + len(self._data[start : span[1]].rstrip())


def _layout(markup: Language, data: bytes) -> Layout:
    grammar, reader = load_grammar(markup), _Reader(data)
    for _, captures in grammar.matches(grammar.parser.parse(data)):
        for role, nodes in captures.items():
            if take := getattr(reader, f"take_{role}", None):
                take(nodes[0].byte_range, captures)
    return reader.layout


vue, svelte, astro = (
    partial(_layout, Language(name, (), queries_beside(__file__, name)))
    for name in ("vue", "svelte", "astro")
)
