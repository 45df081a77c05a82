"""Packages that a project has installed, and what may be looked at to find them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, Protocol


class Dependency(NamedTuple):
    name: str
    version: str
    """Empty if nothing says."""
    path: Path
    """Its folder, its one file, or a jar of its sources."""
    provides: tuple[str, ...]
    """The names under which code imports it."""
    owner: Path | None = None
    """The folder whose code gets this version, if that is known."""

    def __str__(self) -> str:
        # A package says what its version is, and must not add lines to a reply that way.
        return " ".join([*self.name.split(), *self.version[:60].split()[:1]])


class Disk(Protocol):
    """Follows no link, raises nothing, and notices when what it has shown changes."""

    def entries(self, folder: Path) -> list[Path]:
        """List a folder, in order."""

    def text(self, file: Path) -> str: ...

    def user_folder(self, variable: str, default: str = "") -> Path | None:
        """Return the folder in one of the user's variables, else `default` in the home folder."""


class Ecosystem(NamedTuple):
    """How one family of package managers lays packages out. Nothing is run to find out."""

    manifests: tuple[str, ...]
    """The names of the files that declare dependencies."""
    find: Callable[[Disk, Path, list[Path]], Iterable[Dependency]]
    """Given a root and its manifests, yield what is installed, the preferred first."""
    locate: Callable[[Path, str], Iterable[Path]] | None = None
    """Given an importer's folder and a name, yield where its tools look, if that is fixed."""
