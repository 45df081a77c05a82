"""Directed distances over OrcaLoca's `contains` and `references` edges, found on demand."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING

from nib_providers.orcaloca.nodes import FUNCTIONS, SEPARATOR, Node, Nodes

if TYPE_CHECKING:
    from nib_indexer import SourceFile, Use

NO_PATH = 999999

_BUILTINS = frozenset(dir(builtins))
_MAYBE_BARE_CALL = rb"%(name)b(?<![.\w]%(name)b)(?<!def %(name)b)[\s)\\]*[(#]"


def distance(nodes: Nodes, one: Node, other: Node) -> int:
    """Return the length of the shorter of the two directed paths between two nodes."""
    edges = _Edges(nodes)
    return min(edges.hops(one.identity, other.identity), edges.hops(other.identity, one.identity))


class _Side:
    """One end of a search that grows from both ends."""

    def __init__(self, start: str, neighbours: Callable[[str], set[str]]) -> None:
        self.frontier = {start}
        self.reached = {start}
        self._neighbours = neighbours

    def grow(self) -> None:
        self.frontier = set().union(*map(self._neighbours, self.frontier)) - self.reached
        self.reached |= self.frontier


class _Edges:
    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._snapshot = nodes.snapshot

    def hops(self, source: str, target: str) -> int:
        """Growing the smaller side keeps a search from a folder off most of the repository."""
        forward, backward = _Side(source, self._successors), _Side(target, self._predecessors)
        # Only `contains` edges lead to what is no function, and those are cheap to walk back.
        sides = (forward, backward) if self._node(target).type in FUNCTIONS else (backward,)
        hops = 0
        while forward.reached.isdisjoint(backward.reached):
            smaller = min(sides, key=lambda side: len(side.frontier))
            if not smaller.frontier:
                return NO_PATH
            smaller.grow()
            hops += 1
        return hops

    def _successors(self, identity: str) -> set[str]:
        node = self._node(identity)
        found = {child.identity for child in self._nodes.children(node)}
        if node.symbol is None:
            return found
        file = self._snapshot.file(node.path)
        for each in self._nodes.definitions(node.path, node.name):
            if each.identity == identity:
                calls = filter(_is_bare_call, file.calls_in(*_own_span(file, each)))
                found.update(filter(None, (self._callee(node.path, use) for use in calls)))
        return found

    def _predecessors(self, identity: str) -> set[str]:
        node = self._node(identity)
        found = {node.parent} if node.parent else set()
        if node.type in FUNCTIONS and node.name not in _BUILTINS:
            for path, caller, use in self._callers(node.name):
                if self._callee(path, use) == identity:
                    found.add(caller)
        return found

    def _node(self, identity: str) -> Node:
        node = self._nodes.get(identity)
        assert node is not None
        return node

    def _callers(self, name: str) -> list[tuple[str, str, Use]]:
        """Return each call of a bare name, with the file and the identity of its caller."""

        def collect() -> Iterator[tuple[str, str, Use]]:
            called = re.compile(_MAYBE_BARE_CALL % {b"name": name.encode()})
            for path in filter(self._nodes.is_file, self._snapshot.files_with_word(name)):
                # Most files only define the name or call it as a method: their facts stay shut.
                if called.search(self._snapshot.data(path)):
                    yield from ((path, *each) for each in self._callers_in(path, name))

        return self._snapshot.cached(("orcaloca callers", name), lambda: list(collect()))

    def _callers_in(self, path: str, name: str) -> Iterator[tuple[str, Use]]:
        file = self._snapshot.file(path)
        if calls := list(filter(_is_bare_call, file.uses_of(name))):
            for node in self._nodes.definitions(path):
                start, end = _own_span(file, node)
                yield from ((node.identity, use) for use in calls if start <= use.offset < end)

    def _callee(self, path: str, use: Use) -> str | None:
        """Among namesakes, take the identity that reads most like the import, or like the path."""
        entries = self._nodes.entries(use.name)
        namesakes = {node.identity for node in entries if node.type in FUNCTIONS}
        if len(namesakes) <= 1:
            return min(namesakes, default=None)
        *_, hint = path, *self._imported_as(path, use)
        return self._snapshot.cached(
            ("orcaloca callee", use.name, hint),
            lambda: get_close_matches(hint, namesakes, n=1, cutoff=0)[0],
        )

    def _imported_as(self, path: str, use: Use) -> Iterator[str]:
        for each in self._snapshot.facts(path).imports:
            if each.offset < use.offset and (each.alias or each.name or each.module) == use.name:
                *folders, name = f"{each.module.lstrip('.')}.{each.name}".rstrip(".").split(".")
                yield f"{'/'.join(folders)}{SEPARATOR}{name}"


def _is_bare_call(use: Use) -> bool:
    return use.kind == "call" and not use.receiver and use.name not in _BUILTINS


def _own_span(file: SourceFile, node: Node) -> tuple[int, int]:
    """Return the bytes whose calls count as a node's. Only a function has any.

    Upstream forgets its place after a nested function, and visits the decorators last.
    """
    if (function := node.symbol) is None or node.type not in FUNCTIONS:
        return 0, 0
    for later in map(file.facts.symbol, range(function.number + 1, file.facts.symbol_count)):
        if later.start >= function.end:
            break
        if later.kind in FUNCTIONS:
            return function.head, later.start
    return function.start, function.end
