"""Types: their members, their bases and subtypes, and what overrides what."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from posixpath import dirname
from typing import TYPE_CHECKING

from nib_indexer.analysis.descent import Descent
from nib_indexer.analysis.steps import Node, Remark, Step, best_of_each
from nib_indexer.base.paths import source_first

if TYPE_CHECKING:
    from nib_indexer.analysis.chain import Chain
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.verdict import Link
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot


class Hierarchy:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver, chain: Chain) -> None:
        self._snapshot = snapshot
        self._syntax = syntax
        self._descent = Descent(snapshot, syntax, chain)

    def bases(self, node: Node) -> list[Step]:
        return _distinct(_steps(self._descent.bases, node))

    def subtypes(self, node: Node) -> list[Step]:
        return _distinct(_by_place(_steps(self._descent.subtypes, node)))

    def overrides(self, node: Node) -> list[Step]:
        """Return the members that replace this one, near or far, then those that it replaces."""
        replaced = _distinct(_steps(self._descent.overridden, node))
        replacing = _distinct(_by_place(_steps(self._descent.overrides, node)))
        return replacing + [step._replace(remark=Remark.IN_A_BASE) for step in replaced]

    def members(self, owner: Symbol) -> list[Symbol]:
        """With those that are written outside the type, in its file or in one beside it."""
        snapshot, folder = self._snapshot, dirname(owner.path)
        beside = [path for path in snapshot.files_with_word(owner.name) if dirname(path) == folder]
        rivals = {each.path for each in snapshot.definitions(owner.name) if each.kind == owner.kind}
        return [
            symbol
            for path in [owner.path, *(path for path in beside if path not in rivals)]
            for symbol in snapshot.facts(path).symbols
            if symbol.qualified == f"{owner.qualified}.{symbol.name}"
        ]

    def constructors(self, owner: Symbol) -> list[Symbol]:
        return list(filter(self.is_constructor, self.members(owner)))

    def is_constructor(self, symbol: Symbol) -> bool:
        return self._syntax.is_constructor(symbol)

    def inherited(self, owners: list[Symbol], name: str) -> list[Symbol]:
        """Return the member of that name which these types get from their nearest base."""
        seen, pending = set(owners), owners[::-1]
        while pending:
            owner = pending.pop()
            members = self._snapshot.file(owner.path).children(owner)
            if found := [member for member in members if member.name == name]:
                return found
            bases = [link.symbol for link in self._syntax.bases(owner) if link.is_proven]
            pending += [base for base in reversed(bases) if base not in seen]
            seen.update(bases)
        return []


def _steps(links_of: Callable[[Symbol], Iterable[Link]], node: Node) -> list[Step]:
    return [] if isinstance(node, str) else [Step(*link) for link in links_of(node)]


def _by_place(steps: list[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: (source_first(step.path), step.node))


def _distinct(steps: list[Step]) -> list[Step]:
    return best_of_each(steps, lambda step: step.node)
