"""Tells a file that was moved from one that was deleted while another was added."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cached_property
from posixpath import basename
from typing import TYPE_CHECKING

from nib_indexer.languages import family_of

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile
    from nib_indexer.workspace.snapshot import Snapshot

_LEAST_SHARE = 0.5


class Arrivals:
    """The files that a revision does not have."""

    def __init__(self, snapshot: Snapshot, paths: list[str]) -> None:
        self._snapshot = snapshot
        self.unclaimed = dict.fromkeys(paths)
        self._sizes: Counter[str] = Counter()

    def claim(self, old: SourceFile) -> str | None:
        """Return the one that has most of an old file's text, and little else."""
        lines, shared = _lines(old.data), Counter[str]()
        for line in lines:
            for path in self._holders.get(line, ()):
                shared[path] += len(line)
        size = sum(map(len, lines))
        shares = (
            (count / max(size, self._sizes[path]), basename(path) == basename(old.path), path)
            for path, count in shared.items()
            if path in self.unclaimed and family_of(path) == family_of(old.path)
        )
        share, _, path = max(shares, default=(0, False, ""))
        if share < _LEAST_SHARE:
            return None
        del self.unclaimed[path]
        return path

    @cached_property
    def _holders(self) -> dict[bytes, list[str]]:
        holders = defaultdict(list)
        for path in self.unclaimed:
            for line in _lines(self._snapshot.data(path)):
                holders[line].append(path)
                self._sizes[path] += len(line)
        return holders


def _lines(data: bytes) -> set[bytes]:
    return set(map(bytes.strip, data.split(b"\n"))) - {b""}
