"""A fresh copy of a case's code, which knows what was changed in it."""

from __future__ import annotations

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import file_digest
from pathlib import Path

from nib_harness.cases.clones import Clone, Diff
from nib_harness.cases.sources import Source

# What installing and testing leave behind, where a repository does not ignore it.
_LEFTOVER = re.compile(r"(^|/)(\.[^/]+|node_modules|site-packages|__pycache__|[^/]+\.egg-info)/")
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class Workspace:
    def __init__(self, source: Source, scratch: Path) -> None:
        self.source = source
        self.scratch = scratch
        """For a trial's own files, which must not show up among the code."""
        self.root = scratch / "repo"
        source.copy_to(self.root)
        self._digests: dict[str, bytes] = {}

    def has_file(self, path: str) -> bool:
        """Whether the code had this file when the agent got it."""
        return path in self._digests

    def hand_over(self, *, read_only: bool = False) -> None:
        """Note the state of the files: whatever changes from here on is the agent's doing."""
        self._digests = self._digest_files()
        for folder, _, names in os.walk(self.root) if read_only else ():
            for path in (Path(folder), *(Path(folder, name) for name in names)):
                if not path.is_symlink():
                    path.chmod(path.stat().st_mode & ~_WRITABLE)

    def changed_files(self) -> list[str]:
        """List what was edited, deleted or added. Git is not asked: an agent may have committed."""
        now = self._digest_files()
        paths = now.keys() | self._digests.keys()
        return sorted(path for path in paths if now.get(path) != self._digests.get(path))

    def sides(self, path: str) -> tuple[bytes, bytes]:
        """Return what a file held and what it holds; nothing where it is absent."""
        return self.source.read(path) or b"", Source(self.root).read(path) or b""

    def diff(self) -> Diff:
        """Return the agent's changes, less the new files that git ignores.

        They are laid over a second copy, since the agent had the run of this one's `.git`.
        """
        paths = [
            path
            for path in self.changed_files()
            if self.has_file(path) or not _LEFTOVER.search(path)
        ]
        if not paths:
            return Diff()
        with fresh_copy(self.source) as clean:
            for path in paths:
                clean._replace(path, self.root / path)
            return Clone(clean.root).stage_all()

    def apply(self, diff: Diff, but: Iterable[str] = ()) -> None:
        if diff.text:
            file = self.scratch / "change.diff"
            file.write_bytes(diff.text)
            Clone(self.root).apply(file, but)

    def _replace(self, path: str, original: Path) -> None:
        """Make `path` what `original` is, or absent. Links in the way are not followed."""
        target = self.root
        for part in Path(path).parts:
            target /= part
            if target.is_symlink() or target.is_file():
                target.unlink()
        if target.is_dir():
            shutil.rmtree(target)
        is_behind_a_link = original.parent.resolve() != original.parent
        if not is_behind_a_link and (original.is_symlink() or original.is_file()):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(original, target, follow_symlinks=False)

    def _digest_files(self) -> dict[str, bytes]:
        digests = {}
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if name != ".git"]
            for path in (Path(folder, name) for name in names):
                digests[path.relative_to(self.root).as_posix()] = _digest(path)
        return digests


@contextmanager
def fresh_copy(source: Source) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="mcp-nib-", ignore_cleanup_errors=True) as scratch:
        yield Workspace(source, Path(scratch).resolve())


def _digest(path: Path) -> bytes:
    if path.is_symlink():
        return os.fsencode(path.readlink())
    if not path.is_file() or not os.access(path, os.R_OK):
        return b""
    with path.open("rb") as file:
        return file_digest(file, "sha256").digest()
