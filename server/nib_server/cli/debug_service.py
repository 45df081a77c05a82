"""`mcp-nib serve-debug`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click
import uvicorn

from nib_assistant.cli.options import debugger_from, debugger_options
from nib_assistant.debug.events import default_logs
from nib_assistant.service import create_app
from nib_indexer import NibError
from nib_server.endpoint import TOKEN_VARIABLE, listen, read_token


@click.command("serve-debug")
@click.argument("root", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8766, show_default=True)
@click.option(
    "--token-file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help=f"Holds the bearer token.  [default: ${TOKEN_VARIABLE}]",
)
@debugger_options
@click.option("--logs", type=click.Path(path_type=Path), metavar="DIR", help="As for debug.")
def serve_debug(
    root: Path, host: str, port: int, token_file: Path | None, logs: Path | None, **options: Any
) -> None:
    """Serve `debug` as POST /v1/debug, for the repositories under ROOT. /docs describes it."""
    if (token := read_token(token_file)) is None:
        raise NibError(
            f"The service needs a bearer token. Set {TOKEN_VARIABLE} or pass --token-file: "
            "`openssl rand -hex 32` makes one."
        )
    app = create_app(debugger_from(**options), root.resolve(), token, logs or default_logs())
    listener = listen(host, port, has_token=True)
    address = f"[{host}]" if ":" in host else host
    click.echo(f"Serving http://{address}:{listener.getsockname()[1]}/v1/debug", err=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
