"""Bytes to facts: one parse and one query per file. Only index workers import this."""

from __future__ import annotations

import re
from pkgutil import resolve_name

from tree_sitter import Tree

from nib_indexer.extract.gather import Gatherer
from nib_indexer.extract.grammar import Grammar, load_grammar
from nib_indexer.extract.repair import without_damage
from nib_indexer.model.facts import Facts
from nib_indexer.model.language import Language

__all__ = ["extract"]


def extract(language: Language, path: str, data: bytes) -> Facts:
    """Return the facts of a file, whose `data` is UTF-8 with LF line ends."""
    grammar = load_grammar(language)
    tree = grammar.parser.parse(_without_noise(language, data))
    has_errors = tree.root_node.has_error
    facts = _read(grammar, path, data, tree, has_errors)
    if has_errors and (mended := without_damage(grammar, data, tree)):
        other = _read(grammar, path, data, mended, has_errors)
        # The parser's own recovery keeps more, so it stands unless it hid or bent a symbol.
        if _outline(other) - _outline(facts):
            return other
    return facts


def _read(grammar: Grammar, path: str, data: bytes, tree: Tree, has_errors: bool) -> Facts:
    language = grammar.language
    kind: type[Gatherer] = resolve_name(language.gatherer) if language.gatherer else Gatherer
    gatherer = kind(grammar, path, data)
    gatherer.draft.has_errors = has_errors
    noise = re.finditer(language.noise, data) if language.noise else ()
    return gatherer.read(tree, unparsed=[found.span() for found in noise])


def _without_noise(language: Language, data: bytes) -> bytes:
    if not language.noise:
        return data
    return re.sub(language.noise, lambda found: b" " * len(found[0]), data)


def _outline(facts: Facts) -> set[tuple[str, int]]:
    return {(symbol.qualified, symbol.start_line) for symbol in facts.symbols}
