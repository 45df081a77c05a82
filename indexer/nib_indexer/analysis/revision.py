"""The files of a git revision, read without checking anything out."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from nib_indexer.base.errors import NibError
from nib_indexer.files.git import run_git, work_tree_around
from nib_indexer.model.source import SourceFile
from nib_indexer.workspace.confinement import printable
from nib_indexer.workspace.parsing.sources import parse_sources

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

_SUBMODULE, _LINK = "160000", "120000"
_FETCH_SECONDS = 6
_PARSE_SECONDS = 5


class Revision:
    """Paths are relative to the snapshot's root, which may lie below the top of the work tree."""

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self._snapshot = snapshot
        self._root = snapshot.root
        self._tree = _tree_of(self._root, name)
        self.blobs: dict[str, str] = {}
        self.submodules: list[str] = []
        for record in self._list("ls-tree", "-r", "-z", self._tree):
            header, _, path = record.partition("\t")
            mode, _, blob = header.split()
            if mode == _SUBMODULE:
                self.submodules.append(path)
            elif mode != _LINK:
                self.blobs[path] = blob

    def touched(self) -> list[str]:
        """The tracked files that may differ now. A new time stamp is enough to be listed."""
        return self._list("diff-index", "--name-only", "--relative", "-z", self._tree, "--")

    def holds(self, path: str, data: bytes) -> bool:
        """Whether the file had exactly this content."""
        blob = self.blobs[path]
        digest = hashlib.new("sha1" if len(blob) == 40 else "sha256", usedforsecurity=False)
        digest.update(b"blob %d\0%b" % (len(data), data))
        return digest.hexdigest() == blob

    def files(self, paths: list[str]) -> dict[str, SourceFile]:
        """Parse these files as they were. Any that could not be read in time is left out.

        They go through the index's workers, so a parser that stalls cannot take the server along.
        """
        contents = dict(self._contents(paths))
        deadline = time.monotonic() + _PARSE_SECONDS
        found = {}
        with closing(parse_sources(contents, self._snapshot.checkpoint)) as files:
            for file in files:
                found[file.path] = file
                if time.monotonic() > deadline:
                    break
        return found

    def _contents(self, paths: list[str]) -> Iterator[tuple[str, bytes]]:
        deadline = time.monotonic() + _FETCH_SECONDS
        for path in paths:
            self._snapshot.checkpoint()
            if time.monotonic() > deadline:
                return
            with suppress(NibError):  # A partial clone may lack it, and fetching is off.
                yield path, run_git(self._root, "cat-file", "blob", self.blobs[path])

    def _list(self, *arguments: str) -> list[str]:
        return os.fsdecode(run_git(self._root, *arguments)).split("\0")[:-1]


def _tree_of(root: Path, name: str) -> str:
    if work_tree_around(root) is None:
        raise NibError("Could not look: impact compares with git, and this is no git work tree.")
    try:
        # In two steps, since a suffix would become part of a revision such as `:/message`.
        found = _verified(root, name)
        return _verified(root, f"{found}^{{tree}}")
    except NibError as error:
        raise NibError(
            f"Could not compare with `{printable(name[:120])}` ({error}). "
            "Pass one commit, branch or tag that exists, such as HEAD~1."
        ) from None


def _verified(root: Path, name: str) -> str:
    return run_git(root, "rev-parse", "--verify", "--end-of-options", name).decode().strip()
