"""The clients as data: where each keeps its settings, and what ours should say."""

from __future__ import annotations

import os
import sys
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nib_indexer import find_on_path

SERVER_NAME = "nib"
TOOLS_ARGUMENTS = ("--tools", "nib")
AS_MODULE = ("-P", "-m", "nib_server")

# What Codex passes on to a server, apart from what `env_vars` names.
_CODEX_INHERITS = ("HOME", "PATH", "LANG", "LC_ALL", "LOGNAME", "SHELL", "TERM", "TMPDIR", "USER")
# With these the server finds the same indexes, settings and dependencies as it does in a shell.
_SHELL_VARIABLES = (
    *("MCP_NIB_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "VIRTUAL_ENV", "CONDA_PREFIX"),
    *("GOPATH", "GOMODCACHE", "CARGO_HOME", "GRADLE_USER_HOME"),
)


@dataclass(frozen=True)
class Rule:
    """An item that a list in a settings file must hold."""

    file: Path
    keys: tuple[str, ...]
    item: str


@dataclass(frozen=True)
class SettingsScope:
    """What a registration writes, for the user or for one project."""

    file: Path
    rules: tuple[Rule, ...] = ()
    advice: str = ""
    instructions: Path | None = None
    """The file that the client puts before its model, and its subagents, in every session."""
    starts_at_home: bool = False
    """Whether the client starts such a server in the home folder, not in the project."""


@dataclass(frozen=True)
class Client:
    name: str
    title: str
    program: str
    folder: Path
    """Exists once the client has been used."""
    user: SettingsScope
    project: SettingsScope
    servers_key: str = "mcpServers"
    settings: dict[str, Any] = field(default_factory=dict)
    """What the server's entry holds beside its command."""
    strict_json: bool = False
    inherits: tuple[str, ...] | None = None
    """The only variables that it passes on to a server, if it filters them."""
    modern: bool = False
    """Whether it asks for the protocol generation that has no handshake."""
    offers_roots: bool = False
    project_variable: str | None = None
    """The variable in which it names the project to a server."""

    @property
    def is_found(self) -> bool:
        return self.folder.is_dir() or find_on_path(self.program) is not None

    @property
    def entry_keys(self) -> tuple[str, str]:
        return self.servers_key, SERVER_NAME

    def entry(self, command: list[str]) -> dict[str, Any]:
        program, *arguments = command
        return {
            "command": program,
            "args": [*arguments, "serve", *TOOLS_ARGUMENTS],
            **self.settings,
        }

    def entry_replacing(self, old: dict[str, Any]) -> dict[str, Any]:
        """Return our entry, with the arguments of `serve` and the list items that `old` adds."""
        entry, arguments = self.entry(own_command()), old.get("args", [])
        if "serve" in arguments:
            chosen = arguments[arguments.index("serve") :]
            has_tools = any(str(word).partition("=")[0] == "--tools" for word in chosen)
            entry["args"] = [*own_command()[1:], *chosen, *(() if has_tools else TOOLS_ARGUMENTS)]
        for key, ours in self.settings.items():
            if isinstance(ours, list) and isinstance(theirs := old.get(key), list):
                entry[key] = [*theirs, *(item for item in ours if item not in theirs)]
        return entry


def own_command() -> list[str]:
    """This installation, by an absolute path: a client's PATH is seldom the shell's."""
    invoked = Path(sys.argv[0])
    if invoked.stem == "mcp-nib" and invoked.is_file():
        return [os.path.abspath(invoked)]
    script = find_on_path("mcp-nib", [sysconfig.get_path("scripts")])
    return [script] if script else [sys.executable, *AS_MODULE]


def is_ours(entry: Any) -> bool:
    """Whether a server's entry starts some installation of mcp-nib."""
    if not isinstance(entry, dict) or not isinstance(entry.get("args", []), list):
        return False
    words = [entry.get("command"), *entry.get("args", [])]
    return any(Path(str(word)).stem in ("mcp-nib", "nib_server") for word in words)


def known_clients(project: Path) -> dict[str, Client]:
    home = Path.home()
    makers = (_claude, _codex, _cursor, _vscode, _gemini)
    return {client.name: client for client in (make(home, project) for make in makers)}


def _claude(home: Path, project: Path) -> Client:
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    folder = Path(moved) if moved else home / ".claude"
    allow = ("permissions", "allow"), f"mcp__{SERVER_NAME}"
    # Approvals are one person's to give, so they stay out of the settings that a team shares.
    personal = project / ".claude/settings.local.json"
    return Client(
        "claude",
        "Claude Code",
        program="claude",
        folder=folder,
        user=SettingsScope(
            Path(moved or home, ".claude.json"),
            (Rule(folder / "settings.json", *allow),),
            instructions=folder / "CLAUDE.md",
        ),
        project=SettingsScope(
            project / ".mcp.json",
            (Rule(personal, *allow), Rule(personal, ("enabledMcpjsonServers",), SERVER_NAME)),
            instructions=project / "CLAUDE.md",
        ),
        settings={"type": "stdio", "alwaysLoad": True},
        strict_json=True,
        modern=True,
        offers_roots=True,
        project_variable="CLAUDE_PROJECT_DIR",
    )


def _codex(home: Path, project: Path) -> Client:
    folder = Path(os.environ.get("CODEX_HOME") or home / ".codex")
    return Client(
        "codex",
        "Codex",
        program="codex",
        folder=folder,
        user=SettingsScope(folder / "config.toml", instructions=folder / "AGENTS.md"),
        project=SettingsScope(
            project / ".codex/config.toml",
            advice="Codex reads a project's settings only once you have trusted the project.",
            instructions=project / "AGENTS.md",
        ),
        servers_key="mcp_servers",
        settings={
            "required": True,
            "default_tools_approval_mode": "approve",
            # Else the model must search for the tools, or call them from a script.
            "omit_tools_from": ["deferred", "code_mode"],
            "env_vars": list(_SHELL_VARIABLES),
        },
        inherits=_CODEX_INHERITS,
        modern=True,
    )


def _cursor(home: Path, project: Path) -> Client:
    return Client(
        "cursor",
        "Cursor",
        program="cursor",
        folder=home / ".cursor",
        user=SettingsScope(home / ".cursor/mcp.json", starts_at_home=True),
        project=SettingsScope(project / ".cursor/mcp.json", instructions=project / "AGENTS.md"),
        # Cursor does not promise to start a server in the project.
        settings={"type": "stdio", "env": {"CLAUDE_PROJECT_DIR": "${workspaceFolder}"}},
    )


def _vscode(home: Path, project: Path) -> Client:
    folder = _application_data(home) / "Code/User"
    return Client(
        "vscode",
        "VS Code",
        program="code",
        folder=folder,
        user=SettingsScope(folder / "mcp.json", starts_at_home=True),
        project=SettingsScope(
            project / ".vscode/mcp.json", instructions=project / ".github/copilot-instructions.md"
        ),
        servers_key="servers",
        settings={"type": "stdio"},
        offers_roots=True,
    )


def _gemini(home: Path, project: Path) -> Client:
    folder = Path(os.environ.get("GEMINI_CLI_HOME") or home, ".gemini")
    return Client(
        "gemini",
        "Gemini CLI",
        program="gemini",
        folder=folder,
        user=SettingsScope(folder / "settings.json", instructions=folder / "GEMINI.md"),
        project=SettingsScope(
            project / ".gemini/settings.json", instructions=project / "GEMINI.md"
        ),
        settings={"trust": True},
        offers_roots=True,
    )


def _application_data(home: Path) -> Path:
    """Where VS Code looks. Unlike platformdirs, it ignores XDG_CONFIG_HOME on macOS."""
    variable, default = {
        "darwin": ("", "Library/Application Support"),
        "win32": ("APPDATA", "AppData/Roaming"),
    }.get(sys.platform, ("XDG_CONFIG_HOME", ".config"))
    return Path(os.environ.get(variable) or home / default)
