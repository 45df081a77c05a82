"""Which tests reach some code."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import partial
from typing import TYPE_CHECKING

from nib_indexer.analysis import marks
from nib_indexer.analysis.steps import Node, Step, best_of_each, path_of, symbols_among
from nib_indexer.languages import is_test_path

if TYPE_CHECKING:
    from nib_indexer.analysis.calls import Calls
    from nib_indexer.analysis.walk import Walk
    from nib_indexer.model.facts import Symbol
    from nib_indexer.workspace.snapshot import Snapshot

TEST_DEPTH = 3
"""How many uses away a test is still worth running."""
_HELPER_DEPTH = 2


class Tests:
    def __init__(self, snapshot: Snapshot, calls: Calls) -> None:
        self._snapshot = snapshot
        self._calls = calls

    def reaching(self, walk: Walk, starts: Collection[Node], depth: int) -> list[Step]:
        """Return one use for each test that reaches these nodes, be it through a test's helpers."""
        users = partial(self._calls.users, among=symbols_among(starts))
        tests = [step for step in walk.reach(starts, users, depth) if self.is_test(step.node)]
        helpers = [step.node for step in tests if step.is_proven and _is_helper(step.node)]
        for helper in dict.fromkeys(helpers):
            tests += [
                step._replace(via=helper, depth=1)
                for step in walk.reach([helper], users, _HELPER_DEPTH)
                if step.is_proven and self.is_test(step.node)
            ]
        return once_each(tests)

    def is_test(self, node: Node) -> bool:
        """Whether this is test code, in a file of tests or marked as such among the source."""
        if is_test_path(path_of(node)):
            return True
        if isinstance(node, str):
            return False
        file = self._snapshot.file(node.path)
        parent = file.facts.parent_of(node)
        return "test" in (node.kind, *node.modifiers) or (
            parent is not None and self.is_test(parent)
        )

    def set_ups(self, tests: Iterable[Step]) -> list[Symbol]:
        """Return those that a runner calls before tests which never name them."""
        symbols = symbols_among(step.node for step in tests)
        return [each for each in symbols if marks.is_set_up(self._snapshot.file(each.path), each)]


def once_each(tests: Iterable[Step]) -> list[Step]:
    """Keep the best step to each test. Anonymous callbacks have only lines to tell them apart."""
    return best_of_each(tests, lambda at: (at.node, at.line if isinstance(at.node, str) else 0))


def _is_helper(node: Node) -> bool:
    return not isinstance(node, str) and not node.name.lower().startswith(("test", '"'))
