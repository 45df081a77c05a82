"""How Go's types behave: embedding, several results, and interfaces that are met unnamed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from nib_indexer.model.facts import TYPE_KINDS, Symbol
from nib_indexer.model.skeleton import Expression, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt, Link, Reason
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.rules import TypeRules
from nib_indexer.resolve.syntax.values import (
    OPAQUE,
    TUPLE,
    Callable,
    External,
    Foreign,
    Function,
    Instance,
    Value,
    argument,
)

_GENERIC_PACKAGES = ("cmp", "errors", "iter", "maps", "slices", "sync", "unique", "weak")


class GoTypes(TypeRules):
    redeclares = True
    narrows = True
    is_closed = True
    self_names = ()
    super_names = ()
    null_names = ("nil",)
    top_types = ("any",)
    library_path = Path(__file__).with_name("library.txt")

    def literal(self, token: str) -> Value:
        is_basic = token[:1] in "\"`'0123456789" or token in ("true", "false")
        return OPAQUE if is_basic else super().literal(token)

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        """No method is generic, and nor is most of the standard library."""
        package = callee.name.rpartition(".")[0] if isinstance(callee, External) else ""
        is_plain = package and "." not in package and package not in _GENERIC_PACKAGES
        return OPAQUE if is_plain or callee == OPAQUE else super().external_call(file, callee, call)

    def variable(self, file: SourceFile, symbol: Symbol, value: Value) -> Value:
        """A constant with no value repeats the last one above it that has."""
        if symbol.kind != "constant" or value:
            return value
        for number in range(symbol.number, -1, -1):
            binding = file.facts.bindings[number]
            if binding.type or binding.value:
                return self.engine.value_of_binding(file, number)
        return None

    def call_signatures(self, value: Value, asker: SourceFile) -> tuple[Callable, ...]:
        lineage = self.engine.lineage(value, asker)
        return tuple(each for each in lineage if isinstance(each, Function))

    def part(self, whole: Value, position: int, asker: SourceFile) -> Value:
        """What is no tuple is unpacked into itself and whether it was there."""
        if isinstance(whole, Foreign) and whole.name == TUPLE:
            return argument(whole, position)
        return OPAQUE if position and whole else whole

    def value_item(self, file: SourceFile, node: Expression) -> Value:
        whole = self.engine.value_of(file, node.operands[0])
        return whole if isinstance(whole, Function) else super().value_item(file, node)

    def type_map(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("map", self.types(file, node.operands))

    def type_channel(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("chan", self.types(file, node.operands))

    def type_results(self, file: SourceFile, node: Expression) -> Value:
        types = tuple(
            self.engine.type_of(file, each)
            for each in node.operands
            for _ in range(self._names_in(file, each))
        )
        return types[0] if len(types) == 1 else Foreign(TUPLE, types)

    def incoming_iterate(self, file: SourceFile, node: Expression, position: int) -> Value:
        pair = super().incoming_iterate(file, node, position)
        is_lone = not file.facts.expression_at(node.operands[0], "tuple")
        return self.part(pair, 0, file) if is_lone else pair

    def incoming_fields(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.operate(self.engine.incoming(file, node.span), Protocol.ITEM, file)

    def incoming_entry(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.incoming(file, node.span) if position else None

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """The key of a map or an array is an ordinary expression."""
        literal = file.facts.expression_around(label[0], "fields")
        lineage = self.engine.lineage(literal and self.engine.incoming(file, literal.span), file)
        if any(isinstance(each, Foreign) and each.name in ("map", "array") for each in lineage):
            return self.engine.look_up(file, file.span(*label), label[0], Role.ANY)
        return UNKNOWN

    def can_label(self, file: SourceFile, label: Span, symbol: Symbol) -> bool:
        return symbol.kind in ("field", "constant", "variable")

    def implicit_bases(self, owner: Symbol) -> tuple[Value, ...]:
        """A defined type has the fields and the items of the one that underlies it."""
        file = self.engine.file(owner.path)
        underlying = file.facts.bindings[owner.number].value
        return (self.engine.type_of(file, underlying),) if underlying else ()

    def ancestors(self, instance: Instance, asker: SourceFile) -> Iterable[Value]:
        """The shallowest embedded type wins."""
        found: list[Value] = [instance]
        seen = {instance.type}
        for each in found:
            for base in self.engine.supertypes(each) if isinstance(each, Instance) else ():
                if not isinstance(base, Instance):
                    found.append(base)
                elif base.type not in seen:
                    seen.add(base.type)
                    found.append(base)
        return found[1:]

    def dispatches(self, base: Symbol, override: Symbol) -> bool:
        return base.kind == "interface"

    def satisfies(self, concrete: Symbol, interface: Symbol) -> bool:
        return self._conformance(concrete, interface) is not None

    def implicit_subtypes(self, interface: Symbol) -> Iterator[Link]:
        if not (methods := self._methods(interface)):
            return
        rarest = min(methods, key=lambda each: len(self.index.files_defining(each.name)))
        for method in self.index.definitions(rarest.name):
            owner = self.engine.owner(method) if method.path.endswith(".go") else None
            if (
                owner
                and owner.kind != "interface"
                and (link := self._conformance(owner, interface))
            ):
                yield link

    @memoised(None)
    def _conformance(self, concrete: Symbol, interface: Symbol) -> Link | None:
        asker, instance = self.engine.file(concrete.path), Instance(concrete)
        is_sure = True
        for wanted in self._methods(interface):
            found = self.engine.member(instance, wanted.name, asker, Role.CALLEE)
            if not found.symbols:
                if not (found or found.reason):
                    return None
                is_sure = False
                continue
            ours, theirs = self._signature(found.symbols[0]), self._signature(wanted)
            unlike = [a + b for a, b in zip(ours, theirs, strict=False) if a != b]
            if len(ours) != len(theirs) or any(
                "?" not in each and "T" not in each for each in unlike
            ):
                return None
            is_sure &= not unlike
        if not self._methods(interface):
            return None
        return Link(concrete, None if is_sure else Reason(Doubt.STRUCTURAL, concrete.name))

    def _signature(self, method: Symbol) -> tuple[str, ...]:
        result = self.engine.result(self.engine.function_of(method))
        results = (
            result.arguments if isinstance(result, Foreign) and result.name == TUPLE else (result,)
        )
        own = self.engine.shape(method, None)[not method.is_declaration :]
        return *own, *(each.type.name if isinstance(each, Instance) else "?" for each in results)

    @memoised(())
    def _methods(self, interface: Symbol) -> tuple[Symbol, ...]:
        file = self.engine.file(interface.path)
        return tuple(
            method
            for each in self.engine.lineage(Instance(interface), file)
            if isinstance(each, Instance) and interface.kind == "interface"
            for method in self.engine.file(each.type.path).children(each.type)
            if method.kind not in TYPE_KINDS
        )

    def _names_in(self, file: SourceFile, declaration: Span) -> int:
        """In `(a, b int)`, one declaration stands for two results."""
        named = file.facts.expression_at(declaration, "same")
        start, end = declaration[0], named.operands[0][0] if named else declaration[0]
        return max(len(file.facts.bindings_in(start, end)), 1)
