"""What is known about one file from its bytes alone: symbols, imports and a skeleton of syntax."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import msgpack

from nib_indexer.base.table import Strings, Table, pack_strings, pack_table
from nib_indexer.model.skeleton import (
    CALL,
    Binding,
    Branch,
    Expression,
    Label,
    Mark,
    Member,
    Scope,
    ScopeKind,
    Span,
)

Row = TypeVar("Row", bound=tuple[int, ...])

TYPE_KINDS = frozenset({"class", "interface", "struct", "union", "enum", "trait", "type"})
CALLABLE_KINDS = frozenset({"function", "method", "macro"})
VARIABLE_KINDS = frozenset({"variable", "constant", "field"})
TEST = "test"
"""The kind of a test that is no named function. Its name is in quotes, so no code can mean it."""
TITLE_SEPARATOR = " > "

_PATH_SEPARATOR = re.compile(r"::|[./<]")
_TYPE_PARAMETERS = re.compile(r"(?<!operator)<[^.\s]+>(?=\.|$)")
_SUFFIX = re.compile(r"[mc]?js|[jt]sx?|[ch](?:c|h|pp|xx)?|inl|vue|svelte|astro")


class Symbol(NamedTuple):
    """A definition that has an address. Lines count from 1; offsets are bytes of UTF-8."""

    path: str
    number: int
    name: str
    qualified: str
    kind: str
    start_line: int
    """The first line, with decorators and `export`."""
    line: int
    """The first line past the decorators."""
    end_line: int
    parent: int
    """The number of the symbol that holds this one, or -1."""
    is_declaration: bool
    is_attribute: bool
    """A field that a method brings into being, as `self.x = 1` does."""
    start: int
    head: int
    name_start: int
    body: int
    end: int
    modifiers: frozenset[str] = frozenset()
    """The language's own, such as `static`, and `exported`, `accessor`, `getter` and `test`.

    A symbol of kind `test` may be a `group` of others, and its title may be `computed`.
    """

    @property
    def title(self) -> str:
        return self.name[1:-1] if self.kind == TEST else self.name

    @property
    def plainly_qualified(self) -> str:
        """Less the `<T>` that tells a generic type from a namesake beside it."""
        has_none = "<" not in self.qualified
        return self.qualified if has_none else _TYPE_PARAMETERS.sub("", self.qualified)

    @property
    def owner_name(self) -> str:
        """The part of its qualified name before its own, less any type arguments."""
        return self.plainly_qualified.rpartition(".")[0].rpartition(".")[2]

    @property
    def is_named_after_its_type(self) -> bool:
        """As constructors are in many languages."""
        return self.kind == "method" and self.name == self.owner_name

    @property
    def is_type(self) -> bool:
        """A module is one too where it is a `mixin`, as in Ruby."""
        return self.kind in TYPE_KINDS or "mixin" in self.modifiers


class Import(NamedTuple):
    module: str
    """As written: `..a.b`, `./x`, `crate::a`."""
    name: str
    """Empty for the module itself, `*` for all of its names."""
    alias: str
    line: int
    offset: int
    """Where the name stands, or else the module."""
    alias_offset: int
    module_start: int
    module_end: int
    scope: int
    is_reexport: bool
    """Passed on to importers without being bound in this file."""

    @property
    def words(self) -> set[str]:
        """The name, and the end of the module path: "" if that is only dots."""
        tail = _PATH_SEPARATOR.split(self.module.rstrip(">"))[-2:]
        has_suffix = _SUFFIX.fullmatch(tail[-1])
        return {self.name or tail[-1], tail[-1], tail[0] if has_suffix else tail[-1]}


class _Stored(Generic[Row]):
    """A table of the facts, which is opened when it is first read."""

    def __init__(self, row_type: type[Row]) -> None:
        self._row_type = row_type

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, facts: Facts, _: type) -> Table[Row]:
        table = Table(facts.parts.get(self._name.lstrip("_"), _NO_ROWS), self._row_type)
        vars(facts)[self._name] = table
        return table


_NO_ROWS = pack_table(())
_NO_STRINGS = pack_strings(())
_SYMBOL_START = 8
"""The column of `Symbol.start` in a packed symbol."""


class Facts:
    """One file's facts. Opening them is cheap: nothing is decoded until it is read.

    `extract/draft.py` writes the parts, and leaves out those that are empty.
    """

    bindings = _Stored(Binding)
    scopes = _Stored(Scope)
    members = _Stored(Member)
    labels = _Stored(Label)
    branches = _Stored(Branch)
    bases = _Stored(Mark)
    returns = _Stored(Mark)
    yields = _Stored(Mark)
    names = _Stored[Span](tuple)
    decorators = _Stored[Span](tuple)
    import_spans = _Stored[Span](tuple)
    regions = _Stored[Span](tuple)
    """Where its scripts are, if the file is not all code."""
    prose_borders = _Stored[tuple[int, ...]](tuple)
    type_names = _Stored[tuple[int, ...]](tuple)
    _symbols = _Stored[tuple[int, ...]](tuple)
    _binding_places = _Stored[tuple[int, int]](tuple)
    _expressions = _Stored[tuple[int, int, int, int]](tuple)
    """End, start, operator and first operand."""
    _operands = _Stored[Span](tuple)
    _callees = _Stored[tuple[int, int]](tuple)
    """Where the name of a callee ends, and the number of its call."""

    def __init__(self, path: str, parts: dict[str, Any]) -> None:
        self.path = path
        self.parts = parts
        self.has_errors: bool = parts.get("has_errors", False)
        self.package: str = parts.get("package", "")
        self.namespaces: Sequence[tuple[int, int, str]] = parts.get("namespaces", ())
        """The start, end and full name of each, in order. `package` is the first."""
        self._words: tuple[str, ...] = parts.get("words", ())
        self._bound_names = Strings(parts.get("bound_names", _NO_STRINGS))
        self._qualified_names = Strings(parts.get("qualified_names", _NO_STRINGS))
        self.symbol_count = len(self._symbols)

    @classmethod
    def empty(cls, path: str) -> Facts:
        return cls(path, {})

    @classmethod
    def unpack(cls, path: str, blob: bytes) -> Facts:
        return cls(path, msgpack.unpackb(blob, use_list=False))

    def pack(self) -> bytes:
        blob: bytes = msgpack.packb(self.parts)
        return blob

    @property
    def is_parsed(self) -> bool:
        return len(self.scopes) > 0

    def is_in_script(self, offset: int) -> bool:
        """Tell a byte of a script from one of the markup around it."""
        number = self.regions.count_below(offset + 1) - 1
        return number >= 0 and offset < self.regions[number][1]

    # Symbols and imports

    @cached_property
    def symbols(self) -> list[Symbol]:
        return [self.symbol(number) for number in range(self.symbol_count)]

    @cached_property
    def imports(self) -> list[Import]:
        return list(map(Import._make, self._unpacked("imports")))

    def symbol(self, number: int) -> Symbol:
        kind, modifiers, parent, first, line, last, is_declaration, is_attribute, *offsets = (
            self._symbols[number]
        )
        names = self._bound_names[number], self._qualified_names[number], self._words[kind]
        place = first, line, last, parent - 1, is_declaration > 0, is_attribute > 0
        return Symbol._make(
            (self.path, number, *names, *place, *offsets, _as_set(self._words[modifiers]))
        )

    def parent_of(self, symbol: Symbol) -> Symbol | None:
        return self.symbol(symbol.parent) if symbol.parent >= 0 else None

    def last_symbol_from(self, offset: int) -> int:
        """Return the number of the last symbol that starts at or before a byte, or -1."""
        return bisect_right(self._symbols.column(_SYMBOL_START), offset) - 1

    def symbols_named(self, name: str) -> list[Symbol]:
        return [self.symbol(n) for n in self.bindings_of(name) if n < self.symbol_count]

    def defined_names(self) -> set[str]:
        return {symbol.name for symbol in self.symbols}

    def namespace_at(self, offset: int) -> str:
        around = (name for start, end, name in reversed(self.namespaces) if start <= offset < end)
        return next(around, "")

    def link_keys(self) -> set[str]:
        """Return the terms by which other files' questions find this one (see `link_key`)."""
        return set(self._unpacked("link_keys"))

    # Bindings and scopes

    def bound_name(self, number: int) -> str:
        return self._bound_names[number]

    def bindings_of(self, name: str) -> list[int]:
        """Return the numbers of the bindings of `name`: those of symbols, then the others."""
        return self._bound_names.numbers_of(name)

    def bindings_at(self, offset: int) -> list[int]:
        """Return the numbers of the bindings whose name starts at a byte."""
        return self.bindings_in(offset, offset + 1) if self._binding_places.has(offset) else []

    def bindings_in(self, start: int, end: int) -> list[int]:
        return [number for _, number in self._binding_places.between(start, end)]

    def bindings_to(self, value: Span) -> list[int]:
        """Return the numbers of the bindings that are set to the expression at a span."""
        return self.bindings.numbers_with(Binding._fields.index("value_start"), value)

    def scope_at(self, offset: int) -> int:
        """Return the number of the innermost scope around a byte."""
        number = self.scopes.count_below(offset + 1) - 1
        ends, parents = self.scopes.column(2), self.scopes.column(4)
        while number > 0 and ends[number] <= offset:
            number = parents[number]
        return number

    def scopes_around(self, offset: int) -> Iterator[tuple[int, Scope]]:
        """Yield the scopes that hold a byte, with their numbers, innermost first."""
        number = self.scope_at(offset)
        while number >= 0:
            scope = self.scopes[number]
            yield number, scope
            number = scope.parent

    def holder_of(self, scope: Scope) -> Scope:
        """The file holds itself, since broken code can leave a parameter outside any function."""
        return self.scopes[max(scope.parent, 0)]

    def function_of(self, scope: int) -> int:
        """Return the nearest scope of a function that is or holds a scope, or else 0."""
        kinds, parents = self.scopes.column(3), self.scopes.column(4)
        while scope > 0 and kinds[scope] != ScopeKind.FUNCTION:
            scope = parents[scope]
        return scope

    # Expressions

    def expressions_at(self, span: Span) -> list[Expression]:
        """Return the expressions with this very span, in the order of the query's patterns."""
        start, end = span
        if not self._expressions.has(end):
            return []
        numbers = range(self._expressions.count_below(end), self._expressions.count_below(end + 1))
        starts = self._expressions.column(1)
        return [self._expression(number) for number in numbers if starts[number] == start]

    def expression_at(self, span: Span, *operators: str) -> Expression | None:
        return next((e for e in self.expressions_at(span) if e.operator in operators), None)

    def expressions_of(self, operand: Span) -> Iterator[tuple[Expression, int]]:
        """Yield the expressions that have this operand, each with its position there."""
        firsts = self._expressions.column(3)
        for row in self._operands.numbers_with(0, operand):
            number = bisect_right(firsts, row) - 1
            yield self._expression(number), row - firsts[number]

    def expression_around(self, offset: int, *operators: str) -> Expression | None:
        """Return the innermost expression with such an operator around a byte, in its scope."""
        wanted = {self._words.index(each) for each in operators if each in self._words}
        first = self._expressions.count_below(offset + 1)
        limit = self._expressions.count_below(self.scopes[self.scope_at(offset)].end + 1)
        starts, found = (self._expressions.column(each)[first:limit] for each in (1, 2))
        for number, (start, operator) in enumerate(zip(starts, found, strict=True), first):
            if start <= offset and operator in wanted:
                last = self._expressions.count_below(self._expressions[number][0] + 1)
                ending_together = map(self._expression, range(number, last))
                holding = (e for e in ending_together if e.span[0] <= offset)
                return max((e for e in holding if e.operator in operators), key=lambda e: e.span)
        return None

    def call_of(self, name_end: int) -> Expression | None:
        """Return the call or construction whose callee has the name that ends at a byte."""
        row = self._callees.find(name_end)
        return self._expression(row[1]) if row else None

    def is_called(self, name_end: int) -> bool:
        row = self._callees.find(name_end)
        return row is not None and self._words[self._expressions[row[1]][2]] == CALL

    def label_of(self, value: Span) -> Label | None:
        return next(map(self.labels.__getitem__, self.labels.numbers_with(1, value)), None)

    def _expression(self, number: int) -> Expression:
        end, start, operator, first = self._expressions[number]
        is_last = number + 1 == len(self._expressions)
        last = len(self._operands) if is_last else self._expressions[number + 1][3]
        operands = tuple(map(self._operands.__getitem__, range(first, last)))
        return Expression(self._words[operator], (start, end), operands)

    def _unpacked(self, part: str) -> list[Any]:
        rows: list[Any] = msgpack.unpackb(self.parts[part]) if part in self.parts else []
        return rows


def link_key(relation: str, name: str) -> str:
    """Spell an index term.

    Relations: `base`, `import`, `alias`, `member`, `extends`, `package`, and `unnamed` for a member
    of an anonymous class.
    """
    return f"{relation}:{name}"


@cache
def _as_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
