"""What a bare name means: scopes from the inside out, then imports, then the language's own."""

from __future__ import annotations

from collections import defaultdict

from nib_indexer.model.facts import Import
from nib_indexer.model.skeleton import Binding, BindingKind, Scope, ScopeKind
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role, kind_of, merge
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.part import Part
from nib_indexer.resolve.syntax.values import Local, Value

Numbered = list[tuple[int, Binding]]

_NEVER_BARE = (BindingKind.ATTRIBUTE, BindingKind.DETACHED, BindingKind.EXPORT)
_NEVER_MEMBERS = (BindingKind.DETACHED, BindingKind.TYPE_PARAMETER)
_SEQUENTIAL = (ScopeKind.FUNCTION, ScopeKind.BLOCK)
_DEFERRING = (ScopeKind.FUNCTION, ScopeKind.TYPE)
_REEXPORTS = -1


class Scopes(Part):
    def look_up(self, file: SourceFile, name: str, offset: int, role: Role) -> Meaning:
        modules, rules = self.modules(file), self.rules(file)
        by_scope, imports = self._bindings_by_scope(file, name), self._imports_by_name(file)
        is_deferred, inherited = False, UNKNOWN
        for number, scope in file.facts.scopes_around(offset):
            bindings = by_scope.get(number, [])
            if any(binding.kind == BindingKind.OUTER for _, binding in bindings):
                continue
            visible = bindings and self._visible(file, bindings, scope, offset, role, is_deferred)
            found = self._join(file, name, visible, imports.get((number, name), []))
            if rules.bare_members == "always" and not found and _has_members_at(scope, offset):
                found = self.member(self.type_of_scope(file, scope), name, file, role)
                if found.is_external or not found:
                    # A base that we cannot see into may have it, unless a scope further out does.
                    inherited, found = inherited or found, UNKNOWN
            found = modules.widen(file, scope, name, found)
            if not found and (stars := imports.get((number, "*"))):
                found = self._through_stars(file, _stars_in_force(stars, offset), name)
            found = rules.in_scope(file, number, found, name, offset, role)
            if found and self._suits(file, found, role):
                return found
            if not found and (number, name) in imports:
                # An import that leads nowhere still hides what lies further out.
                return modules.imported(file, imports[number, name][0])
            if scope.kind == ScopeKind.MODULE and not rules.sees_outer_modules:
                break
            is_deferred |= scope.kind in _DEFERRING and offset >= scope.body
        ambient = modules.ambient(file, name, offset)
        may_be_inherited = ambient.is_external and name not in rules.library.types
        return inherited if inherited and (may_be_inherited or not ambient) else ambient

    @memoised(UNKNOWN)
    def bound_in(self, file: SourceFile, scope: int, name: str) -> Meaning:
        bindings = [
            (number, binding)
            for number, binding in self._bindings_by_scope(file, name).get(scope, [])
            if number < file.facts.symbol_count or binding.kind != BindingKind.ATTRIBUTE
            if binding.kind not in _NEVER_MEMBERS
        ]
        exports = [each for each in bindings if each[1].kind == BindingKind.EXPORT]
        imports = self._imports_by_name(file)
        passed_on = (imports.get((_REEXPORTS, each), []) * (scope == 0) for each in (name, "*"))
        reexports, reexported_stars = passed_on
        if exports or reexports:
            return self._join(file, name, exports, reexports)
        found = self._join(file, name, bindings, imports.get((scope, name), []))
        stars = imports.get((scope, "*"), []) + reexported_stars
        return found or self._through_stars(file, stars, name) or found

    def type_of_scope(self, file: SourceFile, scope: Scope) -> Value:
        if scope.kind == ScopeKind.TYPE and scope.symbol >= 0:
            return self.own_instance(file.facts.symbol(scope.symbol))
        return self.type_of(file, scope.owner) if scope.owner else None

    def enclosing_type(self, file: SourceFile, offset: int) -> Value:
        for _, scope in file.facts.scopes_around(offset):
            if scope.owner_end or scope.kind == ScopeKind.TYPE:
                return self.type_of_scope(file, scope)
        return None

    def _suits(self, file: SourceFile, meaning: Meaning, role: Role) -> bool:
        """A name of the wrong sort does not hide one further out, where sorts are kept apart."""
        rules, kinds = self.rules(file), set(map(kind_of, meaning.definitions))
        if role == Role.TYPE and not rules.hoists:
            return not kinds <= {"function", "method", "field", "variable"}
        return True

    def _visible(
        self,
        file: SourceFile,
        bindings: Numbered,
        scope: Scope,
        offset: int,
        role: Role,
        is_deferred: bool,
    ) -> Numbered:
        rules = self.rules(file)
        runs_as_a_body = rules.bare_members == "in_body" and scope.kind == ScopeKind.TYPE
        if scope.kind in (ScopeKind.TYPE, ScopeKind.OBJECT) and not (
            runs_as_a_body and offset >= scope.body and not is_deferred
        ):
            return [each for each in bindings if each[1].kind == BindingKind.TYPE_PARAMETER]
        sees_values = role != Role.TYPE and (
            offset >= scope.body or rules.bare_members != "in_body"
        )
        if role == Role.CALLEE and rules.methods_apart and rules.bare_members == "always":
            sees_values = False
        visible = [
            (number, binding)
            for number, binding in bindings
            if binding.kind not in _NEVER_BARE and (sees_values or not _is_value(binding))
        ]
        earlier = [
            each
            for each in visible
            if each[1].offset <= offset and not _is_being_set(file, each[1], offset)
        ]
        if scope.kind in _SEQUENTIAL and not rules.hoists:
            current = earlier[:1] if rules.redeclares else earlier[-1:]
            return current or [each for each in visible if not _is_value(each[1])]
        if runs_as_a_body:  # It runs from the top: `date = date` and `date: date` reach outside.
            return [each for each in earlier if not _is_being_defined(file, each[0], offset)]
        if is_deferred or len(visible) > 1:
            return visible
        return [each for each in visible if not _is_being_set(file, each[1], offset)]

    def _join(
        self, file: SourceFile, name: str, bindings: Numbered, imports: list[Import]
    ) -> Meaning:
        if not bindings and not imports:
            return UNKNOWN
        modules, facts = self.modules(file), file.facts
        found = [(each.offset, modules.imported(file, each)) for each in imports]
        for number, binding in bindings:
            is_symbol = number < facts.symbol_count
            own = Meaning((facts.symbol(number) if is_symbol else Local(file.path, number, name),))
            found.append((binding.offset, modules.bound_by(file, name, binding, own)))
        return merge(meaning for _, meaning in sorted(found, key=lambda each: each[0]))

    def _through_stars(self, file: SourceFile, stars: list[Import], name: str) -> Meaning:
        # A later one overwrites an earlier.
        found = (self.modules(file).starred(file, star, name) for star in reversed(stars))
        return next(filter(None, found), UNKNOWN)

    @memoised({})
    def _bindings_by_scope(self, file: SourceFile, name: str) -> dict[int, Numbered]:
        by_scope = defaultdict(list)
        for number in file.facts.bindings_of(name):
            binding = file.facts.bindings[number]
            if binding.kind != BindingKind.ASSIGNED:
                by_scope[binding.scope].append((number, binding))
        return by_scope

    @memoised({})
    def _imports_by_name(self, file: SourceFile) -> dict[tuple[int, str], list[Import]]:
        local_name = self.modules(file).local_name
        grouped = defaultdict(list)
        for each in file.imports:
            scope = _REEXPORTS if each.is_reexport else each.scope
            grouped[scope, local_name(file, each)].append(each)
        return grouped


