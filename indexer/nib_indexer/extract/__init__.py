"""Bytes to facts: one parse and one query per file. Only index workers import this."""

from __future__ import annotations

import re
from functools import partial
from pkgutil import resolve_name

from tree_sitter import Tree

from nib_indexer.extract.conflicts import conflict_noise
from nib_indexer.extract.gather import Gatherer
from nib_indexer.extract.grammar import Grammar, load_grammar
from nib_indexer.extract.regions import Layout, framed
from nib_indexer.extract.repair import without_damage
from nib_indexer.model.facts import Facts
from nib_indexer.model.language import Language
from nib_indexer.model.skeleton import Span

__all__ = ["extract"]

_MAX_CORRECTIONS = 4
"""Hiding what misled one parse may leave the next to be misled elsewhere."""


def extract(language: Language, path: str, data: bytes) -> Facts:
    """Return the facts of a file, whose `data` is UTF-8 with LF line ends."""
    grammar = load_grammar(language)
    kind: type[Gatherer] = resolve_name(language.gatherer) if language.gatherer else Gatherer
    layout: Layout | None = resolve_name(language.layout)(data) if language.layout else None
    text, ranges = framed(data, layout.scripts) if layout else (data, [])

    def read(tree: Tree, hidden: list[Span]) -> Facts:
        gatherer = kind(grammar, path, data)
        if layout:
            gatherer.add_layout(layout)
        return gatherer.read(tree, hidden, has_errors)

    with grammar.confined_to(ranges):
        text = kind.prepared(text)
        hidden = kind.noise(text)
        tree = _parse(grammar, text, hidden)
        for _ in range(_MAX_CORRECTIONS):
            if not (misleading := kind.misleading(tree)):
                break
            hidden += misleading
            tree = _parse(grammar, text, hidden)
        has_errors = tree.root_node.has_error
        if has_errors and (sides := conflict_noise(data, partial(_parses, grammar, text, hidden))):
            text = _blanked(text, sides)
            tree, hidden = _parse(grammar, text, hidden), hidden + sides
        mended = without_damage(grammar, text, tree) if tree.root_node.has_error else None
    facts = read(tree, hidden)
    # The parser's own recovery keeps more, so it stands unless it hid or bent a symbol.
    if mended and _outline(other := read(mended, hidden)) - _outline(facts):
        return other
    return facts


def _parse(grammar: Grammar, text: bytes, hidden: list[Span]) -> Tree:
    return grammar.parser.parse(_blanked(text, hidden))


def _parses(grammar: Grammar, text: bytes, hidden: list[Span], more: list[Span]) -> bool:
    return not _parse(grammar, text, hidden + more).root_node.has_error


def _blanked(data: bytes, spans: list[Span]) -> bytes:
    if not spans:
        return data
    text = bytearray(data)
    for start, end in spans:
        text[start:end] = re.sub(rb"[^\n]", b" ", data[start:end])
    return bytes(text)


def _outline(facts: Facts) -> set[tuple[str, int]]:
    return {(symbol.qualified, symbol.start_line) for symbol in facts.symbols}
