"""What the operators mean that languages share.

A query marks an expression as `@expression.name`. The method `value_name` gives its value,
`type_name` the type that it spells, and `incoming_name` what flows into one of its operands.
A language's `TypeRules` may override these, and add operators of its own.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nib_indexer.model.skeleton import Expression, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.queries import Queries
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    NEVER,
    OPAQUE,
    TUPLE,
    Class,
    Foreign,
    Function,
    Overloads,
    Value,
    argument,
    intersection,
    options_of,
    overloads,
    union,
)

_SAMPLED_ITEMS = 12


class Operators:
    def __init__(self, engine: Queries) -> None:
        self.engine = engine
        self.index = engine.index
        self.memo = engine.memo

    def values(self, file: SourceFile, spans: Iterable[Span]) -> tuple[Value, ...]:
        return tuple(self.engine.value_of(file, span) for span in spans)

    def types(self, file: SourceFile, spans: Iterable[Span]) -> tuple[Value, ...]:
        return tuple(self.engine.type_of(file, span) for span in spans)

    def part(self, whole: Value, position: int, asker: SourceFile) -> Value:
        """Return what unpacking a value puts at a position."""

        def part_of(option: Value) -> Value:
            if isinstance(option, Foreign) and option.name == TUPLE:
                return argument(option, position)
            return self.engine.operate(option, Protocol.ELEMENT, asker)

        return union(map(part_of, options_of(whole)))

    # Values

    def value_same(self, file: SourceFile, node: Expression) -> Value:
        """Brackets and their like, which have the value of their last operand."""
        return self.engine.value_of(file, node.operands[-1]) if node.operands else None

    value_assign = value_same

    def value_either(self, file: SourceFile, node: Expression) -> Value:
        return union(self.engine.value_of(file, each) for each in node.operands)

    value_or = value_and = value_either

    def value_cast(self, file: SourceFile, node: Expression) -> Value:
        """An instance of the type that the first operand spells."""
        return self.engine.type_of(file, node.operands[0])

    value_record = value_cast

    def value_call(self, file: SourceFile, node: Expression) -> Value:
        return self.engine.result_of_call(file, node)

    def value_apply(self, file: SourceFile, node: Expression) -> Value:
        """A generic function or type, with its type arguments."""
        generic, *written = node.operands
        value, arguments = self.engine.value_of(file, generic), self.types(file, written)
        if isinstance(value, Class):
            return Class(self.engine.applied(file, generic, arguments))
        if not isinstance(value, Function | Overloads):
            return value
        return overloads(
            replace(
                each, substitution=(*each.substitution, *zip(variables, arguments, strict=False))
            )
            for each in self.engine.callables(value, file)
            for symbol in [self.engine.symbol_of(each)]
            for variables in [self.engine.type_parameters(symbol) if symbol else ()]
        )

    def value_item(self, file: SourceFile, node: Expression) -> Value:
        whole, index = self.engine.value_of(file, node.operands[0]), file.span(*node.operands[-1])
        if isinstance(whole, Foreign) and whole.name == TUPLE and index.isdecimal():
            return argument(whole, int(index[:4]))
        return self.engine.operate(whole, Protocol.ITEM, file)

    def value_await(self, file: SourceFile, node: Expression) -> Value:
        options = options_of(self.engine.value_of(file, node.operands[0]))
        return union(self.awaited(each, file) for each in options)

    def awaited(self, value: Value, asker: SourceFile) -> Value:
        lineage = self.engine.lineage(value, asker)
        library = self.engine.library(asker)
        is_promise = any(
            isinstance(each, Foreign) and library.has_member(each.name, Protocol.AWAITED)
            for each in lineage
        )
        return self.engine.operate(value, Protocol.AWAITED, asker) if is_promise else value

    def value_tuple(self, file: SourceFile, node: Expression) -> Value:
        if len(node.operands) > _SAMPLED_ITEMS:
            return self.value_list(file, node)
        return Foreign(TUPLE, self.values(file, node.operands))

    def value_list(self, file: SourceFile, node: Expression) -> Value:
        is_plain = 0 < len(node.operands) <= 4 * _SAMPLED_ITEMS
        return Foreign(ARRAY, (self.value_either(file, node) if is_plain else None,))

    def value_spread(self, file: SourceFile, node: Expression) -> Value:
        """Among the items of a list, it stands for those of its operand."""
        return self.engine.operate(self.value_same(file, node), Protocol.ELEMENT, file)

    def value_never(self, file: SourceFile, node: Expression) -> Value:
        return NEVER

    # Types

    def type_same(self, file: SourceFile, node: Expression) -> Value:
        return self.engine.type_of(file, node.operands[-1]) if node.operands else None

    def type_apply(self, file: SourceFile, node: Expression) -> Value:
        generic, *arguments = node.operands
        return self.engine.applied(file, generic, self.types(file, arguments))

    def type_either(self, file: SourceFile, node: Expression) -> Value:
        return union(self.types(file, node.operands))

    def type_both(self, file: SourceFile, node: Expression) -> Value:
        return intersection(self.types(file, node.operands))

    def type_tuple(self, file: SourceFile, node: Expression) -> Value:
        return Foreign(TUPLE, self.types(file, node.operands))

    def type_array(self, file: SourceFile, node: Expression) -> Value:
        return Foreign(ARRAY, self.types(file, node.operands))

    def type_typeof(self, file: SourceFile, node: Expression) -> Value:
        return self.value_same(file, node)

    # What flows into an operand

    def incoming_same(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.incoming(file, node.span)

    incoming_either = incoming_or = incoming_same

    def incoming_assign(self, file: SourceFile, node: Expression, position: int) -> Value:
        """A target gets the value, and the value is expected to be what the target is."""
        target, value = node.operands
        if position and not file.name_at(target):
            return None
        return self.engine.value_of(file, target if position else value)

    def incoming_cast(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.type_of(file, node.operands[0]) if position else None

    def incoming_iterate(self, file: SourceFile, node: Expression, position: int) -> Value:
        items = None if position else self.engine.value_of(file, node.operands[1])
        return self.engine.operate(items, Protocol.ELEMENT, file)

    def incoming_call(self, file: SourceFile, node: Expression, position: int) -> Value:
        return (
            self.engine.expected_argument(file, node, node.operands[position]) if position else None
        )

    incoming_construction = incoming_call

    def incoming_tuple(self, file: SourceFile, node: Expression, position: int) -> Value:
        whole = self.engine.incoming(file, node.span)
        is_shifted = any(file.facts.expression_at(e, "spread") for e in node.operands[:position])
        if is_shifted or whole == OPAQUE:
            return self.engine.operate(whole, Protocol.ELEMENT, file)
        return self.part(whole, position, file)

    incoming_list = incoming_tuple

    def incoming_spread(self, file: SourceFile, node: Expression, position: int) -> Value:
        return Foreign(ARRAY, (None,))
