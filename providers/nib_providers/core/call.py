"""What a tool is handed: one snapshot, the settings, and the state of its provider."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:
    from nib_indexer import Snapshot
    from nib_providers.lsp import Bridge

DEFAULT_MAX_CHARS = 24_000

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    lsp: Literal["auto", "off"] = "auto"
    max_chars: int | None = None
    """The cap on a reply. None takes the default or the contract's own; 0 lifts it."""
    allow_guess: bool = False
    """Whether `jump` may answer from a match on the name alone."""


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
    snapshot: Snapshot
    options: Options
    session: Session
    max_chars: int
    """The room for this reply; 0 means no limit."""
    bridge: Callable[[], Bridge | None]
    """Returns the language server bridge, or None if it is off. Made on first need."""
