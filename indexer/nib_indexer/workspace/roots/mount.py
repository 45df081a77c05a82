"""A root's snapshot, with its files under the names that they have in a view."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from nib_indexer.base.caches import Lru
from nib_indexer.model.facts import Facts, Symbol
from nib_indexer.model.ids import FileId
from nib_indexer.model.source import SourceFile

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

_RENAMED_FILES = 64


class Mount:
    def __init__(self, snapshot: Snapshot, *, is_first: bool = False) -> None:
        self.snapshot = snapshot
        self.folder = "" if is_first else snapshot.root.as_posix()
        """The name of the root itself."""
        self._facts: Lru[Facts] = Lru(_RENAMED_FILES)
        self._files: Lru[SourceFile] = Lru(_RENAMED_FILES)

    def name(self, path: str) -> str:
        """Return the view's name for a path of this root."""
        return FileId(self.folder, path) if self.folder else path

    def names(self, paths: Iterable[str]) -> list[str]:
        return list(map(self.name, paths))

    def path(self, name: str) -> str:
        """Undo `name`."""
        return name[len(self.folder) + 1 :] if self.folder else name

    def symbol(self, symbol: Symbol) -> Symbol:
        return symbol._replace(path=self.name(symbol.path))

    def facts(self, name: str) -> Facts:
        if (facts := self._facts.get(name)) is None:
            path = self.path(name)
            facts = Facts.unpack(self.name(path), self.snapshot.facts(path).pack())
            self._facts.put(name, facts)
        return facts

    def file(self, name: str) -> SourceFile:
        own = self.snapshot.file(self.path(name))  # Each time, since that checks it.
        if (file := self._files.get(name)) is None:
            file = SourceFile(self.name(own.path), own.data, self.facts(name), own.language)
            self._files.put(name, file)
        return file
