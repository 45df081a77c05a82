"""Calls: which overload they run, what they give, and what they expect of each argument."""

from __future__ import annotations

from dataclasses import replace

from nib_indexer.model.skeleton import TYPE_ARGUMENTS, BindingKind, Expression, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.arguments import Pairs, value_span
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.queries import Inferred
from nib_indexer.resolve.syntax.rules import IMPOSSIBLE
from nib_indexer.resolve.syntax.values import (
    OPAQUE,
    Callable,
    Class,
    Foreign,
    Function,
    Instance,
    Signature,
    Value,
    options_of,
    pruned,
    substitute,
    union,
    variables_in,
)

_SPREAD_COST = 50
_LIBRARY_COST = 100

Costs = list[tuple[Value, int | None]]
"""For each argument, the type that it is passed as and what that costs, if this is known."""


class Calls(Part):
    @memoised(())
    def applicable(self, file: SourceFile, call: Expression) -> tuple[Callable, ...]:
        options = options_of(self.value_of(file, call.operands[0]))
        return tuple(each for callee in options for each in self._chosen(file, call, callee))

    def result_of_call(self, file: SourceFile, call: Expression) -> Value:
        callees = options_of(self.value_of(file, call.operands[0]))
        if len(callees) > 1:  # Some test that we do not follow has ruled out what cannot be called.
            can_run = (e for e in callees if isinstance(e, Class) or self.callables(e, file))
            callees = tuple(can_run) or callees
        return union(self._result_of_calling(file, call, each) for each in callees)

    def expected_argument(self, file: SourceFile, call: Expression, given: Span) -> Value:
        if self.value_of(file, call.operands[0]) == OPAQUE:
            # What is wholly external can hand a lambda only what it is given beside it.
            others = (e for e in call.operands[1:] if not self._needs_context(file, e))
            values = (self.value_of(file, value_span(file, each)) for each in others)
            return OPAQUE if all(map(self.rules(file).holds_nothing_of_ours, values)) else None
        expected = []
        for function in self.applicable(file, call):
            pairs = self._pairs(file, call, function) or []
            for position, (span, parameter) in enumerate(pairs):
                if span == given:
                    # A later lambda may need the types that this one is about to be given.
                    later = [
                        e for e in pairs[position + 1 :] if not self._needs_context(file, e[0])
                    ]
                    inferred = self._inferred(file, call, function, pairs[:position] + later)
                    if any(each not in inferred for each in variables_in(parameter.type)):
                        self._infer_from_context(file, call, function, inferred)
                    expected.append(_settled(parameter.type, inferred))
        return union(expected) if expected else None

    def _result_of_calling(self, file: SourceFile, call: Expression, callee: Value) -> Value:
        if isinstance(callee, Class):
            return self._constructed(file, call, callee)
        if chosen := self._chosen(file, call, callee):
            results = [self._result_with(file, call, each, self.result(each)) for each in chosen]
            return union(results, is_undecided=any(each != results[0] for each in results))
        return self.rules(file).external_call(file, callee, call) if callee else None

    def _constructed(self, file: SourceFile, call: Expression, callee: Class) -> Value:
        made = callee.instance
        if not isinstance(made, Instance | Foreign):
            return made
        if written := self._type_arguments(file, call):
            return self.applied(file, call.operands[0], written)
        if any(made.arguments) or (
            isinstance(made, Instance) and not self.type_parameters(made.type)
        ):
            return made
        for function in self._chosen(file, call, callee)[:1]:
            own = (
                self.own_instance(made.type)
                if isinstance(made, Instance)
                else self.result(function)
            )
            return self._result_with(file, call, replace(function, substitution=()), own)
        return made

    def _result_with(
        self, file: SourceFile, call: Expression, function: Callable, result: Value
    ) -> Value:
        inferred = dict(function.substitution)
        if any(each not in inferred for each in variables_in(result)):
            inferred = self._inferred(file, call, function, self._pairs(file, call, function) or [])
        return _settled(result, inferred)

    def _inferred(
        self, file: SourceFile, call: Expression, function: Callable, pairs: Pairs
    ) -> Inferred:
        inferred = dict(function.substitution)
        if written := self._type_arguments(file, call):
            if symbol := self.symbol_of(function):
                variables = list(self.type_parameters(symbol))
            else:
                free = dict.fromkeys(variables_in(self.result(function)))
                variables = [each for each in free if each and each not in inferred]
            inferred.update(zip(variables, written, strict=False))
        if isinstance(function, Function) and function.receiver:
            unbound = self.parameters(Function(function.path, function.scope))
            if unbound and unbound[0].kind == BindingKind.RECEIVER:
                self.unify(unbound[0].type, function.receiver, inferred, file)
        for span, parameter in sorted(pairs, key=lambda pair: self._needs_context(file, pair[0])):
            if any(each not in inferred for each in variables_in(parameter.type)):
                self.unify(
                    parameter.type, self.value_of(file, value_span(file, span)), inferred, file
                )
        return inferred

    def _infer_from_context(
        self, file: SourceFile, call: Expression, function: Callable, inferred: Inferred
    ) -> None:
        """What is expected of a call's result settles what its arguments have not."""
        result = self.result(function)
        if any(each and each not in inferred for each in variables_in(result)):
            self.unify(result, self.incoming(file, call.span), inferred, file)

    def _type_arguments(self, file: SourceFile, call: Expression) -> tuple[Value, ...]:
        written = file.facts.expression_at(call.span, TYPE_ARGUMENTS)
        callee = file.facts.expression_at(call.operands[0], "apply")
        spans = written.operands if written else callee.operands[1:] if callee else ()
        return tuple(self.type_of(file, each) for each in spans)

    def _needs_context(self, file: SourceFile, given: Span) -> bool:
        return isinstance(self.written_out(file, value_span(file, given)), Function)

    def _pairs(self, file: SourceFile, call: Expression, function: Callable) -> Pairs | None:
        return self.rules(file).paired(file, call, self.parameters(function), is_strict=False)

    @memoised(())
    def _chosen(self, file: SourceFile, call: Expression, callee: Value) -> tuple[Callable, ...]:
        candidates = self.callables(callee, file)
        if len(candidates) < 2:
            return candidates
        rules = self.rules(file)
        by_count = {
            each: pairs
            for each in candidates
            if (pairs := self.rules(file).paired(file, call, self.parameters(each), is_strict=True))
            is not None
        }
        if len(by_count) < 2:
            return tuple(by_count) or candidates
        costs = {each: self._costs(file, each, pairs) for each, pairs in by_count.items()}
        viable = [e for e in costs if all((cost or 0) < IMPOSSIBLE for _, cost in costs[e])]
        if rules.overloads != "best" or all(isinstance(each, Signature) for each in viable):
            is_sure = [all(cost is not None for _, cost in costs[each]) for each in viable]
            return tuple(viable[: is_sure.index(True) + 1] if any(is_sure) else viable) or tuple(
                costs
            )
        members = [e for e in viable if isinstance(e, Function) and not self._extended_type(e)]
        if any(all(cost is not None for _, cost in costs[each]) for each in members):
            viable = [each for each in viable if not self._extended_type(each)]
        # One of ours that fits as well as an inherited one of a library overrides it.
        best = [
            each
            for each in viable
            if not any(
                _is_no_worse(costs[other], costs[each])
                and (not _is_no_worse(costs[each], costs[other]) or _overrides(other, each))
                for other in viable
            )
        ]
        return tuple(best or viable or costs)

    def _costs(self, file: SourceFile, function: Callable, pairs: Pairs) -> Costs:
        costs: Costs = []
        for span, parameter in pairs:
            wanted = substitute(parameter.type, dict(function.substitution))
            cost = self.conversion(self.value_of(file, value_span(file, span)), wanted, file)
            costs.append((wanted, cost))
        is_variadic = any(each.kind == BindingKind.REST for each in self.parameters(function))
        return [*costs, (None, _SPREAD_COST * is_variadic), self._receiver_cost(file, function)]

    def _receiver_cost(self, file: SourceFile, function: Callable) -> tuple[Value, int | None]:
        """Of two extensions, that of the nearer type is meant; and either before a library's."""
        if isinstance(function, Signature):
            return None, _LIBRARY_COST * self.rules(file).has_extensions
        if (extended := self._extended_type(function)) is None:
            return None, 0
        cost = self.conversion(function.receiver, extended, file)
        return extended, None if cost is None else cost + 1

    def _extended_type(self, function: Callable) -> Value:
        if isinstance(function, Signature) or function.receiver is None:
            return None
        unbound = self.parameters(Function(function.path, function.scope))
        return unbound[0].type if len(unbound) > len(self.parameters(function)) else None


def _settled(written: Value, inferred: Inferred) -> Value:
    """A variable of a library that nothing has settled is simply not known."""
    if isinstance(written, Signature):
        free = [v for each in written.parameters for v in variables_in(each.type)]
    else:
        free = list(variables_in(written))
    unknown: Inferred = {each: None for each in free if each and each.definition is None}
    return pruned(substitute(written, unknown | inferred))


def _is_no_worse(ours: Costs, theirs: Costs) -> bool:
    return all(
        (type_ is not None and type_ == other_type and cost is None)
        or cost == 0
        or (cost is not None and other_cost is not None and cost <= other_cost)
        for (type_, cost), (other_type, other_cost) in zip(ours, theirs, strict=False)
    )


def _overrides(one: Callable, other: Callable) -> bool:
    return isinstance(one, Function) and isinstance(other, Signature)
