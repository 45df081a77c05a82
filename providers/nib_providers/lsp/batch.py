"""Several questions about one file, with the answers so far."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from nib_providers.lsp.positions import Place

if TYPE_CHECKING:
    from nib_indexer import SourceFile


@dataclass(frozen=True)
class Answer:
    server: str | None = None
    """Who answered. None means that nobody could look, and the notes say why."""
    places: tuple[Place, ...] = ()
    notes: tuple[str, ...] = ()
    is_late: bool = False
    """Whether the time ran out, so that asking again may give more."""


@dataclass
class Batch:
    """It is filled in as replies come, so a deadline or a crash loses none of them."""

    file: SourceFile
    offsets: Sequence[int]
    found: dict[int, tuple[Place, ...]] = field(default_factory=dict)
    drafts: dict[int, tuple[Place, ...]] = field(default_factory=dict)
    """What a server said while it was still loading."""

    @property
    def open(self) -> list[int]:
        return [offset for offset in self.offsets if offset not in self.found]
