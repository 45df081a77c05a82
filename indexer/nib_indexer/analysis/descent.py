"""Settles guesses about what descends from what, by asking what a base's name means."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from nib_indexer.model.facts import TYPE_KINDS
from nib_indexer.model.verdict import Doubt, Link

if TYPE_CHECKING:
    from nib_indexer.analysis.chain import Chain
    from nib_indexer.model.facts import Symbol
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot


class Descent:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver, chain: Chain) -> None:
        self._snapshot = snapshot
        self._syntax = syntax
        self._chain = chain

    def bases(self, owner: Symbol) -> Iterator[Link]:
        for link in self._syntax.bases(owner):
            meant = self._meant(owner, link.symbol.name) if self._is_open(link) else None
            yield from [link] if meant is None else map(Link, meant)

    def subtypes(self, owner: Symbol) -> Iterator[Link]:
        for link in self._syntax.subtypes(owner):
            meant = self._meant(link.symbol, owner.name) if self._is_open(link) else None
            if meant is None:
                yield link
            elif self._is_among(owner, meant):
                yield Link(link.symbol)

    def overrides(self, member: Symbol) -> Iterator[Link]:
        for link in self._syntax.overrides(member):
            yield from self._settled(link, lower=link.symbol, upper=member)

    def overridden(self, member: Symbol) -> Iterator[Link]:
        for link in self._syntax.overridden(member):
            yield from self._settled(link, lower=member, upper=link.symbol)

    def _settled(self, link: Link, lower: Symbol, upper: Symbol) -> list[Link]:
        """One member replaces another if its owner descends from the other's."""
        if not (self._is_open(link) and link.reason and link.reason.doubt is Doubt.UNKNOWN_BASE):
            return [link]
        subtype, ancestor = self._syntax.owner(lower), self._syntax.owner(upper)
        if subtype is None or ancestor is None:
            return [link]
        before, after = _ancestry(subtype, self._syntax.bases), _ancestry(subtype, self.bases)
        if before == after or self._is_among(ancestor, filter(before.get, before)):
            return [link]
        if self._is_among(ancestor, filter(after.get, after)):
            return [Link(link.symbol)]
        return [] if all(after.values()) else [link]

    def _is_open(self, link: Link) -> bool:
        return not (link.is_proven or self._chain.is_syntax_alone)

    def _meant(self, subtype: Symbol, name: str) -> list[Symbol] | None:
        """Return the types of ours that a base of this name is, or None if that is not settled."""
        file = self._snapshot.file(subtype.path)
        written = (use for span in file.base_spans(subtype) for use in file.uses_in(*span))
        uses = [use for use in written if use.name == name][:1]
        for verdict in self._chain.resolve(file, uses):
            # A variable may hold any type.
            if verdict.is_settled and all(each.kind in TYPE_KINDS for each in verdict.targets):
                return verdict.symbols
        return None

    def _is_among(self, owner: Symbol, types: Iterable[Symbol]) -> bool:
        return self._syntax.identity(owner) in map(self._syntax.identity, types)


def _ancestry(subtype: Symbol, bases: Callable[[Symbol], Iterable[Link]]) -> dict[Symbol, bool]:
    """Return a type and its bases, near or far, each with whether the way up to it is proven."""
    proven, pending = {subtype: True}, [subtype]
    for each in pending:
        for link in bases(each):
            is_proven = proven[each] and link.is_proven
            if is_proven > proven.get(link.symbol, -1):
                proven[link.symbol] = is_proven
                pending.append(link.symbol)
    return proven
