"""Our server, over real stdio."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nib_harness.surfaces.stdio import StdioClient
from nib_harness.surfaces.surface import Reply, Surface
from nib_providers.core.call import Options


def serve_command(
    root: Path, tools: str, options: Options, manifest: Path | None = None
) -> list[str]:
    """Return the command line that serves `root` with this interpreter's mcp-nib."""
    # -P keeps the current folder, which may be any repository, off the import path.
    command = [sys.executable, "-P", "-m", "nib_server", "serve", str(root.resolve())]
    command += ["--tools", tools, "--lsp", options.lsp]
    if manifest is not None:
        command += ["--manifest", str(manifest.resolve())]
    if options.max_chars is not None:
        command += ["--max-chars", str(options.max_chars)]
    if options.allow_guess:
        command.append("--allow-guess")
    return command


class McpSurface(Surface):
    name = "mcp"

    def __init__(self, root: Path, tools: str, options: Options, manifest: Path | None) -> None:
        self.client = StdioClient(serve_command(root, tools, options, manifest))

    @property
    def pid(self) -> int:
        return self.client.pid

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        return self.client.call(tool, arguments)

    def schemas(self) -> list[dict[str, Any]]:
        return [_as_function(tool) for tool in self.client.list_tools()]

    def close(self) -> None:
        self.client.close()


def _as_function(tool: dict[str, Any]) -> dict[str, Any]:
    named = {"name": tool["name"], "description": tool["description"]}
    return {"type": "function", "function": {**named, "parameters": tool["inputSchema"]}}
