"""Changes found by listing every folder again, which works on any file system."""

import os
from collections.abc import Callable
from pathlib import Path

from nib_indexer.files.content import stamp_of, trusted_stamp

_FOLDER = -1

_Listing = dict[str, int]
"""The stamp of each entry, by name."""


class SweepWatcher:
    """No rule is applied and no path is built unless a folder's listing differs.

    On Windows a listing holds the sizes and times, so a sweep opens no file.
    """

    is_alive = True

    def __init__(self, root: Path) -> None:
        self._root_prefix = f"{root}/"
        self._listings: dict[str, _Listing | None] = {}

    def watch(self, prefix: str) -> None:
        self._listings[prefix] = self._list(prefix, trusted_stamp)

    def forget(self, prefix: str) -> None:
        self._listings.pop(prefix, None)

    def is_quiet(self) -> bool:
        return False

    def drain(self) -> set[str]:
        changed = set()
        for prefix, before in self._listings.items():
            if self._list(prefix, stamp_of) == before:
                continue
            after = self._listings[prefix] = self._list(prefix, trusted_stamp)
            if before is None or after is None:
                changed.add(prefix[:-1])
            else:
                # A stamp that could not be trusted says nothing by being the same again.
                same = {name for name, stamp in before.items() & after.items() if stamp}
                changed.update(prefix + name for name in (before.keys() | after.keys()) - same)
        return changed

    def close(self) -> None:
        pass

    def _list(self, prefix: str, stamp: Callable[[os.stat_result], int]) -> _Listing | None:
        listing = {}
        try:
            with os.scandir(self._root_prefix + prefix) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        listing[entry.name] = _FOLDER
                        continue
                    try:
                        listing[entry.name] = stamp(entry.stat(follow_symlinks=False))
                    except OSError:  # It has just been deleted.
                        continue
        except OSError:
            return None
        return listing
