"""The path of calls that answers "how does this work?"."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis import Analysis
from nib_indexer.analysis.steps import Covers, Step, everywhere, is_type, symbols_among
from nib_indexer.model.facts import CALLABLE_KINDS, Symbol
from nib_indexer.model.verdict import Doubt, Reason
from nib_indexer.ranking.query.clues import definitions
from nib_indexer.ranking.query.question import Question, Shape

if TYPE_CHECKING:
    from nib_indexer.ranking.query.evidence import Ranking
    from nib_indexer.workspace.snapshot import Snapshot

_LEADERS = 10
"""How many of the best functions a path may be made of."""
_DETOUR = 0.1
"""What a function between two of those takes from a path's worth. The best is worth 1."""
_MOST_NAMES = 4
_MOST_VISITS = 200
_LONGEST_ROUTE = 12
_STEPS_FROM_A_HANDLER = 3
# What a step costs a search, beside 1 for a proven call into a file that looks unrelated.
_GUESS = 1.5
_TOWARDS_THE_GOAL = 0.3


class Flow(NamedTuple):
    steps: Sequence[Step] = ()
    """Each calls the next."""
    unconnected: tuple[str, str] | None = None
    """Two names in the question between which no path was found."""


def trace(snapshot: Snapshot, query: str, ranking: Ranking, under: Sequence[str] | None) -> Flow:
    """Connect the symbols that a question names, or else the best of those that it matches."""
    question = Question.read(query)
    asks_how = question.shape is Shape.FLOW
    if not (asks_how or question.is_url or len(question.waypoints) > 1):
        return Flow()
    tracer = _Tracer(snapshot, ranking, everywhere if under is None else set(under).__contains__)
    named = {
        ".".join(parts): found
        for parts in question.waypoints[:_MOST_NAMES]
        if (found := tracer.functions_named(parts))
    }
    if len(named) > 1:
        if steps := tracer.through(list(named.values())):
            return Flow(steps)
        first, *_, last = named
        return Flow(tracer.among_the_best(), (first, last) if asks_how else None)
    if question.is_url:
        return Flow(tracer.from_the_best())
    return Flow(tracer.among_the_best() if asks_how else ())


