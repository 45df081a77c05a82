"""The values and types of C#'s expressions."""

from __future__ import annotations

from nib_indexer.model.skeleton import Binding, BindingKind, Expression
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.extensions import ExtensibleTypes
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import Role
from nib_indexer.resolve.syntax.values import (
    OPAQUE,
    Class,
    External,
    Foreign,
    Instance,
    Parameter,
    Signature,
    Value,
    argument,
    intersection,
    substitute,
    union,
)

_STRING = Foreign("string")
_BOOLEAN = Foreign("bool")
_NUMBER_SUFFIXES = {"l": "long", "u": "uint", "f": "float", "d": "double", "m": "decimal"}
_KEYWORD_CONSTRAINTS = ("class", "struct", "notnull", "unmanaged", "new", "default", "allows")


class CSharpExpressions(ExtensibleTypes):
    numeric_types = (
        *("byte", "sbyte", "short", "ushort", "int", "uint", "long", "ulong"),
        *("float", "double", "decimal"),
    )

    def literal(self, token: str) -> Value:
        if token.lstrip("$@").startswith('"'):
            return _STRING
        if token[:1].isdigit():
            plain = "double" if "." in token else "int"
            return Foreign(
                plain if "x" in token else _NUMBER_SUFFIXES.get(token[-1].lower(), plain)
            )
        if token in self.library.types:  # `string.Empty`
            return Class(Foreign(token))
        if token.startswith("'"):
            return Foreign("char")
        return _BOOLEAN if token in ("true", "false") else super().literal(token)

    # Values

    def value_binding(self, file: SourceFile, node: Expression) -> Value:
        """The `.b` of `a?.b`."""
        return self.engine.value_of_meaning(self.engine.candidates(file, node.operands[0]))

    def value_apply(self, file: SourceFile, node: Expression) -> Value:
        """A library's `Resolve<Cart>` may well give a cart, or hand one to a lambda."""
        value = super().value_apply(file, node)
        is_unknown = value == OPAQUE or (
            isinstance(value, External) and not self.library.function(value.name)
        )
        written = self.types(file, node.operands[1:]) if is_unknown else ()
        return value if all(map(self.holds_nothing_of_ours, written)) else None

    def value_record(self, file: SourceFile, node: Expression) -> Value:
        """`point with { X = 1 }`."""
        return self.value_same(file, node)

    def value_coalesce(self, file: SourceFile, node: Expression) -> Value:
        return self.engine.value_of(file, node.operands[0])

    def value_comparison(self, file: SourceFile, node: Expression) -> Value:
        return _BOOLEAN

    value_match = value_comparison

    def value_arithmetic(self, file: SourceFile, node: Expression) -> Value:
        values = self.values(file, node.operands)
        if _STRING in values:
            return _STRING
        names = [each.name if isinstance(each, Foreign) else "" for each in values]
        if all(each in self.numeric_types for each in names):
            return Foreign(max("int", *names, key=self.numeric_types.index))
        is_flags = isinstance(values[0], Instance) and values[0].type.kind == "enum"
        return values[0] if is_flags else None

    def value_item(self, file: SourceFile, node: Expression) -> Value:
        whole = self.engine.value_of(file, node.operands[0])
        is_slice = b".." in file.data[node.operands[0][1] : node.span[1]]
        return whole if is_slice else self.engine.operate(whole, Protocol.ITEM, file)

    def value_typeof(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("Type")

    def value_anonymous(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("anonymous", (None,))

    def value_query(self, file: SourceFile, node: Expression) -> Value:
        return Foreign("IEnumerable", self.values(file, node.operands))

    # Types

    def foreign_type(self, name: str, arguments: tuple[Value, ...]) -> Value:
        match name.rpartition(".")[2]:
            case "Func" if arguments:
                return _delegate(arguments[:-1], arguments[-1])
            case "Action":
                return _delegate(arguments, None)
            case "Predicate":
                return _delegate(arguments, _BOOLEAN)
            case "Expression" | "Nullable" if arguments:
                return arguments[0]
        return super().foreign_type(name, arguments)

    def type_constraints(self, file: SourceFile, node: Expression) -> Value:
        bounds = [
            each
            for each in node.operands[1:]
            if not file.span(*each).rstrip("?()").endswith(_KEYWORD_CONSTRAINTS)
        ]
        return intersection(self.types(file, bounds))

    def rest_parameter(self, binding: Binding, written: Value) -> Value:
        return written

    def rest_argument(self, written: Value, asker: SourceFile) -> Value:
        return argument(written, 0)

    # What flows into an operand

    def incoming_initialized(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.value_of(file, node.span)

    def incoming_fields(self, file: SourceFile, node: Expression, position: int) -> Value:
        """An item of a collection, which is passed to its `Add`."""
        whole = self.engine.incoming(file, node.span)
        adders = self.engine.callables(
            self.engine.member_value(whole, "Add", file, Role.CALLEE), file
        )
        taken = [
            substitute(parameters[0].type, dict(each.substitution))
            for each in adders
            if len(parameters := self.engine.parameters(each)) == 1
        ]
        return union(taken) if taken else self.engine.operate(whole, Protocol.ELEMENT, file)

    incoming_collection = incoming_fields

    def incoming_match(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.value_of(file, node.operands[0]) if position else None

    def incoming_coalesce(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.value_of(file, node.operands[0]) if position else None

    def incoming_pattern(self, file: SourceFile, node: Expression, position: int) -> Value:
        return self.engine.incoming(file, node.span)

    incoming_declaration = incoming_pattern

    def part(self, whole: Value, position: int, asker: SourceFile) -> Value:
        """A record falls into its parameters, and a pair into its key and value."""
        is_foreign = isinstance(whole, Foreign)
        return argument(whole, position) if is_foreign else self.component(whole, position, asker)


def _delegate(taken: tuple[Value, ...], result: Value) -> Signature:
    return Signature(tuple(Parameter("", BindingKind.PARAMETER, each) for each in taken), result)
