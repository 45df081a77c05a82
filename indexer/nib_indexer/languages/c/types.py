"""How the types of C and C++ behave: pointers, tags, and overloads."""

from __future__ import annotations

from pathlib import Path
from types import MappingProxyType

from nib_indexer.model.facts import TYPE_KINDS, Symbol
from nib_indexer.model.skeleton import Expression, ScopeKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role
from nib_indexer.resolve.syntax.rules import TypeRules
from nib_indexer.resolve.syntax.values import (
    Foreign,
    Instance,
    Value,
    argument,
)

POINTER = "*"


class CTypes(TypeRules):
    bare_members = "always"
    overloads = "best"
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
        shapes = {self.engine.identity(each)[1:] for each in bodies}
        # Two bodies of one shape are alternatives under `#if`, or for two platforms.
        return (
            found
            if len(shapes) == len(bodies)
            else found.undecided(Doubt.SEVERAL_DEFINITIONS, word)
        )

    def has_fixed_arity(self, file: SourceFile, function: Symbol) -> bool:
        """Its defaults may be on a declaration elsewhere."""
        return False


def _pointer(target: Value) -> Value:
    return Foreign(POINTER, (target,))
