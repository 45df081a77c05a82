"""What the served projects have installed: read-only roots, looked at only when asked about."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.workspace.dependencies.catalog import Catalog, catalog_of

if TYPE_CHECKING:
    from nib_indexer.model.dependency import Ecosystem
    from nib_indexer.workspace.dependencies.package import Package
    from nib_indexer.workspace.snapshot import Snapshot

ECOSYSTEMS = ("python", "javascript", "go", "rust", "jvm", "php")
"""The folders of `languages` that have an `installed.py`."""

_END_OF_NAME = re.compile(r"[./:\\#]|$")


class Mention(NamedTuple):
    """A package at the start of a qualified name or a path."""

    ecosystem: str
    package: Package
    name: str
    rest: str


class Dependencies:
    def __init__(self, projects: Sequence[tuple[Path, Snapshot]] = ()) -> None:
        """Each project is a folder to look in, and the snapshot that lists its manifests."""
        self._projects = projects
        self._catalogs: dict[str, list[Catalog]] = {}

    def is_current(self) -> bool:
        loaded = list(self._catalogs.values())
        return all(catalog.is_current() for catalogs in loaded for catalog in catalogs)

    def providing(self, ecosystem: str, name: str) -> list[Package]:
        """Return the packages that are imported under exactly this name, the preferred first."""
        catalogs = self._loaded(ecosystem)
        return [package for each in catalogs for package in each.by_name.get(name, ())]

    def has_any(self, ecosystem: str) -> bool:
        return ecosystem in ECOSYSTEMS and any(each.by_path for each in self._loaded(ecosystem))

    def imported_as(self, ecosystem: str, name: str, folder: Path) -> list[Package]:
        """Of the packages of a name, return those that code in a folder gets."""
        packages = self.providing(ecosystem, name)
        if len(packages) < 2:
            return packages
        if locate := _ecosystem(ecosystem).locate:
            by_path = {package.dependency.path: package for package in packages}
            return [by_path[each] for each in locate(folder, name) if each in by_path] or packages
        owned = [
            (len(owner.parts), package)
            for catalog in self._loaded(ecosystem)
            for package in packages
            for owner in catalog.owners.get(package, ())
            if folder.is_relative_to(owner)
        ]
        return [package for _, package in sorted(owned, key=lambda each: -each[0])] or packages

    def holding(self, path: str) -> Package | None:
        """Return the package that an absolute path is, or lies in."""
        catalogs = [catalog for name in ECOSYSTEMS for catalog in self._loaded(name)]
        while path:
            for catalog in catalogs:
                if package := catalog.by_path.get(path):
                    return package
            path = path.rpartition("/")[0]
        return None

    def has_any_in(self, folder: Path) -> bool:
        paths = (
            path for name in ECOSYSTEMS for each in self._loaded(name) for path in each.by_path
        )
        return any(path.startswith(f"{folder.as_posix()}/") for path in paths)

    def starting(self, written: str) -> Iterator[Mention]:
        """Yield the packages that a qualified name starts with.

        A longer start comes first. Go code calls a package by the last part of its path.
        """
        for end in reversed(list(_END_OF_NAME.finditer(written))):
            start, rest = written[: end.start()], written[end.start() :]
            for name in ECOSYSTEMS:
                for package in self.providing(name, start.replace("\\", ".")):
                    yield Mention(name, package, start, rest)
        start, dot, rest = written.partition(".")
        for catalog in self._loaded("go"):
            for module, packages in catalog.by_name.items():
                if re.sub(r"[./]v\d+$", "", module).endswith((f"/{start}", f"/go-{start}")):
                    yield Mention("go", packages[0], start, dot + rest)

    def places(self, written: str) -> Iterator[str]:
        """Yield the files, folders and globs that a package's name, with more after it, may mean.

        A package's own code comes before that of another which only describes it.
        """
        found = sorted(self.starting(written), key=lambda e: e.package.dependency.name != e.name)
        yield from filter(None, (each.package.place(each.name, each.rest) for each in found))

    def _loaded(self, name: str) -> list[Catalog]:
        if (catalogs := self._catalogs.get(name)) is None:
            catalogs = [catalog_of(_ecosystem(name), *project) for project in self._projects]
            self._catalogs[name] = catalogs
        return catalogs


def _ecosystem(name: str) -> Ecosystem:
    ecosystem: Ecosystem = import_module(f"nib_indexer.languages.{name}.installed").ECOSYSTEM
    return ecosystem
