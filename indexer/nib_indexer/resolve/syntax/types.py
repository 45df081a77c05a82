"""From a written type to a value of it."""

from __future__ import annotations

from dataclasses import replace

from nib_indexer.model.facts import TYPE_KINDS, VARIABLE_KINDS, Symbol
from nib_indexer.model.skeleton import BindingKind, ScopeKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import Definition, ForeignMember, Meaning, Role
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.values import (
    SELF,
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Local,
    Record,
    TypeVariable,
    Value,
    substitute,
    variables_in,
)

_LONGEST_PRIMITIVE = 30


class Types(Part):
    @memoised(None)
    def type_of(self, file: SourceFile, span: Span) -> Value:
        rules = self.rules(file)
        expressions = file.facts.expressions_at(span)
        for expression in expressions:
            if reader := getattr(rules, f"type_{expression.operator}", None):
                value: Value = reader(file, expression)
                return value
        if inline := self.written_out(file, span):
            return inline
        word = file.span(*span) if span[1] - span[0] <= _LONGEST_PRIMITIVE else ""
        if word in rules.self_types or word in rules.self_names:
            return rules.self_type(file, span[0])
        if word in rules.inferred_types:
            return None
        if name := file.name_at(span):
            if file.span(*name) in rules.self_types:
                return rules.self_type(file, span[0])
            return self.as_type(self._type_named(file, name), file)
        is_primitive = not expressions and word.replace(" ", "_").isidentifier()
        return rules.foreign_type(word, ()) if is_primitive else None

    def written_out(self, file: SourceFile, span: Span) -> Value:
        for number, scope in file.facts.scopes_around(span[0]):
            if scope.start != span[0] or not number:
                break
            if scope.end == span[1]:
                if scope.kind == ScopeKind.OBJECT:
                    return Record(file.path, number)
                if scope.kind == ScopeKind.FUNCTION:
                    return Function(file.path, number)
                if scope.kind == ScopeKind.TYPE and scope.symbol >= 0:
                    return Instance(file.facts.symbol(scope.symbol))
        return None

    def as_type(self, meaning: Meaning, asker: SourceFile) -> Value:
        if not meaning.is_proven:
            return None
        outside = meaning.definitions[0]
        if isinstance(outside, ForeignMember) and isinstance(outside.value, Class):
            return outside.value.instance
        if isinstance(outside, External):
            return self.rules(asker).foreign_type(outside.name, ())
        # Of a struct and the typedef of its name, the struct says more.
        real = (each for each in meaning.symbols if each.kind in TYPE_KINDS - {"type"})
        definition = next(real, meaning.definitions[0])
        value = self.type_defined_by(definition)
        if meaning.receiver and isinstance(definition, Symbol) and definition.kind == "type":
            return substitute(value, self.substitution(meaning.receiver, definition))
        return value

    def applied(self, file: SourceFile, generic: Span, arguments: tuple[Value, ...]) -> Value:
        name = file.name_at(generic)
        meaning = self._type_named(file, name) if name else Meaning()
        if meaning.is_proven and isinstance(outside := meaning.definitions[0], External):
            return self.rules(file).foreign_type(outside.name, arguments)
        value = self.type_of(file, generic)
        if meaning.symbols and not (isinstance(value, Instance) and value.type in meaning.symbols):
            variables = self.type_parameters(meaning.symbols[0]) or filter(
                None, variables_in(value)
            )
            if mapping := dict(zip(dict.fromkeys(variables), arguments, strict=False)):
                return substitute(value, mapping)
        return (
            replace(value, arguments=arguments) if isinstance(value, Instance | Foreign) else value
        )

    @memoised(None)
    def bound_of(self, variable: TypeVariable) -> Value:
        definition = variable.definition
        if definition is None:
            return None
        if variable.name == SELF and isinstance(definition, Symbol):
            return self.own_instance(definition)
        file = self.file(definition.path)
        binding = file.facts.bindings[definition.number]
        written = self.type_of(file, binding.type) if binding.type else None
        return self.rules(file).bound_of(variable, written)

    def _type_named(self, file: SourceFile, name: Span) -> Meaning:
        word = file.span(*name)
        if member := file.facts.members.find(name[0]):
            holder = self.value_of(file, member.receiver)
            if holder is None and (instance := self.type_of(file, member.receiver)):
                holder = Class(instance)
            return self.member(holder, word, file, Role.TYPE)
        return self.fit(file, self.look_up(file, word, name[0], Role.TYPE), Role.TYPE)

    @memoised(None)
    def type_defined_by(self, definition: Definition) -> Value:
        if not isinstance(definition, Symbol | Local):
            return None
        file = self.file(definition.path)
        binding = file.facts.bindings[definition.number]
        if binding.kind == BindingKind.TYPE_PARAMETER:
            return TypeVariable(definition.name, definition)
        if isinstance(definition, Local) or definition.kind in VARIABLE_KINDS:
            return self.rules(file).variable_as_type(file, definition.number)
        if not definition.is_type:
            return None
        if definition.kind == "type" and binding.type:
            return self.type_of(file, binding.type)
        return Instance(self.modules(file).declarations(definition)[0])
