"""What a name means inside a module, or inside a type and the types that it inherits from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nib_indexer.model.facts import TYPE_KINDS, Mark, Symbol, link_key
from nib_indexer.model.source import SourceFile
from nib_indexer.model.type_text import last_name
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import (
    EXTERNAL,
    OUTSIDE,
    UNKNOWN,
    External,
    Foreign,
    Instance,
    Meaning,
    Module,
    Super,
    Value,
    meaning_of,
    merge,
)

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.resolver import Resolver

Ancestor = Symbol | External | None
"""None is a base that could not be resolved."""


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.memo = resolver.memo

    def of(self, receiver: Value, name: str, asker: SourceFile) -> Meaning:
        match receiver:
            case Module():
                return self._resolver.linker_named(receiver.family).member(receiver, name, asker)
            case Instance(owner):
                return self._inherited(owner, name, 0)
            case Super(owner):
                return self._inherited(owner, name, 1)
            case Symbol() if receiver.kind in TYPE_KINDS:
                return self._inherited(receiver, name, 0)
            case Foreign() | External():
                return self._resolver.linker(asker.path).foreign_member(name)
        return UNKNOWN

    @memoised(UNKNOWN)
    def own(self, owner: Symbol, name: str) -> Meaning:
        """Return the members that a type has itself, wherever they are written."""
        resolver = self._resolver
        inside = resolver.scopes.inside(owner, name)
        detached = [
            symbol
            for path in resolver.snapshot.files_with_key(link_key("member", f"{owner.name}.{name}"))
            for symbol in resolver.file(path).facts.symbols_named(name)
            if self.owner_of(symbol) == owner
        ]
        return merge([inside, meaning_of(detached)]) if detached else inside

    def owner_of(self, member: Symbol) -> Symbol | None:
        """Return the type of which a symbol is a member."""
        file = self._resolver.file(member.path)
        facts = file.facts
        own_scope = facts.scopes[facts.scope_at(member.name_start)]
        if own_scope.symbol == member.number and own_scope.owner_end:
            return self._resolver.scopes.written_owner(file, own_scope)
        return self._resolver.scopes.type_of(
            file, facts.scopes[facts.bindings[member.number].scope]
        )

    @memoised(())
    def bases(self, owner: Symbol) -> tuple[Ancestor, ...]:
        harmless = self._resolver.semantics(owner.path).memberless_bases
        found = []
        for file, base in self.written_bases(owner):
            ancestor = self.base_at(file, base)
            is_harmless = last_name(file.span(base.start, base.end)) in harmless
            if ancestor != owner and (isinstance(ancestor, Symbol) or not is_harmless):
                found.append(ancestor)
        return tuple(found)

    def base_at(self, file: SourceFile, base: Mark) -> Ancestor:
        value = self._resolver.values.of_base(file, base.start, base.end)
        if isinstance(value, Symbol):
            return value if value.kind in TYPE_KINDS else None
        return EXTERNAL if value is EXTERNAL else None

    def written_bases(self, owner: Symbol) -> Iterator[tuple[SourceFile, Mark]]:
        resolver = self._resolver
        file = resolver.file(owner.path)
        for base in file.facts.bases.between(owner.start, owner.end):
            if file.facts.scopes[base.scope].symbol == owner.number:
                yield file, base
        for path in resolver.snapshot.files_with_key(link_key("extends", owner.name)):
            file = resolver.file(path)
            for base in file.facts.bases:
                scope = file.facts.scopes[base.scope]
                written = last_name(file.span(scope.owner_start, scope.owner_end))
                if written == owner.name and resolver.scopes.type_of(file, scope) == owner:
                    yield file, base

    @memoised(())
    def lineage(self, owner: Symbol) -> tuple[Ancestor, ...]:
        """Return a type and its ancestors in lookup order: a shared base after all its heirs."""
        walked: list[Ancestor] = [owner]
        for base in self.bases(owner):
            walked += (self.lineage(base) or [None]) if isinstance(base, Symbol) else [base]
        last_place = {each: place for place, each in enumerate(walked)}
        return tuple(each for place, each in enumerate(walked) if last_place[each] == place)

    @memoised(UNKNOWN)
    def _inherited(self, owner: Symbol, name: str, skip: int) -> Meaning:
        if name == owner.name and self._resolver.semantics(owner.path).overloads:
            return Meaning((owner,))  # Not its constructors, which bear the same name.
        if not skip and (found := self.own(owner, name)):
            return self._with_overloads(found, owner, name)._replace(receiver=owner)
        passed: list[Ancestor] = []
        for ancestor in self.lineage(owner)[1:]:
            if not isinstance(ancestor, Symbol):
                passed.append(ancestor)
            elif name == ancestor.name:  # As C++ names a base.
                return Meaning((ancestor,))
            elif found := self.own(ancestor, name):
                found = self._with_overloads(found, ancestor, name)
                # A base that we cannot see into may have had the name first.
                return Meaning(found.definitions, found.certain and not passed, owner)
        is_outside = EXTERNAL in passed and None not in passed
        return Meaning(OUTSIDE.definitions if is_outside else (), False, owner)

    def _with_overloads(self, found: Meaning, owner: Symbol, name: str) -> Meaning:
        return self._resolver.linker(owner.path).with_inherited_overloads(found, owner, name)
