"""A run's folder of logs. Its events hold names, counts and times: no prompt and no source."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

from pydantic import BaseModel

from nib_indexer import nib_home

EVENTS_FILE = "events.jsonl"
RESPONSE_FILE = "response.json"


class Kind(StrEnum):
    START = "start"
    ROUTE = "route"
    MODEL = "model"
    TOOL = "tool"
    TESTS = "tests"
    SYNTHESIS = "synthesis"
    PATCH = "patch"
    END = "end"


class Event(BaseModel):
    event: Kind
    time: float
    role: str | None = None
    reason: str | None = None
    tool: str | None = None
    stage: str | None = None
    outcome: str | None = None
    seconds: float | None = None
    chars: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


Listener = Callable[[Event], None]


def default_logs() -> Path:
    return nib_home() / "runs"


class RunLog:
    """Writes each event as it happens, so that a run that is killed leaves its trace."""

    def __init__(self, parent: Path, listener: Listener | None = None) -> None:
        self.folder = parent / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
        self._listener = listener

    def add(self, kind: Kind, *, since: float | None = None, **fields: object) -> None:
        """Log an event. `since` is when it began, by the monotonic clock."""
        if since is not None:
            fields["seconds"] = round(time.monotonic() - since, 3)
        event = Event.model_validate({"event": kind, "time": round(time.time(), 3), **fields})
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / EVENTS_FILE).open("a", encoding="utf-8") as file:
            file.write(event.model_dump_json(exclude_none=True) + "\n")
        if self._listener:
            self._listener(event)

    def keep(self, name: str, text: str) -> None:
        draft = self.folder / f".{name}"
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")
        draft.replace(self.folder / name)
