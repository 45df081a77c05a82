"""What the graph answers with."""

from __future__ import annotations

from typing import NamedTuple

from nib_indexer.model.facts import Symbol
from nib_indexer.model.source import Use


class Target(NamedTuple):
    """A definition. `symbol` is None if `kind` is `local`, `parameter` or `file`."""

    path: str
    line: int
    name: str
    kind: str
    symbol: Symbol | None = None


class Resolution(NamedTuple):
    targets: tuple[Target, ...]
    """Best first."""
    certain: bool
    external: bool = False
    """The name belongs to the language or to a dependency."""


class Reference(NamedTuple):
    path: str
    use: Use
    certain: bool


class Link(NamedTuple):
    symbol: Symbol
    certain: bool
