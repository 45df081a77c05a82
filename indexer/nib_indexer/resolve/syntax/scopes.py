"""What a bare name means: scopes from the inside out, then imports, then the language's own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from nib_indexer.model.facts import (
    CALLABLE_KINDS,
    TYPE_KINDS,
    Binding,
    BindingKind,
    Import,
    Scope,
    ScopeKind,
    Symbol,
)
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import UNKNOWN, Definition, Local, Meaning, Role, merge

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.resolver import Resolver

_NEVER_BARE = (BindingKind.ATTRIBUTE, BindingKind.DETACHED, BindingKind.EXPORT)
_VALUES = (BindingKind.LOCAL, BindingKind.ELEMENT, BindingKind.ENTERED, BindingKind.PARAMETER)
_SEQUENTIAL = (ScopeKind.FUNCTION, ScopeKind.BLOCK)


class Scopes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.memo = resolver.memo

    def look_up(self, file: SourceFile, name: str, offset: int, role: Role) -> Meaning:
        """Return what `name` would mean if it were written, with no receiver, at `offset`."""
        linker = self._resolver.linker(file.path)
        semantics = self._resolver.semantics(file.path)
        bare_members, is_dynamic = semantics.bare_members, semantics.is_dynamic
        by_scope, imports = self._bindings(file, name), self._imports(file)
        is_deferred = False
        for number, scope in self.around(file, offset):
            bindings = by_scope.get(number, [])
            if any(binding.kind == BindingKind.OUTER for _, binding in bindings):
                continue
            if scope.kind in (ScopeKind.TYPE, ScopeKind.OBJECT):
                in_body = scope.kind == ScopeKind.TYPE and offset >= scope.body and not is_deferred
                if not (bare_members == "in_body" and in_body):
                    bindings = [b for b in bindings if b[1].kind == BindingKind.TYPE_PARAMETER]
            visible = self._visible(file, bindings, scope, offset, role, is_deferred)
            found = self._join(file, name, visible, imports.get((number, name), []))
            if len(found.definitions) > 1 and is_dynamic and not is_deferred:
                found = _latest_first(file, found, offset)
            elif len(visible) > 1 and file.has_errors and not is_dynamic:
                found = _latest_first(
                    file, found, offset
                ).doubted()  # Scopes may have run together.
            if bare_members == "always" and not found and offset >= (scope.owner_end or scope.body):
                found = self._implicit_member(file, scope, name)
            found = linker.widen(file, scope, name, found)
            stars = _stars_in_force(imports.get((number, "*"), []), offset)
            found = found or self._through_stars(file, stars, name)
            if found and self._suits(file, found, role):
                return found
            if not found and (number, name) in imports:
                return UNKNOWN  # An import that leads nowhere still hides what lies further out.
            is_deferred |= scope.kind == ScopeKind.FUNCTION and offset >= scope.body
        return linker.ambient(file, name, offset)

    @memoised(UNKNOWN)
    def bound_in(self, file: SourceFile, scope: int, name: str) -> Meaning:
        """Return what a scope holds under `name`, as seen from outside."""
        bindings = [
            (number, binding)
            for number, binding in self._bindings(file, name).get(scope, [])
            if number < file.facts.symbol_count or binding.kind != BindingKind.ATTRIBUTE
            if binding.kind not in (BindingKind.DETACHED, BindingKind.TYPE_PARAMETER)
        ]
        exports = [each for each in bindings if each[1].kind == BindingKind.EXPORT]
        imports = self._imports(file)
        found = self._join(file, name, exports, imports.get((-1, name), []))
        found = found or self._join(file, name, bindings, imports.get((scope, name), []))
        stars = imports.get((scope, "*"), []) + imports.get((-1, "*"), []) * (scope == 0)
        return found or self._through_stars(file, stars, name)

    def inside(self, symbol: Symbol, name: str) -> Meaning:
        file = self._resolver.file(symbol.path)
        return self.bound_in(file, file.facts.scope_at(symbol.name_start), name)

    def around(self, file: SourceFile, offset: int) -> Iterator[tuple[int, Scope]]:
        """Yield the scopes that hold a byte, innermost first."""
        number = file.facts.scope_at(offset)
        while number >= 0:
            scope = file.facts.scopes[number]
            yield number, scope
            number = scope.parent

    def type_of(self, file: SourceFile, scope: Scope) -> Symbol | None:
        """Return the type whose members a scope defines, if it does."""
        if scope.kind == ScopeKind.TYPE and scope.symbol >= 0:
            return file.facts.symbol(scope.symbol)
        return self.written_owner(file, scope)

    def written_owner(self, file: SourceFile, scope: Scope) -> Symbol | None:
        """Return the `Outer` of a definition of `Outer::name` that stands outside of it."""
        span = scope.owner_start, scope.owner_end
        return self._resolver.values.type_named(file, *span) if scope.owner_end else None

    def enclosing_type(self, file: SourceFile, offset: int) -> Symbol | None:
        for _, scope in self.around(file, offset):
            if scope.owner_end or scope.kind in (ScopeKind.TYPE, ScopeKind.OBJECT):
                return self.type_of(file, scope)
        return None

    def fit(self, file: SourceFile, meaning: Meaning, role: Role) -> Meaning:
        """Of a type and a value, or a method and a field, with one name, keep the one meant."""
        if len(meaning.definitions) < 2 or meaning.is_exhaustive:
            return meaning
        semantics = self._resolver.semantics(file.path)
        if role == Role.TYPE:
            kept = [d for d in meaning.definitions if _kind(d) in (*TYPE_KINDS, "module")]
        elif semantics.methods_apart:
            called = role == Role.CALLEE
            kept = [d for d in meaning.definitions if (_kind(d) in CALLABLE_KINDS) == called]
        else:
            kept = [d for d in meaning.definitions if _kind(d) not in ("interface", "type")]
        return meaning._replace(definitions=tuple(kept)) if kept else meaning

    def _suits(self, file: SourceFile, meaning: Meaning, role: Role) -> bool:
        """A name of the wrong sort does not hide one further out, where sorts are kept apart."""
        semantics = self._resolver.semantics(file.path)
        kinds = {_kind(each) for each in meaning.definitions}
        if role == Role.TYPE and not semantics.hoists:
            return not kinds <= {"function", "method", "field", "variable"}
        if semantics.methods_apart and semantics.bare_members == "always":
            return kinds != ({"field"} if role == Role.CALLEE else {"method"})
        return True

    def _visible(
        self,
        file: SourceFile,
        bindings: list[tuple[int, Binding]],
        scope: Scope,
        offset: int,
        role: Role,
        is_deferred: bool,
    ) -> list[tuple[int, Binding]]:
        if not bindings:
            return bindings
        semantics = self._resolver.semantics(file.path)
        sees_values = offset >= scope.body and role != Role.TYPE
        if role == Role.CALLEE and semantics.methods_apart and semantics.bare_members == "always":
            sees_values = False
        visible = [
            (number, binding)
            for number, binding in bindings
            if binding.kind not in _NEVER_BARE and (sees_values or binding.kind not in _VALUES)
        ]
        earlier = [each for each in visible if _is_set_before(each[1], offset)]
        if scope.kind in _SEQUENTIAL and not semantics.hoists:
            current = earlier[:1] if semantics.redeclares else earlier[-1:]
            return current or [each for each in visible if each[1].kind not in _VALUES]
        if semantics.bare_members == "in_body" and scope.kind == ScopeKind.TYPE:
            return earlier  # A class body runs from the top: `date = date` reaches outside.
        return [each for each in visible if is_deferred or not _is_in_value(each[1], offset)]

    def _join(
        self,
        file: SourceFile,
        name: str,
        bindings: list[tuple[int, Binding]],
        imports: list[Import],
    ) -> Meaning:
        if not bindings and not imports:
            return UNKNOWN
        linker = self._resolver.linker(file.path)
        found = [(each.offset, linker.imported(file, each)) for each in imports]
        found += [(b.offset, self._defined_by(file, name, number, b)) for number, b in bindings]
        return merge(meaning for _, meaning in sorted(found, key=lambda each: each[0]))

    def _defined_by(self, file: SourceFile, name: str, number: int, binding: Binding) -> Meaning:
        is_symbol = number < file.facts.symbol_count
        own = file.facts.symbol(number) if is_symbol else Local(file.path, number, name)
        return self._resolver.linker(file.path).bound_by(file, name, binding, Meaning((own,)))

    def _implicit_member(self, file: SourceFile, scope: Scope, name: str) -> Meaning:
        owner = self.type_of(file, scope)
        found = self._resolver.members.of(owner, name, file) if owner else UNKNOWN
        return UNKNOWN if found.is_external else found

    def _through_stars(self, file: SourceFile, stars: list[Import], name: str) -> Meaning:
        linker = self._resolver.linker(file.path)
        for star in reversed(stars):  # A later one overwrites an earlier.
            if found := linker.starred(file, star, name):
                return found
        return UNKNOWN

    @memoised({})
    def _bindings(self, file: SourceFile, name: str) -> dict[int, list[tuple[int, Binding]]]:
        by_scope = defaultdict(list)
        for number in file.facts.bindings_of(name):
            binding = file.facts.bindings[number]
            by_scope[binding.scope].append((number, binding))
        return by_scope

    @memoised({})
    def _imports(self, file: SourceFile) -> dict[tuple[int, str], list[Import]]:
        """Group a file's imports by scope and local name. Re-exports are in scope -1."""
        linker = self._resolver.linker(file.path)
        grouped = defaultdict(list)
        for each in file.imports:
            grouped[-1 if each.is_reexport else each.scope, linker.local_name(file, each)].append(
                each
            )
        return grouped


