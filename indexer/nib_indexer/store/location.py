"""Where the index of a work tree is written, and what a new one may start from."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from nib_indexer.base.errors import NibError
from nib_indexer.files import git
from nib_indexer.files.home import index_folder, index_folders, nib_home, real_path
from nib_indexer.files.project import default_root
from nib_indexer.files.rules import Rules, Selection
from nib_indexer.store.manifest import FORMAT_VERSION, NAME, Manifest, read_manifest, spare_of

if TYPE_CHECKING:
    from filelock import BaseFileLock

_IDLE_SECONDS = 3600
_LOCK_HOLDER = "write.pid"


@dataclass(frozen=True)
class IndexLocation:
    root: Path
    manifest_path: Path
    borrowed: Path | None = None
    """A manifest that is read but never written: it is read-only, newer, or another checkout's."""

    @property
    def folder(self) -> Path:
        return self.manifest_path.parent

    @classmethod
    def find(cls, repo: Path | None = None, manifest: Path | None = None) -> IndexLocation:
        """Work out the location that a repository, a manifest, both or neither stand for."""
        if manifest is None:
            return cls._in_cache(checked_root(repo))
        path = real_path(manifest)
        path = path / NAME if path.is_dir() else path
        found = read_manifest(path)
        if found is None:
            return cls._without_manifest(repo, path)
        if repo is None and not found.root.is_dir():
            raise NibError(
                f"{path} describes {found.root}, which does not exist here. "
                "Name a checkout of that repository as well."
            )
        root = checked_root(repo or found.root)
        if not found.is_ours:
            return cls._in_cache(root)
        if found.root == root and not found.is_newer and _is_writable(path.parent):
            return cls(root, path)
        return cls(root, index_folder(root, path) / NAME, path)

    @classmethod
    def _in_cache(cls, root: Path) -> IndexLocation:
        path = index_folder(root) / NAME
        if (found := read_manifest(path)) and found.is_newer:
            return cls(root, index_folder(root, path) / NAME, path)
        return cls(root, path)

    @classmethod
    def _without_manifest(cls, repo: Path | None, path: Path) -> IndexLocation:
        if not path.exists():
            raise NibError(f"There is no manifest at {path}. Run `mcp-nib index REPO` to make one.")
        if repo is None or not spare_of(path).exists():
            raise NibError(
                f"{path} is damaged, or is not a manifest. Run `mcp-nib index REPO` to make one."
            )
        return cls._in_cache(checked_root(repo))

    def read(self) -> Manifest | None:
        """Return the manifest as it should be now, or None if nothing says."""
        own = read_manifest(self.manifest_path)
        lender = read_manifest(self.borrowed) if self.borrowed else None
        if lender is not None:
            own = replace(own or lender, selection=lender.selection)
        if own is None:
            return None
        return replace(own, root=self.root, format_version=FORMAT_VERSION, is_ours=True)

    def kept(self, name: str) -> Path:
        """Return where a file of a view is: in this index, or else in the one that it borrows."""
        own = self.folder / name
        return own if own.exists() or self.borrowed is None else self.borrowed.parent / name

    def rules(self, selection: Selection) -> Rules:
        own = [nib_home(), self.folder, *([self.borrowed.parent] if self.borrowed else [])]
        return Rules(self.root, selection, own)

    def lock(self) -> BaseFileLock:
        """Return the lock that writers of this index take in turn."""
        from filelock import FileLock  # A warm start writes nothing, and need not import it.

        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / "write.lock")

    def sign_lock(self) -> None:
        """Say that this process holds the lock, for the sake of those who wait for it."""
        (self.folder / _LOCK_HOLDER).write_text(str(os.getpid()), encoding="ascii")

    def lock_holder(self) -> str:
        """Describe the process that took the lock last."""
        import psutil

        try:
            process = psutil.Process(int((self.folder / _LOCK_HOLDER).read_bytes()))
            is_suspended = process.status() == psutil.STATUS_STOPPED
            name = f"process {process.pid} ({process.name()})"
        except (OSError, ValueError, psutil.Error):
            return "another process"
        return f"{name}, which is suspended: resume it or end it" if is_suspended else name

    def cannot_write(self, cause: Exception) -> NibError:
        return NibError(
            f"Cannot write the index in {self.folder}: {cause}. "
            "Free some space there, or choose another folder with MCP_NIB_HOME or --out."
        )

    def prune_stores(self, keep: str, *, only_idle: bool) -> None:
        """Delete the stores of other versions of mcp-nib, or only those not written lately."""
        for store in self.folder.glob(f"store-{'[0-9a-f]' * 12}"):
            is_idle = time.time() - store.lstat().st_mtime > _IDLE_SECONDS
            if store.name != keep and (is_idle or not only_idle):
                shutil.rmtree(store, ignore_errors=True)

    def relatives(self) -> Iterator[Path]:
        """Yield the manifests of indexes that hold much the same files, the nearest first."""
        if self.borrowed is not None:
            yield self.borrowed
        if (family := _family(self.root)) is None:
            return
        kin = []
        for folder in index_folders():
            found = read_manifest(folder / NAME)
            if found and folder != self.folder and _family(found.root) == family:
                kin.append((not (found.root / ".git").is_dir(), folder / NAME))
        yield from (path for _, path in sorted(kin))


def checked_root(repo: Path | None) -> Path:
    root = default_root() if repo is None else real_path(repo)
    if not os.path.isdir(root):
        problem = "is not a folder" if os.path.exists(root) else "does not exist"
        raise NibError(f"{root} {problem}. Name the folder of a repository.")
    if ".git" in root.parts:
        raise NibError(f"{root} is private to git. Name the work tree instead.")
    return root


def _is_writable(folder: Path) -> bool:
    # The superuser could write anyway, but the mode says what was meant.
    return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & 0o222)


def _family(root: Path) -> tuple[Path, Path] | None:
    """Return what the same folder has in common in all work trees of one repository."""
    if (top := git.work_tree_around(root)) and (git_dir := git.git_dir(top)):
        return git.common_dir(git_dir), root.relative_to(top)
    return None
