"""What a query cannot say about a language: how its names are scoped and its types behave."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import Binding, BindingKind, Branch, Expression, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Link, Reason
from nib_indexer.resolve.syntax.arguments import Pairs, paired
from nib_indexer.resolve.syntax.library import Library, Protocol, load_library
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role
from nib_indexer.resolve.syntax.operators import Operators
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    NULL,
    OPAQUE,
    SELF,
    Callable,
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Parameter,
    Signature,
    Super,
    TypeVariable,
    Value,
    options_of,
)

IMPOSSIBLE = 1000
"""The cost of a conversion that there is not."""


class Test(NamedTuple):
    """A condition that mentions a subject, and whether it holds."""

    condition: Expression
    holds: bool
    subject: bytes


class TypeRules(Operators):
    """The defaults fit a plain, statically typed language. A subclass says where it differs."""

    # Scopes
    bare_members: ClassVar[Literal["never", "in_body", "always"]] = "never"
    """Where a type's members can be named without a receiver."""
    hoists: ClassVar[bool] = False
    """Whether a local covers its whole scope, or only what follows it."""
    redeclares: ClassVar[bool] = False
    """Whether declaring a local again in one scope only assigns to it."""
    sees_outer_modules: ClassVar[bool] = True
    """Whether a module that is written inside another has the names of that in scope."""
    methods_apart: ClassVar[bool] = False
    """Whether a method and a field may share a name, to be told apart by the call."""

    # Types
    is_dynamic: ClassVar[bool] = False
    """Whether a variable has the type of what was last assigned to it."""
    retypes: ClassVar[bool] = False
    """Whether that holds even for a variable whose type is written."""
    infers_type_arguments: ClassVar[bool] = False
    """Whether a variable's written type may leave some of its arguments to its value."""
    narrows: ClassVar[bool] = False
    """Whether a test changes the type of what it tests."""
    is_closed: ClassVar[bool] = False
    """Whether external code can hand us our own types only if we have handed them to it."""
    overloads: ClassVar[Literal["never", "first", "best"]] = "never"
    """`first`: they are one function with several signatures. `best`: they are different ones."""
    inherits_overloads: ClassVar[bool] = False
    overloads_by_label: ClassVar[bool] = False
    """Whether functions may differ by the names of their parameters alone."""
    has_extensions: ClassVar[bool] = False
    foreign_bases_hide: ClassVar[bool] = False
    """Whether an external base may have a member before a later base of ours has."""
    checks_arity: ClassVar[bool] = True
    """Whether a call with the wrong number of arguments cannot be meant."""
    has_implicit_parameter: ClassVar[bool] = False
    """Whether a lambda that names no parameter may take one."""

    # Words
    self_names: ClassVar[tuple[str, ...]] = ("this",)
    receiver_names: ClassVar[tuple[str, ...]] = ("this",)
    """A result that starts with one of these, and has its type, has the type of the receiver."""
    self_types: ClassVar[tuple[str, ...]] = ()
    super_names: ClassVar[tuple[str, ...]] = ("super",)
    null_names: ClassVar[tuple[str, ...]] = ("null",)
    inferred_types: ClassVar[tuple[str, ...]] = ()
    """Written in place of a type that is to be that of the value."""
    top_types: ClassVar[tuple[str, ...]] = ()
    """Types that say nothing of the members that a value has."""
    iterable_type: ClassVar[str] = "Iterable"
    """The library's type for all that a loop can run over."""
    covariant_types: ClassVar[tuple[str, ...]] = (ARRAY,)
    """Generic types of which overloads may differ by the argument alone."""
    memberless_bases: ClassVar[tuple[str, ...]] = ()
    """External bases that add nothing that a caller would name."""
    constructor_names: ClassVar[tuple[str, ...]] = ()
    """With none, constructors bear the name of their type."""
    protocol_methods: ClassVar[Mapping[Protocol, str]] = {}
    """How a type of the repository takes part in each protocol."""
    library_path: ClassVar[Path | None] = None

    @cached_property
    def library(self) -> Library:
        return load_library(self.library_path)

    # Values

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        """Return the value of `this`, `super` or their like."""
        own = self.engine.enclosing_type(file, offset)
        if word in self.self_types:
            return own and Class(own)
        if word in self.super_names:
            return Super(own) if isinstance(own, Instance) else None
        return own

    def literal(self, token: str) -> Value:
        """Return the value of a token that is no name."""
        return NULL if token in self.null_names else None

    def read(self, file: SourceFile, name: Span, value: Value) -> Value:
        """Correct the value of a name where it is written, as for a getter that is not called."""
        return value

    def unwritten_parameter(self, file: SourceFile, number: int) -> Value:
        """Return the value of a parameter that has no type, unless a lambda's context gives it."""
        binding = file.facts.bindings[number]
        is_receiver = binding.kind == BindingKind.RECEIVER
        return self.engine.enclosing_type(file, binding.offset) if is_receiver else None

    def rest_parameter(self, binding: Binding, written: Value) -> Value:
        """Return the value of a parameter that collects arguments, from its written type."""
        return Foreign(ARRAY, (written,))

    def rest_argument(self, written: Value, asker: SourceFile) -> Value:
        """Return what each of its arguments must be."""
        return written

    def initialised(self, file: SourceFile, number: int, value: Value) -> Value:
        """Complete the value that a binding starts with, where later code may settle its type."""
        return value

    def completed(self, written: Value, value: Value, asker: SourceFile) -> Value:
        """Return a written type, with the arguments that it leaves out taken from a value."""
        return written

    def variable(self, file: SourceFile, symbol: Symbol, value: Value) -> Value:
        """Correct the value of a variable or field that is not simply what it was set to."""
        owner = file.facts.parent_of(symbol)
        is_variant = symbol.kind == "constant" and owner is not None and owner.kind == "enum"
        return Instance(owner) if is_variant and owner else value

    def declared_result(self, file: SourceFile, function: Function, written: Value) -> Value:
        """Correct a result that is not simply as it is written."""
        return written

    def primary_constructor(self, instance: Value) -> tuple[Callable, ...]:
        """Return the constructor that the header of a type declares, if it does."""
        return ()

    def call_signatures(self, value: Value, asker: SourceFile) -> tuple[Callable, ...]:
        """Return the signatures by which a type says that its instances can be called."""
        return ()

    def functional(self, expected: Value, asker: SourceFile) -> tuple[Callable, ...]:
        """Return the signatures that a lambda may have where a type is expected."""
        if expected == OPAQUE:
            return (Signature((Parameter("", BindingKind.OPTIONAL, OPAQUE),) * 4, OPAQUE),)
        return () if isinstance(expected, Class) else self.engine.callables(expected, asker)

    def returned(self, file: SourceFile, function: Function, value: Value) -> Value:
        """Correct a result that is inferred from what a function returns."""
        return value

    def paired(
        self,
        file: SourceFile,
        call: Expression,
        parameters: Sequence[Parameter],
        *,
        is_strict: bool,
    ) -> Pairs | None:
        """Return which parameter each argument goes to. If strict, None if they do not fit."""
        return paired(file, call, parameters, is_strict=is_strict)

    def binds_receiver(self, function: Function, name: str) -> bool:
        """Whether a receiver parameter is filled by what the function was looked up in."""
        return function.receiver is not None and not isinstance(function.receiver, Class)

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        """Return the result of calling something external that the library does not describe."""
        if callee != OPAQUE and not (self.is_closed and isinstance(callee, External)):
            return None
        arguments = self.values(file, call.operands[1:])
        return OPAQUE if all(map(self.holds_nothing_of_ours, arguments)) else None

    def is_opaque(self, holder: Foreign, member: str) -> bool:
        """Whether a member that the library does not describe can hold nothing of ours."""
        return self.is_closed and self.holds_nothing_of_ours(holder)

    def holds_nothing_of_ours(self, value: Value) -> bool:
        return all(
            isinstance(each, External)
            or (isinstance(each, Foreign) and all(map(self.holds_nothing_of_ours, each.arguments)))
            for each in options_of(value)
        )

    # Types

    def foreign_type(self, name: str, arguments: tuple[Value, ...]) -> Value:
        """Return a value of an external type, given by its dotted name."""
        last = name.rpartition(".")[2]
        if last in self.null_names:
            return NULL
        known = self.library.types.get(last)
        return (
            None
            if last in self.top_types
            else Foreign(known.name if known else last, arguments, name)
        )

    def self_type(self, file: SourceFile, offset: int) -> Value:
        own = self.engine.enclosing_type(file, offset)
        return TypeVariable(SELF, own.type) if isinstance(own, Instance) else own

    def variable_as_type(self, file: SourceFile, number: int) -> Value:
        """Return the type that a variable stands for, where types are values."""
        return None

    def implicit_type_parameters(self, symbol: Symbol) -> tuple[TypeVariable, ...]:
        return ()

    def bound_of(self, variable: TypeVariable, written: Value) -> Value:
        return written

    def base(self, file: SourceFile, span: Span) -> Value:
        """A base may also be the class that a variable holds or a function gives."""
        if written := self.engine.type_of(file, span):
            return written
        computed = self.engine.value_of(file, span)
        return computed.instance if isinstance(computed, Class) else None

    def implicit_bases(self, owner: Symbol) -> tuple[Value, ...]:
        return ()

    def ancestors(self, instance: Instance, asker: SourceFile) -> Iterable[Value]:
        """Yield the ancestors of a type in the order of look-up. Of repeats, the last counts."""
        for base in self.engine.supertypes(instance):
            # A base that is a type parameter is known only once it has been substituted.
            yield from (
                (base,) if isinstance(base, TypeVariable) else self.engine.lineage(base, asker)
            )

    def dispatches(self, base: Symbol, override: Symbol) -> bool:
        """Whether a use of a member of a type may reach that of a subtype."""
        return "static" not in override.modifiers

    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        """Return the cost of passing a value as an unrelated type; None if that is not known."""
        return None

    def conforming(self, value: Value, generic: Value, asker: SourceFile) -> Value:
        """Return a value as an instance of a generic type that it fits without naming it."""
        if not (isinstance(generic, Foreign) and generic.name == self.iterable_type):
            return None
        return Foreign(generic.name, (self.engine.operate(value, Protocol.ELEMENT, asker),))

    def satisfies(self, concrete: Symbol, interface: Symbol) -> bool:
        """Whether a type can stand for an interface that it does not name."""
        return False

    def implicit_subtypes(self, interface: Symbol) -> Iterable[Link]:
        return ()

    def narrow(self, file: SourceFile, test: Test, value: Value) -> Value:
        """Apply a condition that is no test of a type, such as one of a discriminant."""
        return value

    def narrow_case(self, file: SourceFile, case: Branch, subject: bytes, value: Value) -> Value:
        """Apply a case of a switch on something else than the subject, such as its member."""
        return value

    def test_of(self, file: SourceFile, condition: Expression) -> tuple[Span, Value] | None:
        """Return what a condition tests and the type that this has if it holds."""
        if condition.operator != "is":
            return None
        return condition.operands[0], self.engine.type_of(file, condition.operands[1])

    # Members

    def operate(self, value: Instance, protocol: Protocol, asker: SourceFile) -> Value:
        """Return what a type of the repository gives for a protocol, if it takes part itself."""
        name = self.protocol_methods.get(protocol, "")
        return self.engine.invoked(value, name, asker) if name else None

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        """Correct a look-up in a type and its bases: extensions, generated members, delegation."""
        return found

    def member_at(
        self, file: SourceFile, receiver: Value, name: str, offset: int, role: Role
    ) -> Meaning:
        """Look up a member where it is written, since extensions differ from place to place."""
        return self.engine.member(receiver, name, file, role)

    def in_scope(
        self, file: SourceFile, scope: int, found: Meaning, name: str, offset: int, role: Role
    ) -> Meaning:
        """Correct what one scope gives for a bare name. With nothing, the search goes on."""
        return found

    def role_of(self, file: SourceFile, name: Span, role: Role) -> Role:
        """Correct what its place requires a name to be."""
        return role

    def special_meaning(self, file: SourceFile, name: Span) -> Meaning | None:
        """Return what a name means, if the language looks it up in a way of its own."""
        return None

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """Return what a label means, if it is no keyword argument and no key of a literal."""
        return UNKNOWN

    def refine(self, file: SourceFile, name: Span, found: Meaning) -> Meaning:
        """Choose among several definitions by what stands around a name."""
        return found

    def other_spellings(self, symbol: Symbol) -> Iterable[str]:
        """Yield the names that stand for a symbol by the language's rules, such as a getter's."""
        return ()

    def injections(self, file: SourceFile, symbol: Symbol) -> Iterable[tuple[int, Reason | None]]:
        """Yield the bytes at which a file has a framework hand it a symbol, each with any doubt."""
        return ()

    def can_label(self, file: SourceFile, label: Span, symbol: Symbol) -> bool:
        """Whether a label of which nothing is known may name a symbol."""
        return symbol.kind == "field" and not self.is_dynamic

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        """Whether a use of which nothing is known has the right form for a symbol."""
        return not (self.methods_apart and use.kind == "call" and symbol.kind == "field")

    def has_fixed_arity(self, file: SourceFile, function: Symbol) -> bool:
        """Whether a function takes just the arguments that its header says."""
        return bool(file.language and file.language.resolves)