class _Tracer:
    def __init__(self, snapshot: Snapshot, ranking: Ranking, covers: Covers) -> None:
        self._snapshot, self._ranking, self._covers = snapshot, ranking, covers
        self._analysis = Analysis(snapshot)  # Without language servers, which may take seconds.
        functions = (each for each in ranking.symbols if _runs(each))
        self._leaders = {each: 1 / n for n, each in enumerate(islice(functions, _LEADERS), 1)}

    def functions_named(self, parts: Sequence[str]) -> list[Symbol]:
        """A type stands for its methods."""
        owner, name = ("", *parts)[-2:]
        found = definitions(self._snapshot, owner, name)
        members = self._analysis.hierarchy.members
        found += [member for each in found if is_type(each) for member in members(each)]
        return [each for each in found if each.kind in CALLABLE_KINDS and self._covers(each.path)]

    def through(self, waypoints: list[list[Symbol]]) -> list[Step]:
        """Pass as many as lie on one path, in the order given or else in the opposite one."""
        for first, *others in (waypoints, waypoints[::-1]):
            path: list[Step] = []
            for goals in others:
                leg = self._route(_last_of(path) or first, set(goals))
                path += leg[1:] if path else leg
            if path:
                return path
        return []

    def among_the_best(self) -> list[Step]:
        """Return the path on which the leaders are worth most, if that beats the best alone."""
        legs = {leader: dict(self._legs_from(leader)) for leader in self._leaders}
        paths = (path for leader in legs for path in _extensions([Step(leader)], legs))
        best = max(paths, key=self._worth, default=[])
        return best if len(best) > 1 else []

    def from_the_best(self) -> list[Step]:
        """Go down from a handler, each time into the largest function that it is proven to call."""
        path = [Step(leader) for leader in islice(self._leaders, 1)]
        while 0 < len(path) <= _STEPS_FROM_A_HANDLER:
            passed = {step.node for step in path}
            onward = {
                callee: step
                for callee, step in self._calls(*_last_of(path)).items()
                if step.is_proven and callee not in passed
            }
            if not onward:
                break
            path.append(onward[max(onward, key=lambda each: each.end - each.start)])
        return path if len(path) > 1 else []

    def _route(self, starts: list[Symbol], goals: set[Symbol]) -> list[Step]:
        """Search the likeliest way first, since a few calls away lies most of the repository."""
        near = {path for goal in goals for path in self._snapshot.files_with_word(goal.name)}
        near.update(islice(self._ranking.files, _LEADERS))
        order = count()
        queue = [(0.0, next(order), start, [Step(start)]) for start in starts if start not in goals]
        visited: set[Symbol] = set()
        while queue and len(visited) < _MOST_VISITS:
            cost, _, symbol, path = heapq.heappop(queue)
            if symbol in goals:
                return path
            if symbol in visited or len(path) > _LONGEST_ROUTE:
                continue
            visited.add(symbol)
            for callee, step in self._calls(symbol).items():
                toll = _TOWARDS_THE_GOAL if callee.path in near else 1
                toll += 0 if step.is_proven else _GUESS
                heapq.heappush(queue, (cost + toll, next(order), callee, [*path, step]))
        return next((path for *_, end, path in sorted(queue) if end in goals), [])

    def _legs_from(self, leader: Symbol) -> Iterator[tuple[Symbol, list[Step]]]:
        """Yield the ways to other leaders, the direct ones last so that they prevail."""
        calls = self._calls(leader)
        for between, step in calls.items():
            if between not in self._leaders and self._may_call_a_leader(between):
                onward = self._calls(between)
                yield from ((end, [step, onward[end]]) for end in self._leaders if end in onward)
        yield from ((end, [calls[end]]) for end in self._leaders if end in calls)

    def _may_call_a_leader(self, symbol: Symbol) -> bool:
        """Looking for a name costs far less than resolving every call."""
        data = self._snapshot.file(symbol.path).data
        names = (leader.name.encode() for leader in self._leaders)
        return any(data.find(name, symbol.start, symbol.end) >= 0 for name in names)

    def _calls(self, symbol: Symbol) -> dict[Symbol, Step]:
        """A method without code leads on to those that implement it."""
        steps = self._analysis.calls.callees(symbol)
        if symbol.is_declaration or symbol.body >= symbol.end:
            reason = Reason(Doubt.DISPATCH, symbol.qualified)
            steps = [Step(each, reason) for each in self._implementations(symbol)]
        return {
            step.node: step._replace(via=symbol)
            for step in steps
            if not isinstance(step.node, str) and self._covers(step.path)
        }

    def _implementations(self, method: Symbol) -> list[Symbol]:
        """An object literal declares no supertype, but its file names the interface."""
        snapshot, overrides = self._snapshot, self._analysis.hierarchy.overrides(method)
        declared = symbols_among(each.node for each in overrides if each.remark is None)
        owner = snapshot.facts(method.path).parent_of(method)
        if declared or owner is None or owner.kind not in ("interface", "type"):
            return declared
        paths = set(snapshot.files_with_word(owner.name)) & {*snapshot.files_defining(method.name)}
        namesakes = (snapshot.facts(path).symbols_named(method.name) for path in sorted(paths))
        return list(filter(_runs, chain.from_iterable(namesakes)))

    def _worth(self, path: list[Step]) -> float:
        symbols = symbols_among(step.node for step in path)
        guesses = sum(not step.is_proven for step in path)
        return sum(self._leaders.get(each, -_DETOUR) for each in symbols) - guesses * _DETOUR


def _extensions(
    path: list[Step], legs: Mapping[Symbol, Mapping[Symbol, list[Step]]]
) -> Iterator[list[Step]]:
    """Yield a path and all that continue it without a loop."""
    yield path
    if len(path) < _LONGEST_ROUTE // 2:
        passed = {step.node for step in path}
        for leg in legs[_last_of(path)[0]].values():
            if passed.isdisjoint(step.node for step in leg):
                yield from _extensions(path + leg, legs)


def _last_of(path: list[Step]) -> list[Symbol]:
    return symbols_among(step.node for step in path[-1:])


def _runs(symbol: Symbol) -> bool:
    return symbol.kind in (*CALLABLE_KINDS, "route") and not symbol.is_declaration
