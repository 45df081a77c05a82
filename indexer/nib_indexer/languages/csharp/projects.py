"""MSBuild projects: which files each holds, what it references, and its global `using`s."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from posixpath import basename, dirname, join, normpath
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from nib_indexer.base.paths import folders_above
from nib_indexer.model.index import Index

_INHERITED = ("Directory.Build.props", "Directory.Build.targets")
_IMPLICIT = (
    "System",
    *(f"System.{each}" for each in ("Collections.Generic", "IO", "Linq", "Net.Http")),
    *(f"System.{each}" for each in ("Net.Http.Json", "Threading", "Threading.Tasks")),
    *(f"Microsoft.AspNetCore.{each}" for each in ("Builder", "Hosting", "Http", "Routing")),
    *(f"Microsoft.Extensions.{each}" for each in ("Configuration", "DependencyInjection")),
    *(f"Microsoft.Extensions.{each}" for each in ("Hosting", "Logging")),
)
"""The SDKs open these everywhere, and that is why projects put their extension methods there."""


class Using(NamedTuple):
    module: str
    alias: str = ""


class Projects:
    """A project goes by its folder. Files outside of all are in the project None."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._files: dict[str, list[str]] = defaultdict(list)
        for path in index.paths:
            if path.endswith(".csproj"):
                self._files[dirname(path)].append(path)
        self.visible_from = cache(self._visible_from)
        self.usings = cache(self._usings)

    def of(self, path: str) -> str | None:
        return next((each for each in folders_above(dirname(path)) if each in self._files), None)

    def can_see(self, asker: str, path: str) -> bool:
        ours, theirs = self.of(asker), self.of(path)
        return ours is None or theirs is None or theirs in self.visible_from(ours)

    def root_namespace(self, project: str) -> str:
        written = (each.text for each in self._items(project, "RootNamespace") if each.text)
        stems = (basename(each).removesuffix(".csproj") for each in self._files.get(project, ()))
        return next(written, next(stems, ""))

    def _visible_from(self, project: str) -> set[str]:
        reached = [project]
        for folder in reached:  # Grows, since references are transitive.
            reached += {each for each in self._referenced(folder) if each not in reached}
        return set(reached)

    def _usings(self, project: str | None) -> list[Using]:
        items = () if project is None else self._items(project, "Using")
        written = (Using(each.get("Include", ""), each.get("Alias", "")) for each in items)
        return [*written, *map(Using, _IMPLICIT)]

    def _referenced(self, project: str) -> Iterator[str]:
        """A source file that is linked in counts as a reference to the project that holds it."""
        for item in self._items(project, "PackageReference"):  # Ours, as it is published.
            yield from map(dirname, self._index.files_named(f"{item.get('Include')}.csproj"))
        for item in self._items(project, "ProjectReference", "Compile"):
            written = item.get("Include", "").replace("\\", "/")
            if "$(" not in written:
                if (holder := self.of(normpath(join(project, written)))) is not None:
                    yield holder
            else:  # Properties are not evaluated, so the file's name has to do.
                name = basename(written).rpartition(")")[2]
                named = self._index.files_named(name)
                yield from map(dirname, named) if named else self._files

    def _items(self, project: str, *tags: str) -> Iterator[Element]:
        inherited = [join(folder, name) for folder in folders_above(project) for name in _INHERITED]
        for path in filter(self._index.__contains__, (*self._files.get(project, ()), *inherited)):
            try:
                root = fromstring(self._index.data(path))
            except (ParseError, ValueError):
                continue
            yield from (each for each in root.iter() if each.tag.rpartition("}")[2] in tags)
