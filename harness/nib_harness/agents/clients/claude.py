"""Claude Code, and its `stream-json` events."""

from __future__ import annotations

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
    total_of,
)
from nib_harness.results import Trace


def _invocation(launch: Launch) -> Invocation:
    tools = ",".join(_tools(launch))
    # With nobody to ask, Claude Code runs the shell commands that only read, and denies others.
    approved = f"mcp__{SERVER_NAME},{tools}" if launch.may_write else f"mcp__{SERVER_NAME}"
    searches = ",".join(f"Bash({name}:*)" for name in SEARCH_PROGRAMS)
    arguments = [
        *("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
        # Settings could bring other servers and permissions, and a repository's own hooks.
        *("--setting-sources", "", "--strict-mcp-config", "--mcp-config", str(launch.mcp_config())),
        *(() if launch.may_search else ("--disallowedTools", searches)),
        *("--tools", tools, "--allowedTools", approved, "--permission-mode", "dontAsk"),
    ]
    return Invocation(arguments)


def _tools(launch: Launch) -> list[str]:
    return [
        "Read",
        *(("Grep", "Glob") if launch.may_search else ()),
        *(("Bash",) if launch.may_search or launch.may_write else ()),
        "ToolSearch",
        *(("Edit", "Write") if launch.may_write else ()),
    ]


def _read(events: list[Json], trace: Trace) -> Account:
    account = Account(error="The client ended without a result.")
    blocks = [block for event in events for block in _blocks(event)]
    results = {each["tool_use_id"]: each for each in blocks if each["type"] == "tool_result"}
    calls: set[str] = set()
    for block in blocks:
        if block["type"] == "text":
            trace.say("assistant", block["text"])
        elif block["type"] == "tool_use" and block["id"] not in calls:
            calls.add(block["id"])
            result = results.get(block["id"], {"is_error": True})
            failed = bool(result.get("is_error"))
            record_call(
                trace, block["name"], block.get("input"), text_of(result.get("content")), failed
            )
    for event in events:
        if (event["type"], event.get("subtype")) == ("system", "init"):
            account.model = event.get("model")
            servers = {each["name"]: each["status"] for each in event.get("mcp_servers", ())}
            account.server_loaded = servers.get(SERVER_NAME) == "connected"
        elif event["type"] == "result":
            account.answer = event.get("result") or ""
            cause = text_of(event.get("errors")) or account.answer or event.get("subtype")
            account.error = f"The client reports: {cause}" if event.get("is_error") else ""
            account.cost_usd = event.get("total_cost_usd")
            account.tokens = _tokens(event)
    return account


def _blocks(event: Json) -> list[Json]:
    if event["type"] not in ("assistant", "user"):
        return []
    content = event["message"].get("content")
    blocks = content if isinstance(content, list) else []
    return [each for each in blocks if event["type"] == "assistant" or each["type"] != "text"]


def _tokens(result: Json) -> Tokens:
    """`modelUsage` covers what the cost covers; `usage` leaves out subagents."""
    if by_model := result.get("modelUsage"):
        names = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens")
        if (
            tokens := Tokens(*(total_of(by_model.values(), name) for name in names))
        ).total is not None:
            return tokens
    names = (
        "input_tokens",
        "cache_read_input_tokens",
        "cache_creation_input_tokens",
        "output_tokens",
    )
    return Tokens(*(total_of([result.get("usage") or {}], name) for name in names))


CLIENT = Client(_invocation, _read, frozenset({"system", "assistant", "result"}), reports_cost=True)
