"""What comes from the surroundings: what a pattern takes apart, and what type is expected."""

from __future__ import annotations

from collections.abc import Iterator

from nib_indexer.model.skeleton import Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.values import (
    Callable,
    External,
    Function,
    Value,
    options_of,
    substitute,
)


class Context(Part):
    @memoised(None)
    def incoming(self, file: SourceFile, span: Span) -> Value:
        return next(filter(None, self._sources(file, span)), None)

    @memoised(None)
    def expected_function(self, function: Function) -> Callable | None:
        file = self.file(function.path)
        scope = file.facts.scopes[function.scope]
        named_value = file.facts.bindings[scope.symbol].value if scope.symbol >= 0 else None
        expected = self.incoming(file, named_value or scope.span)
        rules = self.rules(file)
        found = [e for option in options_of(expected) for e in rules.functional(option, file)]
        if len(found) > 1:
            count = len(self.parameters(function))
            found = [each for each in found if len(self.parameters(each)) == count] or found
        # Overloads that differ only in what the lambda gives agree on what it takes.
        taken = {
            tuple(substitute(p.type, dict(each.substitution)) for p in self.parameters(each))
            for each in found
        }
        return found[0] if len(taken) == 1 else None

    def _sources(self, file: SourceFile, span: Span) -> Iterator[Value]:
        facts, rules = file.facts, self.rules(file)
        for node, position in facts.expressions_of(span):
            if reader := getattr(rules, f"incoming_{node.operator}", None):
                yield reader(file, node, position)
        label = facts.label_of(span)
        if label and (name := file.names.starting_at(label.start)):
            if label.start < span[0]:  # As an argument, it may settle type parameters too.
                yield self.incoming(file, (label.start, span[1]))
            named = self.label_meaning(file, name)
            is_of_callee = type(next(iter(named.definitions), None)) is External
            yield None if is_of_callee else self.value_of_meaning(named)
        for number in facts.bindings_to(span):
            if written := facts.bindings[number].type:
                yield self.type_of(file, written)
        for number in facts.bindings_at(span[0]):
            if facts.bindings[number].is_parameter and not facts.bound_name(number):
                yield self.value_of_binding(file, number)
        if (returned := facts.returns.find(span[0])) and returned.end == span[1]:
            yield self._expected_result(file, facts.function_of(returned.scope))

    def _expected_result(self, file: SourceFile, number: int) -> Value:
        if written := file.facts.scopes[number].result:
            return self.rules(file).awaited(self.type_of(file, written), file)
        expected = self.expected_function(Function(file.path, number)) if number else None
        return substitute(self.result(expected), dict(expected.substitution)) if expected else None
