"""The file set as it is on disk, kept up to date by rescanning only what changed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.base.sorted_paths import parent_of
from nib_indexer.files.checkout import GitCheckout
from nib_indexer.files.content import current_stamp, is_real_folder, stamp_of, trusted_stamp
from nib_indexer.files.rules import IGNORE_FILE, FolderRules, Rules
from nib_indexer.files.watcher import open_watcher
from nib_indexer.files.watcher.sweep import SweepWatcher

FileStamp = int | str
"""A file's stamp, or the reason why an entry is skipped without being read."""


class _Folder(NamedTuple):
    scope: FolderRules
    children: set[str]


class Survey:
    """Not thread-safe: one thread refreshes it, and others may only look while that one rests."""

    def __init__(
        self,
        root: Path,
        rules: Rules,
        *,
        watch: bool,
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        """`checkpoint` is called for each folder, and may raise to abandon the survey."""
        self.files: dict[str, FileStamp] = {}
        self._root = root
        self._root_prefix = f"{root.as_posix()}/"
        self._rules = rules
        self._checkpoint = checkpoint
        self._watcher = open_watcher(root) if watch else None
        self._folders: dict[str, _Folder] = {}
        self._folder_names: frozenset[str] | None = None
        self._checkouts: dict[str, GitCheckout] = {}
        self._hard_links: dict[str, int] = {}
        self._seen: set[str] = set()
        self._root_id: tuple[int, int] | None = None

    @property
    def folders(self) -> frozenset[str]:
        if self._folder_names is None:
            self._folder_names = frozenset(self._folders)
        return self._folder_names

    def is_current(self) -> bool:
        """Tell, in microseconds, whether it is certain that nothing has changed."""
        return (
            self._watcher is not None
            and self._watcher.is_quiet()
            and self._root_id == _identity(self._root)
            and not self._written_hard_links()
            and not any(
                checkout.settings.tripped() or checkout.index.tripped()
                for checkout in self._checkouts.values()
            )
        )

    def refresh(self) -> set[str]:
        """Catch up with the disk. Return the paths looked at, be they new, gone or the same."""
        changed = self._drain()
        if self._root_id is None or self._root_id != _identity(self._root):
            changed.add("")
        for folder, checkout in self._checkouts.items():
            if checkout.settings.tripped():
                changed.add(folder)
            changed.update(path[len(self._root_prefix) :] for path in checkout.retrack())
        return self.rescan(changed.union(self._written_hard_links()))

    def rescan(self, paths: Iterable[str]) -> set[str]:
        """Look again at these files and folders, and return what `refresh` does."""
        targets = set(map(self._target, paths))
        try:
            for target in targets:
                if not _is_inside(target, targets):
                    self._forget(target)
                    self._scan(target)
        except NibError:
            self._root_id = None  # The next refresh starts over.
            raise
        seen, self._seen = self._seen, set()
        return seen

    def close(self) -> None:
        if self._watcher is not None:
            self._watcher.close()

    def _drain(self) -> set[str]:
        if self._watcher is None:
            return {""}
        if self._watcher.is_alive:
            return self._watcher.drain()
        self._watcher = SweepWatcher(self._root)
        return {""}

    def _target(self, path: str) -> str:
        """Return what must be scanned for a change at `path`: itself, or a folder above it."""
        if path.rpartition("/")[2] in (IGNORE_FILE, ".git"):
            path = parent_of(path)
        while path and parent_of(path) not in self._folders:
            path = parent_of(path)
        return path

    def _forget(self, path: str) -> None:
        if path and (parent := self._folders.get(parent_of(path))):
            parent.children.discard(path)
        doomed = [path]
        for each in doomed:
            if self.files.pop(each, None) is not None:
                self._seen.add(each)
                self._hard_links.pop(each, None)
            elif folder := self._folders.pop(each, None):
                doomed.extend(folder.children)
                self._checkouts.pop(each, None)
                self._folder_names = None
                if self._watcher is not None:
                    self._watcher.forget(each and f"{each}/")

    def _scan(self, path: str) -> None:
        if not path:
            self._scan_root()
            return
        absolute, parent = self._root_prefix + path, self._folders[parent_of(path)]
        try:
            status = os.lstat(absolute)
        except OSError:
            return
        is_folder = is_real_folder(status)
        verdict = self._rules.judge(parent.scope, absolute, path.rpartition("/")[2], is_folder)
        if isinstance(verdict, FolderRules):
            parent.children.add(path)
            if is_folder:
                self._walk(path, verdict)
            else:
                self._record_file(path, status)

    def _scan_root(self) -> None:
        self._root_id = _identity(self._root)
        if self._root_id is None or not os.access(self._root, os.R_OK | os.X_OK):
            raise NibError(f"{self._root} is gone or cannot be read. Restore it, or name another.")
        self._walk("", self._rules.outer_scope())

    def _walk(self, path: str, outer: FolderRules) -> None:
        self._checkpoint()
        prefix = f"{path}/" if path else ""
        absolute = self._root_prefix + prefix
        entered = self._enter(absolute[:-1], prefix, outer)
        if isinstance(entered, str):
            self.files[path] = entered
            self._seen.add(path)
            return
        scope, entries = entered
        children = self._remember(path, scope, outer)
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)
            verdict = self._rules.judge(scope, absolute + name, name, is_folder)
            if isinstance(verdict, str):
                continue
            try:
                status = os.lstat(entry)  # On Windows, the entry's own status lacks the inode.
            except OSError:  # It has just been deleted.
                continue
            children.add(child := prefix + name)
            if is_real_folder(status):
                self._walk(child, verdict)
            else:
                self._record_file(child, status)

    def _enter(
        self, absolute: str, prefix: str, outer: FolderRules
    ) -> tuple[FolderRules, dict[str, os.DirEntry[str]]] | str:
        if prefix.count("/") > limits.MAX_FOLDER_DEPTH:
            return f"nested more than {limits.MAX_FOLDER_DEPTH} folders deep"
        # Watch first, list second: whatever the list misses, the watch reports.
        if self._watcher is not None:
            self._watcher.watch(prefix)
        try:
            with os.scandir(absolute) as listed:
                entries = {entry.name: entry for entry in listed}
        except OSError as error:
            return f"unreadable folder ({error.strerror})"
        scope = self._rules.enter(outer, absolute, entries)
        return scope if isinstance(scope, str) else (scope, entries)

    def _remember(self, path: str, scope: FolderRules, outer: FolderRules) -> set[str]:
        if scope.checkout and (not path or scope.checkout is not outer.checkout):
            self._checkouts[path] = scope.checkout
        self._folders[path] = folder = _Folder(scope, set())
        self._folder_names = None
        return folder.children

    def _record_file(self, path: str, status: os.stat_result) -> None:
        # A write through another name of the file raises no event in this folder.
        if status.st_nlink > 1 and len(self._hard_links) < limits.MAX_POLLED_HARD_LINKS:
            self._hard_links[path] = trusted_stamp(status)
        self.files[path] = stamp_of(status)
        self._seen.add(path)
        if len(self.files) > limits.MAX_FILES:
            raise NibError(
                f"{self._root} holds over {limits.MAX_FILES:,} files, which is the limit. "
                "Name one of its folders, or run: mcp-nib index --exclude GLOB."
            )

    def _written_hard_links(self) -> list[str]:
        links = self._hard_links.items()
        return [path for path, stamp in links if current_stamp(self._root_prefix + path) != stamp]


def _identity(folder: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _is_inside(path: str, folders: set[str]) -> bool:
    while path:
        if (path := parent_of(path)) in folders:
            return True
    return False
