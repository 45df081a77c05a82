"""The tests that a piece of test code runs for: itself, or those of its class, group or folder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import basename
from typing import TYPE_CHECKING

from nib_indexer.analysis.steps import Follow, Node, path_of, symbols_among
from nib_indexer.base.paths import is_test_path
from nib_indexer.model.facts import TEST
from nib_indexer.runners import RUNNERS
from nib_indexer.runners.runner import Case, Command, Runner, grouped

if TYPE_CHECKING:
    from nib_indexer.analysis.hierarchy import Hierarchy
    from nib_indexer.model.facts import Symbol
    from nib_indexer.workspace.snapshot import Snapshot


class Suites:
    def __init__(self, snapshot: Snapshot, hierarchy: Hierarchy) -> None:
        self._snapshot = snapshot
        self._hierarchy = hierarchy
        self._tests: dict[str, dict[Symbol, None]] = {}
        self._kin: dict[tuple[Symbol, Follow], list[Symbol]] = {}
        self._tables: dict[Symbol, dict[str, Symbol]] = {}

    def runner(self, path: str) -> Runner:
        return RUNNERS.get(self._snapshot.family_of(path), Runner)(self._snapshot)

    def is_test_code(self, node: Node) -> bool:
        """Whether this is in a file of tests, or marked as a test among the source."""
        if is_test_path(path_of(node)):
            return True
        if isinstance(node, str):
            return False
        parent = self.holder(node)
        return TEST in (node.kind, *node.modifiers) or bool(parent and self.is_test_code(parent))

    def is_case(self, symbol: Symbol) -> bool:
        return self.is_test_code(symbol) and symbol in self._tests_in(symbol.path)

    def is_hook(self, symbol: Symbol) -> bool:
        if not self.is_test_code(symbol):
            return False
        if self._hierarchy.is_constructor(symbol) and (suite := self.holder(symbol)):
            return any(self._within(suite))
        return self.runner(symbol.path).is_hook(self._snapshot.file(symbol.path), symbol)

    def holder(self, symbol: Symbol) -> Symbol | None:
        """Return the symbol around this one, or the type of a method that is written beside it."""
        facts = self._snapshot.facts(symbol.path)
        if symbol.parent < 0 and symbol.kind == "method":
            owners = facts.symbols_named(symbol.qualified.rpartition(".")[0])
            return next((each for each in owners if each.is_type), None)
        return facts.parent_of(symbol)

    def lineage(self, suite: Symbol) -> list[Symbol]:
        """Return a class and its bases, nearest first."""
        return self._closure(suite, self._hierarchy.bases)

    def heirs(self, suite: Symbol) -> list[Symbol]:
        return self._closure(suite, self._hierarchy.subtypes)[1:]

    def runs_of(self, test: Symbol, within: Symbol | None = None) -> list[Case]:
        """Return a test once for each class that has it, or only for `within` and its heirs."""
        suite = self.holder(test)
        if not (suite and suite.is_type):
            return [Case(test.path, test)]
        first = within if within and suite in self.lineage(within) else suite
        return [
            Case(test.path, test) if each == suite else Case(each.path, test, each)
            for each in self._collected(first)
            if self._members(each).get(test.name) == test or each == suite
        ]

    def under(self, scope: Node) -> list[Case]:
        """Return the tests for which the set-up of a class, a group or a file runs."""
        path = path_of(scope)
        holder = None if isinstance(scope, str) else scope
        folder = self.runner(path).folder_served(self._snapshot.file(path), holder)
        if folder is None:
            return list(self._within(scope)) or self._as_a_whole(scope)
        family = self._snapshot.family_of(path)
        paths = filter(is_test_path, self._snapshot.paths_under(folder))
        return [
            case
            for each in paths
            if self._snapshot.family_of(each) == family and not self._snapshot.out_of_time
            for case in self._within(each)
        ]

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for _, own in grouped(cases, lambda case: self._snapshot.family_of(case.path)):
            yield from self.runner(own[0].path).commands(own)

    def _within(self, scope: Node) -> Iterator[Case]:
        tests = self._tests_in(path_of(scope))
        if isinstance(scope, str):
            yield from (case for each in tests for case in self.runs_of(each))
            return
        for each in tests:
            if scope.start <= each.start < scope.end and self.holder(each) != scope:
                yield from self.runs_of(each)
        for suite in self._collected(scope) if scope.is_type else [scope]:
            for test in self._members(suite).values():
                is_own = self.holder(test) == suite
                yield Case(test.path, test) if is_own else Case(suite.path, test, suite)

    def _as_a_whole(self, scope: Node) -> list[Case]:
        """A file that is named like tests and shows none has them in a form that we do not know."""
        path = path_of(scope)
        if self._tests_in(path) or not is_test_path(basename(path)):
            return []
        return [Case(path)]

    def _collected(self, suite: Symbol) -> list[Symbol]:
        return [
            each
            for each in (suite, *self.heirs(suite))
            if self.runner(each.path).is_collected(
                self._snapshot.file(each.path), each, bool(self.heirs(each))
            )
        ]

    def _members(self, suite: Symbol) -> dict[str, Symbol]:
        """Its tests by name, with those that it inherits."""
        if suite not in self._tables:
            self._tables[suite] = {
                test.qualified if test.kind == TEST else test.name: test
                for owner in reversed(self.lineage(suite))
                for test in self._tests_in(owner.path)
                if self.holder(test) == owner
            }
        return self._tables[suite]

    def _tests_in(self, path: str) -> dict[Symbol, None]:
        if path not in self._tests:
            file, runner = self._snapshot.file(path), self.runner(path)
            self._tests[path] = dict.fromkeys(s for s in file.symbols if runner.is_case(file, s))
        return self._tests[path]

    def _closure(self, suite: Symbol, follow: Follow) -> list[Symbol]:
        if (suite, follow) not in self._kin:
            kin = self._kin[suite, follow] = [suite]
            for each in kin if suite.is_type else ():
                found = symbols_among(step.node for step in follow(each) if step.is_proven)
                kin += [other for other in found if other not in kin]
        return self._kin[suite, follow]
