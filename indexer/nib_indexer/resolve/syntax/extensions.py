"""What languages share that have extension methods and primary constructors."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from nib_indexer.model.facts import CALLABLE_KINDS, Symbol
from nib_indexer.model.skeleton import TYPE_ARGUMENTS, BindingKind, Expression, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.arguments import paired, value_span
from nib_indexer.resolve.syntax.meaning import ForeignMember, Meaning, Role
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.rules import IMPOSSIBLE, TypeRules
from nib_indexer.resolve.syntax.values import (
    NULL,
    OPAQUE,
    Callable,
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Local,
    Module,
    Overloads,
    Signature,
    TypeVariable,
    Value,
    options_of,
    union,
)

ROOT = Foreign("Object")
_NUMERIC = 5
_TO_ROOT = 40


class ExtensibleTypes(TypeRules, ABC):
    """An extension is a function with a receiver parameter. The library's root is `Object`."""

    bare_members = "always"
    is_closed = True
    overloads = "best"
    inherits_overloads = True
    has_extensions = True
    numeric_types: ClassVar[tuple[str, ...]] = ()
    """Those that convert to each other unasked."""
    final_types: ClassVar[tuple[str, ...]] = ()
    """External types that have no subtypes."""

    def noted(self, symbol: Symbol, operator: str) -> tuple[Value, ...]:
        """Return the types that a query has tied to the name of a symbol by an operator."""
        return self.types(self.engine.file(symbol.path), self._notes(symbol, operator))

    def noted_words(self, symbol: Symbol, operator: str) -> list[str]:
        return [self.engine.file(symbol.path).span(*e) for e in self._notes(symbol, operator)]

    def _notes(self, symbol: Symbol, operator: str) -> list[Span]:
        name = symbol.name_start, symbol.name_start + len(symbol.name.encode())
        notes = self.index.facts(symbol.path).expressions_at(name)
        return [span for note in notes if note.operator == operator for span in note.operands]

    def value_either(self, file: SourceFile, node: Expression) -> Value:
        """Branches have one type between them: the nearest that they all share."""
        options = options_of(union(self.values(file, node.operands)))
        for shared in self.engine.lineage(options[0], file) if len(options) > 1 else ():
            if shared and all(self.engine.upcast(each, shared, file) for each in options):
                return shared
        return union(options)

    # Extensions

    @abstractmethod
    def is_in_force(self, file: SourceFile, extension: Symbol, offset: int) -> bool:
        """Whether the scopes and imports around a byte bring in an extension."""

    def extensions_named(self, file: SourceFile, name: str) -> Iterable[Symbol]:
        return self._extensions(name, self.index.language_of(file.path))

    def extended_type(self, symbol: Symbol) -> Value:
        """Return the type that a symbol extends; None if it is no extension."""
        if written := self.noted(symbol, "extends"):
            return written[0] or OPAQUE
        if symbol.kind not in CALLABLE_KINDS:
            return None
        first = self.engine.parameters(self.engine.function_of(symbol))[:1]
        return next((e.type or OPAQUE for e in first if e.kind == BindingKind.RECEIVER), None)

    def member_at(
        self, file: SourceFile, receiver: Value, name: str, offset: int, role: Role
    ) -> Meaning:
        found = self.engine.member(receiver, name, file, role)
        if role == Role.TYPE or receiver is None or isinstance(receiver, Module):
            return found
        return self.extended(file, found, receiver, name, offset, role)

    def extended(
        self, file: SourceFile, found: Meaning, receiver: Value, name: str, offset: int, role: Role
    ) -> Meaning:
        """Add to the members of a receiver the extensions that fit it."""
        is_called = role == Role.CALLEE
        if any(each.kind not in CALLABLE_KINDS for each in found.symbols):
            return found
        if not is_called and found.is_external and self.is_declared(found):
            return found
        receiver = OPAQUE if isinstance(receiver, External) else receiver
        costs = {
            each: self._fit(receiver, self.extended_type(each), file)
            for each in self.extensions_named(file, name)
            if is_called == (each.kind in CALLABLE_KINDS) or not self.methods_apart
            if self.is_in_force(file, each, offset)
        }
        fitting = tuple(each for each, cost in costs.items() if (cost or 0) < IMPOSSIBLE)
        if found.is_external and (call := file.facts.call_of(offset + len(name.encode()))):
            # What no extension takes is a call of a member that we have no description of.
            offered = (Meaning((each,), receiver=receiver) for each in fitting)
            fitting = tuple(each.symbols[0] for each in offered if self.accepts(file, call, each))
        if not fitting:
            is_missing = (
                is_called and not (found or found.reason) and self._is_whole(receiver, file)
            )
            # It compiles, so a library extends the type.
            return Meaning((ForeignMember(name),)) if is_missing else found
        members = found.definitions if self.is_declared(found) and is_called else ()
        if not is_called:  # With no arguments to choose by, the nearest type decides.
            known = [cost for each in fitting if (cost := costs[each]) is not None]
            fitting = tuple(e for e in fitting if not known or costs[e] == min(known))
        elif members and not file.facts.members.has(offset):  # Another receiver may have the name.
            fitting = tuple(each for each in fitting if costs[each] is not None)
        extended = Meaning((*members, *fitting), receiver=receiver)
        is_sure = members or any(costs[each] is not None for each in fitting)
        return extended if is_sure else extended.doubted(Doubt.UNKNOWN_EXTENDED, name)

    def is_declared(self, found: Meaning) -> bool:
        """Whether a member is known to be there, and not only assumed of an external type."""
        return any(
            not isinstance(each, External)
            or (isinstance(each, ForeignMember) and each.value not in (None, OPAQUE))
            for each in found.definitions
        )

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        if self.is_declared(found) or not self.library.has_member(ROOT.name, name):
            return found
        return Meaning((self.engine.in_library(ROOT, name, receiver, asker) or External(name),))

    @memoised(())
    def _extensions(self, name: str, language: object) -> tuple[Symbol, ...]:
        return tuple(
            each
            for each in self.index.definitions(name)
            if "extension" in each.modifiers and self.index.language_of(each.path) is language
        )

    def _is_whole(self, receiver: Value, asker: SourceFile) -> bool:
        """A generator may add to a partial type, and a broken file may hide a member."""
        lineage = self.engine.lineage(receiver, asker)
        ours = [each.type for each in lineage if isinstance(each, Instance)]
        # Where a test changes a type, one that we do not follow may have led to a subtype.
        return bool(ours) and not (
            self.narrows
            or any("partial" in e.modifiers or self.engine.file(e.path).has_errors for e in ours)
        )

    def _fit(self, receiver: Value, extended: Value, asker: SourceFile) -> int | None:
        if extended == ROOT or (
            isinstance(extended, TypeVariable) and not self.engine.bound_of(extended)
        ):
            return _TO_ROOT
        if extended == OPAQUE:  # Its type could not be read.
            return None
        if receiver == OPAQUE and isinstance(extended, Instance):
            return IMPOSSIBLE
        return self.engine.conversion(receiver, extended, asker)

    # Primary constructors

    def primary_constructor(self, instance: Value) -> tuple[Callable, ...]:
        if not isinstance(instance, Instance):
            return ()
        variables = self.engine.type_parameters(instance.type)
        known = tuple(zip(variables, instance.arguments, strict=False))
        header = self.engine.function_of(instance.type)
        is_declared = "primary" in instance.type.modifiers or self.engine.parameters(header)
        return (Function(header.path, header.scope, known),) if is_declared else ()

    def header_parameter(self, file: SourceFile, scope: int, name: str) -> Meaning:
        """Return a parameter of the primary constructor of a type."""
        found = self.engine.bound_in(file, scope, name).definitions
        return Meaning(tuple(each for each in found if isinstance(each, Local)))

    def component(self, whole: Value, position: int, asker: SourceFile) -> Value:
        """Return the property that a parameter of the primary constructor declares."""
        for header in self.primary_constructor(whole):
            for parameter in self.engine.parameters(header)[position : position + 1]:
                return self.engine.member_value(whole, parameter.name, asker, Role.ANY)
        return None

    # Conversions

    def accepts(self, file: SourceFile, call: Expression, callee: Meaning) -> bool:
        """Whether a call may be of a definition: nothing about its arguments says otherwise."""
        value = self.engine.value_of_meaning(callee._replace(reason=None))
        if not (functions := self.engine.callables(value, file)):
            return value is None or isinstance(value, Class | External) or value == OPAQUE
        is_variable = not isinstance(value, Class) and not isinstance(value, Function | Overloads)
        return (is_variable and not callee.is_external) or any(
            self.takes(file, call, each) for each in functions
        )

    def takes(self, file: SourceFile, call: Expression, function: Callable) -> bool:
        written = file.facts.expression_at(call.span, TYPE_ARGUMENTS)
        symbol = self.engine.symbol_of(function) if written else None
        if symbol and symbol.kind in CALLABLE_KINDS and not self.engine.type_parameters(symbol):
            owner = self.engine.owner(symbol)
            if not (owner and symbol.name in (owner.name, *self.constructor_names)):
                return False  # Only a constructor takes type arguments that it does not declare.
        pairs = paired(file, call, self.engine.parameters(function), is_strict=True)
        costs = (
            self.engine.conversion(
                self.engine.value_of(file, value_span(file, span)), to.type, file
            )
            for span, to in pairs or ()
        )
        return pairs is not None and all((cost or 0) < IMPOSSIBLE for cost in costs)

    def converts(self, value: Value) -> bool:
        """Whether the repository declares conversions from or to the type of a value."""
        return False

    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        if wanted == ROOT:
            return _TO_ROOT
        if actual == NULL or self.converts(actual) or self.converts(wanted):
            return None
        is_function = isinstance(actual, Function | Signature | Overloads)
        if is_function or isinstance(wanted, Function | Signature):
            return self._function_conversion(actual, wanted, asker)
        own, to = (each.name if isinstance(each, Foreign) else "" for each in (actual, wanted))
        if own in self.numeric_types and to in self.numeric_types:
            return _NUMERIC
        lineage = self.engine.lineage(actual, asker)
        if None in lineage or isinstance(actual, Class | External):
            return None
        if isinstance(wanted, Instance) or to in (*self.final_types, *self.numeric_types):
            return IMPOSSIBLE
        foreign = [each.name for each in lineage if isinstance(each, Foreign)]
        is_known = all(each in self.library.types for each in (*foreign, to))
        return IMPOSSIBLE if is_known or not foreign else None

    def _function_conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        given, expected = self.engine.callables(actual, asker), self.functional(wanted, asker)
        if given and expected:
            counts = {len(self.engine.parameters(each)) for each in expected}
            fits = any(len(self.engine.parameters(each)) in counts for each in given)
            return 1 if fits else None
        other = wanted if given else actual
        is_known = isinstance(other, Foreign) and other.name in self.library.types
        return IMPOSSIBLE if is_known or isinstance(other, Instance) else None
