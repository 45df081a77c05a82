"""A provider as an MCP server, for any transport and both protocol generations."""

from __future__ import annotations

import json
import logging
import threading
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import anyio.to_thread
import mcp_types as types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext

from nib_indexer import NibError, __version__
from nib_providers import Provider
from nib_server.roots import ClientRoots

logger = logging.getLogger(__name__)

Context = ServerRequestContext[Any]

CONCURRENT_CALLS = 64
FILES_NAMED_IN_STATUS = 50
STATUS = types.Resource(
    uri="nib://status",
    name="status",
    description="What is indexed: languages, counts, skipped files and size.",
    mime_type="application/json",
)


def build_server(provider: Provider, *, takes_roots: bool = False) -> Server[Any]:
    """Only a client that started the server may name its roots: any other could name any folder."""
    roots = ClientRoots(provider.workspace) if takes_roots else None
    handlers = _Handlers(provider, roots)
    instructions = [each.instructions for each in provider.tool_sets if each.instructions]
    server = Server(
        "mcp-nib",
        version=__version__,
        instructions="\n\n".join(instructions) or None,
        get_tool_input_schema=handlers.input_schema,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_resource_templates,
        on_read_resource=handlers.read_resource,
    )
    if roots:
        roots.listen(server)
    return server


class _Handlers:
    def __init__(self, provider: Provider, roots: ClientRoots | None) -> None:
        self._provider = provider
        self._roots = roots
        # The transport reads and writes on anyio's default pool, which slow calls must not fill.
        self._threads = anyio.CapacityLimiter(CONCURRENT_CALLS)

    def input_schema(self, name: str) -> dict[str, Any] | None:
        tool = self._provider.tools.get(name)
        return tool.input_schema if tool else None

    async def list_tools(self, _: Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": self._provider.tool_schemas("mcp")})

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in (tools := self._provider.tools):
            message = f"Unknown tool {params.name[:100]!r}. There are: {', '.join(tools)}."
            raise MCPError(types.INVALID_PARAMS, message)
        if self._roots and (question := await self._roots.settle(context, params)):
            return question
        cancelled = threading.Event()
        call = partial(self._provider.dispatch, params.name, params.arguments, cancelled=cancelled)
        try:
            return _reply(await self._on_thread(call))
        except NibError as error:
            return _reply(str(error), is_error=True)
        except Exception as error:
            # Some clients never read stderr, so a traceback for each failure could fill the pipe.
            logger.debug("%s failed", params.name, exc_info=True)
            return _reply(_apology(params.name, error), is_error=True)
        finally:
            cancelled.set()  # Stops the thread if we are here because the request was cancelled.

    async def list_resources(self, _: Context, __: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[STATUS])

    async def list_resource_templates(
        self, _: Context, __: object
    ) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        if params.uri != STATUS.uri:
            message = f"Unknown resource. There is one: {STATUS.uri}"
            raise MCPError(types.INVALID_PARAMS, message, {"uri": params.uri})
        if self._roots and (question := await self._roots.settle(context, params)):
            return question
        text = await self._on_thread(self._status)
        content = types.TextResourceContents(uri=STATUS.uri, mime_type=STATUS.mime_type, text=text)
        return types.ReadResourceResult(contents=[content])

    def _status(self) -> str:
        from nib_indexer import status

        report = status(self._provider.repository)
        for name in ("skipped", "remarks"):
            report[f"{name}_total"] = len(report[name])
            report[name] = dict(islice(report[name].items(), FILES_NAMED_IN_STATUS))
        report["roots"] = list(map(str, self._provider.workspace.roots))
        return json.dumps(report, indent=1)

    async def _on_thread(self, work: Callable[[], str]) -> str:
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=self._threads)


def _reply(text: str, *, is_error: bool = False) -> types.CallToolResult:
    """Text alone: clients show `structuredContent` instead of the text, if there is any."""
    # A file name that is not UTF-8 holds lone surrogates, which the transport cannot write.
    content = types.TextContent(type="text", text=text.encode(errors="replace").decode())
    return types.CallToolResult(content=[content], is_error=is_error)


def _apology(tool: str, error: Exception) -> str:
    return (
        f"Could not look: {tool} hit a bug in mcp-nib ({type(error).__name__}: {str(error)[:300]})."
        " Try another tool. To report it, repeat the call with `mcp-nib call` for a traceback."
    )
