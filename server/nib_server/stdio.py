"""MCP over standard input and output."""

from __future__ import annotations

import signal
import sys
from collections.abc import AsyncIterable
from typing import Any

import anyio
import mcp_types as types
from anyio.abc import ObjectSendStream
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

# No call takes longer.
LAST_ANSWERS_SECONDS = 25

Incoming = SessionMessage | Exception


def serve_stdio(server: Server[Any]) -> None:
    """Serve until the client closes either pipe. What it asked before that is still answered."""
    if sys.stdin is None:
        return
    if sys.stdin.isatty():
        print("Waiting for an MCP client on stdin. Ctrl-C stops.", file=sys.stderr)
    # KeyboardInterrupt would wait for the thread that reads stdin. Dying at once is safe: the
    # index has one commit point, and our children die with us.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        anyio.run(_serve, server)
    except* (BrokenPipeError, anyio.BrokenResourceError):
        pass


async def _serve(server: Server[Any]) -> None:
    unanswered = _Unanswered()
    to_server, requests = anyio.create_memory_object_stream[Incoming]()
    replies, from_server = anyio.create_memory_object_stream[SessionMessage]()
    async with stdio_server() as (read, write), anyio.create_task_group() as tasks, write:
        tasks.start_soon(unanswered.relay_requests, read, to_server)
        tasks.start_soon(server.run, requests, replies, server.create_initialization_options())
        async for reply in from_server:
            await write.send(reply)
            if isinstance(reply.message, types.JSONRPCResponse | types.JSONRPCError):
                unanswered.settle(reply.message.id)


class _Unanswered:
    """The SDK drops running calls when its input ends, so that end is held back from it."""

    def __init__(self) -> None:
        self._requests: dict[str, anyio.Event] = {}

    async def relay_requests(
        self, read: AsyncIterable[Incoming], to_server: ObjectSendStream[Incoming]
    ) -> None:
        async with to_server:
            async for item in read:
                match getattr(item, "message", None):
                    case types.JSONRPCRequest(id=number):
                        self._requests[str(number)] = anyio.Event()
                    case types.JSONRPCNotification(
                        method="notifications/cancelled", params={"requestId": number}
                    ):
                        self.settle(number)
                await to_server.send(item)
            with anyio.move_on_after(LAST_ANSWERS_SECONDS):
                for answered in list(self._requests.values()):
                    await answered.wait()

    def settle(self, number: object) -> None:
        if answered := self._requests.pop(str(number), None):
            answered.set()
