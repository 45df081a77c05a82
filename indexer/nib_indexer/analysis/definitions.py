"""From a use to what a reader wants to see as its definition."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nib_indexer.analysis.chain import Chain, Consult
from nib_indexer.model.verdict import Grade, Reason, Target, Verdict
from nib_indexer.resolve.places import target_of

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot

MAX_NAMESAKES = 12
"""A call such as `x.get()`, which could mean dozens of methods, says nothing about any of them."""


class Definitions:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver, chain: Chain) -> None:
        self._snapshot = snapshot
        self._syntax = syntax
        self._chain = chain

    def of(self, file: SourceFile, use: Use, consult: Consult = Consult.UNLESS_SETTLED) -> Verdict:
        """Return where a use is defined, past import aliases and re-exports."""
        [verdict] = self._chain.resolve(file, [use], consult)
        return self.ranked(file, use, verdict)

    def ranked(self, file: SourceFile, use: Use, verdict: Verdict) -> Verdict:
        """Give a verdict all the targets that are worth showing, best first."""
        if verdict.is_proven:
            targets = (*self._constructors(verdict), *verdict.targets)
            return verdict._replace(targets=tuple(dict.fromkeys(targets)))
        if verdict.grade is Grade.EXTERNAL:
            if (reason := self._may_be_ours(file, use, verdict)) is None:
                return verdict
            verdict = verdict._replace(grade=Grade.GUESS, reason=reason)
        return verdict._replace(targets=self._syntax.guesses(file, use, verdict))

    def _constructors(self, verdict: Verdict) -> list[Target]:
        """Where a constructor bears its type's name, that name means it at a call."""
        named = [each for each in verdict.constructors if each.name == verdict.targets[0].name]
        if sum(not each.is_declaration for each in named) > 1:
            return []
        return [target_of(self._snapshot.file(each.path), each) for each in named]

    def _may_be_ours(self, file: SourceFile, use: Use, verdict: Verdict) -> Reason | None:
        """A member that one of our types has from a library may be replaced in a subtype."""
        namesakes = self._snapshot.definitions(use.name) if verdict.receiver else []
        reasons = (
            self._syntax.may_mean(file, use, verdict, each) for each in namesakes[:MAX_NAMESAKES]
        )
        return next(filter(None, reasons), None)
