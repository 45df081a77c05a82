"""Collections of several roots, as one. Looking one name up must not cost a pass over all."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Set
from typing import TYPE_CHECKING

from nib_indexer.model.ids import is_absolute

if TYPE_CHECKING:
    from nib_indexer.workspace.roots.view import View
    from nib_indexer.workspace.snapshot import Snapshot


class MergedFolders(Set[str]):
    """A dependency's folders are there if asked for, but are not listed."""

    def __init__(self, view: View) -> None:
        self._view = view
        first, *others = view.mounts
        self._listed = first.snapshot.folders
        for mount in others:
            self._listed = self._listed | {mount.folder, *mount.names(mount.snapshot.folders)}

    def __contains__(self, name: object) -> bool:
        if name in self._listed:
            return True
        return isinstance(name, str) and is_absolute(name) and bool(self._view.paths_under(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)


class MergedFlags(Mapping[str, str]):
    def __init__(self, view: View, flags_of: Callable[[Snapshot], Mapping[str, str]]) -> None:
        self._view = view
        self._flags = {mount: flags_of(mount.snapshot) for mount in view.mounts}

    def __getitem__(self, name: str) -> str:
        for mount in self._view.mounts_above(name) if is_absolute(name) else self._view.mounts[:1]:
            if reason := self._flags[mount].get(mount.path(name)):
                return reason
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (mount.name(path) for mount, flags in self._flags.items() for path in flags)

    def __len__(self) -> int:
        return sum(map(len, self._flags.values()))
