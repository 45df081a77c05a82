"""The graph that questions move through: symbols and files, and the steps between them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.model.facts import Symbol

if TYPE_CHECKING:
    from nib_indexer.frameworks.row import Route
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.model.verdict import Reason

Node = Symbol | str
"""A symbol, or a file by its path."""

Covers = Callable[[str], bool]
"""Says of a path whether a question is about it."""


class Remark(StrEnum):
    IN_A_BASE = "in a base"
    IMPLEMENTS = "implements it"
    EDITED = "edited"
    REBOUND = "its import changed"


class Step(NamedTuple):
    """An edge, by where it leads. Without a reason to doubt it, it is proven."""

    node: Node
    reason: Reason | None = None
    kind: str = ""
    """Set if the edge is a line within `node`: a use's kind, `external` or `text`."""
    offset: int = 0
    line: int = 0
    callee: str = ""
    """What an `external` step calls, or the name of a route."""
    call_line: int = 0
    """For an edge between two symbols, the line at which one calls the other."""
    via: Node | None = None
    depth: int = 1
    remark: Remark | None = None
    route: Route | None = None
    """For a step of kind `route`, which leads from a handler to itself."""

    @classmethod
    def at(cls, file: SourceFile, use: Use, reason: Reason | None = None) -> Step:
        """Return the step to whatever encloses a use."""
        return cls(file.enclosing(use.offset) or file.path, reason, use.kind, use.offset, use.line)

    @property
    def is_proven(self) -> bool:
        return self.reason is None

    @property
    def path(self) -> str:
        return path_of(self.node)


Follow = Callable[[Node], list[Step]]


def everywhere(path: str) -> bool:
    return True


def path_of(node: Node) -> str:
    return node if isinstance(node, str) else node.path


def name_of(node: Node) -> str:
    return node if isinstance(node, str) else node.qualified


def is_type(node: Node) -> bool:
    return not isinstance(node, str) and node.is_type


def symbols_among(nodes: Iterable[Node]) -> list[Symbol]:
    return [node for node in nodes if not isinstance(node, str)]


def best_of_each(steps: Iterable[Step], key: Callable[[Step], object]) -> list[Step]:
    """Keep one step for each key, proven ones first and otherwise in order."""
    best: dict[object, Step] = {}
    for step in sorted(steps, key=lambda step: not step.is_proven):
        best.setdefault(key(step), step)
    return list(best.values())
