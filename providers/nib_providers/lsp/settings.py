"""The user's own settings: the only place from which a server's command may come."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nib_indexer import LANGUAGES, bad_settings, read_settings
from nib_providers.lsp.servers import SERVERS, Server

SETTINGS_VERSION = 1


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    enabled: bool = True
    command: tuple[str, ...] = Field((), min_length=1)
    languages: tuple[str, ...] = Field((), min_length=1)
    options: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    env: dict[str, str] = {}


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: int = SETTINGS_VERSION
    trusted: tuple[Path, ...] = ()
    servers: dict[str, _Entry] = {}
    suffixes: dict[str, str] = {}
    """Read by the indexer."""


def load_servers(root: Path | None) -> list[Server]:
    """Return the servers for a repository, best first: the user's, then the built-in ones."""
    settings = _read()
    trusted = root is not None and any(
        root.is_relative_to(folder.expanduser().resolve()) for folder in settings.trusted
    )
    built_in = {row.name: row.trusted() if trusted else row for row in SERVERS}
    own = [
        _apply(name, entry, built_in.get(name))
        for name, entry in settings.servers.items()
        if entry.enabled
    ]
    return own + [row for name, row in built_in.items() if name not in settings.servers]


def _read() -> _Settings:
    document = read_settings()
    if str(document.get("version", SETTINGS_VERSION)) != str(SETTINGS_VERSION):
        raise bad_settings(
            f"this mcp-nib reads version {SETTINGS_VERSION} only, and may need an upgrade"
        )
    try:
        settings = _Settings.model_validate(document)
    except ValidationError as error:
        problem = error.errors()[0]
        raise bad_settings(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from error
    if not all(folder.expanduser().is_absolute() for folder in settings.trusted):
        raise bad_settings("trusted takes absolute paths")
    return settings


def _apply(name: str, entry: _Entry, row: Server | None) -> Server:
    """Lay an entry over the built-in row of its name, whose safeguards stay unless overridden."""
    row = row or Server(name, (), ())
    server = replace(
        row,
        command=entry.command or row.command,
        languages=entry.languages or row.languages,
        options=_merge(row.options, entry.options),
        settings=_merge(row.settings, entry.settings),
        env=_merge(row.env, entry.env),
    )
    if not (server.command and server.languages):
        raise bad_settings(f"servers.{name} needs a command and languages")
    known = sorted(language.name for language in LANGUAGES)
    if unknown := sorted(set(entry.languages) - set(known)):
        raise bad_settings(f"servers.{name}: {unknown[0]!r} is not one of {', '.join(known)}")
    return server


def _merge(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: _merge(base.get(key), value) for key, value in over.items()}
