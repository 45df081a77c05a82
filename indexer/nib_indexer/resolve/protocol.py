"""What every source of verdicts offers: the syntax, a SCIP index, a language server."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from nib_indexer.model.source import SourceFile, Use
from nib_indexer.model.verdict import Verdict


class Resolver(Protocol):
    """Bound to one snapshot, and used by one thread."""

    def resolve(
        self, file: SourceFile, uses: Sequence[Use], deadline: float
    ) -> Sequence[Verdict | None]:
        """Judge each use. None means no opinion; a pending guess, none yet.

        `deadline` is on the monotonic clock.
        """