def _stars_in_force(stars: list[Import], offset: int) -> list[Import]:
    """The path of a star import may lean on the stars above it, but not on itself."""
    inside = (n for n, star in enumerate(stars) if star.module_start <= offset < star.module_end)
    return stars[: next(inside, None)]


def _is_in_value(binding: Binding, offset: int) -> bool:
    return binding.value_start <= offset < binding.value_end


def _is_set_before(binding: Binding, offset: int) -> bool:
    return binding.offset <= offset and not _is_in_value(binding, offset)


def _latest_first(file: SourceFile, meaning: Meaning, offset: int) -> Meaning:
    """In straight-line code, the assignment nearest above a use is the one that it sees."""

    def place(definition: Definition) -> int:
        if isinstance(definition, Local):
            return file.facts.bindings[definition.number].offset
        is_here = isinstance(definition, Symbol) and definition.path == file.path
        return definition.name_start if is_here and isinstance(definition, Symbol) else -1

    above = [each for each in meaning.definitions if place(each) <= offset]
    latest = max(above, key=place, default=meaning.definitions[0])
    if isinstance(latest, Symbol) and latest.is_declaration:
        return meaning
    return meaning._replace(definitions=(latest, *(d for d in meaning.definitions if d != latest)))


def _kind(definition: Definition) -> str:
    return definition.kind if isinstance(definition, Symbol) else ""
