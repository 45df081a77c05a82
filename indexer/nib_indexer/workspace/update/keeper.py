"""Keeping the manifest true, while users and other processes change or delete it."""

import threading
from dataclasses import replace
from typing import Any, Literal

from nib_indexer.files import git
from nib_indexer.files.content import Sentinel
from nib_indexer.files.rules import Selection
from nib_indexer.languages import extractor_version
from nib_indexer.store.integrity import Mark, mark_of
from nib_indexer.store.location import IndexLocation
from nib_indexer.store.manifest import Manifest, read_manifest, read_one, spare_of, write_manifest

BUILT_IN_VIEWS = ("symbols", "text", "ranking")

Status = Literal["building", "ready"]


class ManifestKeeper:
    """`manifest` outlives the file, so deleting the index under a server keeps the selection."""

    def __init__(self, location: IndexLocation) -> None:
        self._location = location
        self._mutex = threading.RLock()
        self._watched = [str(path) for path in (location.manifest_path, location.borrowed) if path]
        self._marks: list[Mark | None] = []
        self._on_disk: Manifest | None = None
        self._head: Sentinel | None = None
        self._commit: str | None = None
        self.manifest = Manifest(location.root)
        if not self.reload():
            inherited = next(filter(None, map(read_manifest, location.relatives())), self.manifest)
            self.manifest = Manifest(location.root, selection=inherited.selection)

    def is_current(self) -> bool:
        return self._marks == list(map(mark_of, self._watched))

    def reload(self) -> bool:
        """Read the file again if it has changed, and tell whether a manifest was found."""
        with self._mutex:
            if self.is_current():
                return False
            path = self._location.manifest_path
            self._marks = list(map(mark_of, self._watched))
            copies = read_one(path), read_one(spare_of(path))
            self._on_disk = copies[0] if copies[0] == copies[1] else None
            found = self._location.read()
            self.manifest = found or self.manifest
            return found is not None

    def is_outdated(self) -> bool:
        return self._on_disk != self._wanted("ready")

    def save(self, status: Status) -> None:
        """Write the manifest if it needs it. The caller holds the index's lock."""
        if (wanted := self._wanted(status)) != self._on_disk:
            write_manifest(self._location.manifest_path, wanted)
            self.reload()

    def amend(self, selection: Selection | None = None, **views: dict[str, Any]) -> None:
        """Change the selection, or add views, for every process that uses this index."""
        try:
            with self._location.lock():
                self.reload()
                old = self.manifest
                selection = selection or old.selection
                self.manifest = replace(old, selection=selection, views=old.views | views)
                self.save("ready" if views else "building")
        except OSError as error:
            raise self._location.cannot_write(error) from error

    def _wanted(self, status: Status) -> Manifest:
        views = {name: {"status": status} for name in BUILT_IN_VIEWS}
        return replace(
            self.manifest,
            commit=self._head_commit(),
            extractor_version=extractor_version(),
            views=self.manifest.views | views,
        )

    def _head_commit(self) -> str | None:
        with self._mutex:
            if self._head is None or self._head.tripped():
                self._head, self._commit = Sentinel(), None
                top = git.work_tree_around(self._location.root)
                if top and (git_dir := git.git_dir(top)):
                    for name in ("HEAD", "logs/HEAD"):
                        self._head.add(git_dir / name)
                    self._commit = git.head_commit(top)
            return self._commit
