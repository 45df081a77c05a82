"""How Scala's names are scoped and its types behave."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from nib_indexer.languages.jvm import accessors
from nib_indexer.languages.jvm.guests import GuestTypes
from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import CALL, BindingKind, Expression, ScopeKind, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role
from nib_indexer.resolve.syntax.values import (
    Class,
    Foreign,
    Function,
    Instance,
    Overloads,
    Signature,
    Value,
    argument,
    substitute,
)


class ScalaTypes(GuestTypes):
    self_names = ("this", "_")
    constructor_names = ("this",)
    copied_modifier = "case"
    protocol_methods = {Protocol.CALLED: "apply"}  # noqa: RUF012
    library_path = Path(__file__).with_name("library.txt")

    # Values

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        return self._argument(file, offset) if word == "_" else super().keyword(file, word, offset)

    def read(self, file: SourceFile, name: Span, value: Value) -> Value:
        """A method that needs no arguments is called by naming it."""
        if isinstance(value, Function | Overloads | Signature):
            for each in self.engine.callables(value, file):
                taken = self.engine.parameters(each)
                if self._is_applied(file, name, each, bool(taken)) and all(
                    parameter.kind == BindingKind.OPTIONAL for parameter in taken
                ):
                    return self.settled_result(each)
        return super().read(file, name, value)

    def value_curried(self, file: SourceFile, node: Expression) -> Value:
        """`f(a)(b)` is one call if `f` has parameters left, and else applies a result."""
        inner, whole = (file.facts.expression_at(e, CALL) for e in (node.operands[0], node.span))
        if inner is None or whole is None:
            return None
        counts = (len(self.engine.parameters(e)) for e in self.engine.applicable(file, inner))
        if any(count >= len(whole.operands) - 1 for count in counts):
            return self.engine.result_of_call(file, whole)
        applied = self.engine.callables(self.engine.value_of(file, inner.span), file)
        return self.settled_result(applied[0]) if applied else None

    def value_apply(self, file: SourceFile, node: Expression) -> Value:
        name, written = file.name_at(node.operands[0]), self.types(file, node.operands[1:])
        if name and file.span(*name) == "asInstanceOf":
            return written[0] if written else None
        value = super().value_apply(file, node)
        is_ours = not all(map(self.holds_nothing_of_ours, written))
        return None if is_ours and self.holds_nothing_of_ours(value) else value

    def value_string(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("String")

    def incoming_matched(self, file: SourceFile, node: Expression, position: int) -> Value:
        """The cases of `xs.map { case ... }` match the argument."""
        return self._argument(file, node.span[0])

    def incoming_unapply(self, file: SourceFile, node: Expression, position: int) -> Value:
        if not position:
            return None
        named = self.engine.type_of(file, node.operands[0])
        if isinstance(named, Instance):
            return (
                self.component(named, position - 1, file)
                if "case" in named.type.modifiers
                else None
            )
        is_right = isinstance(named, Foreign) and named.origin.endswith("Right")
        return argument(self.engine.incoming(file, node.span), int(is_right))

    # Names

    def in_scope(
        self, file: SourceFile, scope: int, found: Meaning, name: str, offset: int, role: Role
    ) -> Meaning:
        kind = file.facts.scopes[scope].kind
        if kind == ScopeKind.OBJECT:
            found = self.engine.bound_in(file, scope, name) or found
        if kind == ScopeKind.TYPE and role != Role.TYPE:
            parameter = self.as_properties(self.header_parameter(file, scope, name))
            found = found if parameter.symbols and found else parameter or found
        return self._class_or_object(found, role)

    def member_at(
        self, file: SourceFile, receiver: Value, name: str, offset: int, role: Role
    ) -> Meaning:
        return self._class_or_object(super().member_at(file, receiver, name, offset, role), role)

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        if isinstance(receiver, Class):
            companion = accessors.in_companion(self.engine, receiver, name, asker, role)
            found = companion if companion.symbols else found
        elif isinstance(receiver, Instance) and not found.symbols:
            required = self.noted(receiver.type, "self_type")
            inherited = (self.engine.member(each, name, asker, role) for each in required)
            found = next((each for each in inherited if each.symbols), found)
        return super().complete(found, receiver, name, asker, role)

    def is_in_force(self, file: SourceFile, extension: Symbol, offset: int) -> bool:
        """A method of an implicit class applies wherever that class can be named."""
        holder = self.index.facts(extension.path).parent_of(extension)
        named = holder if holder and "implicit" in holder.modifiers else extension
        if named in self.engine.look_up(file, named.name, offset, Role.IMPORT).definitions:
            return True
        # The companion of the extended type is searched unasked.
        extended = self.extended_type(extension)
        home = named.qualified.rpartition(".")[0]
        return isinstance(extended, Instance) and extended.type.qualified == home

    def refine(self, file: SourceFile, name: Span, found: Meaning) -> Meaning:
        found = self._class_or_object(
            found, Role.TYPE if file.facts.type_names.has(name[0]) else Role.ANY
        )
        if file.facts.call_of(name[1]) or file.is_import(name[0]):
            return found
        methods = (each for each in found.symbols if each.kind in ("method", "function"))
        return found.keeping(
            e for e in methods if not self.engine.parameters(self.engine.function_of(e))
        )

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        return symbol.is_type or not file.facts.type_names.has(use.offset)

    def has_fixed_arity(self, file: SourceFile, function: Symbol) -> bool:
        """The brackets after `def items: List[Int]` index its result."""
        return bool(self.engine.parameters(self.engine.function_of(function)))

    def ancestors(self, instance: Instance, asker: SourceFile) -> Iterable[Value]:
        """A later trait comes before an earlier one."""
        for base in reversed(self.engine.supertypes(instance)):
            yield from self.engine.lineage(base, asker)

    def _class_or_object(self, found: Meaning, role: Role) -> Meaning:
        """Of a class and its companion, keep the one that a place asks for."""
        objects = [each for each in found.symbols if "object" in each.modifiers]
        if not objects or role == Role.IMPORT:
            return found or UNKNOWN
        classes = [each for each in found.symbols if each not in objects]
        applies = self.engine.own_member(objects[0], "apply")
        is_constructed = role == Role.CALLEE and (
            not applies or any("case" in each.modifiers for each in classes)
        )
        return found.keeping(classes if role == Role.TYPE or is_constructed else objects)

    def _argument(self, file: SourceFile, offset: int) -> Value:
        """Return what the lambda around a byte is given."""
        function = Function(file.path, file.facts.function_of(file.facts.scope_at(offset)))
        if (expected := self.engine.expected_function(function)) is None:
            return None
        taken = [each.type for each in self.engine.parameters(expected)]
        given = taken[0] if len(taken) == 1 else None
        return substitute(given, dict(expected.substitution))

    def _is_applied(
        self, file: SourceFile, name: Span, function: Function | Signature, takes_any: bool
    ) -> bool:
        """Whether a name gives the result of its method, and not the method itself."""
        call, symbol = file.facts.call_of(name[1]), self.engine.symbol_of(function)
        if call is None:
            return symbol is not None or self.engine.candidates(file, name).is_external
        return symbol is not None and not takes_any and len(call.operands) > 1
