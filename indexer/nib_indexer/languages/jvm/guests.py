"""What Kotlin and Scala have in common: objects, properties in headers, and Java's types."""

from __future__ import annotations

from functools import cached_property
from typing import ClassVar

from nib_indexer.languages.jvm.java import JavaTypes
from nib_indexer.languages.jvm.modules import JvmModules
from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import CALL, TYPE_ARGUMENTS, BindingKind, Expression, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.extensions import ExtensibleTypes
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Definition, ForeignMember, Meaning, Role
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    OPAQUE,
    Callable,
    Class,
    External,
    Function,
    Instance,
    Local,
    Parameter,
    Record,
    Signature,
    Value,
    intersection,
    substitute,
)


class GuestTypes(ExtensibleTypes):
    narrows = True
    has_implicit_parameter = True
    numeric_types = ("byte", "short", "int", "long", "float", "double")
    final_types = ("String", "boolean", "char", ARRAY)
    memberless_bases = JavaTypes.memberless_bases
    copied_modifier: ClassVar[str]
    """That of the classes for which the compiler writes `copy`."""

    @cached_property
    def _java(self) -> JavaTypes:
        return JavaTypes(self.engine)

    def modules(self, file: SourceFile) -> JvmModules:
        modules = self.engine.modules(file)
        assert isinstance(modules, JvmModules)
        return modules

    # Values

    def literal(self, token: str) -> Value:
        return self._java.literal(token)

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        return self._java.keyword(file, word, offset)

    def read(self, file: SourceFile, name: Span, value: Value) -> Value:
        instance = value.instance if isinstance(value, Class) else None
        is_object = isinstance(instance, Instance) and "object" in instance.type.modifiers
        return instance if is_object else value

    def settled_result(self, function: Callable) -> Value:
        return substitute(self.engine.result(function), dict(function.substitution))

    def value_anonymous(self, file: SourceFile, node: Expression) -> Value:
        body, *bases = node.operands
        own = Record(file.path, file.facts.scope_at(body[0]))
        return intersection([own, *self.types(file, bases)])

    def external_call(self, file: SourceFile, callee: Value, call: Expression) -> Value:
        """`mock<Cart>()` may well give a cart."""
        written = file.facts.expression_at(call.span, TYPE_ARGUMENTS)
        given = self.types(file, written.operands) if written else ()
        is_foreign = all(map(self.holds_nothing_of_ours, given))
        plain = super().external_call(file, callee, call) if is_foreign else None
        if not (isinstance(callee, External) and callee.last_name in self.library.types):
            return plain
        variables = self.library.types[callee.last_name].parameters
        return self.foreign_type(callee.name, given or (None,) * len(variables))

    # Types

    def type_function(self, file: SourceFile, node: Expression) -> Value:
        *taken, result = self.types(file, node.operands)
        return Signature(tuple(Parameter("", BindingKind.PARAMETER, e) for e in taken), result)

    def functional(self, expected: Value, asker: SourceFile) -> tuple[Callable, ...]:
        """An unknown function may take a lambda with no parameter, which leaves `it` as it was."""
        if isinstance(expected, Signature):
            return (expected,)
        return () if expected == OPAQUE else self._java.functional(expected, asker)

    def implicit_bases(self, owner: Symbol) -> tuple[Value, ...]:
        return self._java.implicit_bases(owner)

    def binds_receiver(self, function: Function, name: str) -> bool:
        return function.receiver is not None

    # Members

    def complete(
        self, found: Meaning, receiver: Value, name: str, asker: SourceFile, role: Role
    ) -> Meaning:
        if isinstance(receiver, Instance):
            if name in self.constructor_names:  # They are not inherited.
                return self.engine.own_member(receiver.type, name)
            if (
                name == "copy"
                and not found.symbols
                and self.copied_modifier in receiver.type.modifiers
            ):
                copy = Signature((Parameter("", BindingKind.REST, None),), receiver)
                return Meaning((ForeignMember(name, copy),))
        if any(each.is_named_after_its_type for each in found.symbols):
            return Meaning(tuple(filter(None, map(self.engine.owner, found.symbols[:1]))))
        return super().complete(found, receiver, name, asker, role)

    def label(self, file: SourceFile, label: Span) -> Meaning:
        """A named argument of a constructor or of `copy` sets a property."""
        if (call := file.facts.expression_around(label[0], CALL)) is None:
            return UNKNOWN
        word, callee = file.span(*label), file.names.ending_at(call.operands[0][1])
        if callee and file.span(*callee) == "copy":
            return self.engine.member(self.engine.value_of(file, call.span), word, file, Role.ANY)
        functions = (e for e in self.engine.applicable(file, call) if isinstance(e, Function))
        named = [self.header_parameter(self.engine.file(e.path), e.scope, word) for e in functions]
        if found := next(filter(None, named), None):
            return self.as_properties(found)
        is_external = callee and self.engine.candidates(file, callee).is_external
        return Meaning((ForeignMember(word),)) if is_external else UNKNOWN

    def can_label(self, file: SourceFile, label: Span, symbol: Symbol) -> bool:
        return symbol.is_attribute

    def as_properties(self, parameters: Meaning) -> Meaning:
        """Replace each parameter that declares a property by that."""
        return Meaning(tuple(map(self._as_property, parameters.definitions)))

    def _as_property(self, parameter: Definition) -> Definition:
        if not isinstance(parameter, Local):
            return parameter
        facts = self.index.facts(parameter.path)
        first = facts.bindings_at(facts.bindings[parameter.number].offset)[0]
        return facts.symbol(first) if first < facts.symbol_count else parameter
