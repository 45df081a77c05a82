"""What is known about one file from its bytes alone.

Beside symbols and imports, the facts are a skeleton of the syntax tree: byte spans that say
"this is a call of that", "this name is a member of that". Nothing is evaluated until a question
is asked, and no text is kept that the file itself holds.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import count
from operator import itemgetter
from typing import Any, NamedTuple

import msgpack

from nib_indexer.base.table import Strings, Table, pack_strings, pack_table

TYPE_KINDS = frozenset({"class", "interface", "struct", "union", "enum", "trait", "type"})
CALLABLE_KINDS = frozenset({"function", "method", "macro"})
VARIABLE_KINDS = frozenset({"variable", "constant", "field"})

_PATH_SEPARATOR = re.compile(r"::|[./<]")
_SUFFIX = re.compile(r"[mc]?js|[jt]sx?|[ch](?:c|h|pp|xx)?|inl")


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


class ScopeKind(IntEnum):
    MODULE = 0
    TYPE = 1
    FUNCTION = 2
    BLOCK = 3
    OBJECT = 4
    GENERIC = 5
    """Holds only type parameters, for the one definition inside it."""


class Scope(NamedTuple):
    start: int
    body: int
    end: int
    kind: int
    parent: int
    symbol: int
    owner_start: int
    """The span of the type that this adds members to from outside, as a Rust `impl` does."""
    owner_end: int


class BindingKind(IntEnum):
    SYMBOL = 0
    ATTRIBUTE = 1
    DETACHED = 2
    """A member that is written outside its type, and so is in no scope."""
    LOCAL = 3
    ELEMENT = 4
    """A loop variable; its value is what the loop runs over."""
    PARAMETER = 5
    TYPE_PARAMETER = 6
    OUTER = 7
    """Python's `global` and `nonlocal`."""
    EXPORT = 8
    """A name that stands for its value to outsiders: `export default`, a key of an object."""
    ENTERED = 9
    """The target of a `with`; its value is the context manager."""


class Binding(NamedTuple):
    """A place where a name gets a meaning. Binding n of a file belongs to its symbol n, if any."""

    offset: int
    kind: int
    scope: int
    type_start: int
    type_end: int
    value_start: int
    value_end: int


class Name(NamedTuple):
    start: int
    end: int


class Member(NamedTuple):
    """A name that is looked up in a receiver, not in a scope."""

    start: int
    receiver_start: int
    receiver_end: int

    @property
    def is_label(self) -> bool:
        """A keyword argument has no receiver: it names a part of the call around it."""
        return self.receiver_end == 0


class Operator(IntEnum):
    CALL = 0
    SAME = 1
    """Has its operand's type, for our purposes: brackets, `await`, `&x`, `x?`."""
    ITEM = 2
    CAST = 3
    """An instance of the type that the operand spells."""


class Expression(NamedTuple):
    end: int
    start: int
    operator: int
    operand_start: int
    operand_end: int


class Mark(NamedTuple):
    """An expression with a role in a scope: a base of a type, or what a function returns."""

    start: int
    end: int
    scope: int


Rows = list[tuple[int, ...]]

_CALL = Operator.CALL.value
_SYMBOL_START = 7
"""The column of `Symbol.start` in a packed symbol."""


@dataclass
class Draft:
    """Facts while they are being gathered. Rows follow the named tuples above."""

    has_errors: bool = False
    package: str = ""
    link_keys: set[str] = field(default_factory=set)
    symbols: list[Symbol] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    bound_names: list[str] = field(default_factory=list)
    bindings: Rows = field(default_factory=list)
    scopes: Rows = field(default_factory=list)
    names: Rows = field(default_factory=list)
    prose_borders: Rows = field(default_factory=list)
    type_names: Rows = field(default_factory=list)
    members: Rows = field(default_factory=list)
    expressions: Rows = field(default_factory=list)
    bases: Rows = field(default_factory=list)
    returns: Rows = field(default_factory=list)
    import_spans: Rows = field(default_factory=list)

    def finish(self, path: str) -> Facts:
        kinds: dict[str, int] = {}
        # A table holds no negative number, or it would need cells of twice the size.
        symbols = [
            (kinds.setdefault(each.kind, len(kinds)), each.parent + 1, *each[5:8], *each[9:])
            for each in self.symbols
        ]
        places = sorted(zip(map(itemgetter(0), self.bindings), count()))
        callee_ends = sorted([row[4:] for row in self.expressions if row[2] == _CALL])
        tables: tuple[Collection[Sequence[int]], ...] = (
            *(symbols, self.bindings, places, self.scopes, self.names, self.prose_borders),
            *(
                self.type_names,
                self.members,
                self.expressions,
                callee_ends,
                self.bases,
                self.returns,
            ),
            self.import_spans,
        )
        parts = (
            self.has_errors,
            self.package,
            tuple(kinds),
            pack_strings(self.bound_names),
            pack_strings([symbol.qualified for symbol in self.symbols]),
            msgpack.packb(self.imports),
            msgpack.packb(sorted(self.link_keys)),
            *map(pack_table, tables),
        )
        facts = Facts(path, parts)
        facts.symbols, facts.imports = self.symbols, self.imports
        return facts


