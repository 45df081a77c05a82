"""Nodes of syntax trees, read alike in every grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import cast

from tree_sitter import Language, Node, Parser, Query, QueryCursor
from tree_sitter_language_pack import SupportedLanguage, get_language

from nib_indexer.model.skeleton import CALL, Span
from nib_indexer.model.source import SourceFile


def _types(names: str) -> frozenset[str]:
    return frozenset(names.split())


STRINGS = _types(
    "string concatenated_string template_string string_literal raw_string_literal encapsed_string "
    "interpreted_string_literal interpolated_string_expression verbatim_string_literal "
    "simple_symbol bare_symbol bare_string hash_key_symbol"
)
SUMS = _types("binary_operator binary_expression additive_expression binary")
LISTS = _types(
    "list tuple set array element_value_array_initializer collection_literal symbol_array "
    "string_array array_creation_expression literal_value"
)
LAMBDAS = _types(
    "lambda arrow_function function_expression func_literal closure_expression lambda_expression "
    "lambda_literal anonymous_function"
)
_COMMENTS = _types("comment line_comment block_comment multiline_comment")
_TABLES = _types("object dictionary hash array_creation_expression")
_PAIRS = _types(
    "keyword_argument pair element_value_pair argument attribute_argument value_argument "
    "array_element_initializer assignment_expression"
)
_AROUND_FIRST = _types("as_expression satisfies_expression non_null_expression")
_AROUND_LAST = _types(
    "parenthesized_expression await await_expression list_splat spread_element unary_expression "
    "reference_expression try_expression literal_element composite_literal argument "
    "attribute_argument value_argument array_element_initializer interpolated_expression block"
)


class Code:
    """A node with its file. Two are equal if they cover the same text."""

    def __init__(self, file: SourceFile, node: Node) -> None:
        self.file = file
        self.node = node
        self.type = node.type
        self.span: Span = node.byte_range

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Code) and self.span == other.span and self.holds(other)

    def __hash__(self) -> int:
        return hash((self.file.path, self.span))

    @property
    def text(self) -> str:
        return self.file.span(*self.span)

    @property
    def word(self) -> str:
        """A key, a symbol or a plain string, without its punctuation."""
        return self.text.strip("\"'`:")

    @property
    def parts(self) -> list[Code]:
        return [Code(self.file, each) for each in self.node.named_children if not each.is_extra]

    @property
    def ancestors(self) -> Iterator[Code]:
        node = self.node
        while parent := node.parent:
            yield Code(self.file, node := parent)

    def field(self, name: str) -> Code | None:
        node = self.node.child_by_field_name(name)
        return Code(self.file, node) if node else None

    def at(self, span: Span) -> Code:
        """Return the node with a span, in the same file."""
        *_, root = self, *self.ancestors
        return Code(self.file, root.node.descendant_for_byte_range(*span) or root.node)

    def holds(self, other: Code) -> bool:
        is_inside = self.span[0] <= other.span[0] and other.span[1] <= self.span[1]
        return is_inside and self.file.path == other.file.path

    @property
    def bare(self) -> Code:
        """The expression without brackets, casts and the like."""
        parts = self.parts if self.type in _AROUND_FIRST or self.type in _AROUND_LAST else []
        return parts[0 if self.type in _AROUND_FIRST else -1].bare if parts else self

    # Calls and members, as the facts have them

    @property
    def call(self) -> tuple[Span, list[Code]] | None:
        """Where the callee is, and the arguments."""
        found = self.file.facts.expression_at(self.span, CALL)
        return (found.operands[0], list(map(self.at, found.operands[1:]))) if found else None

    @property
    def arguments(self) -> list[Code]:
        return call[1] if (call := self.call) else []

    @property
    def callee(self) -> str:
        return self.file.span(*name) if self.call and (name := self.name) else ""

    @property
    def name(self) -> Span | None:
        """Where the name is that this is, reads from a receiver, or calls."""
        found = self.file.facts.expression_at(self.span, CALL)
        return self.file.name_at(found.operands[0] if found else self.span)

    @property
    def receiver(self) -> Code | None:
        member = self.file.facts.members.find(name[0]) if (name := self.name) else None
        return self.at(member.receiver) if member else None

    # Arguments and literals

    @property
    def positional(self) -> list[Code]:
        return [each.bare for each in self.parts if not each._is_pair]

    @property
    def pairs(self) -> Iterator[tuple[Code, Code]]:
        """Keyword arguments, and the entries of a table that is passed in their stead."""
        for part in self.parts:
            if part._is_pair:
                yield part.parts[0], part.parts[-1].bare
            elif part.type == "shorthand_property_identifier":
                yield part, part
            elif part.bare.type in _TABLES:
                yield from part.bare.pairs

    def keyword(self, name: str) -> Code | None:
        return next((value for key, value in self.pairs if key.word == name), None)

    @property
    def is_table(self) -> bool:
        return self.type in _TABLES and any(self.pairs)

    @property
    def _is_pair(self) -> bool:
        return self.type in _PAIRS and len(self.parts) > 1


@cache
def grammar(name: str) -> Language:
    return get_language(cast(SupportedLanguage, name))


@cache
def _comments(language: Language) -> Query:
    kinds = (each for each in _COMMENTS if language.id_for_node_kind(each, True))
    return Query(language, " ".join(f"({each}) @comment" for each in kinds))


def parse(file: SourceFile) -> Code:
    """A file that an index worker could not parse is not tried in this process."""
    assert file.language
    data = file.data if file.facts.is_parsed else b""
    parser = Parser(language := grammar(file.language.grammar))
    root = parser.parse(data).root_node
    # A query counts a comment among the arguments, so comments are blanked out.
    if comments := QueryCursor(_comments(language)).captures(root).get("comment"):
        blanked = bytearray(data)
        for start, end in (each.byte_range for each in comments):
            blanked[start:end] = re.sub(rb"[^\n]", b" ", data[start:end])
        root = parser.parse(bytes(blanked)).root_node
    return Code(file, root)
