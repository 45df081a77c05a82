"""The values and types of Kotlin's expressions."""

from __future__ import annotations

from dataclasses import replace

from nib_indexer.languages.jvm.guests import GuestTypes
from nib_indexer.model.skeleton import BindingKind, Expression
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.values import (
    Callable,
    Class,
    Foreign,
    Instance,
    Signature,
    Value,
    argument,
    substitute,
)

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}


class KotlinExpressions(GuestTypes):
    def value_class(self, file: SourceFile, node: Expression) -> Value:
        named = self.engine.value_of(file, node.operands[0])
        return Foreign("KClass", (named.instance if isinstance(named, Class) else named,))

    def value_delegated(self, file: SourceFile, node: Expression) -> Value:
        """A property has the value that its delegate gives, or the one that this provides."""
        delegate = self.value_same(file, node)
        provided = self.engine.invoked(delegate, "provideDelegate", file)
        return self.engine.operate(provided or delegate, Protocol.TARGET, file)

    def value_comparison(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("boolean")

    value_is = value_not = value_and = value_or = value_comparison

    def value_arithmetic(self, file: SourceFile, node: Expression) -> Value:
        left = self.engine.value_of(file, node.operands[0])
        if not isinstance(left, Instance):
            return left
        sign = file.span(node.operands[0][1], node.operands[-1][0]).strip()
        return self.engine.invoked(left, _OPERATORS.get(sign, ""), file)

    def value_range(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("Iterable", self.values(file, node.operands))

    def type_apply(self, file: SourceFile, node: Expression) -> Value:
        """Of a `*`, as much is known as the bound of its parameter says."""
        value = super().type_apply(file, node)
        if not isinstance(value, Instance) or b"*" not in file.data[slice(*node.span)]:
            return value
        variables = self.engine.type_parameters(value.type)
        unknown = dict.fromkeys(variables)
        arguments = (
            substitute(self.engine.bound_of(variable), unknown) if file.span(*at) == "*" else given
            for variable, given, at in zip(
                variables, value.arguments, node.operands[1:], strict=False
            )
        )
        return replace(value, arguments=tuple(arguments))

    def type_extension_function(self, file: SourceFile, node: Expression) -> Value:
        function = self.type_function(file, node)
        assert isinstance(function, Signature)
        receiver, *taken = function.parameters
        return replace(function, parameters=(receiver._replace(kind=BindingKind.RECEIVER), *taken))

    def functional(self, expected: Value, asker: SourceFile) -> tuple[Callable, ...]:
        """A lambda does not list its receiver."""
        if isinstance(expected, Signature) and self.receiver_of(expected):
            return (replace(expected, parameters=expected.parameters[1:]),)
        return super().functional(expected, asker)

    def receiver_of(self, function_type: Value) -> tuple[Value, ...]:
        """Return the receiver that a type of function has, if it has one."""
        if not isinstance(function_type, Signature):
            return ()
        first = (e.type for e in function_type.parameters[:1] if e.kind == BindingKind.RECEIVER)
        return tuple(substitute(each, dict(function_type.substitution)) for each in first)

    def part(self, whole: Value, position: int, asker: SourceFile) -> Value:
        """A data class falls into its properties, a pair into its halves, a list into items."""
        if isinstance(whole, Foreign) and whole.name in ("Pair", "Triple", "Entry"):
            return argument(whole, position)
        if isinstance(whole, Instance) and "data" in whole.type.modifiers:
            return self.component(whole, position, asker)
        own = self.engine.invoked(whole, f"component{position + 1}", asker)
        return own or super().part(whole, position, asker)