def _has_members_at(scope: Scope, offset: int) -> bool:
    has_members = scope.owner_end or scope.kind == ScopeKind.TYPE
    return bool(has_members) and offset >= (scope.owner_end or scope.body)


def _stars_in_force(stars: list[Import], offset: int) -> list[Import]:
    """The path of a star import may lean on the stars above it, but not on itself."""
    inside = (n for n, star in enumerate(stars) if star.module_start <= offset < star.module_end)
    return stars[: next(inside, None)]


def _is_value(binding: Binding) -> bool:
    return binding.kind == BindingKind.LOCAL or binding.is_parameter


def _is_being_defined(file: SourceFile, number: int, offset: int) -> bool:
    is_symbol = number < file.facts.symbol_count
    return is_symbol and file.facts.bindings[number].offset < offset < file.facts.symbol(number).end


def _is_being_set(file: SourceFile, binding: Binding, offset: int) -> bool:
    """Whether a byte lies in the value that a variable is about to get."""
    if binding.value_end or binding.kind != BindingKind.LOCAL:
        return binding.value_start <= offset < binding.value_end
    flow = file.facts.expression_around(binding.offset, "assign", "iterate")
    if flow is None or len(flow.operands) < 2:
        return False
    (target_start, target_end), (start, end) = flow.operands[0], flow.operands[-1]
    return target_start <= binding.offset < target_end and start <= offset < end
