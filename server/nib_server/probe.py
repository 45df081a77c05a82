"""A real MCP client of our own server, for `doctor` and `demo`."""

from __future__ import annotations

import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

import anyio
import mcp_types as types
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from nib_indexer import NibError

T = TypeVar("T")

# The shortest time that any supported client allows for start-up or for a call.
TIMEOUT_SECONDS = 30


def converse(
    server: StdioServerParameters,
    talk: Callable[[Client], Awaitable[T]],
    *,
    modern: bool = True,
    root: Path | None = None,
) -> T:
    """Start a server, run `talk` against it and stop it. A failure quotes its last words.

    `root` is offered to the server as the client's one root.
    """

    async def list_roots(context: object) -> types.ListRootsResult:
        return types.ListRootsResult.model_validate({"roots": [{"uri": root and root.as_uri()}]})

    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stderr:

        async def run() -> T:
            async with Client(
                stdio_client(server, stderr),
                mode="auto" if modern else "legacy",
                read_timeout_seconds=TIMEOUT_SECONDS,
                list_roots_callback=list_roots if root else None,
            ) as client:
                return await talk(client)

        try:
            return anyio.run(run)
        except* (MCPError, OSError, NibError) as group:
            if isinstance(cause := _first(group), BrokenPipeError):
                raise cause from None  # Whoever read our output has left, as `head` does.
            stderr.seek(0)
            last_words = stderr.read().strip().rpartition("\n")[2]
            raise NibError(last_words or str(cause)) from None


async def call_text(client: Client, tool: str, arguments: dict[str, Any]) -> str:
    """Return a tool's reply, or raise its error."""
    result = await client.call_tool(tool, arguments)
    text = "\n".join(part.text for part in result.content if isinstance(part, types.TextContent))
    if result.is_error:
        raise NibError(text)
    return text


async def resource_text(client: Client, uri: str) -> str:
    parts = (await client.read_resource(uri)).contents
    return "".join(part.text for part in parts if isinstance(part, types.TextResourceContents))


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
