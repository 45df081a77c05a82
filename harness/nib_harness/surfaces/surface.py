"""What every surface offers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self

from nib_assistant.conversation import Reply as Reply


@dataclass(frozen=True)
class Checkout:
    """An agent's own source, and an interpreter that has its dependencies."""

    folder: Path
    python: Path


class Surface(Protocol):
    name: str

    @property
    def pid(self) -> int:
        """The process that does the work."""

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        """Run one tool. A refused call is a reply; only a broken surface raises `NibError`."""

    def schemas(self) -> list[dict[str, Any]]:
        """Describe the tools as OpenAI functions."""

    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
