"""Puts what a compiler says in the index's terms.

A compiler points at a place. That may be a constructor where the name is a type's, or the third
assignment to a field.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from nib_indexer.resolve.places import target_of

if TYPE_CHECKING:
    from nib_indexer.model.source import Use
    from nib_indexer.model.verdict import Target, Verdict
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot


class Opinions:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver) -> None:
        self._snapshot = snapshot
        self._syntax = syntax

    def weigh(self, use: Use, own: Verdict, opinion: Verdict) -> Verdict:
        """Return the verdict on a use, given the one so far and a further resolver's."""
        if opinion.is_pending:
            return own._replace(is_pending=True)
        if not opinion.is_proven:
            return opinion._replace(receiver=own.receiver, package=opinion.package or own.package)
        placed = [self._placed(use, target) for target in opinion.targets]
        if not any(placed):
            return own
        verdict = opinion._replace(targets=tuple(dict.fromkeys(t for each in placed for t in each)))
        return self._with_type(use, verdict)._replace(receiver=own.receiver)

    def _placed(self, use: Use, target: Target) -> tuple[Target, ...]:
        """A place that is no symbol may still be a field's, or the name of what it passes on."""
        if target.symbol or target.kind == "file":
            return (target,)
        file = self._snapshot.file(target.path)
        there = [each for each in file.uses_of(use.name) if each.line == target.line]
        there = [each for each in there if each.receiver] or there if use.receiver else there
        if not there:
            return (target,)
        [verdict] = self._syntax.resolve(file, there[:1], math.inf)
        if verdict.is_proven and verdict.symbols:
            return verdict.targets
        return (target,) if verdict.is_proven or not there[0].receiver else ()

    def _with_type(self, use: Use, verdict: Verdict) -> Verdict:
        """In `Cart(1)` the name means the type, though a compiler may point at its constructor."""
        constructors = tuple(filter(self._syntax.is_constructor, verdict.symbols))
        owner = self._syntax.owner(constructors[0]) if constructors else None
        if owner is None or use.name == constructors[0].name != owner.name:
            return verdict
        others = tuple(each for each in verdict.targets if each.symbol not in constructors)
        made = others or (target_of(self._snapshot.file(owner.path), owner),)
        return verdict._replace(targets=made, constructors=constructors)
