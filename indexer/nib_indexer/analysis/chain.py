"""Resolvers in a row: each is asked only about what those before it left open."""

from __future__ import annotations

import time
from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING

from nib_indexer.base import limits
from nib_indexer.model.verdict import Doubt, Grade, Reason, Verdict
from nib_indexer.workspace.call import current_call

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.resolve.protocol import Resolver


class Consult(Enum):
    """When to go on to the next resolver. A value is the grades that are answer enough."""

    NEVER = frozenset(Grade)
    UNLESS_SETTLED = frozenset({Grade.PROVEN, Grade.EXTERNAL})
    UNLESS_PROVEN = frozenset({Grade.PROVEN})
    """For a question that wants to know where in a dependency."""


class Chain:
    def __init__(self, first: Resolver, further: Sequence[Resolver]) -> None:
        self._first = first
        self._further = further
        context = current_call.get()
        started = context.started if context else time.monotonic()
        self.deadline = started + limits.PARTIAL_ANSWER_SECONDS

    def resolve(
        self, file: SourceFile, uses: Sequence[Use], consult: Consult = Consult.UNLESS_SETTLED
    ) -> list[Verdict]:
        """Judge some uses of one file, with at most one batch for each resolver."""
        verdicts = [
            verdict or Verdict(Grade.GUESS, reason=Reason(Doubt.UNBOUND_NAME, use.name))
            for use, verdict in zip(
                uses, self._first.resolve(file, uses, self.deadline), strict=True
            )
        ]
        for resolver in self._further:
            still_open = [n for n, each in enumerate(verdicts) if each.grade not in consult.value]
            if not still_open:
                break
            opinions = resolver.resolve(file, [uses[n] for n in still_open], self.deadline)
            for number, opinion in zip(still_open, opinions, strict=True):
                verdicts[number] = opinion or verdicts[number]
        return verdicts
