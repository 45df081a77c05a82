"""Resolvers in a row: each is asked only about what those before it left open."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import TYPE_CHECKING

from nib_indexer.analysis.installed import InstalledResolver
from nib_indexer.analysis.opinions import Opinions
from nib_indexer.base import limits
from nib_indexer.model.verdict import Doubt, Grade, Reason, Verdict
from nib_indexer.workspace.call import CallContext, current_call

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.resolve.protocol import Resolver
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.roots.view import View


class Consult(Enum):
    """When to go on to the next resolver. A value is the grades that are answer enough."""

    NEVER = frozenset(Grade)
    UNLESS_SETTLED = frozenset({Grade.PROVEN, Grade.EXTERNAL})
    UNLESS_PROVEN = frozenset({Grade.PROVEN})
    """For a question that wants to know where in a dependency."""


Matters = Callable[["Use", Verdict], object]
"""Says whether a better verdict on a use could change the answer."""


class Chain:
    def __init__(self, snapshot: View, syntax: SyntaxResolver, further: Sequence[Resolver]) -> None:
        self._syntax = syntax
        self._further = further
        self._installed = InstalledResolver(snapshot)
        self._opinions = Opinions(snapshot, syntax)
        self.call = current_call.get() or CallContext()

    @property
    def deadline(self) -> float:
        """It moves when a patient call waits for a language server."""
        return self.call.started + limits.PARTIAL_ANSWER_SECONDS

    def __len__(self) -> int:
        return 1 + len(self._further)

    @property
    def is_syntax_alone(self) -> bool:
        return not self._further

    def resolve(
        self,
        file: SourceFile,
        uses: Sequence[Use],
        consult: Consult = Consult.UNLESS_SETTLED,
        matters: Matters = lambda use, verdict: True,
    ) -> list[Verdict]:
        """Judge some uses of one file, with at most one batch for each resolver."""
        verdicts = [
            verdict or Verdict(Grade.GUESS, reason=Reason(Doubt.UNBOUND_NAME, use.name))
            for use, verdict in zip(
                uses, self._syntax.resolve(file, uses, self.deadline), strict=True
            )
        ]
        for resolver in (self._installed, *self._further):
            still_open = [
                number
                for number, verdict in enumerate(verdicts)
                if _is_open(verdict, consult) and matters(uses[number], verdict)
            ]
            if not still_open:
                break
            opinions = resolver.resolve(file, [uses[n] for n in still_open], self.deadline)
            for number, opinion in zip(still_open, opinions, strict=True):
                if opinion is not None:
                    verdicts[number] = self._opinions.weigh(uses[number], verdicts[number], opinion)
        return verdicts


def _is_open(verdict: Verdict, consult: Consult) -> bool:
    is_located = verdict.grade is Grade.EXTERNAL and verdict.targets
    return verdict.grade not in consult.value and not is_located
