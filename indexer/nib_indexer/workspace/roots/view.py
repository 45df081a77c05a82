"""All the files that one call may see, as if they were one repository's."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nib_indexer.base.caches import Memos
from nib_indexer.base.errors import NibError
from nib_indexer.languages import Language, language_of
from nib_indexer.model.ids import is_absolute
from nib_indexer.workspace import confinement
from nib_indexer.workspace.dependencies import Dependencies
from nib_indexer.workspace.roots.merged import MergedFlags, MergedFolders
from nib_indexer.workspace.roots.mount import Mount
from nib_indexer.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from nib_indexer.model.facts import Facts
    from nib_indexer.model.source import SourceFile
    from nib_indexer.workspace.dependencies.package import Package

_MEMOS = 4096
_QUOTE_OR_PATH = re.compile(r"`[^`]*`|[^\s`:,;()]*[./][^\s`:,;().]*(?<!\.)")


class NotIncludedError(Exception):
    """A call must start over, in a view whose searches cover this package or file too."""

    def __init__(self, place: str) -> None:
        self.place = place


class View(Snapshot):
    """The first root's snapshot, widened by the other roots and by dependencies.

    A file's name is its relative path in the first root, and its absolute path anywhere else.
    A dependency's files can be read, but are in no list or search until it is included.
    """

    def __init__(
        self,
        first: Snapshot,
        others: Sequence[Snapshot] = (),
        *,
        project: Path | None = None,
        shows_absolute: bool = False,
        dependencies: Dependencies | None = None,
        included: Sequence[str] = (),
    ) -> None:
        """`project` is the folder of the first root where the user's relative paths start.

        `included` are files of dependencies to search as well, and those of `others` that are one.
        """
        self._first = first
        self._others = [Mount(each) for each in others]
        self._included = included
        self._loose_files = list(filter(os.path.isfile, included))
        self._shows_absolute = shows_absolute
        self._prefix = "".join(
            f"{name}/" for name in (project or first.root).relative_to(first.root).parts
        )
        self.mounts = [Mount(first, is_first=True), *self._others]
        self.project = project or first.root
        self.dependencies = dependencies or Dependencies()
        self.notes = (*first.notes, *(f"{s.root}: {note}" for s in others for note in s.notes))
        if others or dependencies:
            self._memos = Memos(_MEMOS)

    @classmethod
    def of(cls, snapshot: Snapshot) -> View:
        return snapshot if isinstance(snapshot, View) else cls(snapshot)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """What is not widened here, such as the store, is the first root's."""
            return getattr(self._first, name)

    # One file

    def __contains__(self, path: str) -> bool:
        if not is_absolute(path):
            return path in self._first
        mount = self.mount_of(path)
        return mount is not None or path in (self.dependencies.holding(path) or ())

    def mount_of(self, path: str) -> Mount | None:
        """Return the root in whose index a file is."""
        if not is_absolute(path):
            return self.mounts[0]
        return next((m for m in self.mounts_above(path) if m.path(path) in m.snapshot), None)

    def package_of(self, path: str) -> Package | None:
        """Return the dependency that a file or folder belongs to."""
        return self.dependencies.holding(path) if is_absolute(path) else None

    def file(self, path: str) -> SourceFile:
        if not is_absolute(path):
            return self._first.file(path)
        if holder := self.mount_of(path) or self.package_of(path):
            return holder.file(path)
        raise NibError(self.why_absent(path))

    def language_of(self, path: str) -> Language | None:
        mount = self.mount_of(path)
        return mount.snapshot.language_of(mount.path(path)) if mount else language_of(path)

    def facts(self, path: str) -> Facts:
        if not is_absolute(path):
            return self._first.facts(path)
        return mount.facts(path) if (mount := self.mount_of(path)) else self.file(path).facts

    def data(self, path: str) -> bytes:
        mount = self.mount_of(path)
        return mount.snapshot.data(mount.path(path)) if mount else self.file(path).data

    def digest(self, path: str) -> str:
        mount = self.mount_of(path)
        return mount.snapshot.digest(mount.path(path)) if mount else str(hash(self.data(path)))

    def version(self, path: str) -> Hashable:
        mount = self.mount_of(path)
        return mount.snapshot.version(mount.path(path)) if mount else (path, self.digest(path))

    def prefetch(self, paths: Iterable[str]) -> None:
        names = list(paths)
        for mount in self.mounts:
            mount.snapshot.prefetch(mount.path(n) for n in names if self.mount_of(n) is mount)

    # Lists and searches

    def include(self, path: str) -> None:
        """Have searches cover the dependency that a path or glob lies in, if it lies in one."""
        if (package := self.package_of(path)) and package.paths:
            place = path if path in package else package.path
            if place not in self._included and package.path not in self._included:
                raise NotIncludedError(place)

    @cached_property
    def paths(self) -> list[str]:
        return self._gather(lambda each: each.paths, self._loose_files)

    @cached_property
    def folders(self) -> Set[str]:  # type: ignore[override]
        return MergedFolders(self)

    @property
    def skipped(self) -> Mapping[str, str]:
        return MergedFlags(self, attrgetter("skipped"))

    @property
    def remarks(self) -> Mapping[str, str]:
        return MergedFlags(self, attrgetter("remarks"))

    def paths_under(self, folder: str) -> list[str]:
        if not is_absolute(folder):
            return self._first.paths_under(folder)
        for mount in self.mounts_above(folder):
            if paths := mount.snapshot.paths_under(mount.path(folder)):
                return mount.names(paths)
        return package.paths_under(folder) if (package := self.package_of(folder)) else []

    def can_rank(self) -> bool:
        return all(mount.snapshot.can_rank() for mount in self.mounts)

    def defined_names(self) -> list[str]:
        return self._union(Snapshot.defined_names)

    def names_to_suggest(self) -> list[str]:
        return self._union(Snapshot.names_to_suggest)

    def files_defining(self, name: str, folder: str | None = None) -> list[str]:
        if folder is not None:
            mounts = self.mounts_above(folder) if is_absolute(folder) else self.mounts[:1]
            found = (m.names(m.snapshot.files_defining(name, m.path(folder))) for m in mounts)
            return next(filter(None, found), [])
        loose = [path for path in self._loose_files if self.facts(path).symbols_named(name)]
        return self._gather(lambda each: each.files_defining(name), loose)

    def files_with_key(self, key: str) -> list[str]:
        return self._gather(lambda each: each.files_with_key(key))

    def files_named(self, basename: str) -> list[str]:
        return self._gather(lambda each: each.files_named(basename))

    def files_with_word(self, word: str) -> list[str]:
        return self._gather(lambda each: each.files_with_word(word), self._loose_files)

    def count_files_with_word(self, word: str) -> int:
        return sum(mount.snapshot.count_files_with_word(word) for mount in self.mounts)

    def sample_files_with_word(self, word: str, size: int) -> list[str]:
        return self._gather(lambda each: each.sample_files_with_word(word, size))

    def files_containing(self, literal: str, any_case: bool = False) -> list[str]:
        return self._gather(
            lambda each: each.files_containing(literal, any_case), self._loose_files
        )

    # Between names and the paths that the user types and reads

    def exactly(self, typed: str) -> str | None:
        """Return the name of the file that is shown just as this was typed."""
        name = typed if is_absolute(typed) else self._prefix + typed
        return name if name in self else None

    def relative(self, typed: str) -> str:
        """Return the name for a path that a user gave. Raises if it leads outside."""
        if name := self.exactly(typed):
            return name
        start = typed.replace("\\", "/").partition("/")[0]
        # What is not in the project's folder may be a glob or the end of a path, for any folder.
        folder = self.project if os.path.lexists(self.project / start[:255]) else self.root
        if (name := self.name_of(confinement.absolute_path(folder, typed))) is None:
            raise confinement.outside(folder, typed)
        return name

    def name_of(self, real: Path) -> str | None:
        """Return the name for a real, absolute path, unless it is outside all that is served."""
        inside = None
        if real.is_relative_to(self.root):
            inside = self._first.relative(str(real))
            if not inside or inside in self._first or inside in self._first.folders:
                return inside
        name = real.as_posix()
        return name if self.mounts_above(name) or self.package_of(name) else inside

    def why_absent(self, path: str) -> str:
        if package := self.package_of(path):
            what = "a folder" if package.paths_under(path) else "no file"
            return f"{confinement.printable(path[:300])} is {what} of {package.dependency}."
        if path and not self.paths_under(path) and self.dependencies.has_any_in(self.root / path):
            return (
                f"{path} holds installed packages. Pass the name or the folder of one as the path."
            )
        for mount in self.mounts_above(path):
            return f"In {mount.folder}: {mount.snapshot.why_absent(mount.path(path))}"
        return self._first.why_absent(path)

    def shown(self, name: str) -> str:
        """Return a name as the user should read it: relative to the project, or else absolute."""
        if is_absolute(name):
            return name
        if name.startswith(self._prefix) and not self._shows_absolute:
            return name[len(self._prefix) :]
        return f"{self.root.as_posix()}/{name}"

    def retold(self, text: str) -> str:
        """Apply `shown` to the files and folders in a sentence. What it quotes stays."""

        def shown_if_known(word: re.Match[str]) -> str:
            is_known = word[0] in self._first or word[0] in self._first.skipped
            is_ours = is_known or ("/" in word[0] and word[0].rstrip("/") in self._first.folders)
            return (self.shown(word[0]) or "./") if is_ours else word[0]

        is_plain = not (self._prefix or self._shows_absolute)
        return text if is_plain else _QUOTE_OR_PATH.sub(shown_if_known, text)

    def mounts_above(self, name: str) -> list[Mount]:
        """Return the other roots that an absolute path lies in, be it indexed or not."""
        return [mount for mount in self._others if f"{name}/".startswith(f"{mount.folder}/")]

    def _union(self, names_of: Callable[[Snapshot], list[str]]) -> list[str]:
        if not self._others:
            return names_of(self._first)
        return sorted({name for mount in self.mounts for name in names_of(mount.snapshot)})

    def _gather(
        self, paths_of: Callable[[Snapshot], list[str]], loose: Sequence[str] = ()
    ) -> list[str]:
        if not (self._others or loose):
            return paths_of(self._first)
        names = (name for mount in self.mounts for name in mount.names(paths_of(mount.snapshot)))
        return sorted({*names, *loose})
