"""All that a resolver may ask about the files around the one that it is looking at."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence, Set
from typing import Protocol, TypeVar

from nib_indexer.model.facts import Facts, Symbol
from nib_indexer.model.language import Language
from nib_indexer.model.source import SourceFile

T = TypeVar("T")


class Index(Protocol):
    """One consistent view of the files. Lists of paths are sorted, and must not be changed."""

    def __contains__(self, path: str) -> bool: ...

    @property
    def paths(self) -> Sequence[str]: ...

    @property
    def folders(self) -> Set[str]: ...

    def paths_under(self, folder: str) -> Sequence[str]: ...

    def language_of(self, path: str) -> Language | None: ...

    def file(self, path: str) -> SourceFile: ...

    def data(self, path: str) -> bytes: ...

    def facts(self, path: str) -> Facts: ...

    def definitions(self, name: str) -> Sequence[Symbol]:
        """Return the symbols whose last name is `name`."""

    def files_defining(self, name: str, folder: str | None = None) -> Sequence[str]:
        """With a `folder`, only the files right inside it, which costs far less."""

    def files_with_key(self, key: str) -> Sequence[str]:
        """Return the files whose facts have this link key."""

    def files_named(self, basename: str) -> Sequence[str]: ...

    def installed(self, ecosystem: str, name: str, folder: str) -> Sequence[str]:
        """Return the absolute paths of the dependencies that code in `folder` imports as `name`.

        Their files are `in` the index, though in no list. Most views have none.
        """

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return `make()`, remembered for as long as the files stay as they are."""

    @property
    def out_of_time(self) -> bool:
        """Whether the call should stop and answer with what it has."""

    def checkpoint(self) -> None:
        """Raise if the call has been cancelled or has run too long. For use in long loops."""
