"""Functions: what they take, and what they give."""

from __future__ import annotations

from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import BindingKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.library import Protocol
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role, merge
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.values import (
    ARRAY,
    NEVER,
    Callable,
    Class,
    External,
    Foreign,
    Function,
    Instance,
    Overloads,
    Parameter,
    Signature,
    Super,
    TypeVariable,
    Value,
    substitute,
    union,
)


class Functions(Part):
    @memoised(())
    def callables(self, value: Value, asker: SourceFile) -> tuple[Callable, ...]:
        match value:
            case None | Super():  # `super()` does not call the object, even if that can be called.
                return ()
            case Function() | Signature():
                return (value,)
            case Overloads(options) if self.rules(asker).overloads == "best":
                return options
            case Overloads(options):  # Signatures speak for the function that implements them.
                declared = (e for e in options if (s := self.symbol_of(e)) and s.is_declaration)
                return tuple(declared) or options
            case External(name):
                return self.callables(self.library(asker).function(name), asker)
            case Class(Foreign() as instance):
                return self.callables(External(instance.name), asker)
            case Class(instance):
                made = self.constructors(instance, asker)._replace(receiver=instance)
                primary = self.rules(asker).primary_constructor(instance)
                return *primary, *self.callables(self.value_of_meaning(made), asker)
            case TypeVariable():
                return self.callables(self.bound_of(value), asker)
        if signatures := self.rules(asker).call_signatures(value, asker):
            return signatures
        name = self.rules(asker).protocol_methods.get(Protocol.CALLED, "")
        own = self.member_value(value, name, asker, Role.CALLEE) if name else None
        is_own = isinstance(own, Function | Overloads)
        called = own if is_own else self.operate(value, Protocol.CALLED, asker)
        return self.callables(called, asker) if called != value else ()

    def function_of(self, symbol: Symbol) -> Function:
        return Function(symbol.path, self.file(symbol.path).facts.scope_at(symbol.name_start))

    def symbol_of(self, function: Callable) -> Symbol | None:
        if isinstance(function, Signature):
            return None
        facts = self.file(function.path).facts
        number = facts.scopes[function.scope].symbol
        return facts.symbol(number) if number >= 0 else None

    def parameters(self, function: Callable) -> tuple[Parameter, ...]:
        if isinstance(function, Signature):
            return function.parameters
        file = self.file(function.path)
        written = self._written_parameters(file, function.scope)
        if written and written[0].kind == BindingKind.RECEIVER:
            return written[self.rules(file).binds_receiver(function, written[0].name) :]
        return written

    def result(self, function: Callable) -> Value:
        if isinstance(function, Signature):
            return function.result
        return self._result_of(self.file(function.path), function.scope)

    @memoised(())
    def shape(self, function: Symbol, receiver: Value) -> tuple[str, ...]:
        mapping = self.substitution(receiver, function) if receiver else {}
        has_labels = self.rules(self.file(function.path)).overloads_by_label
        return tuple(
            f"{each.name}:" * has_labels
            + "..." * (each.kind == BindingKind.REST)
            + _spelling(substitute(each.type, mapping))
            for each in self.parameters(self.function_of(function))
        )

    def constructors(self, instance: Value, asker: SourceFile) -> Meaning:
        own = next((e for e in self.lineage(instance, asker) if isinstance(e, Instance)), None)
        if own is None:
            return UNKNOWN
        rules = self.rules(self.file(own.type.path))
        if names := rules.constructor_names:
            found = (self.member(own, name, asker, Role.CALLEE) for name in names)
            return merge([UNKNOWN, *(each for each in found if each.symbols)])
        found_here = self.own_member(own.type, own.type.name)
        return Meaning(tuple(each for each in found_here.symbols if each.kind == "method"))

    @memoised(())
    def _written_parameters(self, file: SourceFile, number: int) -> tuple[Parameter, ...]:
        facts, found = file.facts, []
        scope = facts.scopes[number]
        for each in facts.bindings_in(
            scope.start, scope.body if scope.body > scope.start else scope.end
        ):
            binding = facts.bindings[each]
            if binding.is_parameter and binding.scope == number:
                written = self.type_of(file, binding.type) if binding.type else None
                if binding.kind == BindingKind.REST:
                    written = self.rules(file).rest_argument(written, file)
                found.append(Parameter(facts.bound_name(each), BindingKind(binding.kind), written))
        return tuple(found)

    @memoised(None, in_cycle=NEVER)
    def _result_of(self, file: SourceFile, number: int) -> Value:
        facts, rules = file.facts, self.rules(file)
        scope, function = facts.scopes[number], Function(file.path, number)
        if scope.result and file.span(*scope.result) not in rules.inferred_types:
            return rules.declared_result(file, function, self.type_of(file, scope.result))
        returned, yielded = (
            [
                self._returned_at(file, mark.span)
                for mark in marks.between(scope.start, scope.end)
                if facts.function_of(mark.scope) == number
            ]
            for marks in (facts.returns, facts.yields)
        )
        if yielded:
            return rules.returned(file, function, Foreign("Generator", (union(yielded),)))
        return rules.returned(file, function, union(returned) if returned else None)

    def _returned_at(self, file: SourceFile, span: Span) -> Value:
        """A method that returns its receiver returns the subtype that it was called on."""
        value = self.value_of(file, span)
        head = file.names.starting_at(span[0])
        word = file.span(*(head or span))
        is_own = word in self.rules(file).receiver_names and isinstance(value, Instance)
        if is_own and value == self.enclosing_type(file, span[0]):
            return self.rules(file).self_type(file, span[0])
        return value


def _spelling(value: Value) -> str:
    match value:
        case Instance(owner):
            return owner.name
        case Foreign(name, arguments):
            is_built_in = name == ARRAY or not name.isidentifier()
            return f"{name}<{_spelling(arguments[0])}>" if arguments and is_built_in else name
        case TypeVariable():
            return "T"
        case Signature(parameters):
            return f"({len(parameters)})"
    return "?"
