"""`mcp-nib eval`: the harness's commands. Each is imported only when it is asked for."""

from __future__ import annotations

from nib_server.cli.lazy import LazyGroup

# name -> its line in `--help`. Each is a package whose `command` module defines `command`.
_COMMANDS = {
    "localize": "Score a localizer on issues whose fixes are known.",
    "fit": "Fit explore's weights, and score them on repositories held out.",
    "retrieval": "Measure explore without labels.",
    "definitions": "Compare the index's definitions with a language server's.",
    "references": "Compare references with the uses that a compiler found.",
    "tests": "Compare the tests to run with those that execute a function.",
    "parity": "Send the same calls to each surface, and compare the replies.",
    "mine": "Turn a repository's history into tasks.",
    "agents": "Run an agent with and without an MCP server.",
    "debug": "Run the debugging assistant over tasks, and export its patches.",
    "speed": "Time indexing, start-up and calls.",
    "stress": "Try to make the server stale, stuck or leaky.",
    "report": "Summarise runs as a table, JSON, CSV or HTML.",
}

_EXAMPLES = """\b
Examples:
  mcp-nib eval mine . --out tasks.jsonl
  mcp-nib eval localize tasks.jsonl --out runs/explore
  mcp-nib eval agents tasks.jsonl --agent claude --sample 20 --max-cost 10 --out runs/claude
  mcp-nib eval report runs/claude --html report.html
"""

eval_group = LazyGroup(
    "eval",
    table={name: (f"nib_harness.{name}.command:command", line) for name, line in _COMMANDS.items()},
    help="Measure mcp-nib, or an agent that uses it.",
    epilog=_EXAMPLES,
)
