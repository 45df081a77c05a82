"""Which tests reach some code: a search along the likeliest leads first."""

from __future__ import annotations

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.clients import method_at
from nib_indexer.analysis.leads import Lead, Leads
from nib_indexer.analysis.likeness import likeness
from nib_indexer.analysis.steps import Covers, Node, Remark, Step, name_of, symbols_among
from nib_indexer.frameworks.row import ANY, METHODS
from nib_indexer.model.facts import TEST, Symbol
from nib_indexer.model.verdict import Doubt, Reason

if TYPE_CHECKING:
    from nib_indexer.analysis import Analysis
    from nib_indexer.analysis.walk import Walk
    from nib_indexer.runners.runner import Case

_ENOUGH, _ENOUGH_FOR_ONE_OF_MANY = 50, 5
"""With this many tests for a symbol, the search goes no deeper than it was asked to."""
_WORTH_FOLLOWING = 0.15
"""The odds of a guess, as a share of those of the best test so far."""
_LEAST_ODDS = 0.005
_WORK = 1500
"""Files to read beyond the depth that was asked for. Unlike seconds, they count alike each time."""
_SET_UP, _SOME_OF_A_GROUP = 0.8, 0.4
_NO_METHOD, _OTHER_METHOD = 0.3, 0.1


class Found(NamedTuple):
    case: Case
    step: Step
    """How it gets there. `via` is the first thing on its way, unless that is the subject."""
    odds: float


class Selection(NamedTuple):
    tests: list[Found]
    """Likeliest first."""
    ends: list[Symbol]
    """Where a way ended at code that a framework calls. What lies beyond is guessed."""
    unfollowed: list[Node]
    """Where it could go on, likeliest first."""


class _Trail(NamedTuple):
    """A way from the subject to some code."""

    step: Step
    nodes: tuple[Node, ...]
    """From where it began."""
    odds: float = 1.0
    guesses: int = 0
    method: str = ANY
    """If `step` leads to a URL, the HTTP method with which it reaches the subject."""
    suite: Symbol | None = None
    """The class of tests that it came through, whose siblings share its bases but not this way."""


@dataclass
class _Harvest:
    """What has been found for one start."""

    cases: set[Case] = field(default_factory=set)
    best: float = 0.0


def select_tests(
    analysis: Analysis, walk: Walk, starts: Iterable[Step], depth: int, covers: Covers
) -> Selection:
    """Follow every way of up to `depth` uses, and the likelier of the longer ones."""
    walk.spare_time()
    return _Search(analysis, walk, list(starts), depth, covers).run()


