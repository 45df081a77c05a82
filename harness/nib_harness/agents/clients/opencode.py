"""OpenCode, and the events of `run --format json`."""

from __future__ import annotations

import json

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
    total_of,
)
from nib_harness.results import Trace


def _invocation(launch: Launch) -> Invocation:
    settings: Json = {
        "permission": _permissions(launch),
        # Its project settings are off, since they could bring plugins; that would drop these too.
        "instructions": [str(launch.root / "AGENTS.md")],
        "share": "disabled",
        "snapshot": False,
    }
    if server := launch.server:
        entry = {"command": list(server.command), "environment": dict(server.environment)}
        settings["mcp"] = {SERVER_NAME: {"type": "local", **entry}}
    environment = {
        "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
        "OPENCODE_DISABLE_PROJECT_CONFIG": "true",
    }
    # With a title given, no model call is spent on one.
    return Invocation(["run", "--format=json", "--pure", "--title=trial"], environment)


def _permissions(launch: Launch) -> Json:
    """The last rule that matches holds. The first hides the web, and the user's other servers."""
    rules: Json = {"*": "deny", "read": "allow"}
    if launch.server:
        rules[f"{SERVER_NAME}_*"] = "allow"
    if launch.may_search:
        rules |= dict.fromkeys(("grep", "glob", "list"), "allow")
    if launch.may_write:
        denied = () if launch.may_search else SEARCH_PROGRAMS
        rules |= {
            "edit": "allow",
            "bash": {"*": "allow"} | {f"{name} *": "deny" for name in denied},
        }
    return rules


def _read(events: list[Json], trace: Trace) -> Account:
    account = Account(error="The client ended without completing its turn.")
    for event in events:
        part = event.get("part", {})
        match event["type"]:
            case "text":
                account.answer = part["text"]
                trace.say("assistant", part["text"])
            case "tool_use":
                state, tool = part["state"], tool_name(part["tool"], f"{SERVER_NAME}_")
                shown = text_of(state.get("output") or state.get("error"))
                record_call(trace, tool, state.get("input"), shown, state["status"] != "completed")
            case "step_finish" if part.get("reason") != "tool-calls":
                account.error = ""
            case "error":
                error = event["error"]
                account.error = f"The client reports: {text_of(error.get('data') or error)}"
    steps = [event["part"] for event in events if event["type"] == "step_finish"]
    usages = [step["tokens"] | step["tokens"]["cache"] for step in steps]
    fresh, cached, written, output, thinking = (
        total_of(usages, name) for name in ("input", "read", "write", "output", "reasoning")
    )
    account.tokens = Tokens(fresh, cached, written, output and output + (thinking or 0))
    # It says 0 for a model whose price it does not know.
    account.cost_usd = sum(step.get("cost", 0) for step in steps) or None
    return account


CLIENT = Client(_invocation, _read, frozenset({"step_start", "step_finish"}), reports_cost=True)
