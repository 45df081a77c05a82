"""What is known of each client: how to start it, and how to read what it says of its own run."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from nib_harness.results import Trace

SERVER_NAME = "nib"
SERVER_PREFIX = f"mcp__{SERVER_NAME}__"
SEARCH_PROGRAMS = ("grep", "egrep", "rg", "ag", "find", "git grep")

Json = dict[str, Any]


@dataclass(frozen=True)
class Server:
    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)

    def entry(self) -> Json:
        """Describe it with the keys that most clients' settings use."""
        program, *arguments = self.command
        return {"command": program, "args": arguments, "env": dict(self.environment)}


@dataclass(frozen=True)
class Launch:
    """What differs from trial to trial."""

    arm: str
    prompt: str
    root: Path
    scratch: Path
    server: Server | None
    may_write: bool
    may_search: bool = True
    """Whether the client keeps its own ways to search the code."""

    def mcp_config(self) -> Path:
        # As `mcp-nib install` has it: Claude Code waits for the server, and shows its tools.
        servers = {SERVER_NAME: self.server.entry() | {"alwaysLoad": True}} if self.server else {}
        path = self.scratch / "mcp.json"
        path.write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
        return path


class Invocation(NamedTuple):
    arguments: Sequence[str]
    environment: Mapping[str, str] = {}


class Tokens(NamedTuple):
    """Counts that do not overlap, however the client counts. None: not reported."""

    input_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None

    @property
    def total(self) -> int | None:
        is_known = self.input_tokens is not None and self.output_tokens is not None
        return sum(filter(None, self)) if is_known else None


@dataclass
class Account:
    """A client's account of one trial. Its calls and transcript go to the `Trace`."""

    answer: str = ""
    error: str = ""
    model: str | None = None
    tokens: Tokens = field(default_factory=Tokens)
    cost_usd: float | None = None
    server_loaded: bool | None = None
    reports_calls: bool = True
    reports_results: bool = True
    """Whether its events hold the whole text that each tool returned."""


@dataclass(frozen=True)
class Client:
    invocation: Callable[[Launch], Invocation]
    """Writes the trial's settings. The prompt goes to standard input."""
    read: Callable[[list[Json], Trace], Account]
    own_events: frozenset[str]
    """Types of event by which its output is known."""
    reports_cost: bool


def record_call(trace: Trace, tool: str, arguments: object, result: str, failed: bool) -> None:
    trace.tool_call(tool, None, len(result), failed=failed)
    trace.say("call", f"{tool} {json.dumps(arguments, ensure_ascii=False)}")
    trace.say("error" if failed else "result", result)


def tool_name(name: str, own_prefix: str) -> str:
    """Spell the server's tools alike for every client."""
    return SERVER_PREFIX + name.removeprefix(own_prefix) if name.startswith(own_prefix) else name


def text_of(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(map(text_of, content))
    if isinstance(content, dict):
        return str(content.get("text") or content.get("message") or json.dumps(content))
    return "" if content is None else str(content)


def total_of(usages: Iterable[Json], name: str) -> int | None:
    counts: list[int] = [usage[name] for usage in usages if usage.get(name) is not None]
    return sum(counts) if counts else None
