"""What control flow says of a variable: which assignments reach a use, and which tests guard it."""

from __future__ import annotations

from collections.abc import Iterable

from nib_indexer.model.facts import VARIABLE_KINDS, Symbol
from nib_indexer.model.skeleton import Binding, BindingKind, Branch, BranchKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import Meaning, Role
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.rules import Test
from nib_indexer.resolve.syntax.values import (
    NULL,
    Foreign,
    Instance,
    Local,
    Union,
    Value,
    intersection,
    options_of,
    union,
)

_OPPOSITE = {BranchKind.THEN: BranchKind.ELSE, BranchKind.ELSE: BranchKind.THEN}


class Flow(Part):
    @memoised(())
    def assignments(self, file: SourceFile, variable: Symbol | Local) -> tuple[int, ...]:
        facts = file.facts
        home = facts.bindings[variable.number].scope
        start, end = facts.scopes[home].span

        def sets_it(binding: Binding) -> bool:
            if binding.kind == BindingKind.ATTRIBUTE:
                return binding.scope == home
            is_within = start <= binding.offset < end
            return (
                is_within
                and variable
                in self.look_up(file, variable.name, binding.offset, Role.ANY).definitions
            )

        later = self._reassignments(file, variable.name)
        return tuple(n for n, binding in later if n != variable.number and sets_it(binding))

    def value_at(self, file: SourceFile, use: Span, meaning: Meaning) -> Value:
        own = (each for each in meaning.definitions if isinstance(each, Symbol | Local))
        variables = [each for each in own if _is_variable_of(file, each)]
        declared = self.value_of_meaning
        if len(variables) < len(meaning.definitions):
            return self.narrowed(file, use, declared(meaning), 0)
        facts, rules = file.facts, self.rules(file)
        numbers = {n for v in variables for n in (v.number, *self.assignments(file, v))}
        here = _function_around(file, use[0])
        is_local = all(_function_around(file, facts.bindings[n].offset) == here for n in numbers)
        if len(numbers) == 1 or not is_local:
            return self.narrowed(file, use, declared(meaning), 0)
        typed = [n for n in sorted(numbers) if facts.bindings[n].type]
        written = self.value_of_binding(file, typed[0]) if typed else None
        if rules.retypes:
            return self._reaching(file, use, numbers, None)
        if not (isinstance(written, Union) or (rules.is_dynamic and written is None)):
            since = max(
                (self._set_at(file, n) for n in numbers if self._set_at(file, n) <= use[0]),
                default=0,
            )
            return self.narrowed(file, use, declared(meaning), since)
        return self._reaching(file, use, numbers, written)

    def narrowed(self, file: SourceFile, subject: Span, value: Value, since: int) -> Value:
        if not self.rules(file).narrows:
            return value
        guards = (b for b in self._branches_around(file, subject[0]) if b.condition_start >= since)
        return self._under(file, guards, file.data[subject[0] : subject[1]], value)

    def _reaching(self, file: SourceFile, use: Span, numbers: set[int], written: Value) -> Value:
        """Walk back from a use to the assignment that is sure to have run."""
        word, around = file.data[use[0] : use[1]], self._branches_around(file, use[0])
        guards, values = list(around), []
        places = sorted(((self._set_at(file, number), number) for number in numbers), reverse=True)
        certain_at, assigning = 0, list[Branch]()
        for place, number in places:
            if place > use[0]:
                continue
            offset = file.facts.bindings[number].offset
            apart = [each for each in self._branches_around(file, offset) if not each.holds(use[0])]
            if any(_excludes(each, other) for each in apart for other in around):
                continue
            later = [each for each in guards if each.condition_start >= offset]
            values.append(
                self._under(file, later, word, self.value_of_binding(file, number) or written)
            )
            if not apart:
                certain_at = offset
                break
            if len(apart) == 1 and apart[0].kind in _OPPOSITE:
                if any(_excludes(apart[0], other) for other in assigning):
                    break
                assigning.append(apart[0])
                # An earlier value gets here only by the other way.
                guards.insert(0, apart[0]._replace(kind=_OPPOSITE[BranchKind(apart[0].kind)]))
        for loop in (
            each for each in around if each.kind == BranchKind.LOOP and each.start > certain_at
        ):
            inside = [each for each in around if each == loop or each.condition_start >= loop.start]
            values += [
                self._under(file, inside, word, self.value_of_binding(file, number) or written)
                for place, number in places
                if use[0] < place <= loop.end
            ]
        return union(values) if values else written

    def _set_at(self, file: SourceFile, number: int) -> int:
        """Return where a binding takes effect, which is past the value that it is set to."""
        binding = file.facts.bindings[number]
        if binding.value_end or binding.is_parameter:
            return max(binding.value_end, binding.offset)
        flow = file.facts.expression_around(binding.offset, "assign", "iterate")
        is_target = flow and flow.operands[0][0] <= binding.offset < flow.operands[0][1]
        return flow.operands[-1][1] if flow and is_target else binding.offset

    @memoised(())
    def _branches_around(self, file: SourceFile, offset: int) -> tuple[Branch, ...]:
        """Outermost first. A test still holds inside a lambda, but not in a named function."""
        scopes = (scope for _, scope in file.facts.scopes_around(offset))
        start = next((scope.start for scope in scopes if scope.symbol >= 0), 0)
        branches = file.facts.branches
        first, ends = branches.count_below(start), branches.column(1)
        numbers = range(first, branches.count_below(offset + 1))
        return tuple(branches[number] for number in numbers if ends[number] > offset)

    def _under(
        self, file: SourceFile, guards: Iterable[Branch], word: bytes, value: Value
    ) -> Value:
        cases: dict[int, list[Value]] = {}
        for guard in guards:
            condition = guard.condition
            if condition is None or file.data.find(word, *condition) < 0:
                continue
            if not guard.type:
                value = self._given(file, condition, guard.kind != BranchKind.ELSE, word, value)
            elif file.data[condition[0] : condition[1]] == word:
                cases.setdefault(guard.start, []).append(self.type_of(file, guard.type))
                value = union(cases[guard.start])
            else:
                value = self.rules(file).narrow_case(file, guard, word, value)
        return value

    def _given(
        self, file: SourceFile, condition: Span, holds: bool, word: bytes, value: Value
    ) -> Value:
        if file.data.find(word, *condition) < 0:
            return value
        for node in file.facts.expressions_at(condition):
            if node.operator in ("same", "not"):
                holds ^= node.operator == "not"
                return self._given(file, node.operands[-1], holds, word, value)
            if node.operator in ("and", "or"):
                if holds != (node.operator == "and"):
                    return union(self._given(file, e, holds, word, value) for e in node.operands)
                for each in node.operands:
                    value = self._given(file, each, holds, word, value)
                return value
            test = self.rules(file).test_of(file, node)
            if test and file.data[test[0][0] : test[0][1]] == word:
                return (self._as if holds else self._other_than)(value, test[1], file)
            value = self.rules(file).narrow(file, Test(node, holds, word), value)
        return value

    def _as(self, value: Value, tested: Value, asker: SourceFile) -> Value:
        def as_one(wanted: Value) -> Value:
            if wanted is None:
                return value if isinstance(value, Union) else None
            if fitting := [e for e in options_of(value) if e and self.upcast(e, wanted, asker)]:
                return union(fitting)
            is_apart = isinstance(value, Instance) and not self.upcast(wanted, value, asker)
            return intersection([wanted, value]) if is_apart else wanted

        return union(map(as_one, options_of(tested)))

    def _other_than(self, value: Value, tested: Value, asker: SourceFile) -> Value:
        excluded = [each for each in options_of(tested) if isinstance(each, Instance | Foreign)]
        kept = [
            each
            for each in options_of(value)
            if each is None
            or each == NULL
            or not any(self.upcast(each, e, asker) for e in excluded)
        ]
        return union(kept)

    @memoised(())
    def _reassignments(self, file: SourceFile, name: str) -> tuple[tuple[int, Binding], ...]:
        """Return the bindings of a name that set a variable which is defined elsewhere."""
        bindings = [(n, file.facts.bindings[n]) for n in file.facts.bindings_of(name)]
        reaching_out = {each.scope for _, each in bindings if each.kind == BindingKind.OUTER}
        return tuple(
            (number, each)
            for number, each in bindings
            if each.kind in (BindingKind.ATTRIBUTE, BindingKind.ASSIGNED)
            or (each.kind == BindingKind.LOCAL and each.scope in reaching_out)
        )


def _is_variable_of(file: SourceFile, definition: Symbol | Local) -> bool:
    if definition.path != file.path:
        return False
    if isinstance(definition, Symbol):
        return definition.kind in VARIABLE_KINDS - {"field"}
    return file.facts.bindings[definition.number].kind != BindingKind.TYPE_PARAMETER


def _function_around(file: SourceFile, offset: int) -> int:
    return file.facts.function_of(file.facts.scope_at(offset))


def _excludes(one: Branch, other: Branch) -> bool:
    """Whether these are the two arms of one test."""
    is_pair = one.condition is not None and one.condition == other.condition
    return is_pair and one.kind != other.kind and other.kind in _OPPOSITE
