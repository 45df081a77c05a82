"""Several steps along a relation: all that is within reach, or one route."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from nib_indexer.analysis.steps import Follow, Node, Step, name_of
from nib_indexer.base.errors import NibError
from nib_indexer.base.paths import source_first
from nib_indexer.model.verdict import Doubt, Reason
from nib_indexer.workspace.call import CallContext, current_call

if TYPE_CHECKING:
    from nib_indexer.analysis.references import References
    from nib_indexer.workspace.snapshot import Snapshot

T = TypeVar("T")

# A few steps from a common name lies the whole repository, which nobody waits for.
_SECONDS = 8
_SPARING_FIRST_SECONDS = 4
_MAX_STEPS = 20_000


class Walk:
    """Breadth-first searches that share one allowance of work, and know if it ran out."""

    def __init__(self, snapshot: Snapshot, references: References) -> None:
        self._references = references
        self._snapshot = snapshot
        self._call = current_call.get() or CallContext()
        self._deadline = self._call.elapsed + _SECONDS
        self._first_deadline = math.inf
        self._steps_left = _MAX_STEPS
        self._stopped = False
        self.dropped_guesses = False

    @property
    def is_partial(self) -> bool:
        return self._stopped or self._references.was_cut or self._snapshot.out_of_time

    def spare_time(self) -> None:
        """Keep the first step from taking all the time, where it is worth nothing by itself."""
        self._first_deadline = self._call.elapsed + _SPARING_FIRST_SECONDS

    def reach(self, starts: Iterable[Node], follow: Follow, depth: int) -> list[Step]:
        """Proven steps first, then source before tests, then nearer ones.

        A step is proven only if all on the way to it were. No guess follows another: guesses
        upon guesses would bury the answer.
        """
        found: dict[tuple[Node, int, str], Step] = {}
        frontier = dict.fromkeys(starts, True)
        expanded = dict(frontier)
        for level in range(1, depth + 1):
            following: dict[Node, bool] = {}
            for node, is_proven in frontier.items():
                for step in self.steps(follow, node):
                    if not (is_proven or step.is_proven):
                        self.dropped_guesses = True
                        continue
                    if level > 1:
                        reason = step.reason if is_proven else Reason(Doubt.BEHIND, name_of(node))
                        step = step._replace(reason=reason, via=node, depth=level)
                    known = found.get(key := (step.node, step.line, step.callee))
                    if known is None or step.is_proven > known.is_proven:
                        found[key] = step
                    if step.is_proven > expanded.get(step.node, -1):
                        expanded[step.node] = following[step.node] = step.is_proven
            frontier = dict(sorted(following.items(), key=lambda item: not item[1]))
        return sorted(found.values(), key=_rank)

    def route(self, starts: list[Node], ends: list[Node], follow: Follow, depth: int) -> list[Step]:
        """The shortest proven route, else the shortest with guesses in it; empty if none is."""
        for guesses in (False, True):
            if found := self._route(starts, set(ends), follow, depth, guesses):
                return found
        return []

    def _route(
        self, starts: list[Node], ends: set[Node], follow: Follow, depth: int, guesses: bool
    ) -> list[Step]:
        routes = {node: [Step(node)] for node in starts}
        frontier = starts
        for _ in range(depth):
            following = []
            for node in frontier:
                for step in self.steps(follow, node):
                    if not (guesses or step.is_proven):
                        continue
                    line = step.call_line or step.line
                    route = [*routes[node], Step(step.node, step.reason, call_line=line)]
                    if step.node in ends or step.path in ends:
                        return route
                    if step.node not in routes:
                        routes[step.node] = route
                        following.append(step.node)
            frontier = following
        return []

    def steps(self, follow: Callable[[Node], list[T]], node: Node) -> list[T]:
        """The first step may take all the time that a call has, and the others what is left."""
        late = self._snapshot.out_of_time or self._call.elapsed > self._deadline
        if self._steps_left < _MAX_STEPS and (late or self._steps_left <= 0):
            self._stopped = True
            return []
        try:
            self._snapshot.checkpoint()
            with self._references.stopping_after(self._first_deadline):
                steps = follow(node)
        except NibError:
            self._call.check_cancelled()
            if self._steps_left == _MAX_STEPS or not self._snapshot.out_of_time:
                raise
            return []  # One step overran the call, but those before it stand.
        self._references.stop_after(self._deadline)
        self._first_deadline = math.inf
        self._steps_left -= len(steps) + 1
        return steps


def _rank(step: Step) -> tuple[bool, int, int]:
    return not step.is_proven, source_first(step.path), step.depth
