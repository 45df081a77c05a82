"""The questions into which resolution falls.

They answer each other: a name's meaning needs its receiver's value, which needs the meanings of
other names. Listing them here lets each be answered in a file of its own, and lets a language's
rules ask them, with no circle of imports. Each answers only what it can prove.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

from nib_indexer.model.facts import Symbol
from nib_indexer.model.ids import SymbolId
from nib_indexer.model.index import Index
from nib_indexer.model.skeleton import Expression, Scope, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.library import Library, Protocol
from nib_indexer.resolve.syntax.meaning import Definition, ForeignMember, Meaning, Role
from nib_indexer.resolve.syntax.memo import Memo
from nib_indexer.resolve.syntax.values import (
    Callable,
    Function,
    Instance,
    Local,
    Parameter,
    TypeVariable,
    Value,
)

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.modules import ModuleSystem

Inferred = dict[TypeVariable, Value]


class Queries(ABC):
    index: Index
    memo: Memo

    @abstractmethod
    def file(self, path: str) -> SourceFile: ...

    @abstractmethod
    def modules(self, file: SourceFile) -> ModuleSystem: ...

    @abstractmethod
    def library(self, asker: SourceFile) -> Library: ...

    @abstractmethod
    def identity(self, symbol: Symbol) -> SymbolId: ...

    # scopes.py

    @abstractmethod
    def look_up(self, file: SourceFile, name: str, offset: int, role: Role) -> Meaning:
        """Return what `name` would mean if it were written, with no receiver, at `offset`."""

    @abstractmethod
    def bound_in(self, file: SourceFile, scope: int, name: str) -> Meaning:
        """Return what a scope holds under `name`, as seen from outside."""

    @abstractmethod
    def type_of_scope(self, file: SourceFile, scope: Scope) -> Value:
        """Return an instance of the type whose members a scope defines, if it does."""

    @abstractmethod
    def enclosing_type(self, file: SourceFile, offset: int) -> Value:
        """Return an instance of the nearest type around a byte."""

    # names.py

    @abstractmethod
    def candidates(self, file: SourceFile, name: Span) -> Meaning:
        """Return what the name at a span stands for, with all of its overloads."""

    @abstractmethod
    def meaning(self, file: SourceFile, name: Span) -> Meaning:
        """Return what the name at a span stands for."""

    @abstractmethod
    def import_in(self, file: SourceFile, span: Span) -> Meaning:
        """Return the module that an expression such as `require("a")` loads."""

    @abstractmethod
    def label_meaning(self, file: SourceFile, label: Span) -> Meaning:
        """Return the parameter or member that a keyword argument or a key names."""

    @abstractmethod
    def fit(self, file: SourceFile, meaning: Meaning, role: Role) -> Meaning:
        """Of a type and a value, or a method and a field, with one name, keep the one meant."""

    # members.py

    @abstractmethod
    def member(self, receiver: Value, name: str, asker: SourceFile, role: Role) -> Meaning: ...

    @abstractmethod
    def member_value(self, receiver: Value, name: str, asker: SourceFile, role: Role) -> Value: ...

    @abstractmethod
    def value_of_any(self, found: list[Meaning]) -> Value:
        """Return the value of a member, from what it means on each option of its receiver."""

    @abstractmethod
    def own_member(self, owner: Symbol, name: str) -> Meaning:
        """Return the members that a type has itself, wherever they are written."""

    @abstractmethod
    def in_library(
        self, ancestor: Value, name: str, receiver: Value, asker: SourceFile
    ) -> ForeignMember | None:
        """Return a member that the library describes for one ancestor of a receiver."""

    @abstractmethod
    def owner(self, member: Symbol) -> Symbol | None:
        """Return the type of which a symbol is a member."""

    @abstractmethod
    def operate(self, value: Value, protocol: Protocol, asker: SourceFile) -> Value:
        """Return what comes of indexing, iterating, awaiting or dereferencing a value."""

    @abstractmethod
    def invoked(self, receiver: Value, name: str, asker: SourceFile) -> Value:
        """Return the result of a method that syntax calls with no arguments of note."""

    # inheritance.py

    @abstractmethod
    def type_parameters(self, symbol: Symbol) -> tuple[TypeVariable, ...]: ...

    @abstractmethod
    def own_instance(self, owner: Symbol) -> Instance:
        """Return an instance of a type as its own code sees it, with its type parameters."""

    @abstractmethod
    def written_bases(self, owner: Symbol) -> Iterator[tuple[SourceFile, Span]]: ...

    @abstractmethod
    def supertypes(self, instance: Instance) -> tuple[Value, ...]:
        """Return an instance of each direct base, or None where that is not known."""

    @abstractmethod
    def lineage(self, value: Value, asker: SourceFile) -> tuple[Value, ...]:
        """Return a value as its own type and then as each ancestor, in the order of look-up."""

    @abstractmethod
    def upcast(self, value: Value, wanted: Value, asker: SourceFile) -> Value:
        """Return a value as an instance of the type of `wanted`, if it is one."""

    @abstractmethod
    def substitution(self, receiver: Value, member: Symbol) -> Inferred:
        """Return what the type variables around a member stand for on a receiver."""

    # types.py

    @abstractmethod
    def type_of(self, file: SourceFile, span: Span) -> Value:
        """Return a value of the type that is written at a span."""

    @abstractmethod
    def written_out(self, file: SourceFile, span: Span) -> Value:
        """Return the object, function or type whose scope has this very span."""

    @abstractmethod
    def as_type(self, meaning: Meaning, asker: SourceFile) -> Value:
        """Return a value of the type that a name stands for."""

    @abstractmethod
    def type_defined_by(self, definition: Definition) -> Value: ...

    @abstractmethod
    def applied(self, file: SourceFile, generic: Span, arguments: tuple[Value, ...]) -> Value:
        """Return a value of a generic type with these arguments."""

    @abstractmethod
    def bound_of(self, variable: TypeVariable) -> Value: ...

    # expressions.py

    @abstractmethod
    def value_of(self, file: SourceFile, span: Span) -> Value: ...

    @abstractmethod
    def value_of_meaning(self, meaning: Meaning) -> Value: ...

    @abstractmethod
    def value_of_definition(self, definition: Definition) -> Value: ...

    @abstractmethod
    def value_of_binding(self, file: SourceFile, number: int) -> Value:
        """Return what one binding gives its name: its written type, or else its value."""

    # flow.py

    @abstractmethod
    def assignments(self, file: SourceFile, variable: Symbol | Local) -> tuple[int, ...]:
        """Return the bindings that give a variable new values without defining it."""

    @abstractmethod
    def value_at(self, file: SourceFile, use: Span, meaning: Meaning) -> Value:
        """Return the value of a variable at a use, from the assignments that can reach it."""

    @abstractmethod
    def narrowed(self, file: SourceFile, subject: Span, value: Value, since: int) -> Value:
        """Apply what the tests between `since` and an expression say of it."""

    # context.py

    @abstractmethod
    def incoming(self, file: SourceFile, span: Span) -> Value:
        """Return what flows into a pattern, or what the context expects of an expression."""

    @abstractmethod
    def expected_function(self, function: Function) -> Callable | None:
        """Return the type of function that the context of a lambda expects."""

    # functions.py

    @abstractmethod
    def callables(self, value: Value, asker: SourceFile) -> tuple[Callable, ...]:
        """Return what may run when a value is called."""

    @abstractmethod
    def function_of(self, symbol: Symbol) -> Function: ...

    @abstractmethod
    def symbol_of(self, function: Callable) -> Symbol | None: ...

    @abstractmethod
    def parameters(self, function: Callable) -> tuple[Parameter, ...]:
        """Return what a call must pass, with types as written."""

    @abstractmethod
    def result(self, function: Callable) -> Value:
        """Return the result as it is written or, failing that, as it is always returned."""

    @abstractmethod
    def shape(self, function: Symbol, receiver: Value) -> tuple[str, ...]:
        """Spell the types of a function's parameters, as they are on a receiver."""

    @abstractmethod
    def constructors(self, instance: Value, asker: SourceFile) -> Meaning: ...

    # calls.py

    @abstractmethod
    def applicable(self, file: SourceFile, call: Expression) -> tuple[Callable, ...]:
        """Return the functions that a call may run, having chosen among overloads."""

    @abstractmethod
    def result_of_call(self, file: SourceFile, call: Expression) -> Value: ...

    @abstractmethod
    def expected_argument(self, file: SourceFile, call: Expression, given: Span) -> Value: ...

    # generics.py

    @abstractmethod
    def unify(self, written: Value, actual: Value, inferred: Inferred, asker: SourceFile) -> None:
        """Add to `inferred` what the variables in a written type must be to fit a value."""

    @abstractmethod
    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        """Return how far a value is from a type: 0 if it is of it, None if that is not known."""
