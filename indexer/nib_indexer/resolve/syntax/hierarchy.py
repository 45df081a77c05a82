"""Bases, subtypes and overrides."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice

from nib_indexer.model.facts import TYPE_KINDS, Mark, Symbol, link_key
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.type_text import last_name
from nib_indexer.resolve.syntax.arity import parameter_types
from nib_indexer.resolve.syntax.guesses import family_of, ranked_guesses
from nib_indexer.resolve.syntax.members import Ancestor
from nib_indexer.resolve.syntax.references import names_of
from nib_indexer.resolve.syntax.resolver import Resolver
from nib_indexer.resolve.syntax.results import Link


def bases(resolver: Resolver, owner: Symbol) -> Iterator[Link]:
    for file, base in resolver.members.written_bases(owner):
        ancestor = resolver.members.base_at(file, base)
        if isinstance(ancestor, Symbol):
            yield Link(ancestor, True)
        elif ancestor is None:
            use = Use(_base_name(file, base), base.start, 0, "use", None)
            guesses = ranked_guesses(resolver, file, use, None)
            types = [each for each in guesses if each.kind in TYPE_KINDS and each != owner]
            yield from (Link(each, False) for each in types[:1])


def subtypes(resolver: Resolver, owner: Symbol) -> Iterator[Link]:
    for name in names_of(resolver, owner):
        # Shared, since a deep walk may meet hundreds of types with one name.
        heirs = resolver.memo.shared(_heirs_by_base, resolver, family_of(owner.path), name)
        yield from (Link(heir, True) for heir in heirs.get(owner, ()) if heir != owner)
        if name == owner.name:
            yield from (Link(heir, False) for heir in heirs.get(None, ()) if heir != owner)
    for heir in resolver.linker(owner.path).implicit_subtypes(owner):
        yield Link(heir, False)


def overrides(resolver: Resolver, member: Symbol) -> Iterator[Link]:
    """Yield the members of all subtypes, near or far, that replace `member`."""
    if (owner := resolver.members.owner_of(member)) is None:
        return
    # Walk down from the owner, unless it is shorter to walk up from the member's namesakes.
    few = len(resolver.snapshot.files_defining(member.name))
    heirs = list(islice(_reach(resolver, owner, subtypes), few + 1))
    for heir in heirs if len(heirs) <= few else _heirs_with(resolver, owner, member.name):
        yield from _counterparts(resolver, heir, member)
    for path in resolver.snapshot.files_with_key(link_key("unnamed", member.name)):
        for each in resolver.file(path).facts.symbols_named(member.name):
            base = resolver.members.owner_of(each)
            is_unnamed = base and each not in resolver.members.own(base, each.name).definitions
            if base and is_unnamed and owner in resolver.members.lineage(base):
                yield from _if_same_shape(resolver, Link(each, True), member)


def overridden(resolver: Resolver, member: Symbol) -> Iterator[Link]:
    owner = resolver.members.owner_of(member)
    for ancestor in resolver.members.lineage(owner)[1:] if owner else ():
        if isinstance(ancestor, Symbol):
            yield from _counterparts(resolver, Link(ancestor, True), member)


def _reach(
    resolver: Resolver, start: Symbol, step: Callable[[Resolver, Symbol], Iterator[Link]]
) -> Iterator[Link]:
    """Yield the types that repeated steps lead to; again, if a guessed one is then proven."""
    pending, proven = [Link(start, True)], {start: True}
    for origin in pending:
        for symbol, certain in step(resolver, origin.symbol):
            link = Link(symbol, certain and origin.certain)
            if link.certain > proven.get(symbol, -1):
                proven[symbol] = link.certain
                pending.append(link)
                yield link


def _heirs_with(resolver: Resolver, owner: Symbol, name: str) -> Iterator[Link]:
    """Yield the subtypes of `owner` that have a member of this name."""
    implicit = set(resolver.linker(owner.path).implicit_subtypes(owner))
    for namesake in resolver.snapshot.definitions(name):
        resolver.snapshot.checkpoint()
        if family_of(namesake.path) != family_of(owner.path) or resolver.snapshot.out_of_time:
            continue
        if (heir := resolver.members.owner_of(namesake)) and heir != owner:
            for ancestor, certain in (Link(heir, True), *_reach(resolver, heir, bases)):
                if ancestor == owner or ancestor in implicit:
                    yield Link(heir, certain and ancestor == owner)


def _heirs_by_base(resolver: Resolver, family: str, name: str) -> dict[Ancestor, list[Symbol]]:
    """Group the types that have a base called `name` by what that name means to each."""
    heirs: dict[Ancestor, list[Symbol]] = defaultdict(list)
    snapshot = resolver.snapshot
    for path in snapshot.files_with_key(link_key("base", name)):
        snapshot.checkpoint()
        if family_of(path) != family or snapshot.out_of_time:
            continue
        file = resolver.file(path)
        for base in file.facts.bases:
            if name in file.span(base.start, base.end) and _base_name(file, base) == name:
                heir = resolver.scopes.type_of(file, file.facts.scopes[base.scope])
                heirs[resolver.members.base_at(file, base)] += [heir] if heir else []
    return heirs


def _counterparts(resolver: Resolver, owner: Link, member: Symbol) -> Iterator[Link]:
    for each in resolver.members.own(owner.symbol, member.name).definitions:
        if isinstance(each, Symbol):
            yield from _if_same_shape(resolver, Link(each, owner.certain), member)


def _if_same_shape(resolver: Resolver, namesake: Link, member: Symbol) -> Iterator[Link]:
    """An overload replaces nothing. Types that are spelled apart may still be one, so guess."""
    if member.kind != "method" or not resolver.semantics(member.path).overloads:
        yield namesake
        return
    ours, theirs = (parameter_types(resolver, each) for each in (member, namesake.symbol))
    if len(ours) == len(theirs):
        is_same = all(a == b or "T" in (a, b) for a, b in zip(ours, theirs, strict=True))
        yield Link(namesake.symbol, namesake.certain and is_same)


def _base_name(file: SourceFile, base: Mark) -> str:
    return last_name(file.span(base.start, base.end))
