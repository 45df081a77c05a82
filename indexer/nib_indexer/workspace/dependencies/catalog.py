"""One project's packages of one ecosystem, found by reading files and kept until those change."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from nib_indexer.base.caches import Lru
from nib_indexer.files.content import Sentinel, read_content
from nib_indexer.files.home import real_path
from nib_indexer.workspace.dependencies.package import Package

if TYPE_CHECKING:
    from nib_indexer.model.dependency import Dependency, Ecosystem
    from nib_indexer.workspace.snapshot import Snapshot

# An install touches a project's outer files too, so those that are looked at first are enough.
_MAX_GUARDED = 200

_catalogs: Lru[Catalog] = Lru(64)


class Catalog:
    def __init__(
        self, ecosystem: Ecosystem, root: Path, manifests: list[Path], snapshot: Snapshot
    ) -> None:
        self.by_name: dict[str, list[Package]] = {}
        self.owners: dict[Package, list[Path]] = {}
        self.by_path: dict[str, Package] = {}
        self._disk = _GuardedDisk()
        for dependency in ecosystem.find(self._disk, root, manifests):
            if self._is_installed(dependency) and not _is_indexed(dependency, root, snapshot):
                self._add(Package(dependency))
        for versions in self.by_name.values():  # The project's own, before a dependency's.
            versions.sort(key=lambda package: package not in self.owners)

    def is_current(self) -> bool:
        return not self._disk.sentinel.tripped()

    def _is_installed(self, dependency: Dependency) -> bool:
        """Only where its manager puts it: a link or a `..` on the way could lead anywhere."""
        if not os.path.lexists(dependency.path):
            self._disk.guard(dependency.path)
            return False
        return _is_direct(dependency.path)

    def _add(self, package: Package) -> None:
        known = self.by_path.setdefault(package.path, package)
        if owner := package.dependency.owner:
            self.owners.setdefault(known, []).append(owner)
        for name in package.dependency.provides if known is package else ():
            self.by_name.setdefault(name, []).append(package)


def catalog_of(ecosystem: Ecosystem, root: Path, snapshot: Snapshot) -> Catalog:
    names = tuple(path for name in ecosystem.manifests for path in snapshot.files_named(name))
    key = ecosystem, root, names
    if (catalog := _catalogs.get(key)) is None or not catalog.is_current():
        manifests = [root / name for name in sorted(names, key=lambda name: name.count("/"))]
        _catalogs.put(key, catalog := Catalog(ecosystem, root, manifests, snapshot))
    return catalog


class _GuardedDisk:
    def __init__(self) -> None:
        self.sentinel = Sentinel()
        self._guarded: set[Path] = set()

    def guard(self, path: Path) -> None:
        """Notice a change. For what is missing, watch the first missing step on the way to it."""
        if len(self._guarded) < _MAX_GUARDED:
            there = next(filter(os.path.lexists, (path, *path.parents)), path)
            missing = path.relative_to(there).parts[:1]
            self._guarded.add(guarded := there.joinpath(*missing))
            self.sentinel.add(guarded)

    def entries(self, folder: Path) -> list[Path]:
        self.guard(folder)
        try:
            names = os.listdir(folder) if os.path.isdir(folder) and _is_direct(folder) else []
        except (OSError, ValueError):
            return []
        return [folder / name for name in sorted(names)]

    def text(self, file: Path) -> str:
        self.guard(file)
        return read_content(str(file)).raw.decode("utf-8-sig", "replace")

    def user_folder(self, variable: str, default: str = "") -> Path | None:
        # GOPATH may list several; packages are installed in the first.
        if os.path.isabs(named := os.environ.get(variable, "").partition(os.pathsep)[0]):
            return real_path(named)
        return real_path(f"~/{default}") if default else None


def _is_direct(path: Path) -> bool:
    return os.path.realpath(path) == str(path)


def _is_indexed(dependency: Dependency, root: Path, snapshot: Snapshot) -> bool:
    """What git does not ignore, as a committed `vendor`, is the repository's own."""
    if not dependency.path.is_relative_to(root):
        return False
    inside = dependency.path.relative_to(root).as_posix()
    return inside in snapshot or bool(snapshot.paths_under(inside))
