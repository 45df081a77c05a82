"""What a tool is handed: one snapshot, the settings, and the state of its provider."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from nib_indexer import Analysis

if TYPE_CHECKING:
    from nib_indexer import View
    from nib_providers.lsp import ServerResolver

DEFAULT_MAX_CHARS = 24_000

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    lsp: Literal["auto", "off"] = "auto"
    max_chars: int | None = None
    """The cap on a reply. None takes the default or the contract's own; 0 lifts it."""
    allow_guess: bool = False
    """Whether `jump` may answer from a match on the name alone."""
    is_patient: bool = False
    """Whether a call waits for language servers to load, since it cannot be made again."""


@dataclass
class Session:
    """State that outlives a call and belongs to one provider, such as a search history."""

    _values: dict[Callable[[], Any], Any] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def get(self, factory: Callable[[], T]) -> T:
        """Return this session's one instance of `factory`."""
        with self._lock:
            if factory not in self._values:
                self._values[factory] = factory()
            value: T = self._values[factory]
            return value


@dataclass(frozen=True)
class Call:
    snapshot: View
    options: Options
    session: Session
    max_chars: int
    """The room for this reply; 0 means no limit."""
    servers: ServerResolver | None = None
    """The language servers, unless they are off or the tool does not ask them."""

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self.snapshot, [self.servers] if self.servers else [])

    @property
    def server_notes(self) -> tuple[str, ...]:
        """What kept the language servers from answering, so far in this call."""
        return self.servers.notes if self.servers else ()
