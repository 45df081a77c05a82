"""The commands that publish tools: serve, call and tools."""

from __future__ import annotations

import gc
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click
from click.core import ParameterSource

from nib_server.cli.options import PATH, provider_options, tools_option

if TYPE_CHECKING:
    from nib_providers import Provider
    from nib_server.endpoint import Endpoint


@click.command(
    epilog="""\b
Examples:
  mcp-nib serve --tools nib                  the repository around this folder
  mcp-nib serve --manifest out/repo_manifest.json --tools locagent,cosil
  mcp-nib serve ~/src/app ~/src/library      several repositories as one
  mcp-nib serve ~/src/django --http          one server for many agents
"""
)
@click.argument("repos", metavar="[REPO]...", nargs=-1, type=PATH)
@provider_options
@click.option("--http", is_flag=True, help="Serve Streamable HTTP instead of stdio.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    metavar="N",
    help="Port to listen on; 0 takes a free one.  [default: 8765]",
)
@click.option(
    "--token-file",
    type=PATH,
    metavar="FILE",
    help="Require the bearer token in this file, or set MCP_NIB_TOKEN. Needed beyond loopback.",
)
@click.option("--allow-host", multiple=True, metavar="NAME", help="Accept this Host header too.")
@click.option("--allow-origin", multiple=True, metavar="URL", help="Accept this Origin too.")
@click.option(
    "--max-request-bytes",
    type=click.IntRange(min=1),
    default=4 << 20,
    metavar="N",
    help="Cap on an HTTP request.  [default: 4 MiB]",
)
def serve(
    repos: tuple[Path, ...],
    manifest: Path | None,
    sets: str | None,
    lsp: Literal["auto", "off"],
    max_chars: int | None,
    allow_guess: bool,
    http: bool,
    **http_options: Any,
) -> None:
    """Serve MCP over stdio or HTTP. With no index yet, one is built in the background.

    REPO defaults to the client's roots, else CLAUDE_PROJECT_DIR, else the git work tree around
    this folder, else this folder. Paths in the first are relative, and in the others absolute.
    """
    # Imports leave no garbage, yet looking for some would take a good part of the start-up.
    gc.disable()
    if not http:
        _refuse_given(http_options, "needs --http")
    endpoint = _open_endpoint(**http_options) if http else None
    with _open_provider(repos, manifest, sets, lsp, max_chars, allow_guess) as provider:
        provider.workspace.start()  # The index warms up while the SDK is imported.
        from nib_server.protocol import build_server

        server = build_server(provider, takes_roots=not http)
        gc.freeze()
        gc.enable()
        if endpoint:
            from nib_server.http import serve_http

            roots = ", ".join(map(str, provider.workspace.roots))
            click.echo(f"Serving {roots} at {endpoint.url}", err=True)
            serve_http(server, endpoint)
        else:
            from nib_server.stdio import serve_stdio

            serve_stdio(server)
    # A call that is still running has no one to answer, and Python would wait for its thread.
    sys.stderr.flush()
    os._exit(0)


@click.command(
    epilog="""\b
Examples:
  mcp-nib call outline
  mcp-nib call references '{"symbol": "Cart.total"}' --repo ~/src/shop
  jq -Rs '{query: .}' issue.txt | mcp-nib call explore -
"""
)
@click.argument("tool")
@click.argument("arguments", metavar="[JSON]", default="{}")
@click.option(
    "--repo",
    "repos",
    type=PATH,
    metavar="DIR",
    multiple=True,
    help="A repository; repeatable.  [default: as for serve]",
)
@provider_options
def call(tool: str, arguments: str, **options: Any) -> None:
    """Call one tool and print the text that an MCP client would get.

    JSON is an object of arguments, or - to read one from stdin. A tool error exits with 1.
    """
    from nib_providers import ToolError

    try:
        parsed = json.loads(sys.stdin.buffer.read() if arguments == "-" else arguments)
    except (ValueError, RecursionError) as error:
        raise click.UsageError(
            f"""The arguments are not JSON ({error}). Write them as '{{"name": "value"}}'."""
        ) from None
    with _open_provider(**options, is_patient=True) as provider:
        try:
            # As bytes, because click would strip escape codes that are part of the source.
            click.echo(provider.dispatch(tool, parsed).encode(errors="replace"))
        except ToolError as error:
            click.echo(str(error), err=True)
            sys.exit(1)


@click.command(
    epilog="""\b
Examples:
  mcp-nib tools --tools nib
  mcp-nib tools --tools locagent --format openai > functions.json
"""
)
@tools_option
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "mcp", "openai", "markdown"]),
    help="A list, schemas as MCP tools or OpenAI functions, or the reference page.  "
    "[default: text on a terminal, else mcp]",
)
def tools(sets: str | None, style: Literal["text", "mcp", "openai", "markdown"] | None) -> None:
    """List the tools, or print their schemas. Needs no repository."""
    from nib_providers.core.provider import describe
    from nib_providers.core.toolsets import load_tool_sets
    from nib_server.reference import markdown, synopsis

    tool_sets = load_tool_sets(sets)
    style = style or ("text" if sys.stdout.isatty() else "mcp")
    if style == "markdown":
        click.echo(markdown(tool_sets))
    elif style == "text":
        for each in tool_sets:
            click.echo(f"{click.style(each.name, bold=True)}: {each.summary}")
            for tool in each.tools:
                click.echo(f"  {click.style(tool.name, fg='cyan')} {synopsis(tool)}".rstrip())
    else:
        by_name = {tool.name: tool for each in tool_sets for tool in each.tools}
        click.echo(json.dumps([describe(tool, style) for tool in by_name.values()], indent=2))


def _open_provider(
    repos: tuple[Path, ...],
    manifest: Path | None,
    sets: str | None,
    lsp: Literal["auto", "off"],
    max_chars: int | None,
    allow_guess: bool,
    is_patient: bool = False,
) -> Provider:
    from nib_indexer import Workspace
    from nib_providers import Provider
    from nib_providers.core.call import Options

    options = Options(lsp, max_chars, allow_guess, is_patient)
    return Provider(Workspace.open(repos, manifest), sets, options)


def _open_endpoint(
    host: str,
    port: int,
    token_file: Path | None,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
    max_request_bytes: int,
) -> Endpoint:
    from nib_server.endpoint import Endpoint, listen, read_token

    token = read_token(token_file)
    listener = listen(host, port, has_token=token is not None)
    return Endpoint(listener, token, allow_host, allow_origin, max_request_bytes)


def _refuse_given(options: dict[str, Any], reason: str) -> None:
    context = click.get_current_context()
    for name in options:
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name.replace('_', '-')} {reason}.")
