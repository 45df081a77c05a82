"""A copy of a work tree as it is now, in which tests may do as they like."""

from __future__ import annotations

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

_NEVER_COPIED = (".git", "__pycache__")
# A virtual environment holds its own path, and a tagged cache, such as cargo's, is made again.
_MARKS_OF_A_SKIPPED_FOLDER = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")


@dataclass(frozen=True)
class Scratch:
    original: Path
    folder: Path

    @property
    def root(self) -> Path:
        return self.folder / "copy" / self.original.name

    @property
    def output(self) -> Path:
        """For reports and build caches, which a reset leaves alone."""
        return self.folder / "output"

    def reset(self) -> None:
        """Make the copy equal to the original. Ignored files count: tests need built ones."""
        self.output.mkdir(exist_ok=True)
        self._mirror(self.original, self.root)

    def _mirror(self, source: Path, target: Path) -> None:
        target.mkdir(parents=True, exist_ok=True)
        target.chmod(stat.S_IRWXU)
        wanted = {path.name: path for path in source.iterdir() if self._is_copied(path)}
        for copy in target.iterdir():
            if copy.name not in wanted or not _is_current(copy, wanted[copy.name]):
                _remove(copy)
        for name, path in wanted.items():
            if path.is_symlink():
                (target / name).symlink_to(self._target_of(path))
            elif path.is_dir():
                self._mirror(path, target / name)
            elif not (target / name).exists():
                shutil.copy2(path, target / name)

    def _is_copied(self, path: Path) -> bool:
        if path.name in _NEVER_COPIED or path == self.folder:
            return False
        if path.is_symlink():
            return True
        if path.is_dir():
            marks = (os.path.lexists(path / mark) for mark in _MARKS_OF_A_SKIPPED_FOLDER)
            return os.access(path, os.R_OK | os.X_OK) and not any(marks)
        return path.is_file() and os.access(path, os.R_OK)

    def _target_of(self, link: Path) -> Path:
        """A link into the original leads into the copy; any other leads where it did."""
        target = Path(os.path.realpath(link))
        if target.is_relative_to(self.original):
            return Path(os.path.relpath(target, link.parent))
        return target


@contextmanager
def scratch_for(original: Path) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="mcp-nib-", ignore_cleanup_errors=True) as folder:
        yield Scratch(original, Path(folder).resolve())


def _is_current(copy: Path, path: Path) -> bool:
    ours, theirs = copy.lstat(), path.lstat()
    if stat.S_ISDIR(ours.st_mode):
        return stat.S_ISDIR(theirs.st_mode)
    return stat.S_ISREG(ours.st_mode) and _stamp(ours) == _stamp(theirs)


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_mode, status.st_size, status.st_mtime_ns


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        path.chmod(stat.S_IRWXU)  # A test may have left it read-only.
        for child in path.iterdir():
            _remove(child)
        path.rmdir()
    else:
        path.unlink()
