"""What belongs to one call, and how work in the background keeps out of the way of calls."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from nib_indexer.base.errors import NibError


class FileChangedError(Exception):
    """A file is not what the snapshot says it is. The repository absorbs it and reruns the call."""

    def __init__(self, root: Path, path: str) -> None:
        super().__init__(path)
        self.root = root
        self.path = path


class StillIndexingError(Exception):
    """A call needs more than can be parsed for it. The repository waits, or reruns it with less."""


@dataclass
class CallContext:
    """It is kept apart from the snapshot, which calls share."""

    cancelled: threading.Event | None = None
    started: float = field(default_factory=time.monotonic)
    checked: set[str] = field(default_factory=set)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def check_cancelled(self) -> None:
        if self.cancelled is not None and self.cancelled.is_set():
            raise NibError("The call was cancelled.")


current_call: ContextVar[CallContext | None] = ContextVar("current_call", default=None)


class Traffic:
    """The calls being answered. They share the interpreter and the cores with every build."""

    _LONGEST_PAUSE_SECONDS = 2.0
    _TURN_SECONDS = 0.25

    def __init__(self) -> None:
        self._change = threading.Condition()
        self._calls = 0
        self._turn_ends = 0.0

    @contextmanager
    def call(self) -> Iterator[None]:
        with self._change:
            self._calls += 1
        try:
            yield
        finally:
            with self._change:
                self._calls -= 1
                self._change.notify_all()

    def give_way(self) -> None:
        """Wait until no call is being answered. If they never stop, take a short turn anyway."""
        if self._calls and time.monotonic() > self._turn_ends:
            with self._change:
                if not self._change.wait_for(lambda: not self._calls, self._LONGEST_PAUSE_SECONDS):
                    self._turn_ends = time.monotonic() + self._TURN_SECONDS


traffic = Traffic()
