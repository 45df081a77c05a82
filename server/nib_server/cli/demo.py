"""`demo`: real MCP calls on any repository, each chosen from the answers before it."""

from __future__ import annotations

import json
import os
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nib_indexer import NibError
from nib_server.cli.indexing import index
from nib_server.cli.options import repo_argument

if TYPE_CHECKING:
    from mcp import Client

    from nib_providers.core.result import Hit

LINES_SHOWN = 10


@click.command()
@repo_argument
@click.pass_context
def demo(context: click.Context, repo: Path | None) -> None:
    """Index a repository, start a server on it, and show real MCP calls with their answers."""
    from mcp import StdioServerParameters

    from nib_indexer import checked_root
    from nib_server.clients.catalog import own_command
    from nib_server.probe import converse

    root = checked_root(repo)
    context.invoke(index, repo=root)
    command, *arguments = own_command()
    arguments += ["serve", str(root), "--tools", "nib,locagent"]
    converse(StdioServerParameters(command=command, args=arguments, env=dict(os.environ)), _tour)
    click.echo("\nTo give these tools to your agent: mcp-nib install")


async def _tour(client: Client) -> None:
    names = ", ".join(tool.name for tool in (await client.list_tools()).tools)
    click.echo(f"\nConnected over stdio, MCP {client.protocol_version}. Tools: {names}")
    mapped = await _show(client, "outline", path=".")
    symbols = [hit for hit in mapped if hit.name and hit.kind not in ("file", "heading")]
    if not symbols:
        await _show(client, "search_text", pattern=r"\w+", regex=True, limit=5)
        return
    symbol = next((hit for hit in symbols if hit.kind == "function"), symbols[0])
    name = symbol.name.rpartition(".")[2]
    address = f"{symbol.path}::{symbol.name}"
    phrase = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower() or name
    await _show(client, "explore", query=f"where is {phrase} handled", limit=3)
    await _show(client, "find_symbol", name=name, limit=3)
    uses = await _show(client, "references", symbol=address, limit=5)
    if uses:
        use = next((hit for hit in uses if hit.kind == "call"), uses[0])
        await _show(client, "definition", path=use.path, line=use.start, symbol=name)
    if symbol.path.endswith(".py"):
        await _show(client, "get_entity_contents", entity_names=[f"{symbol.path}:{symbol.name}"])


async def _show(client: Client, tool: str, **arguments: Any) -> list[Hit]:
    """Make a call, print the start of its answer, and return the hits in it."""
    from nib_providers.core.result import Result
    from nib_server.probe import call_text

    started = time.monotonic()
    try:
        text = await call_text(client, tool, arguments)
    except NibError as error:
        text = f"Error: {error}"
    took = click.style(f"({(time.monotonic() - started) * 1000:.0f} ms)", dim=True)
    click.echo(f"\n{click.style(f'> {tool}', fg='cyan', bold=True)} {json.dumps(arguments)} {took}")
    lines = text.splitlines()
    click.echo("\n".join(lines[:LINES_SHOWN]))
    if len(lines) > LINES_SHOWN:
        click.secho(f"... and {len(lines) - LINES_SHOWN} more in the reply", dim=True)
    return Result.read(text).hits
