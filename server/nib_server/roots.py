"""The folders that a client has open, which MCP calls its roots."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import anyio.to_thread
import mcp_types as types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from nib_indexer import Workspace, path_of_uri

_KEY = "roots"
_PATIENCE_SECONDS = 5


class ClientRoots:
    """Keeps a workspace told of the roots of a server's one client."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._is_stale = True
        self._asking = anyio.Lock()

    def listen(self, server: Server[Any]) -> None:
        for method in ("notifications/initialized", "notifications/roots/list_changed"):
            server.add_notification_handler(method, types.NotificationParams, self._on_change)

    async def settle(
        self, context: ServerRequestContext[Any], params: types.InputResponseRequestParams
    ) -> types.InputRequiredResult | None:
        """Have the roots known before a request is answered, or return the reply that asks."""
        if not _has_roots(context):
            return None
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            await self._ask(context)
        elif params.request_state is None and params.input_responses is None:
            # This generation does not announce a change, so each request has to ask.
            request = {_KEY: types.ListRootsRequest()}
            return types.InputRequiredResult(input_requests=dict(request), request_state=_KEY)
        elif isinstance(result := (params.input_responses or {}).get(_KEY), types.ListRootsResult):
            await self._offer(result)
        return None

    async def _on_change(self, context: ServerRequestContext[Any], _: object) -> None:
        self._is_stale = True
        if _has_roots(context) and context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            await self._ask(context)

    async def _ask(self, context: ServerRequestContext[Any]) -> None:
        async with self._asking:
            if not self._is_stale:
                return
            self._is_stale = False
            # If the client cannot say, what is being served stays.
            with suppress(MCPError, ValueError), anyio.move_on_after(_PATIENCE_SECONDS, True):
                request = types.ListRootsRequest()
                await self._offer(
                    await context.session.send_request(request, types.ListRootsResult)
                )

    async def _offer(self, result: types.ListRootsResult) -> None:
        folders = list(filter(None, (path_of_uri(str(root.uri)) for root in result.roots)))
        if folders != self._workspace.offered:
            await anyio.to_thread.run_sync(self._workspace.offer, folders)


def _has_roots(context: ServerRequestContext[Any]) -> bool:
    capabilities = context.session.client_capabilities
    return capabilities is not None and capabilities.roots is not None