class _Search:
    def __init__(
        self, analysis: Analysis, walk: Walk, starts: list[Step], depth: int, covers: Covers
    ) -> None:
        self._snapshot, self._suites = analysis.snapshot, analysis.suites
        self._walk, self._depth, self._covers = walk, depth, covers
        self._leads = Leads(analysis, set(symbols_among(each.node for each in starts)))
        self._enough = max(
            _ENOUGH // max(len({e.node for e in starts}), 1), _ENOUGH_FOR_ONE_OF_MANY
        )
        self._work_left = _WORK
        self._queue: list[tuple[float, int, _Trail]] = []
        self._order = itertools.count()
        self._followed: dict[tuple[object, ...], _Trail] = {}
        self._harvests: dict[Node, _Harvest] = defaultdict(_Harvest)
        self._trails: dict[Case, list[_Trail]] = defaultdict(list)
        self._ends: dict[Symbol, None] = {}
        self._unfollowed: dict[Node, None] = {}
        for start in (self._leads.in_handler(e) if e.kind else e for e in starts):
            odds = 1.0 if start.is_proven else _SET_UP
            self._push(_Trail(start._replace(depth=0), (start.node,), odds, not start.is_proven))

    def run(self) -> Selection:
        while self._queue and not self._snapshot.out_of_time:
            *_, trail = heapq.heappop(self._queue)
            if self._is_new(trail):
                self._visit(trail)
        unfollowed = [node for node in self._unfollowed if node not in self._leads]
        return Selection(self._ranked(), list(self._ends), unfollowed)

    def _push(self, trail: _Trail) -> None:
        heapq.heappush(self._queue, (-trail.odds, next(self._order), trail))

    def _is_new(self, trail: _Trail) -> bool:
        """A less likely way to the same place still counts if it is the first that is proven."""
        step = trail.step
        place = step.offset if _is_shared(step.node) else 0
        key = trail.nodes[0], step.node, place, trail.method, trail.suite, step.is_proven
        return self._followed.setdefault(key, trail) is trail

    def _visit(self, trail: _Trail) -> None:
        node, suites = trail.step.node, self._suites
        is_test_code = suites.is_test_code(node)
        if not isinstance(node, str) and suites.is_case(node):
            if self._is_likely(trail):
                self._take(trail, suites.runs_of(node, trail.suite))
        elif not self._is_worth_following(trail, is_test_code):
            if trail.step.is_proven or self._is_likely(trail):
                self._unfollowed[node] = None
        elif not (is_test_code and self._take_served(trail)):
            self._work_left -= 0 if node in self._leads else self._work_of(node)
            for lead in self._walk.steps(self._leads.__getitem__, node):
                self._follow(trail, lead, is_test_code)
            ends = [each for each in symbols_among(trail.nodes) if each in self._leads.ends]
            if ends == [node] and trail.odds > _WORTH_FOLLOWING:
                self._ends[ends[0]] = None

    def _is_likely(self, trail: _Trail) -> bool:
        step, best = trail.step, self._harvests[trail.nodes[0]].best
        is_asked_for = step.depth <= self._depth > 1 and trail.guesses <= 1 and bool(step.kind)
        return (
            step.is_proven or is_asked_for or trail.odds > max(best * _WORTH_FOLLOWING, _LEAST_ODDS)
        )

    def _is_worth_following(self, trail: _Trail, is_test_code: bool) -> bool:
        if not self._is_likely(trail):
            return False
        if trail.step.depth < self._depth + is_test_code:
            return True
        found = len(self._harvests[trail.nodes[0]].cases)
        is_affordable = trail.step.node in self._leads or self._work_left > 0 or not found
        return found < self._enough and is_affordable

    def _work_of(self, node: Node) -> int:
        return 1 if isinstance(node, str) else len(self._snapshot.files_with_word(node.name))

    def _take_served(self, trail: _Trail) -> bool:
        """Take the tests for which this is set-up code, and say whether that is all it is."""
        step, suites = trail.step, self._suites
        node, file, runner = step.node, self._snapshot.file(step.path), suites.runner(step.path)
        if step.kind and (readers := runner.readers(file, step.offset)) is not None:
            for at in readers:
                reader = Step(file.enclosing(at) or file.path, None, "use", at)
                self._push(trail._replace(step=step._replace(node=reader.node, offset=at)))
            return True
        if not isinstance(node, str) and suites.is_hook(node):
            scope, is_sure = suites.holder(node) or node.path, True
            if not isinstance(scope, str) and trail.suite and scope in suites.lineage(trail.suite):
                scope = trail.suite
        elif _is_shared(node) or (not isinstance(node, str) and node.is_type):
            scope, is_sure = node, not _is_shared(node) or runner.is_in_hook(file, step.offset)
        else:
            return False
        cases = suites.under(scope)
        doubt = None if is_sure or step.reason else Reason(Doubt.SHARED, name_of(scope))
        lead = Lead(Step(scope, doubt), _SET_UP if is_sure else _SOME_OF_A_GROUP)
        onward = self._extended(trail, lead, is_free=True)
        if cases:
            if self._is_likely(onward):
                self._take(onward, cases)
        elif scope != node:
            self._push(onward)
        return bool(cases) or scope != node

    def _follow(self, trail: _Trail, lead: Lead, is_test_code: bool) -> None:
        step, method = lead.step, trail.method
        if step.reason and step.reason.doubt is Doubt.URL:
            method = step.reason.subject.partition(" ")[0]
        elif method != ANY and not step.kind:
            method = ANY
        if method != ANY:
            used = self._methods_near(step)
            if used and method not in used:
                lead = lead._replace(odds=lead.odds * _OTHER_METHOD)
            elif not used and method != "GET" and self._is_case(step.node):
                lead = lead._replace(odds=lead.odds * _NO_METHOD)
            method = ANY if used else method
        onward = self._extended(trail, lead, is_free=is_test_code)._replace(method=method)
        node = trail.step.node
        if is_test_code and not isinstance(node, str) and not trail.suite:
            holder = self._suites.holder(node)
            onward = onward._replace(suite=holder if holder and holder.is_type else None)
        self._push(onward)

    def _is_case(self, node: Node) -> bool:
        return not isinstance(node, str) and self._suites.is_case(node)

    def _methods_near(self, step: Step) -> set[str]:
        """Return the HTTP methods with which a URL may be sent from where it is named."""
        file, node = self._snapshot.file(step.path), step.node
        if (method := method_at(file, step.offset)) != ANY:
            return {method}
        calls = () if isinstance(node, str) else file.calls_in(node.start, node.end)
        return {use.name.upper() for use in calls}.intersection(METHODS)

    def _extended(self, trail: _Trail, lead: Lead, is_free: bool) -> _Trail:
        """Steps within the tests' own code do not add to the depth."""
        before, after = trail.step, lead.step
        step = after._replace(
            reason=after.reason or before.reason,
            via=before.node if len(trail.nodes) > 1 else None,
            depth=before.depth + (not is_free),
        )
        return trail._replace(
            step=step,
            nodes=(*trail.nodes, step.node),
            odds=trail.odds * lead.odds,
            guesses=trail.guesses + (not after.is_proven),
        )

    def _take(self, trail: _Trail, cases: list[Case]) -> None:
        harvest = self._harvests[trail.nodes[0]]
        for case in cases:
            self._trails[case].append(trail)
            if self._covers(case.path):
                harvest.cases.add(case)
                harvest.best = max(harvest.best, trail.odds)

    def _ranked(self) -> list[Found]:
        best = {case: max(own, key=lambda e: e.odds) for case, own in self._trails.items()}
        alike = likeness(self._snapshot, {case: trail.nodes for case, trail in best.items()})
        found = []
        for case, trails in self._trails.items():
            shown = max(
                trails, key=lambda e: (e.step.remark is Remark.EDITED, e.step.is_proven, e.odds)
            )
            found.append(Found(case, shown.step, best[case].odds * alike[case]))
        return sorted(found, key=_rank)


def _is_shared(node: Node) -> bool:
    """Whether this is a file or a group, whose own code stands beside its tests."""
    return isinstance(node, str) or (node.kind == TEST and "group" in node.modifiers)


def _rank(found: Found) -> tuple[bool, float, str, int]:
    case = found.case
    line = case.symbol.line if case.symbol else 0
    return found.step.remark is not Remark.EDITED, -found.odds, case.path, line
