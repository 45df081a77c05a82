"""What the tests of JavaScript and TypeScript say of a value: predicates and discriminants."""

from __future__ import annotations

from collections.abc import Callable

from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import CALL, Branch, Expression, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import Role
from nib_indexer.resolve.syntax.rules import Test, TypeRules
from nib_indexer.resolve.syntax.values import (
    Foreign,
    Local,
    TypeVariable,
    Union,
    Value,
    argument,
    union,
)

_PREDICATE = "is"
PRIMITIVES = ("string", "number", "boolean", "bigint", "symbol")


class Narrowing(TypeRules):
    narrows = True

    def type_predicate(self, file: SourceFile, node: Expression) -> Value:
        """The result of a type guard holds the type, and the name of what has it."""
        subject, written = node.operands
        return Foreign(
            _PREDICATE, (self.engine.type_of(file, written), Foreign(file.span(*subject)))
        )

    def test_of(self, file: SourceFile, condition: Expression) -> tuple[Span, Value] | None:
        if condition.operator == "is":
            return condition.operands[0], self.base(file, condition.operands[1])
        result = self.engine.value_of(file, condition.span) if condition.operator == CALL else None
        if not (isinstance(result, Foreign) and result.name == _PREDICATE):
            return None
        callee, *given = condition.operands
        if argument(result, 1) == Foreign("this"):
            name = file.name_at(callee)
            member = name and file.facts.members.find(name[0])
            return (member.receiver, argument(result, 0)) if member else None
        for function in self.engine.applicable(file, condition)[:1]:
            for parameter, span in zip(self.engine.parameters(function), given, strict=False):
                if Foreign(parameter.name) == argument(result, 1):
                    return span, argument(result, 0)
        return None

    def narrow(self, file: SourceFile, test: Test, value: Value) -> Value:
        node = test.condition
        if node.operator == "in" and _text(file, node.operands[1]) == test.subject:
            key = _key(file, node.operands[0])
            return self._keeping(value, lambda each: self._has(each, key, file) == test.holds)
        if node.operator not in ("equal", "unequal"):
            return value
        (left, right), holds = node.operands[:2], test.holds == (node.operator == "equal")
        if asked := file.facts.expression_at(left, "type_name"):
            key = _key(file, right)
            if key not in PRIMITIVES or _text(file, asked.operands[0]) != test.subject:
                return value
            return (
                Foreign(key) if holds else self._keeping(value, lambda each: each != Foreign(key))
            )
        return self._discriminated(file, left, test.subject, value, {_key(file, right)}, holds)

    def narrow_case(self, file: SourceFile, case: Branch, subject: bytes, value: Value) -> Value:
        assert case.condition is not None
        keys, start = set(), case.start
        # An empty case falls through to the next.
        for each in reversed(list(file.facts.branches.between(case.condition_end, case.start + 1))):
            if each.condition == case.condition and each.type:
                if each.start < start and each.end > each.type_end + 1:
                    break
                keys.add(_key(file, each.type))
        return self._discriminated(file, case.condition, subject, value, keys, holds=True)

    def _discriminated(
        self,
        file: SourceFile,
        tested: Span,
        subject: bytes,
        value: Value,
        keys: set[str],
        holds: bool,
    ) -> Value:
        name = file.name_at(tested)
        member = name and file.facts.members.find(name[0])
        if not (name and member and _text(file, member.receiver) == subject):
            return value

        def fits(option: Value) -> bool:
            own = self._literals_of(option, file.span(*name), file)
            return own is None or (bool(own & keys) if holds else not own <= keys)

        return self._keeping(value, fits)

    def _literals_of(self, option: Value, name: str, asker: SourceFile) -> set[str] | None:
        """Return the literals that a member can be, if its type is just those."""
        for field in self.engine.member(option, name, asker, Role.ANY).definitions[:1]:
            if isinstance(field, Symbol | Local):
                file = self.engine.file(field.path)
                binding = file.facts.bindings[field.number]
                written = binding.type or binding.value
                spans = _alternatives(file, written) if written else []
                if spans and all(_is_literal(file, each) for each in spans):
                    return {_key(file, each) for each in spans}
        return None

    def _has(self, option: Value, name: str, asker: SourceFile) -> bool:
        found = self.engine.member(option, name, asker, Role.ANY)
        return bool(found) and not found.is_external

    def _keeping(self, value: Value, fits: Callable[[Value], bool]) -> Value:
        whole = self.engine.bound_of(value) if isinstance(value, TypeVariable) else value
        kept = list(filter(fits, whole.options)) if isinstance(whole, Union) else []
        return union(kept) if kept else value


def _alternatives(file: SourceFile, span: Span) -> list[Span]:
    if either := file.facts.expression_at(span, "either"):
        return [inner for each in either.operands for inner in _alternatives(file, each)]
    same = file.facts.expression_at(span, "same") or file.facts.expression_at(span, "typeof")
    return _alternatives(file, same.operands[-1]) if same else [span]


def _is_literal(file: SourceFile, span: Span) -> bool:
    """A member of an enum is one too."""
    name = file.name_at(span)
    if name:
        return file.facts.members.has(name[0])
    return bool(file.facts.expression_at(span, "literal")) or _text(file, span)[:1] in b"'\""


def _key(file: SourceFile, literal: Span) -> str:
    return file.span(*(file.name_at(literal) or literal)).strip("'\"`")


def _text(file: SourceFile, span: Span) -> bytes:
    return file.data[span[0] : span[1]]
