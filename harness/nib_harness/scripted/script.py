"""What the scripted model says, and the record of what it was asked."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Usage:
    """Tokens to report. `input` leaves out `cached`, whichever way the API counts."""

    input: int = 0
    output: int = 0
    cached: int = 0


@dataclass(frozen=True)
class ToolCall:
    """A call of a client's own tool, or of an MCP tool named `mcp__<server>__<tool>`."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Turn:
    """One reply of the model. A turn without calls ends the conversation."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: Usage = Usage()


@dataclass(frozen=True)
class Script:
    """The turns of one conversation. The first script that fits a request answers it."""

    turns: tuple[Turn, ...]
    when: tuple[str, ...] = ()
    """Texts that must all be in the request's JSON, such as words of the task or a tool's name."""
    api: Literal["messages", "responses", "gemini"] | None = None
    """Fit only Anthropic's Messages API, OpenAI's Responses API or Gemini's."""


@dataclass(frozen=True)
class Exchange:
    """One request of a client, and the turn that answered it."""

    api: str
    request: dict[str, Any]
    tool_results: tuple[str, ...]
    """The text of every tool result in the conversation so far."""
    turn: Turn
