"""The command line that starts an agent for one trial."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import tomlkit

from nib_harness.agents.events import SERVER_NAME
from nib_indexer.base.errors import NibError

_PLACEHOLDER = re.compile(r"\{(prompt|prompt_file|repo|mcp_config|arm|model)\}")
_READING_TOOLS = "Read,Grep,Glob,Bash,ToolSearch"
# As `mcp-nib install` has it: the client waits for the server, and shows its tools up front.
_CLAUDE_KEYS = {"alwaysLoad": True}
_CODEX_KEYS = {
    "required": True,
    "omit_tools_from": ["deferred", "code_mode"],
    "default_tools_approval_mode": "approve",
}
_LOOSENING = re.compile(
    r"^-s|sandbox|danger|bypass|yolo|full-auto|approv|permission|allowed-?tools|^--tools"
    r"|^--(add-dir|settings?|plugin|mcp-config|trust)|mcp_servers",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Server:
    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)

    def entry(self) -> dict[str, object]:
        """Describe it with the keys that both clients' settings use."""
        program, *arguments = self.command
        return {"command": program, "args": arguments, "env": dict(self.environment)}


@dataclass(frozen=True)
class Launch:
    """What differs from trial to trial."""

    arm: str
    prompt: str
    root: Path
    scratch: Path
    server: Server | None
    may_write: bool


@dataclass(frozen=True)
class Agent:
    kind: Literal["claude", "codex", "template"]
    words: Sequence[str]
    model: str | None = None
    max_cost: float | None = None

    @classmethod
    def parse(
        cls, text: str, extra: Sequence[str], model: str | None, max_cost: float | None
    ) -> Agent:
        """A program called claude or codex is that client, unless placeholders make a template."""
        words = [*split_command(text, "--agent"), *extra]
        name, is_template = Path(words[0]).name, any(map(_PLACEHOLDER.search, words))
        if name == "claude" and not is_template:
            return cls("claude", words, model, max_cost)
        if max_cost is not None:
            raise NibError("Only claude can cap a trial's cost. Use --timeout or --max-tokens.")
        if model is None and any("{model}" in word for word in words):
            raise NibError("The template has {model}. Pass --model.")
        return cls("codex" if name == "codex" and not is_template else "template", words, model)

    @property
    def loosening_argument(self) -> str | None:
        """An argument of the user's that may undo a client's read-only mode."""
        own = () if self.kind == "template" else self.words[1:]
        return next(filter(_LOOSENING.search, own), None)

    def command(self, launch: Launch) -> list[str]:
        """Write the trial's settings and return its command. The prompt goes to standard input."""
        config = launch.scratch / "mcp.json"
        servers = {SERVER_NAME: launch.server.entry() | _CLAUDE_KEYS} if launch.server else {}
        config.write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
        if self.kind == "template":
            return self._filled_in(launch, config)
        own = self._claude(launch, config) if self.kind == "claude" else _codex(launch)
        model = [f"--model={self.model}"] if self.model else []
        return [self.words[0], *own, *model, *self.words[1:]]

    def _claude(self, launch: Launch, config: Path) -> list[str]:
        tools = f"{_READING_TOOLS},Edit,Write" if launch.may_write else _READING_TOOLS
        # With nobody to ask, Claude Code runs the shell commands that only read, and denies others.
        approved = f"mcp__{SERVER_NAME},{tools}" if launch.may_write else f"mcp__{SERVER_NAME}"
        return [
            *("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
            # Settings could bring other servers and permissions, and a repository's own hooks.
            *("--setting-sources", "", "--strict-mcp-config", "--mcp-config", str(config)),
            *("--tools", tools, "--allowedTools", approved, "--permission-mode", "dontAsk"),
            *(() if self.max_cost is None else ("--max-budget-usd", str(self.max_cost))),
        ]

    def _filled_in(self, launch: Launch, config: Path) -> list[str]:
        prompt_file = launch.scratch / "prompt.txt"
        prompt_file.write_text(launch.prompt, encoding="utf-8", errors="replace")
        values = {
            "prompt": launch.prompt.replace("\0", ""),
            "prompt_file": prompt_file,
            "repo": launch.root,
            "mcp_config": config,
            "arm": launch.arm,
            "model": self.model,
        }
        # One pass over words that are already split: a prompt can add no word and no placeholder.
        return [_PLACEHOLDER.sub(lambda found: str(values[found[1]]), word) for word in self.words]


def split_command(text: str, option: str) -> list[str]:
    """Split as a shell would. Trials run elsewhere, so the program and scripts become absolute."""
    try:
        program, *arguments = shlex.split(text)
    except ValueError:
        raise NibError(f"{option} is empty, or has an unclosed quote: {text!r}.") from None
    found = shutil.which(os.path.expanduser(program))
    if found is None:
        raise NibError(f"{option}: there is no program {program!r}. Install it, or give its path.")
    return [os.path.abspath(found), *map(_anchored, arguments)]


def _anchored(word: str) -> str:
    return (
        os.path.abspath(word) if word.startswith(("./", "../")) and os.path.isfile(word) else word
    )


def _codex(launch: Launch) -> list[str]:
    # The web would give the fix away.
    settings: dict[str, object] = {"web_search": "disabled"}
    if launch.server is not None:
        entry = launch.server.entry() | _CODEX_KEYS
        settings |= {f"mcp_servers.{SERVER_NAME}.{key}": value for key, value in entry.items()}
    return [
        *("exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules"),
        *("--sandbox", "workspace-write" if launch.may_write else "read-only"),
        *(word for key, value in settings.items() for word in ("-c", f"{key}={_toml(value)}")),
    ]


def _toml(value: object) -> str:
    holder = tomlkit.array()  # Within an array, a table is written on one line.
    holder.append(value)
    return holder.as_string()[1:-1]
