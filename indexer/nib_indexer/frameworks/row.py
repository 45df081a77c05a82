"""What a row of the framework table says, and the routes that come of it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import Span

ROUTE = "route"
ANY = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT")


@dataclass(frozen=True, eq=False)
class Framework:
    name: str
    languages: tuple[str, ...]
    packages: tuple[str, ...]
    """A repository that has none of these words does not use it."""
    words: tuple[str, ...] = ()
    """A file that says anything about routes has one of these words..."""
    sign: bytes = b""
    """...and a match of this pattern. Others are not parsed."""
    query: Path | None = None
    reader: str = "nib_indexer.frameworks.reader:Reader"
    """A subclass knows the conventions that a query cannot state."""
    handlers: str = ""
    """A pattern for the paths of handlers that no registration names."""
    keeps_trailing_slash: bool = False


class Route(NamedTuple):
    method: str
    pattern: str
    """The whole path, with parameters as the framework spells them."""
    path: str
    span: Span
    """That of the handler if it is in the repository, else that of the registration."""
    handler: Symbol | None
    """None also for a function that has no name."""
    registered_in: str
    registered_at: Span
    names: tuple[str, ...] = ()
    """What code calls it when it builds a URL, as in Django's `reverse("name")`."""

    @property
    def name(self) -> str:
        return f"{self.method} {self.pattern}"


def query_beside(module_file: str, name: str) -> Path:
    return Path(module_file).with_name(f"{name}.scm")
