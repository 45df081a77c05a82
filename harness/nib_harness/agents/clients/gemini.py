"""Gemini CLI, and its `stream-json` events."""

from __future__ import annotations

import json
import shutil
from itertools import groupby
from pathlib import Path

from nib_harness.agents.clients.client import (
    SEARCH_PROGRAMS,
    SERVER_NAME,
    Account,
    Client,
    Invocation,
    Json,
    Launch,
    Tokens,
    record_call,
    text_of,
    tool_name,
)
from nib_harness.results import Trace

_WEB_TOOLS = ("google_web_search", "web_fetch")
_WRITING_TOOLS = ("run_shell_command", "write_file", "replace")
_SEARCH_TOOLS = ("grep_search", "glob", *(f"run_shell_command({name})" for name in SEARCH_PROGRAMS))


def _invocation(launch: Launch) -> Invocation:
    excluded = [
        *_WEB_TOOLS,
        *(() if launch.may_write else _WRITING_TOOLS),
        *(() if launch.may_search else _SEARCH_TOOLS),
    ]
    settings = {
        "mcpServers": {SERVER_NAME: launch.server.entry() | {"trust": True}}
        if launch.server
        else {},
        "tools": {"exclude": excluded},
        "advanced": {"ignoreLocalEnv": True},
        "hooksConfig": {"enabled": False},
    }
    arguments = [
        *("--output-format=stream-json", "--extensions=none"),
        f"--allowed-mcp-server-names={SERVER_NAME if launch.server else 'none'}",
        f"--approval-mode={'yolo' if launch.may_write else 'default'}",
    ]
    _replace_project_settings(launch.root / ".gemini", settings)
    return Invocation(arguments, {"GEMINI_CLI_TRUST_WORKSPACE": "true"})


def _replace_project_settings(folder: Path, settings: Json) -> None:
    """No flag names a settings file. The repository's own folder could bring commands to run."""
    if folder.is_dir() and not folder.is_symlink():
        shutil.rmtree(folder)
    folder.unlink(missing_ok=True)
    folder.mkdir()
    (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")


def _read(events: list[Json], trace: Trace) -> Account:
    # A result's `output` is what the screen would show: for a file that was read, nothing.
    account = Account(error="The client ended without a result.", reports_results=False)
    results = {each["tool_id"]: each for each in events if each["type"] == "tool_result"}
    for kind, group in groupby(events, key=lambda event: event.get("role") or event["type"]):
        run = list(group)
        if kind == "assistant":  # A message comes in pieces.
            account.answer = "".join(event["content"] for event in run)
            trace.say("assistant", account.answer)
        for event in run:
            if kind == "init":
                account.model = event.get("model")
            elif kind == "tool_use":
                _record(trace, event, results.get(event["tool_id"], {}))
            elif kind == "result":
                cause = text_of(event.get("error")) or event["status"]
                account.error = "" if cause == "success" else f"The client reports: {cause}"
                account.tokens = _tokens(event["stats"]) if "stats" in event else Tokens()
    return account


def _record(trace: Trace, call: Json, result: Json) -> None:
    tool = tool_name(call["tool_name"], f"mcp_{SERVER_NAME}_")
    shown = text_of(result.get("error") or result.get("output"))
    record_call(trace, tool, call.get("parameters"), shown, result.get("status") != "success")


def _tokens(stats: Json) -> Tokens:
    """Its `output_tokens` leaves out thinking, which is billed as output; the total has it."""
    prompt, cached = stats["input_tokens"], stats.get("cached", 0)
    return Tokens(prompt - cached, cached, None, stats["total_tokens"] - prompt)


CLIENT = Client(_invocation, _read, frozenset({"init"}), reports_cost=False)
