"""What went wrong in past runs, read from their events."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from nib_assistant.debug.events import EVENTS_FILE, Event, Kind
from nib_indexer import NibError


class Trouble(StrEnum):
    EMPTY_SEARCH = "empty_search"
    TOOL_ERROR = "tool_error"
    MODEL_ERROR = "model_error"
    TIMEOUT = "timeout"
    CUT_REPLY = "cut_reply"
    INVALID_SYNTHESIS = "invalid_synthesis"
    UNFINISHED = "unfinished"
    UNREADABLE = "unreadable"


class Finding(NamedTuple):
    file: Path
    line: int
    trouble: Trouble
    detail: str


_TROUBLES = {
    (Kind.TOOL, "empty"): Trouble.EMPTY_SEARCH,
    (Kind.TOOL, "error"): Trouble.TOOL_ERROR,
    (Kind.TESTS, "error"): Trouble.TOOL_ERROR,
    (Kind.TESTS, "output_limit"): Trouble.TOOL_ERROR,
    (Kind.TESTS, "timeout"): Trouble.TIMEOUT,
    (Kind.MODEL, "timeout"): Trouble.TIMEOUT,
    (Kind.MODEL, "error"): Trouble.MODEL_ERROR,
    (Kind.MODEL, "cut"): Trouble.CUT_REPLY,
    (Kind.SYNTHESIS, "invalid"): Trouble.INVALID_SYNTHESIS,
    (Kind.PATCH, "invalid"): Trouble.INVALID_SYNTHESIS,
    (Kind.END, "aborted"): Trouble.UNFINISHED,
}


def traces_in(place: Path) -> list[Path]:
    traces = [place] if place.is_file() else sorted(place.rglob(EVENTS_FILE))
    if not traces:
        raise NibError(f"There is no {EVENTS_FILE} under {place}. Name the --logs of `debug`.")
    return traces


def findings_in(trace: Path) -> Iterator[Finding]:
    lines = trace.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    last = None
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            last = Event.model_validate_json(line)
        except ValidationError:
            yield Finding(trace, number, Trouble.UNREADABLE, "this line is no event")
            continue
        if trouble := _TROUBLES.get((last.event, last.outcome or "")):
            yield Finding(trace, number, trouble, _describe(last))
    if last is None or last.event != Kind.END:
        yield Finding(trace, len(lines), Trouble.UNFINISHED, "killed, or still running")


def _describe(event: Event) -> str:
    what = " ".join(filter(None, [event.role, event.stage, event.tool or event.event]))
    return f"{what}: {event.reason}" if event.reason else what