class Facts:
    """One file's facts. Opening them is cheap: nothing is decoded until it is read."""

    def __init__(self, path: str, parts: tuple[Any, ...]) -> None:
        self.path = path
        self._parts = parts
        self.has_errors: bool = parts[0]
        self.package: str = parts[1]
        self._kinds: tuple[str, ...] = parts[2]
        self._bound_names, self._qualified_names = map(Strings, parts[3:5])
        self._imports, self._link_keys = parts[5:7]
        tables = iter(parts[7:])
        self._symbols = Table(next(tables), tuple)
        self.symbol_count = len(self._symbols)
        self.bindings = Table(next(tables), Binding)
        self._binding_places = Table(next(tables), tuple)
        self.scopes = Table(next(tables), Scope)
        self.names = Table(next(tables), Name)
        self.prose_borders = Table(next(tables), tuple)
        self.type_names = Table(next(tables), tuple)
        self.members = Table(next(tables), Member)
        self.expressions = Table(next(tables), Expression)
        self.callee_ends = Table(next(tables), tuple)
        self.bases = Table(next(tables), Mark)
        self.returns = Table(next(tables), Mark)
        self.import_spans = Table(next(tables), Name)

    @classmethod
    def empty(cls, path: str) -> Facts:
        return cls(path, _NOTHING)

    @classmethod
    def unpack(cls, path: str, blob: bytes) -> Facts:
        return cls(path, msgpack.unpackb(blob, use_list=False))

    def pack(self) -> bytes:
        blob: bytes = msgpack.packb(self._parts)
        return blob

    @property
    def is_parsed(self) -> bool:
        return len(self.scopes) > 0

    @cached_property
    def symbols(self) -> list[Symbol]:
        return [self.symbol(number) for number in range(self.symbol_count)]

    @cached_property
    def imports(self) -> list[Import]:
        return list(map(Import._make, msgpack.unpackb(self._imports)))

    def symbol(self, number: int) -> Symbol:
        kind, parent, first, line, last, is_declaration, is_attribute, *offsets = self._symbols[
            number
        ]
        names = self._bound_names[number], self._qualified_names[number], self._kinds[kind]
        place = first, line, last, parent - 1, is_declaration > 0, is_attribute > 0
        return Symbol._make((self.path, number, *names, *place, *offsets))

    def parent_of(self, symbol: Symbol) -> Symbol | None:
        return self.symbol(symbol.parent) if symbol.parent >= 0 else None

    def last_symbol_from(self, offset: int) -> int:
        """Return the number of the last symbol that starts at or before a byte, or -1."""
        return bisect_right(self._symbols.column(_SYMBOL_START), offset) - 1

    def bound_name(self, number: int) -> str:
        return self._bound_names[number]

    def symbols_named(self, name: str) -> list[Symbol]:
        return [self.symbol(n) for n in self.bindings_of(name) if n < self.symbol_count]

    def bindings_of(self, name: str) -> list[int]:
        """Return the numbers of the bindings of `name`: those of symbols, then the others."""
        return self._bound_names.numbers_of(name)

    def bindings_at(self, offset: int) -> list[int]:
        """Return the numbers of the bindings whose name starts at a byte."""
        places = self._binding_places
        return [n for _, n in places.between(offset, offset + 1)] if places.has(offset) else []

    def scope_at(self, offset: int) -> int:
        """Return the number of the innermost scope around a byte."""
        number = self.scopes.count_below(offset + 1) - 1
        ends, parents = self.scopes.column(2), self.scopes.column(4)
        while number > 0 and ends[number] <= offset:
            number = parents[number]
        return number

    def defined_names(self) -> set[str]:
        return {symbol.name for symbol in self.symbols}

    def link_keys(self) -> set[str]:
        """Return the terms by which other files' questions find this one (see `link_key`)."""
        return set(msgpack.unpackb(self._link_keys))


def link_key(relation: str, name: str) -> str:
    """Spell an index term.

    Relations: `base`, `import`, `alias`, `member`, `extends`, `package`, and `unnamed` for a member
    of an anonymous class.
    """
    return f"{relation}:{name}"


_NOTHING = Draft().finish("")._parts
