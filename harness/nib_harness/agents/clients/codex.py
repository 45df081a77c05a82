"""Codex, and the events of `exec --json`."""

from __future__ import annotations

import tomlkit

from nib_harness.agents.clients.client import (
    SERVER_NAME,
    Account,
    Client,
    Invocation,
    Json,
    Launch,
    Tokens,
    record_call,
    text_of,
    total_of,
)
from nib_harness.results import Trace

# As `mcp-nib install` has it: the client waits for the server, and shows its tools up front.
_SERVER_KEYS = {
    "required": True,
    "startup_timeout_sec": 120,  # A machine that runs several trials can take over its 30.
    "omit_tools_from": ["deferred", "code_mode"],
    "default_tools_approval_mode": "approve",
}
_OWN_EVENTS = frozenset({"thread.started", "turn.completed", "item.completed"})


def _invocation(launch: Launch) -> Invocation:
    # The web would give the fix away.
    settings: Json = {"web_search": "disabled"}
    if launch.server is not None:
        entry = launch.server.entry() | _SERVER_KEYS
        settings |= {f"mcp_servers.{SERVER_NAME}.{key}": value for key, value in entry.items()}
    if not (launch.may_search or launch.may_write):
        settings["features.shell_tool"] = False
    arguments = [
        *("exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules"),
        *("--sandbox", "workspace-write" if launch.may_write else "read-only"),
        *(word for key, value in settings.items() for word in ("-c", f"{key}={_toml(value)}")),
    ]
    return Invocation(arguments)


def _toml(value: object) -> str:
    holder = tomlkit.array()  # Within an array, a table is written on one line.
    holder.append(value)
    return holder.as_string()[1:-1]


def _read(events: list[Json], trace: Trace) -> Account:
    account = Account(error="The client ended without completing its turn.")
    # An item is announced, updated and completed; the last word on each counts.
    items = {
        event["item"].get("id", number): event["item"]
        for number, event in enumerate(events)
        if event["type"].startswith("item.")
    }
    for item in items.values():
        if item["type"] == "agent_message":
            account.answer = item["text"]
            trace.say("assistant", item["text"])
        elif call := _call(item):
            record_call(trace, *call, item.get("status", "completed") != "completed")
    for event in events:
        if event["type"] == "turn.completed":
            account.error = ""
        elif event["type"] == "turn.failed":
            account.error = f"The client reports: {event['error']['message']}"
    usages = [event.get("usage") or {} for event in events if event["type"] == "turn.completed"]
    names = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
    all_input, cached, written, output = (total_of(usages, name) for name in names)
    fresh = all_input and all_input - (cached or 0) - (written or 0)
    account.tokens = Tokens(fresh, cached, written, output)
    return account


def _call(item: Json) -> tuple[str, object, str] | None:
    """Return a call's tool, arguments and result."""
    match item["type"]:
        case "mcp_tool_call":
            reply = (item.get("result") or {}).get("content") or item.get("error")
            return f"mcp__{item['server']}__{item['tool']}", item.get("arguments"), text_of(reply)
        case "command_execution":
            return "shell", item.get("command"), item.get("aggregated_output") or ""
        case "file_change":
            return "apply_patch", item.get("changes"), ""
        case "web_search":
            return "web_search", item.get("query"), ""
    return None


CLIENT = Client(_invocation, _read, _OWN_EVENTS, reports_cost=False)
