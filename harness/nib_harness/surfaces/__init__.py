"""Three ways to reach the same tools: in process, over MCP, and in an agent's own code."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from nib_harness.surfaces.surface import Checkout, Reply, Surface
from nib_indexer.base.errors import NibError
from nib_providers.core.call import Options

__all__ = ["KINDS", "Checkout", "Reply", "Surface", "open_surface"]

KINDS = ("upstream", "direct", "mcp")


def open_surface(
    kind: str,
    root: Path,
    tools: str,
    *,
    manifest: Path | None = None,
    lsp: Literal["auto", "off"] = "auto",
    max_chars: int | None = None,
    allow_guess: bool = False,
    checkout: Checkout | None = None,
) -> Surface:
    """Open the tool sets `tools` (names with commas) on the repository at `root`.

    `upstream` runs the agent's code in `checkout`. It has no options, and never cuts a reply.
    """
    options = Options(lsp, max_chars, allow_guess)
    if kind == "direct":
        from nib_harness.surfaces.direct import DirectSurface

        return DirectSurface(root, tools, options, manifest)
    if kind == "mcp":
        from nib_harness.surfaces.mcp import McpSurface

        return McpSurface(root, tools, options, manifest)
    if kind == "upstream":
        from nib_harness.surfaces.upstream import UpstreamSurface

        if checkout is None:
            raise NibError(f"The upstream surface of {tools} needs a checkout. Pass --upstream.")
        return UpstreamSurface(root, tools, checkout)
    raise NibError(f"Unknown surface {kind!r}. Choose from: {', '.join(KINDS)}.")
