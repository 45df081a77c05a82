"""How the types of C and C++ behave: pointers, tags, and overloads."""

from __future__ import annotations

import re
from pathlib import Path
from types import MappingProxyType

from nib_indexer.model.facts import TYPE_KINDS, Symbol
from nib_indexer.model.skeleton import Expression, ScopeKind, Span
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, ForeignMember, Meaning, Role
from nib_indexer.resolve.syntax.rules import IMPOSSIBLE, TypeRules
from nib_indexer.resolve.syntax.values import (
    Class,
    External,
    Foreign,
    Instance,
    Value,
    argument,
)

POINTER = "*"
_ARITHMETIC = re.compile(
    r"(un)?signed.*|long.*|short|char|bool|float|double|s?size_t|u?int(\d+_t)?"
)
_BY_CONVERSION = 5
_BY_CONSTRUCTOR = 10


class CTypes(TypeRules):
    bare_members = "always"
    is_closed = True
    super_names = ()
    null_names = ("nullptr", "NULL")
    inferred_types = ("auto",)
    top_types = ("void",)
    covariant_types = (POINTER,)
    memberless_bases = ("enable_shared_from_this",)
    protocol_methods = MappingProxyType(
        {Protocol.ITEM: "operator[]", Protocol.CALLED: "operator()", Protocol.TARGET: "operator*"}
    )
    library_path = Path(__file__).with_name("library.txt")

    def literal(self, token: str) -> Value:
        if token.startswith(('"', "'")):
            return _pointer(Foreign("char")) if token[0] == '"' else Foreign("char")
        if token[:1].isdigit():
            return Foreign("double" if "." in token else "int")
        return Foreign("bool") if token in ("true", "false") else super().literal(token)

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        return _pointer(self.engine.enclosing_type(file, offset))

    def type_pointer(self, file: SourceFile, node: Expression) -> Value:
        return _pointer(self.type_same(file, node))

    value_new = type_pointer

    def value_address(self, file: SourceFile, node: Expression) -> Value:
        return _pointer(self.value_same(file, node))

    def value_dereference(self, file: SourceFile, node: Expression) -> Value:
        return self.engine.operate(self.value_same(file, node), Protocol.TARGET, file)

    def value_offset(self, file: SourceFile, node: Expression) -> Value:
        start = self.value_same(file, node)
        return start if isinstance(start, Foreign) else None

    def value_arrow(self, file: SourceFile, node: Expression) -> Value:
        pointer = self.value_same(file, node)
        if isinstance(pointer, Instance):
            pointer = self.engine.invoked(pointer, "operator->", file)
        return self.engine.operate(pointer, Protocol.TARGET, file)

    def incoming_fields(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.operate(self.engine.incoming(file, node.span), Protocol.ITEM, file)

    def operate(self, value: Instance, protocol: Protocol, asker: SourceFile) -> Value:
        if protocol == Protocol.ELEMENT:
            return self.engine.operate(
                self.engine.invoked(value, "begin", asker), Protocol.TARGET, asker
            )
        return super().operate(value, protocol, asker)

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        """In the body of a macro, `->` is not told from `.`."""
        if isinstance(receiver, Foreign) and receiver.name == POINTER:
            return self.engine.member(argument(receiver, 0), name, asker, role)
        if isinstance(receiver, Class) and name.endswith("iterator"):
            nested = self.engine.in_library(receiver.instance, name, receiver, asker)
            return Meaning((ForeignMember(nested.name, Class(nested.value)),)) if nested else found
        return found

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """A label in a constructor's header initialises a member."""
        scope = file.facts.scopes[file.facts.scope_at(label[0])]
        if scope.kind != ScopeKind.FUNCTION or file.facts.expression_around(label[0], "fields"):
            return UNKNOWN
        own, word = self.engine.enclosing_type(file, label[0]), file.span(*label)
        return self.engine.member(own, word, file, Role.ANY)

    def refine(self, file: SourceFile, name: Span, found: Meaning) -> Meaning:
        symbols, word = found.symbols, file.span(*name)
        if len(symbols) > 1 and all(each.kind in TYPE_KINDS for each in symbols):
            parents = file.facts.expressions_of(name)
            tags = (b"struct", b"union", b"enum")
            is_tagged = any(file.data.startswith(tags, node.span[0]) for node, _ in parents)
            found = found.keeping(each for each in symbols if (each.kind != "type") == is_tagged)
        bodies = [each for each in found.symbols if not each.is_declaration]
        if bodies and all(
            each.kind in ("class", "struct") and each.path == bodies[0].path for each in bodies
        ):
            return found.keeping(
                e for e in found.symbols if e not in bodies[1:]
            )  # Specializations.
        # Bodies under `#if`, or for several platforms, are all used; not so another program's.
        is_shared = any(each.is_declaration and each.path != file.path for each in found.symbols)
        sources = {
            each.path for each in bodies if each.path.endswith((".c", ".cc", ".cpp", ".cxx"))
        }
        return (
            found
            if is_shared or len(sources) < 2
            else found.undecided(Doubt.SEVERAL_DEFINITIONS, word)
        )

    def can_reach(self, file: SourceFile, use: Use, symbol: Symbol) -> bool:
        """A macro may give a struct members that we do not see, but not those of another."""
        if use.receiver is None:
            return True
        if symbol.kind not in ("field", "method") and not file.data.endswith(b"::", 0, use.offset):
            return False
        receiver, owner = (
            self.engine.value_of(file, use.receiver.receiver),
            self.engine.owner(symbol),
        )
        is_plain = isinstance(receiver, Instance) and not self.engine.supertypes(receiver)
        return not (
            is_plain
            and isinstance(receiver, Instance)
            and owner
            and owner.name != receiver.type.name
        )

    def has_fixed_arity(self, file: SourceFile, function: Symbol) -> bool:
        """Its defaults may be on a declaration elsewhere."""
        return False


class CppTypes(CTypes):
    overloads = "best"

    def value_apply(self, file: SourceFile, node: Expression) -> Value:
        value = super().value_apply(file, node)
        is_container = isinstance(value, External) and value.last_name in self.library.types
        return Class(self.type_apply(file, node)) if is_container else value

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        is_instantiated = file.facts.expression_at(call.operands[0], "apply")
        return None if is_instantiated else super().external_call(file, callee, call)

    def conversion(self, actual: Value, wanted: Value, asker: SourceFile) -> int | None:
        names = [each.name if isinstance(each, Foreign) else "" for each in (actual, wanted)]
        if all(map(_ARITHMETIC.fullmatch, names)):
            return _BY_CONVERSION
        if actual == _pointer(Foreign("char")) and names[1] in ("string", "string_view"):
            return _BY_CONSTRUCTOR
        if isinstance(wanted, Instance):
            return None if self.engine.constructors(wanted, asker) else IMPOSSIBLE
        is_plain = [name in (POINTER, "string") or _ARITHMETIC.fullmatch(name) for name in names]
        if names == [POINTER, "bool"]:
            return _BY_CONVERSION
        return (
            IMPOSSIBLE
            if all(is_plain) or (isinstance(actual, Instance) and names[1] == "string")
            else None
        )

    def dispatches(self, base: Symbol, override: Symbol) -> bool:
        file = self.engine.file(base.path)
        found = self.engine.member(Instance(base), override.name, file, Role.CALLEE).symbols
        return any("virtual" in each.modifiers or self._overrides(each) for each in found)

    def _overrides(self, method: Symbol) -> bool:
        """A method is virtual, though it need not say so, if its type has a base."""
        owner = self.engine.owner(method)
        return owner is not None and bool(self.engine.supertypes(Instance(owner)))


def _pointer(target: Value) -> Value:
    return Foreign(POINTER, (target,))
