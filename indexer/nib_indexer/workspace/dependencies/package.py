"""The files of one installed package. Each is parsed when it is first asked for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from nib_indexer.base.errors import NibError
from nib_indexer.base.sorted_paths import below
from nib_indexer.files.content import is_real_folder, read_content
from nib_indexer.files.rules import VERSION_CONTROL_FOLDERS
from nib_indexer.languages import language_of
from nib_indexer.model.ids import FileId
from nib_indexer.workspace.dependencies import archives
from nib_indexer.workspace.dependencies.sources import source_of, sources_of

if TYPE_CHECKING:
    from nib_indexer.model.dependency import Dependency
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile

_NOT_ITS_SOURCE = VERSION_CONTROL_FOLDERS | {"__pycache__", "node_modules"}
_MODULE_SEPARATOR = re.compile(r"::|[.\\]")


class Package:
    """Paths are absolute."""

    def __init__(self, dependency: Dependency) -> None:
        self.dependency = dependency
        self._is_archive = dependency.path.suffix == ".jar"
        place = archives.folder_for(dependency.path) if self._is_archive else dependency.path
        self.path = place.as_posix()
        """Its folder, or its one file."""

    def __contains__(self, path: str) -> bool:
        return path in self._ids

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._ids)

    def paths_under(self, folder: str) -> list[str]:
        return below(self.paths, folder)

    def place(self, name: str, rest: str) -> str | None:
        """Return the path that one of its names stands for, with a path or a module after it."""
        if rest.startswith("/") and "*" in rest and ".." not in rest:
            return self.path + rest
        inner = _MODULE_SEPARATOR.sub("/", f".{name}{rest}" if self._is_archive else rest)
        for place in (self.path + rest, self.path + inner)[self._is_archive :]:
            if place in self or self.paths_under(place):
                return place
            if files := [each for each in self.paths if each.rpartition(".")[0] == place]:
                return files[0]
        return None

    def file(self, path: str) -> SourceFile:
        if path not in self._ids:
            raise NibError(f"{path[:300]} is not a file of {self.dependency}.")
        return source_of(self._ids[path])

    def definitions(self, name: str, stem: str | None = None) -> list[Symbol]:
        """Return the symbols whose last name is `name`, parsing only the files that hold it.

        With a `stem`, only files of that name count, whatever their suffixes.
        """
        paths = (each for each in self.paths if stem is None or f"/{stem}." in each)
        word = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(literal := name.encode()))
        contents = ((path, read_content(path).raw) for path in filter(language_of, paths))
        holders = [self._ids[path] for path, raw in contents if literal in raw and word.search(raw)]
        return [each for file in sources_of(holders) for each in file.facts.symbols_named(name)]

    @cached_property
    def _ids(self) -> dict[str, FileId]:
        if self._is_archive:
            archives.unpack(self.dependency.path, Path(self.path))
        if os.path.isfile(self.path):
            root, _, name = self.path.rpartition("/")
            return {self.path: FileId(root, name)}
        ids = (FileId(self.path, path) for path in _regular_files(self.path))
        return {each: each for each in ids}


def _regular_files(folder: str) -> Iterator[str]:
    prefixes = [""]
    for prefix in prefixes:
        try:
            with os.scandir(f"{folder}/{prefix}") as entries:
                for entry in entries:
                    if entry.name in _NOT_ITS_SOURCE or not entry.name.isprintable():
                        continue
                    if entry.is_file(follow_symlinks=False):
                        yield prefix + entry.name
                    elif is_real_folder(entry.stat(follow_symlinks=False)):
                        prefixes.append(f"{prefix}{entry.name}/")
        except OSError:
            continue
