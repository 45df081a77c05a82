"""Kotlin's implicit receivers and parameter: what `this` and `it` are at a place."""

from __future__ import annotations

from collections.abc import Iterator

from nib_indexer.languages.jvm.kotlin.expressions import KotlinExpressions
from nib_indexer.model.skeleton import CALL, BindingKind, BranchKind, Expression, Scope, ScopeKind
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import Role
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.values import (
    Class,
    Function,
    Instance,
    TypeVariable,
    Value,
    intersection,
    options_of,
    substitute,
    union,
)

_SCOPE_FUNCTIONS = ("apply", "run", "with")


class KotlinReceivers(KotlinExpressions):
    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        if word == "it":
            return self._it(file, offset)
        if file.facts.is_called(offset + len(word)):
            return super().keyword(file, word, offset)
        if word == "super":
            scopes = (scope for _, scope in file.facts.scopes_around(offset))
            holder = next((e for e in scopes if e.kind in (ScopeKind.TYPE, ScopeKind.OBJECT)), None)
            if holder and holder.kind == ScopeKind.OBJECT:
                return self.engine.type_of_scope(file, holder)
            return super().keyword(file, word, offset)
        return next((each for _, each in self.receivers_around(file, offset)), None)

    def value_this(self, file: SourceFile, node: Expression) -> Value:
        """`this@name` is the receiver of the type, function or call of that name."""
        label = file.span(*node.operands[0])
        for number, receiver in self.receivers_around(file, node.span[0]):
            if self._label_of(file, file.facts.scopes[number]) == label:
                return receiver
        return None

    def receivers_around(self, file: SourceFile, offset: int) -> Iterator[tuple[int, Value]]:
        """Yield the implicit receivers with their scopes, innermost first. None is not known."""
        for number, _ in file.facts.scopes_around(offset):
            yield from ((number, each) for each in self.receivers(file, number, offset))

    def receivers(self, file: SourceFile, number: int, offset: int) -> tuple[Value, ...]:
        scope = file.facts.scopes[number]
        if scope.kind != ScopeKind.TYPE:
            given = self._given_to(file, number)
            return given and (*self._cast_this(file, scope, offset), *given)
        own = self.engine.type_of_scope(file, scope)
        if not isinstance(own, Instance):
            return ()
        if "object" in own.type.modifiers:
            return (own,) if offset >= scope.body else ()
        if offset < scope.body or self._is_static(file, scope, offset):
            return (Class(own),)
        return *self._cast_this(file, scope, offset), own, Class(own)

    def is_lambda(self, file: SourceFile, scope: Scope) -> bool:
        return scope.kind == ScopeKind.FUNCTION and file.data.startswith(b"{", scope.start)

    @memoised((None,))
    def _given_to(self, file: SourceFile, number: int) -> tuple[Value, ...]:
        """Return the receivers of a function, an accessor, a lambda or an object's body."""
        scope = file.facts.scopes[number]
        if written := file.facts.expression_at(scope.span, "receives"):
            return self.types(file, written.operands)
        if scope.kind == ScopeKind.OBJECT:
            own = self.engine.value_of(file, scope.span)
            return (intersection(filter(None, (own, self.engine.type_of_scope(file, scope)))),)
        if not self.is_lambda(file, scope):
            is_function = scope.kind == ScopeKind.FUNCTION
            first = self.engine.parameters(Function(file.path, number))[:1] if is_function else ()
            return tuple(each.type for each in first if each.kind == BindingKind.RECEIVER)
        if (expected := self.engine.incoming(file, scope.span)) is None:
            return (None,) if self._may_give_receiver(self._label_of(file, scope)) else ()
        given = [each for option in options_of(expected) for each in self.receiver_of(option)]
        is_open = any(isinstance(e, TypeVariable) and not self._is_bound(file, e) for e in given)
        return (None if is_open else union(given),) if given else ()

    def _is_bound(self, file: SourceFile, variable: TypeVariable) -> bool:
        return self.engine.bound_of(variable) is not None

    @memoised(True)
    def _may_give_receiver(self, callee: str) -> bool:
        functions = (e for e in self.index.definitions(callee) if e.kind in ("function", "method"))
        return callee in _SCOPE_FUNCTIONS or any(
            self.receiver_of(parameter.type)
            for each in functions
            for parameter in self.engine.parameters(self.engine.function_of(each))
        )

    def _it(self, file: SourceFile, offset: int) -> Value:
        for number, scope in file.facts.scopes_around(offset):
            if scope.kind != ScopeKind.TYPE and self.engine.bound_in(file, number, "it"):
                return self.engine.value_of_meaning(
                    self.engine.look_up(file, "it", offset, Role.ANY)
                )
            function = Function(file.path, number)
            if self.is_lambda(file, scope) and not self.engine.parameters(function):
                if (expected := self.engine.expected_function(function)) is None:
                    return None
                for parameter in self.engine.parameters(expected)[:1]:
                    return substitute(parameter.type, dict(expected.substitution))
        return None

    def _label_of(self, file: SourceFile, scope: Scope) -> str:
        if scope.symbol >= 0:
            return file.facts.bound_name(scope.symbol)
        calls = (e for e, _ in file.facts.expressions_of(scope.span) if e.operator == CALL)
        names = (file.names.ending_at(call.operands[0][1]) for call in calls)
        return next((file.span(*name) for name in names if name), "")

    def _is_static(self, file: SourceFile, scope: Scope, offset: int) -> bool:
        """Whether a byte lies in the companion of a type, or in a type that is merely nested."""
        member = file.enclosing(offset)
        while member and member.number != scope.symbol and member.parent != scope.symbol:
            member = file.facts.parent_of(member)
        if member is None or member.number == scope.symbol:
            return False
        is_member = file.facts.scopes[file.facts.bindings[member.number].scope] == scope
        is_nested = is_member and member.is_type and "inner" not in member.modifiers
        return is_nested or "static" in member.modifiers

    def _cast_this(self, file: SourceFile, scope: Scope, offset: int) -> Iterator[Value]:
        """Yield what `this is Cart` and `when (this)` have shown the receiver to be."""
        for branch in file.facts.branches.between(scope.start, offset + 1):
            if branch.condition and branch.kind == BranchKind.THEN and branch.holds(offset):
                test = file.facts.expression_at(branch.condition, "is")
                subject, written = test.operands if test else (branch.condition, branch.type)
                if written and file.span(*subject) == "this":
                    yield self.engine.type_of(file, written)
