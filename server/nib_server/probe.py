"""A real MCP client of our own server, for `doctor` and `demo`."""

from __future__ import annotations

import tempfile
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import anyio
import mcp_types as types
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from nib_indexer import NibError

T = TypeVar("T")

# The shortest time that any supported client allows for start-up or for a call.
TIMEOUT_SECONDS = 30


def converse(
    server: StdioServerParameters, talk: Callable[[Client], Awaitable[T]], *, modern: bool = True
) -> T:
    """Start a server, run `talk` against it and stop it. A failure quotes its last words."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stderr:

        async def run() -> T:
            async with Client(
                stdio_client(server, stderr),
                mode="auto" if modern else "legacy",
                read_timeout_seconds=TIMEOUT_SECONDS,
            ) as client:
                return await talk(client)

        try:
            return anyio.run(run)
        except* (MCPError, OSError, NibError) as group:
            stderr.seek(0)
            last_words = stderr.read().strip().rpartition("\n")[2]
            raise NibError(last_words or str(_first(group))) from None


async def call_text(client: Client, tool: str, arguments: dict[str, Any]) -> str:
    """Return a tool's reply, or raise its error."""
    result = await client.call_tool(tool, arguments)
    text = "\n".join(part.text for part in result.content if isinstance(part, types.TextContent))
    if result.is_error:
        raise NibError(text)
    return text


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
