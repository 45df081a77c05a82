"""The repository under study: its `nib` tools, and its files as they read now."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from nib_assistant.conversation import Reply
from nib_assistant.models.chat import Json
from nib_indexer import Repository, build_index
from nib_providers import Provider, ToolError


@dataclass(frozen=True)
class Codebase:
    provider: Provider

    @property
    def repository(self) -> Repository:
        return self.provider.repository

    def schemas(self) -> list[Json]:
        return self.provider.tool_schemas()

    def call(self, tool: str, arguments: Json) -> Reply:
        try:
            return Reply(self.provider.dispatch(tool, arguments))
        except ToolError as error:
            return Reply(str(error), is_error=True)


@contextmanager
def open_codebase(
    repo: Path | None,
    *,
    lsp: Literal["auto", "off"] = "auto",
    index: Path | None = None,
    max_chars: int | None = None,
) -> Iterator[Codebase]:
    """Finish the index first, so that no model call is spent on a partial one."""
    manifest = build_index(repo, out=index).manifest_path
    with Provider.from_manifest(manifest, tools="nib", lsp=lsp, max_chars=max_chars) as provider:
        yield Codebase(provider)


def lines_of(repository: Repository, path: str) -> Sequence[str] | None:
    """Return a file's lines as the tools show them, or None if there is no such file."""
    return repository.read(lambda snapshot: snapshot.file(path).lines if path in snapshot else None)
