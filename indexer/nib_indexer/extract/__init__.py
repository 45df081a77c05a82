"""Bytes to facts: one parse and one query per file. Only index workers import this."""

from __future__ import annotations

import re
from pkgutil import resolve_name

from nib_indexer.extract.gather import Gatherer
from nib_indexer.extract.grammar import load_grammar
from nib_indexer.extract.repair import without_damage
from nib_indexer.model.facts import Facts
from nib_indexer.model.language import Language
from nib_indexer.model.skeleton import Span

__all__ = ["extract"]


def extract(language: Language, path: str, data: bytes) -> Facts:
    """Return the facts of a file, whose `data` is UTF-8 with LF line ends."""
    grammar = load_grammar(language)
    gatherer: type[Gatherer] = resolve_name(language.gatherer) if language.gatherer else Gatherer
    hidden = gatherer.noise(data)
    tree = grammar.parser.parse(_blanked(data, hidden))
    has_errors = tree.root_node.has_error
    facts = gatherer(grammar, path, data).read(tree, hidden, has_errors)
    if has_errors and (mended := without_damage(grammar, data, tree)):
        other = gatherer(grammar, path, data).read(mended, hidden, has_errors)
        # The parser's own recovery keeps more, so it stands unless it hid or bent a symbol.
        if _outline(other) - _outline(facts):
            return other
    return facts


def _blanked(data: bytes, spans: list[Span]) -> bytes:
    if not spans:
        return data
    text = bytearray(data)
    for start, end in spans:
        text[start:end] = re.sub(rb"[^\n]", b" ", data[start:end])
    return bytes(text)


def _outline(facts: Facts) -> set[tuple[str, int]]:
    return {(symbol.qualified, symbol.start_line) for symbol in facts.symbols}
