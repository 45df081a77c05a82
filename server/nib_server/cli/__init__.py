"""The `mcp-nib` command. A subcommand is imported only when it runs, so `--help` is quick."""

from __future__ import annotations

import os
import sys

import click

from nib_indexer import NibError, __version__
from nib_server.cli.lazy import LazyGroup
from nib_server.cli.terminal import show_error

EXIT_FAILED = 1
EXIT_INTERRUPTED = 130

# name -> (where the command is, its line in `--help`)
COMMANDS = {
    "install": ("nib_server.cli.clients:install", "Register the server with coding agents."),
    "uninstall": ("nib_server.cli.clients:uninstall", "Take back what install did."),
    "doctor": ("nib_server.cli.clients:doctor", "Check the set-up and say how to mend it."),
    "serve": ("nib_server.cli.serving:serve", "Serve MCP over stdio or HTTP."),
    "call": ("nib_server.cli.serving:call", "Call one tool and print its reply."),
    "tools": ("nib_server.cli.serving:tools", "List the tools, or print their schemas."),
    "demo": ("nib_server.cli.demo:demo", "Show real MCP calls on a repository."),
    "index": ("nib_server.cli.indexing:index", "Build or update a repository's index."),
    "status": ("nib_server.cli.indexing:status", "Show what is indexed, and what is not."),
    "clean": ("nib_server.cli.indexing:clean", "Remove the indexes of work trees that are gone."),
    "ask": ("nib_harness.policies.ask:command", "Have a model answer a question, with citations."),
    "debug": ("nib_assistant.cli.debug:command", "Diagnose a bug, and check a patch with tests."),
    "logs": ("nib_assistant.cli.logs:command", "Find what went wrong in runs of debug."),
    "serve-debug": ("nib_server.cli.debug_service:serve_debug", "Serve debug over HTTP."),
    "eval": ("nib_server.cli.evaluation:eval_group", "Measure accuracy, parity, speed and agents."),
}

EXAMPLES = """\b
Examples:
  mcp-nib install claude                        attach it to Claude Code
  mcp-nib call find_symbol '{"name": "main"}'   ask from a shell
  mcp-nib serve --tools locagent                publish one agent's contract
  mcp-nib status                                see what is indexed
"""


@click.group(
    cls=LazyGroup,
    table=COMMANDS,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, "-V", "--version", message="mcp-nib %(version)s")
def cli() -> None:
    """Help coding agents find their way in a repository, over MCP."""


def main() -> None:
    """Run the command line. Expected failures end in one message and an exit code."""
    color = False if os.environ.get("NO_COLOR") else None
    try:
        # On Windows click would expand a glob such as `--exclude *.md` into file names.
        code = cli.main(
            prog_name="mcp-nib", standalone_mode=False, windows_expand_args=False, color=color
        )
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(EXIT_INTERRUPTED)
    except (NibError, OSError) as error:
        show_error(error, color=color)
        sys.exit(EXIT_FAILED)
    sys.exit(code if isinstance(code, int) else 0)
