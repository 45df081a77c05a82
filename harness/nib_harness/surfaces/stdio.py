"""A synchronous MCP client for any stdio server.

The SDK's client takes over a second to import and runs an event loop. Both would show in the
figures of the benchmarks that use this one.
"""

from __future__ import annotations

import itertools
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from nib_harness.surfaces.child import JsonLinesChild
from nib_harness.surfaces.surface import Reply
from nib_indexer import __version__
from nib_indexer.base.errors import NibError

PROTOCOL_VERSION = "2025-06-18"
METHOD_NOT_FOUND = -32601


class StdioClient:
    """Starts a server and shakes hands with it. One thread may use it at a time."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        timeout: float = 120,
    ) -> None:
        self.timeout = timeout
        self._child = JsonLinesChild(command, "The MCP server", cwd, env)
        self.process = self._child.process
        self.pid = self.process.pid
        self._ids = itertools.count(1)
        self._early: dict[Any, dict[str, Any]] = {}
        try:
            self.server = self._shake_hands()
        except BaseException:
            self.close()
            raise

    def list_tools(self) -> list[dict[str, Any]]:
        page = self.request("tools/list")
        tools: list[dict[str, Any]] = page["tools"]
        while cursor := page.get("nextCursor"):
            page = self.request("tools/list", {"cursor": cursor})
            tools += page["tools"]
        return tools

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> Reply:
        return self.finish_call(self.start_call(tool, arguments))

    def start_call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> int:
        """Send a call without waiting, and return the number that `finish_call` takes."""
        return self._send("tools/call", {"name": tool, "arguments": dict(arguments or {})})

    def finish_call(self, number: int) -> Reply:
        response = self._response(number)
        if "error" in response:
            return Reply(response["error"].get("message", ""), is_error=True)
        result = response["result"]
        text = "\n".join(part["text"] for part in result.get("content", ()) if "text" in part)
        return Reply(text, bool(result.get("isError")))

    def request(self, method: str, params: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Return the result of any request, or raise `NibError` if the server refuses it."""
        response = self._response(self._send(method, params or {}))
        if "error" in response:
            raise NibError(f"The MCP server refused {method}: {response['error'].get('message')}")
        result: dict[str, Any] = response["result"]
        return result

    def close(self) -> None:
        self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _shake_hands(self) -> dict[str, Any]:
        client = {"name": "mcp-nib-harness", "version": __version__}
        hello = {"protocolVersion": PROTOCOL_VERSION, "capabilities": {}, "clientInfo": client}
        server = self.request("initialize", hello)
        self._child.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        return server

    def _send(self, method: str, params: Mapping[str, Any]) -> int:
        number = next(self._ids)
        self._child.send({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        return number

    def _response(self, number: int) -> dict[str, Any]:
        deadline = time.monotonic() + self.timeout
        while number not in self._early:
            message = self._child.receive(deadline)
            if "method" not in message:
                self._early[message.get("id")] = message
            elif "id" in message:
                self._answer(message)
        return self._early.pop(number)

    def _answer(self, request: dict[str, Any]) -> None:
        """A server that asks us something may wait for the answer before it gives its own."""
        refusal = {"error": {"code": METHOD_NOT_FOUND, "message": "Not supported"}}
        outcome: dict[str, Any] = {"result": {}} if request["method"] == "ping" else refusal
        self._child.send({"jsonrpc": "2.0", "id": request["id"], **outcome})
