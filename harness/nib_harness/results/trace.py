"""What one cell leaves beside its row: events, a transcript and, with a model, a recording."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nib_harness.results.records import Turn


@dataclass
class Trace:
    """Collects what happens in a cell; the run stores it with the row."""

    recording: Path | None = None
    """The file to which a policy writes its exchanges with the model."""
    replay: Path | None = None
    """An earlier recording of this case, to be used in place of the model."""
    events: list[dict[str, Any]] = field(default_factory=list)
    transcript: list[Turn] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    def tool_call(
        self, tool: str, seconds: float | None, chars: int, *, failed: bool = False
    ) -> None:
        seconds = seconds and round(seconds, 4)
        self.event(
            "tool", tool=tool, seconds=seconds, chars=chars, outcome="error" if failed else "ok"
        )

    def model_call(
        self, seconds: float, input_tokens: int | None, output_tokens: int | None
    ) -> None:
        tokens = {"input_tokens": input_tokens, "output_tokens": output_tokens}
        self.event("model", seconds=round(seconds, 4), outcome="ok", **tokens)

    def event(self, kind: str, **fields: Any) -> None:
        self.events.append({"event": kind, "time": round(time.time(), 3), **fields})

    def say(self, role: str, text: str) -> None:
        """Add to the transcript. Roles: system, user, assistant, call, result."""
        self.transcript.append(Turn(role=role, text=text))

    def flag(self, name: str) -> None:
        if name not in self.flags:
            self.flags.append(name)

    def calls_by_tool(self, outcome: str | None = None) -> Counter[str]:
        calls = (event for event in self.events if event["event"] == "tool")
        return Counter(call["tool"] for call in calls if outcome in (None, call["outcome"]))

    def total(self, tokens: str) -> int | None:
        """Sum a token count over the model's answers; None unless each of them reported it."""
        answers = (event for event in self.events if event["event"] == "model")
        counts = [event.get(tokens) for event in answers if event.get("outcome") == "ok"]
        return sum(filter(None, counts)) if counts and None not in counts else None
