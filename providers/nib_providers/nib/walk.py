"""Several steps along a relation: all that is within reach, or one route."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from nib_indexer import is_test_path
from nib_providers.nib.links import Follow, Links, Step
from nib_providers.nib.reply import Reply, some
from nib_providers.nib.subject import name_of, path_of

if TYPE_CHECKING:
    from nib_providers.nib.subject import Node

# A few steps from a common name lies the whole repository, which nobody waits for.
_SECONDS = 8
_MAX_STEPS = 20_000
_TEST_HELPER_DEPTH = 2


class Walk:
    """Breadth-first searches that share one allowance of work, and know if it ran out."""

    def __init__(self, links: Links) -> None:
        self.links = links
        self._snapshot = links.snapshot
        self._deadline = time.monotonic() + _SECONDS
        self._steps_left = _MAX_STEPS
        self._stopped = False
        self._dropped_guesses = False
        self._set_ups: dict[str, None] = {}

    def reach(self, starts: Iterable[Node], follow: Follow, depth: int) -> list[Step]:
        """Certain steps first, then nearer ones, then source before tests.

        A step is certain only if all on the way to it were. No guess follows another: guesses
        upon guesses would bury the answer.
        """
        found: dict[tuple[Node, int], tuple[int, Step]] = {}
        frontier = dict.fromkeys(starts, True)
        expanded = dict(frontier)
        for level in range(1, depth + 1):
            following: dict[Node, bool] = {}
            for node, sure in frontier.items():
                for step in self._steps(follow, node):
                    if not (sure or step.certain):
                        self._dropped_guesses = True
                        continue
                    if level > 1:
                        remark = f"depth {level}, via {name_of(node)}"
                        step = step._replace(certain=sure and step.certain, remark=remark)
                    known = found.get((step.node, step.line))
                    if known is None or step.certain > known[1].certain:
                        found[step.node, step.line] = level, step
                    if step.certain > expanded.get(step.node, -1):
                        expanded[step.node] = following[step.node] = step.certain
            frontier = dict(sorted(following.items(), key=lambda item: not item[1]))
        return [step for _, step in sorted(found.values(), key=_rank)]

    def tests(self, starts: list[Node], depth: int) -> list[Step]:
        """One use for each test that reaches these nodes, be it through helpers of the tests."""
        links = self.links
        reached = self.reach(starts, links.users, depth)
        tests = [step for step in reached if links.is_test(step.node)]
        helpers = [step.node for step in tests if step.certain and _is_helper(step.node)]
        for helper in dict.fromkeys(helpers):
            through = self.reach([helper], links.users, _TEST_HELPER_DEPTH)
            tests += [
                step._replace(remark=f"via {name_of(helper)}")
                for step in through
                if step.certain and links.is_test(step.node)
            ]
        self._set_ups.update((name_of(at.node), None) for at in tests if links.is_set_up(at.node))
        return once_each(tests)

    def route(self, starts: list[Node], ends: list[Node], follow: Follow, depth: int) -> list[Step]:
        """The shortest proven route, else the shortest with guesses in it; empty if none is."""
        for guesses in (False, True):
            if found := self._route(starts, set(ends), follow, depth, guesses):
                return found
        return []

    def note_limits(self, reply: Reply) -> None:
        if self._stopped or self._snapshot.out_of_time:
            reply.footnote(
                "partial answer: the search grew too large and was stopped. "
                "Lower the depth, or start from something narrower."
            )
        if self._dropped_guesses:
            reply.footnote("guesses that lie behind another guess were not followed.")
        if names := some(list(self._set_ups), 3):
            reply.footnote(f"the tests that rest on set-up code reach it too: {names}.")

    def _route(
        self, starts: list[Node], ends: set[Node], follow: Follow, depth: int, guesses: bool
    ) -> list[Step]:
        routes = {node: [Step(node, certain=True)] for node in starts}
        frontier = starts
        for _ in range(depth):
            following = []
            for node in frontier:
                for step in self._steps(follow, node):
                    if not (guesses or step.certain):
                        continue
                    route = [*routes[node], Step(step.node, step.certain)]
                    if step.node in ends or path_of(step.node) in ends:
                        return route
                    if step.node not in routes:
                        routes[step.node] = route
                        following.append(step.node)
            frontier = following
        return []

    def _steps(self, follow: Follow, node: Node) -> list[Step]:
        self._snapshot.checkpoint()
        late = self._snapshot.out_of_time or time.monotonic() > self._deadline
        if self._steps_left < _MAX_STEPS and (late or self._steps_left <= 0):
            self._stopped = True
            return []
        steps = list(follow(node))
        self._steps_left -= len(steps) + 1
        return steps


def once_each(tests: list[Step]) -> list[Step]:
    """Keep the best step to each test. Anonymous callbacks have only lines to tell them apart."""
    best: dict[tuple[Node, int], Step] = {}
    for step in sorted(tests, key=lambda step: not step.certain):
        best.setdefault((step.node, step.line if isinstance(step.node, str) else 0), step)
    return list(best.values())


def _rank(found: tuple[int, Step]) -> tuple[bool, int, bool]:
    level, step = found
    return not step.certain, level, is_test_path(path_of(step.node))


def _is_helper(node: Node) -> bool:
    return not isinstance(node, str) and not node.name.lower().startswith("test")
