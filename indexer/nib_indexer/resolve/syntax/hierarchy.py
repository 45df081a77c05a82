"""Bases, subtypes and overrides."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice

from nib_indexer.model.facts import Symbol, link_key
from nib_indexer.model.source import Use
from nib_indexer.model.verdict import Doubt, Link, Reason
from nib_indexer.resolve.syntax.engine import Engine
from nib_indexer.resolve.syntax.guesses import ranked_guesses
from nib_indexer.resolve.syntax.values import Foreign, Instance


def bases(engine: Engine, owner: Symbol) -> Iterator[Link]:
    for file, span in engine.written_bases(owner):
        base = engine.rules(file).base(file, span)
        if isinstance(base, Instance):
            yield Link(base.type)
        elif base is None:
            use = Use(file.last_name(span), span[0], 0, "use", None)
            guesses = ranked_guesses(engine, file, use, None)
            types = [each for each in guesses if each.is_type and each != owner]
            yield from (Link(each, Reason(Doubt.UNKNOWN_BASE, owner.name)) for each in types[:1])


def foreign_bases(engine: Engine, owner: Symbol) -> Iterator[str]:
    for ancestor in engine.ancestry(owner):
        for file, span in engine.written_bases(ancestor):
            rules, base = engine.rules(file), engine.rules(file).base(file, span)
            is_empty = isinstance(base, Foreign) and base.name in rules.memberless_bases
            if not (isinstance(base, Instance) or is_empty):
                yield ".".join(file.span(*part) for part in file.dotted_name(span))


def subtypes(engine: Engine, owner: Symbol) -> Iterator[Link]:
    file = engine.file(owner.path)
    whole = engine.own_instance(owner).type
    for name in (owner.name, *engine.modules(file).aliases(owner)):
        # Shared, since a deep walk may meet hundreds of types with one name.
        by_base = engine.memo.shared(_subtypes_by_base, engine, engine.family_of(owner.path), name)
        yield from (Link(each) for each in by_base.get(whole, ()) if each != whole)
        for each in by_base.get(None, ()) if name == owner.name else ():
            if each != whole:
                yield Link(each, Reason(Doubt.UNKNOWN_BASE, each.name))
    yield from engine.rules(file).implicit_subtypes(owner)


def overrides(engine: Engine, member: Symbol) -> Iterator[Link]:
    if (owner := engine.owner(member)) is None:
        return
    # Walk down from the owner, unless it is shorter to walk up from the member's namesakes.
    few = len(engine.index.files_defining(member.name))
    below = list(islice(_reach(engine, owner, subtypes), few + 1))
    for subtype in below if len(below) <= few else _subtypes_with(engine, owner, member.name):
        yield from _counterparts(engine, subtype, member, subtype.symbol)
    for path in engine.index.files_with_key(link_key("unnamed", member.name)):
        for each in engine.file(path).facts.symbols_named(member.name):
            base = engine.owner(each)
            is_unnamed = base and each not in engine.own_member(base, each.name).definitions
            if base and is_unnamed and owner in engine.ancestry(base):
                yield from if_same_shape(engine, Link(each), member, base)


def overridden(engine: Engine, member: Symbol) -> Iterator[Link]:
    if owner := engine.owner(member):
        is_unnamed = member not in engine.own_member(owner, member.name).definitions
        for ancestor in engine.ancestry(owner)[not is_unnamed :]:
            yield from _counterparts(engine, Link(ancestor), member, owner)


def if_same_shape(
    engine: Engine, namesake: Link, member: Symbol, subtype: Symbol
) -> Iterator[Link]:
    """An overload replaces nothing. Types that are not known may still be one, so guess."""
    other, rules = namesake.symbol, engine.rules(engine.file(member.path))
    if rules.methods_apart and other.kind != member.kind:
        return
    if member.kind != "method" or rules.overloads != "best":
        yield namesake
        return
    ours, theirs = (engine.shape(each, engine.own_instance(subtype)) for each in (member, other))
    if len(ours) == len(theirs):
        unlike = [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]]
        if not unlike:
            yield namesake
        elif all("?" in pair or "T" in pair for pair in unlike):
            yield Link(other, Reason(Doubt.OVERLOADED, member.name))


def _reach(
    engine: Engine, start: Symbol, step: Callable[[Engine, Symbol], Iterator[Link]]
) -> Iterator[Link]:
    """Yield the types that repeated steps lead to; again, if a guessed one is then proven."""
    pending, proven = [Link(start)], {start: True}
    for origin in pending:
        for symbol, reason in step(engine, origin.symbol):
            link = Link(symbol, reason or origin.reason)
            if link.is_proven > proven.get(symbol, -1):
                proven[symbol] = link.is_proven
                pending.append(link)
                yield link


def _subtypes_with(engine: Engine, owner: Symbol, name: str) -> Iterator[Link]:
    """Yield the subtypes of `owner` that have a member of this name."""
    implicit = dict(engine.rules(engine.file(owner.path)).implicit_subtypes(owner))
    for namesake in engine.index.definitions(name):
        engine.index.checkpoint()
        is_kin = engine.family_of(namesake.path) == engine.family_of(owner.path)
        subtype = engine.owner(namesake) if is_kin and not engine.index.out_of_time else None
        if subtype and subtype != owner:
            for ancestor, reason in (Link(subtype), *_reach(engine, subtype, bases)):
                if ancestor == owner or ancestor in implicit:
                    yield Link(subtype, reason or implicit.get(ancestor))


def _subtypes_by_base(engine: Engine, family: str, name: str) -> dict[Symbol | None, list[Symbol]]:
    """Group the types that have a base called `name` by what that name means to each."""
    found: dict[Symbol | None, list[Symbol]] = defaultdict(list)
    for path in engine.index.files_with_key(link_key("base", name)):
        engine.index.checkpoint()
        if engine.family_of(path) != family or engine.index.out_of_time:
            continue
        file = engine.file(path)
        for mark in file.facts.bases:
            if name in file.span(*mark.span) and file.last_name(mark.span) == name:
                base = engine.rules(file).base(file, mark.span)
                scope = file.facts.scopes[mark.scope]
                subtype = engine.type_of_scope(file, scope)
                if subtype is None and scope.owner:  # An extension, in a language matched by name.
                    use = Use(file.last_name(scope.owner), scope.owner_start, 0, "use", None)
                    found[None] += ranked_guesses(engine, file, use, None)[:1]
                elif isinstance(subtype, Instance) and isinstance(base, Instance | None):
                    found[base.type if base else None].append(subtype.type)
    return found


def _counterparts(engine: Engine, owner: Link, member: Symbol, subtype: Symbol) -> Iterator[Link]:
    for each in engine.own_member(owner.symbol, member.name).symbols:
        yield from if_same_shape(engine, Link(each, owner.reason), member, subtype)
