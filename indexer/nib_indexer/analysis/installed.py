"""Following types through installed dependencies, for the uses that are open without them."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from nib_indexer.model.verdict import Grade, Verdict
from nib_indexer.resolve.syntax import SyntaxResolver
from nib_indexer.workspace.roots.entering import EnteringView

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.workspace.roots.view import View

_SECONDS_PER_CALL = 5.0


class InstalledResolver:
    """A second opinion, so that whatever is installed can only settle a use, never unsettle it."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._seconds_left = _SECONDS_PER_CALL

    @cached_property
    def _syntax(self) -> SyntaxResolver:
        return SyntaxResolver(EnteringView.around(self._view))

    def resolve(
        self, file: SourceFile, uses: Sequence[Use], deadline: float
    ) -> list[Verdict | None]:
        if not (file.language and self._view.dependencies.has_any(file.language.family)):
            return [None] * len(uses)
        return [self._in_time(file, use, deadline) for use in uses]

    def _in_time(self, file: SourceFile, use: Use, deadline: float) -> Verdict | None:
        if self._seconds_left <= 0 or (started := time.monotonic()) > deadline:
            return None
        [verdict] = self._syntax.resolve(file, [use], deadline)
        is_settled = (
            verdict.is_proven and verdict.targets and not self._may_reach_ours(file, use, verdict)
        )
        self._seconds_left -= time.monotonic() - started
        if not is_settled:
            return None
        # To the repository's own code a definition in a dependency is external, though known.
        target = verdict.targets[0]
        package = self._view.package_of(target.path)
        if package is None or self._view.package_of(file.path):
            return verdict
        name = target.symbol.qualified if target.symbol else target.name
        return verdict._replace(grade=Grade.EXTERNAL, package=f"{package.dependency.name}.{name}")

    def _may_reach_ours(self, file: SourceFile, use: Use, verdict: Verdict) -> bool:
        """A call of a library's method may run an override in one of our types."""
        if not (verdict.receiver and self._view.package_of(verdict.receiver.path)):
            return False
        namesakes = self._view.definitions(use.name)
        return any(self._syntax.may_mean(file, use, verdict, each) for each in namesakes)
