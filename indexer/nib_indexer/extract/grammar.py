"""A language's parser and compiled query."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, cast

from tree_sitter import Node, Parser, Query, QueryCursor, QueryError, Range, Tree
from tree_sitter_language_pack import SupportedLanguage, get_language

from nib_indexer.base.errors import NibError
from nib_indexer.model.language import Language
from nib_indexer.model.skeleton import Span

Captures = dict[str, list[Node]]
NO_SPAN = (0, 0)


class _Stretch(NamedTuple):
    start_byte: int
    end_byte: int

    @property
    def byte_range(self) -> Span:
        return self.start_byte, self.end_byte


@dataclass(frozen=True)
class Grammar:
    language: Language
    parser: Parser
    query: Query

    def matches(self, tree: Tree) -> list[tuple[int, Captures]]:
        return QueryCursor(self.query).matches(tree.root_node)

    def tests(self, tree: Tree) -> Iterator[Captures]:
        """Yield the matches of the language's queries for tests, in the order of their patterns."""
        query = _compiled(self.language.grammar, self.language.test_queries)[1]
        for _, captures in sorted(QueryCursor(query).matches(tree.root_node), key=itemgetter(0)):
            yield captures

    def parse_regions(self, data: bytes, regions: list[Range]) -> Tree:
        """Parse some parts of a file as one text. Nodes keep their places in the whole."""
        with self.confined_to(regions):
            return self.parser.parse(data)

    @contextmanager
    def confined_to(self, regions: list[Range]) -> Iterator[None]:
        """Have the parser read only these parts of any text; with none, all of it."""
        self.parser.included_ranges = regions
        try:
            yield
        finally:
            del self.parser.included_ranges


@cache
def load_grammar(language: Language) -> Grammar:
    try:
        parser, query = _compiled(language.grammar, language.queries)
    except (LookupError, QueryError, OSError) as error:
        raise NibError(
            f"The {language.name} grammar or its query cannot be loaded ({error}). "
            "Reinstall mcp-nib to get the grammar version that it pins."
        ) from error
    return Grammar(language, parser, query)


@cache
def _compiled(grammar: str, queries: tuple[Path, ...]) -> tuple[Parser, Query]:
    """A query is slow to compile, and a language shares it with the formats that hold it."""
    syntax = get_language(cast(SupportedLanguage, grammar))
    patterns = "\n".join(file.read_text(encoding="utf-8") for file in queries)
    return Parser(syntax), Query(syntax, patterns)


def span_of(nodes: list[Node]) -> Span:
    """Where the grammar has no node for something, a query captures its first and last parts."""
    return nodes[0].start_byte, nodes[-1].end_byte


def stretch(span: Span) -> list[Node]:
    """Stand in for a capture where the tree has no node, as for a part of a comment."""
    return [cast("Node", _Stretch(*span))]


def span_if(captures: Captures, capture: str) -> Span:
    return span_of(captures[capture]) if capture in captures else NO_SPAN
