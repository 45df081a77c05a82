"""The coding agents that are known by name."""

from __future__ import annotations

import json
from collections.abc import Iterator

from nib_harness.agents.clients import claude, codex, gemini, opencode
from nib_harness.agents.clients.client import Account, Json
from nib_harness.results import Trace

# Claude Code comes last, since Gemini CLI has an event called `result` too.
CLIENTS = {
    "codex": codex.CLIENT,
    "gemini": gemini.CLIENT,
    "opencode": opencode.CLIENT,
    "claude": claude.CLIENT,
}


def read_account(output: str, trace: Trace) -> Account:
    """Read any client's events, whoever printed them; any other output is just an answer."""
    events = list(_events(output))
    kinds = {event["type"] for event in events}
    client = next((each for each in CLIENTS.values() if kinds & each.own_events), None)
    if client is None:
        trace.say("assistant", output)
        return Account(output, reports_calls=False)
    try:
        return client.read(events, trace)
    except (AttributeError, KeyError, TypeError) as error:
        problem = f"The client's events have a shape that this version cannot read ({error!r})."
        return Account(error=problem, reports_calls=False)


def _events(output: str) -> Iterator[Json]:
    for line in output.split("\n"):
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(event, dict) and isinstance(event.get("type"), str):
            yield event
