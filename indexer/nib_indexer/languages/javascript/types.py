"""How the types of JavaScript and TypeScript behave."""

from __future__ import annotations

from pathlib import Path

from nib_indexer.model.skeleton import CALL, Binding, Expression, ScopeKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role, external
from nib_indexer.resolve.syntax.rules import TypeRules
from nib_indexer.resolve.syntax.values import (
    NEVER,
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Record,
    Super,
    Value,
    argument,
    substitute,
    union,
)

_TRANSPARENT_TYPES = ("Readonly", "Partial", "Required", "NonNullable", "Omit", "Pick", "Exclude")
_STAND_INS = ("Proxy", "Object", "Function")
_PREDICATE = "is"


class TypeScriptTypes(TypeRules):
    hoists = True
    narrows = True
    overloads = "first"
    checks_arity = False
    self_types = ()
    null_names = ("null", "undefined", "void")
    top_types = ("any", "unknown", "object", "Object", "Function")
    constructor_names = ("constructor",)
    library_path = Path(__file__).with_name("library.txt")

    # Values

    def literal(self, token: str) -> Value:
        if token.startswith(('"', "'", "`", "/")):
            return Foreign("RegExp" if token[0] == "/" else "string")
        if token[:1].isdigit() or token in ("true", "false"):
            return Foreign("number" if token[0].isdigit() else "boolean")
        return super().literal(token)

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        own = self._this(file, offset)
        return own if word == "this" else Super(own) if isinstance(own, Instance) else None

    def rest_parameter(self, binding: Binding, written: Value) -> Value:
        return written or super().rest_parameter(binding, None)

    def rest_argument(self, written: Value, asker: SourceFile) -> Value:
        return self.engine.operate(written, Protocol.ELEMENT, asker)

    def binds_receiver(self, function: Function, name: str) -> bool:
        return True

    def returned(self, file: SourceFile, function: Function, value: Value) -> Value:
        symbol = self.engine.symbol_of(function)
        start = file.facts.scopes[function.scope].start
        is_async = "async" in symbol.modifiers if symbol else file.data.startswith(b"async", start)
        return Foreign("Promise", (self.awaited(value, file),)) if is_async else value

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        is_new = file.data.startswith(b"new ", call.span[0])
        if not (isinstance(callee, External) and is_new) or callee.last_name in _STAND_INS:
            return None
        written = file.facts.expression_at(call.span, "type_arguments")
        return self.foreign_type(callee.name, self.types(file, written.operands if written else ()))

    def value_satisfies(self, file: SourceFile, node: Expression) -> Value:
        return self.value_same(file, node)

    incoming_satisfies = TypeRules.incoming_cast

    def value_and(self, file: SourceFile, node: Expression) -> Value:
        return self.value_same(file, node)

    def test_of(self, file: SourceFile, condition: Expression) -> tuple[Span, Value] | None:
        if condition.operator == "is":
            return condition.operands[0], self.base(file, condition.operands[1])
        if condition.operator != CALL or len(condition.operands) < 2:
            return None
        result = self.engine.value_of(file, condition.span)
        is_guard = isinstance(result, Foreign) and result.name == _PREDICATE
        return (condition.operands[1], argument(result, 0)) if is_guard else None

    # Types

    def foreign_type(self, name: str, arguments: tuple[Value, ...]) -> Value:
        if name in _TRANSPARENT_TYPES:
            return next(iter(arguments), None)
        if name == "never":
            return NEVER
        # A generic type of a dependency may map one of ours, and so have its members.
        may_map = name.rpartition(".")[2] not in self.library.types and not all(
            map(self.holds_nothing_of_ours, arguments)
        )
        return None if may_map else super().foreign_type(name, arguments)

    def type_apply(self, file: SourceFile, node: Expression) -> Value:
        name, first = file.span(*node.operands[0]), self.types(file, node.operands[1:2])
        if name == "ReturnType" and first:
            functions = self.engine.callables(first[0], file)[-1:]
            results = [substitute(self.engine.result(e), dict(e.substitution)) for e in functions]
            return next(iter(results), None)
        return self.awaited(first[0], file) if name == "Awaited" else super().type_apply(file, node)

    def type_lookup(self, file: SourceFile, node: Expression) -> Value:
        whole, key = self.engine.type_of(file, node.operands[0]), file.span(*node.operands[-1])
        if key.startswith(("'", '"')):
            return self.engine.member_value(whole, key[1:-1], file, Role.ANY)
        return self.engine.operate(whole, Protocol.ITEM, file)

    def type_literal(self, file: SourceFile, node: Expression) -> Value:
        return self.literal(file.span(*node.span)) or Foreign("string")

    def type_predicate(self, file: SourceFile, node: Expression) -> Value:
        return Foreign(_PREDICATE, self.types(file, node.operands[1:]))

    def base(self, file: SourceFile, span: Span) -> Value:
        """What follows `extends` in a class is a value, which need not be a type."""
        generic = file.facts.expression_at(span, "apply")
        outside = self.engine.value_of(file, generic.operands[0] if generic else span)
        name = outside.name if isinstance(outside, External) else ""
        return super().base(file, span) or (
            Foreign(file.last_name(span), (), name) if name else None
        )

    # Members

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """A JSX attribute is a member of the component's first parameter."""
        element = file.facts.expression_around(label[0], "props")
        if element is None:
            is_tag = file.data.endswith((b"<", b"</"), 0, label[0])
            return external(file.span(*label)) if is_tag else UNKNOWN
        if not file.facts.is_called(element.operands[0][1]):
            return external(file.span(*label))
        component = self.engine.value_of(file, element.operands[0])
        props = union(
            substitute(each.type, dict(function.substitution))
            for function in self.engine.callables(component, file)
            for each in self.engine.parameters(function)[:1]
        )
        return self.engine.member(props, file.span(*label), file, Role.ANY)

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        """A class may have a static member and an instance member of one name."""
        is_static = isinstance(receiver, Class)
        return found.keeping(e for e in found.symbols if ("static" in e.modifiers) == is_static)

    def _this(self, file: SourceFile, offset: int) -> Value:
        """An arrow has the `this` of what is around it, and any other function one of its own."""
        facts = file.facts
        for number, scope in facts.scopes_around(offset):
            if scope.kind == ScopeKind.TYPE:
                return self.engine.type_of_scope(file, scope)
            named_value = facts.bindings[scope.symbol].value if scope.symbol >= 0 else None
            if scope.kind != ScopeKind.FUNCTION or facts.expression_at(
                named_value or scope.span, "arrow"
            ):
                continue
            for each in self.engine.bound_in(file, number, "this").definitions:
                return self.engine.value_of_definition(each)
            holder = facts.scopes[scope.parent]
            if holder.kind == ScopeKind.OBJECT:
                return self.engine.incoming(file, holder.span) or Record(file.path, scope.parent)
            own = self.engine.type_of_scope(file, holder)
            is_static = scope.symbol >= 0 and "static" in facts.symbol(scope.symbol).modifiers
            return Class(own) if own and is_static else own
        return None


class JavaScriptTypes(TypeScriptTypes):
    is_dynamic = True
