"""The rows in which facts keep a skeleton of the syntax tree.

They are byte spans that say "this is a call of that", "this name is a member of that". Nothing is
evaluated until a question is asked, and no text is kept that the file itself holds.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

Span = tuple[int, int]


class ScopeKind(IntEnum):
    MODULE = 0
    TYPE = 1
    FUNCTION = 2
    """Also a lambda, or the type of a function."""
    BLOCK = 3
    OBJECT = 4
    """A literal or a type that has members and no name."""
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
    owner_end: int
    result_start: int
    result_end: int

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def owner(self) -> Span | None:
        """The type that this adds members to from outside, as a Rust `impl` does."""
        return (self.owner_start, self.owner_end) if self.owner_end else None

    @property
    def result(self) -> Span | None:
        """The type that a function declares as its result."""
        return (self.result_start, self.result_end) if self.result_end else None


class BindingKind(IntEnum):
    SYMBOL = 0
    ATTRIBUTE = 1
    """A field that a method sets, as `self.x = 1` does."""
    DETACHED = 2
    """A member that is written outside its type, and so is in no scope."""
    LOCAL = 3
    ASSIGNED = 4
    """A new value for a variable that is declared elsewhere."""
    TYPE_PARAMETER = 5
    OUTER = 6
    """Says that a name belongs to a scope further out, as `global` does."""
    EXPORT = 7
    """A name that stands for its value to outsiders: `export default`, a key of an object."""
    PARAMETER = 8
    OPTIONAL = 9
    REST = 10
    """Takes any number of arguments by position."""
    KEYWORDS = 11
    """Takes any number of arguments by name."""
    RECEIVER = 12


class Binding(NamedTuple):
    """A place where a name gets a meaning. Binding n of a file belongs to its symbol n, if any.

    A parameter that is a pattern, or only a type, is bound to the empty name.
    """

    offset: int
    kind: int
    scope: int
    type_start: int
    type_end: int
    value_start: int
    value_end: int

    @property
    def type(self) -> Span | None:
        return (self.type_start, self.type_end) if self.type_end else None

    @property
    def value(self) -> Span | None:
        return (self.value_start, self.value_end) if self.value_end else None

    @property
    def is_parameter(self) -> bool:
        return self.kind >= BindingKind.PARAMETER


class Member(NamedTuple):
    """A name that is looked up in a receiver, not in a scope."""

    start: int
    receiver_start: int
    receiver_end: int

    @property
    def receiver(self) -> Span:
        return self.receiver_start, self.receiver_end


class Label(NamedTuple):
    """A keyword argument or a key: it names a part of the call, literal or pattern around it."""

    start: int
    value_start: int
    value_end: int


class Expression(NamedTuple):
    """A value, a type or a pattern that is made of others. The query names its operator."""

    operator: str
    span: Span
    operands: tuple[Span, ...]


CALL = "call"
"""The operator whose operands are a callee and its arguments."""
CONSTRUCTION = "construction"
"""The same for a type that is instantiated without being called, as in C++'s `Timer t(1)`."""
TOKENS = "tokens"
"""Covers code that has not been parsed, such as the body of a macro."""
TYPE_ARGUMENTS = "type_arguments"
"""Shares the span of a call that spells them apart from its callee."""


class BranchKind(IntEnum):
    MAYBE = 0
    LOOP = 1
    THEN = 2
    ELSE = 3


class Branch(NamedTuple):
    """Code that may not run, with what is known wherever it does.

    With a type, the condition is a value that has this type there, as in a case of a type switch.
    """

    start: int
    end: int
    kind: int
    condition_start: int
    condition_end: int
    type_start: int
    type_end: int

    @property
    def condition(self) -> Span | None:
        return (self.condition_start, self.condition_end) if self.condition_end else None

    @property
    def type(self) -> Span | None:
        return (self.type_start, self.type_end) if self.type_end else None

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


class Mark(NamedTuple):
    """An expression with a role in a scope: a base of a type, or what a function returns."""

    start: int
    end: int
    scope: int

    @property
    def span(self) -> Span:
        return self.start, self.end
