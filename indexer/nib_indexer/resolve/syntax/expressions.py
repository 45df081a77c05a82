"""What an expression stands for, where its type is written down or evident."""

from __future__ import annotations

from dataclasses import replace

from nib_indexer.model.facts import CALLABLE_KINDS, Symbol
from nib_indexer.model.skeleton import CALL, BindingKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import Definition, ForeignMember, Meaning, kind_of
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.values import (
    NEVER,
    NULL,
    Callable,
    Class,
    Foreign,
    Function,
    Instance,
    Local,
    Overloads,
    Record,
    Signature,
    Value,
    options_of,
    overloads,
    substitute,
    union,
)

_LONGEST_TOKEN = 24


class Expressions(Part):
    @memoised(None)
    def value_of(self, file: SourceFile, span: Span) -> Value:
        rules = self.rules(file)
        expressions = file.facts.expressions_at(span)
        for expression in expressions:
            if reader := getattr(rules, f"value_{expression.operator}", None):
                value: Value = reader(file, expression)
                return value
        if inline := self.written_out(file, span):
            return inline
        token = file.span(span[0], min(span[1], span[0] + _LONGEST_TOKEN))
        if root := self.modules(file).path_root(file, token, span[0]):
            return root
        if token in rules.self_names or token in rules.super_names or token in rules.self_types:
            return self.narrowed(file, span, rules.keyword(file, token, span[0]), 0)
        if name := file.name_at(span):
            return rules.read(file, name, self._value_of_name(file, span, name))
        if expressions:  # A type, where a value is expected.
            return Class(instance) if (instance := self.type_of(file, span)) else None
        return rules.literal(token)

    def work_up_to(self, file: SourceFile, span: Span) -> None:
        """Evaluate a chain of calls from its start, so that its length is no matter of depth."""
        links = []
        while call := file.facts.expression_at(span, CALL):
            links.append(span)
            name = file.name_at(call.operands[0])
            if not (member := name and file.facts.members.find(name[0])):
                break
            span = member.receiver
        for each in reversed(links[1:]):
            self.value_of(file, each)

    def value_of_meaning(self, meaning: Meaning) -> Value:
        if not (meaning.is_proven or meaning.is_exhaustive):
            return None
        if len(meaning.definitions) == 1:
            return self._on_receiver(meaning.definitions[0], meaning.receiver)
        symbols = meaning.symbols
        if symbols and all(each.is_type for each in symbols) and meaning.is_proven:
            return Class(self.as_type(meaning, self.file(symbols[0].path)))
        # A getter, or a written type, speaks for all other definitions.
        for each in meaning.definitions:
            if isinstance(each, Symbol) and "getter" in each.modifiers:
                return self._on_receiver(each, meaning.receiver)
        # A namespace of the same name only adds members to a function or a class.
        holders = meaning.keeping(each for each in meaning.definitions if kind_of(each) != "module")
        if holders.symbols and holders != meaning:
            return self.value_of_meaning(holders)
        values = [self._on_receiver(each, meaning.receiver) for each in meaning.definitions]
        if all(isinstance(each, Function | Signature | Overloads) for each in values):
            return overloads(function for each in values for function in _callables(each))
        for each, value in zip(meaning.definitions, values, strict=True):
            if self._has_written_type(each):
                return value
        return union(values)

    @memoised(None, in_cycle=NEVER)
    def value_of_definition(self, definition: Definition) -> Value:
        if isinstance(definition, ForeignMember):
            return definition.value
        if not isinstance(definition, Symbol | Local):
            return definition
        file = self.file(definition.path)
        if isinstance(definition, Local):
            if file.facts.bindings[definition.number].kind == BindingKind.TYPE_PARAMETER:
                return Class(self.type_defined_by(definition))
            return self._value_over_time(file, definition)
        if definition.is_type:
            return Class(instance) if (instance := self.type_defined_by(definition)) else None
        if definition.kind == "module":
            return self.modules(file).module_of(definition)
        if definition.kind not in CALLABLE_KINDS:
            value = self._value_over_time(file, definition)
            return self.rules(file).variable(file, definition, None if value == NULL else value)
        function = self.function_of(definition)
        return self.result(function) if "getter" in definition.modifiers else function

    @memoised(None, in_cycle=NEVER)
    def value_of_binding(self, file: SourceFile, number: int) -> Value:
        binding, rules = file.facts.bindings[number], self.rules(file)
        if binding.kind in (BindingKind.REST, BindingKind.KEYWORDS):
            return rules.rest_parameter(binding, binding.type and self.type_of(file, binding.type))
        if binding.type and file.span(*binding.type) not in rules.inferred_types:
            written = self.type_of(file, binding.type)
            has_gaps = isinstance(written, Foreign | Instance) and None in written.arguments
            if has_gaps and binding.value and rules.infers_type_arguments:
                return rules.completed(written, self.value_of(file, binding.value), file)
            return written
        if binding.is_parameter:
            return self._from_context(file, number) or rules.unwritten_parameter(file, number)
        if binding.value:
            return rules.initialised(file, number, self.value_of(file, binding.value))
        name_end = binding.offset + len(file.facts.bound_name(number).encode())
        return self.incoming(file, (binding.offset, name_end))

    def _value_of_name(self, file: SourceFile, span: Span, name: Span) -> Value:
        member = file.facts.members.find(name[0])
        if member and not file.is_definition(name[0]):
            word, role = file.span(*name), self.role_of(file, name)
            found = [
                self.rules(file).member_at(file, each, word, name[0], role)
                for each in options_of(self.value_of(file, member.receiver))
            ]
            return self.narrowed(file, span, self.value_of_any(found), 0)
        meaning = self.candidates(file, name)
        if meaning.is_external and file.facts.type_names.has(name[0]):
            return Class(self.as_type(meaning, file))
        if meaning.is_proven and self.rules(file).narrows and not meaning.receiver:
            return self.value_at(file, name, meaning)
        return self.narrowed(file, span, self.value_of_meaning(meaning), 0)

    def _on_receiver(self, definition: Definition, receiver: Value) -> Value:
        value = self.value_of_definition(definition)
        if receiver is None or value is None:
            return value
        if isinstance(receiver, Record):
            return substitute(value, dict(receiver.substitution))
        if not isinstance(definition, Symbol):
            return value
        if isinstance(value, Function) and definition.kind in CALLABLE_KINDS:
            value = replace(value, receiver=receiver)
        return substitute(value, self.substitution(receiver, definition))

    def _value_over_time(self, file: SourceFile, variable: Symbol | Local) -> Value:
        """Return all that a variable may hold, at a time that is not known."""
        first = self.value_of_binding(file, variable.number)
        if self._has_written_type(variable):
            return first
        if first is None and _is_bare(file, variable):
            later = self.assignments(file, variable)
            return union(self.value_of_binding(file, each) for each in later) if later else None
        if not self.rules(file).is_dynamic:
            return first
        later = self.assignments(file, variable)
        return union(self.value_of_binding(file, each) for each in (variable.number, *later))

    def _has_written_type(self, definition: Definition) -> bool:
        if not isinstance(definition, Symbol | Local):
            return False
        file = self.file(definition.path)
        written = file.facts.bindings[definition.number].type
        return written is not None and file.span(*written) not in self.rules(file).inferred_types

    def _from_context(self, file: SourceFile, number: int) -> Value:
        """In `items.map(x => ...)`, return what `x` is."""
        facts = file.facts
        binding = facts.bindings[number]
        expected = self.expected_function(Function(file.path, binding.scope))
        if expected is None or binding.kind == BindingKind.RECEIVER:
            return None
        earlier = map(
            facts.bindings.__getitem__,
            facts.bindings_in(facts.scopes[binding.scope].start, binding.offset),
        )
        position = sum(
            each.is_parameter and each.kind != BindingKind.RECEIVER and each.scope == binding.scope
            for each in earlier
        )
        for parameter in self.parameters(expected)[position : position + 1]:
            return substitute(parameter.type, dict(expected.substitution))
        return None


def _is_bare(file: SourceFile, variable: Symbol | Local) -> bool:
    """Whether it is declared as by `let total;`, and so has only the values that it is assigned."""
    binding = file.facts.bindings[variable.number]
    is_variable = binding.kind == BindingKind.LOCAL or kind_of(variable) == "variable"
    return is_variable and file.data.startswith(b";", binding.offset + len(variable.name))


def _callables(value: Value) -> tuple[Callable, ...]:
    if isinstance(value, Overloads):
        return value.options
    return (value,) if isinstance(value, Function | Signature) else ()
