"""Removing cached indexes, and nothing that mcp-nib did not write."""

from __future__ import annotations

import contextlib
import shutil
from pathlib import Path

from nib_indexer import NAME, CachedIndex, read_manifest

# The manifest goes last, so that an interrupted run leaves an index that the next one recognises.
_OUR_FILES = (f"store-{'[0-9a-f]' * 12}", "vectors", "write.lock", "write.pid", f"{NAME}.*", NAME)


def is_removable(index: CachedIndex) -> bool:
    """Another tool's index is not ours to remove, nor is a newer version's."""
    manifest = read_manifest(index.folder / NAME)
    if manifest is None:
        return bool(_our_files(index))
    return manifest.is_ours and not manifest.is_newer


def is_orphan(index: CachedIndex) -> bool:
    """Whether its work tree is known to be gone. One that we may not look at could be there."""
    try:
        return index.root is not None and not index.root.is_dir()
    except OSError:
        return False


def remove(index: CachedIndex) -> None:
    for path in _our_files(index):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # Someone has put a file of their own there.
        index.folder.rmdir()


def _our_files(index: CachedIndex) -> list[Path]:
    return [path for pattern in _OUR_FILES for path in index.folder.glob(pattern)]
