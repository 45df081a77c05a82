"""Bytes to facts: one parse and one query per file. Only index workers import this."""

from __future__ import annotations

import re

from tree_sitter import QueryCursor, Tree

from nib_indexer.extract.gather import Gatherer
from nib_indexer.extract.grammar import Grammar, load_grammar
from nib_indexer.extract.repair import without_damage
from nib_indexer.languages import Language, extractor_version
from nib_indexer.model.facts import Draft, Facts

__all__ = ["extract", "extractor_version"]


def extract(language: Language, path: str, data: bytes) -> Facts:
    """Return the facts of a file, whose `data` is UTF-8 with LF line ends."""
    grammar = load_grammar(language)
    tree = grammar.parser.parse(_without_noise(language, data))
    draft = _read(grammar, path, data, tree)
    if tree.root_node.has_error:
        if mended := without_damage(grammar, data, tree):
            other = _read(grammar, path, data, mended)
            # The parser's own recovery keeps more, so it stands unless it hid or bent a symbol.
            if _outline(other) - _outline(draft):
                draft = other
        draft.has_errors = True
    return draft.finish(path)


def _read(grammar: Grammar, path: str, data: bytes, tree: Tree) -> Draft:
    gatherer = Gatherer(grammar, path, data)
    noise = re.finditer(grammar.language.noise, data) if grammar.language.noise else ()
    hidden = [found.span() for found in noise]
    return gatherer.read(QueryCursor(grammar.query).matches(tree.root_node), hidden)


def _without_noise(language: Language, data: bytes) -> bytes:
    if not language.noise:
        return data
    return re.sub(language.noise, lambda found: b" " * len(found[0]), data)


def _outline(draft: Draft) -> set[tuple[str, int]]:
    return {(symbol.qualified, symbol.start_line) for symbol in draft.symbols}
