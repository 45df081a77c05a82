"""Change events from macOS and Windows, which arrive late but in order.

So a marker file is written, in `.git` where no user sees it. Once its event is in, so is that of
every earlier write. Both systems drop events in a burst, so they only say whether to sweep.
"""

import os
import time
from pathlib import Path
from uuid import uuid4

import psutil
from watchfiles._rust_notify import RustNotify

from nib_indexer.files.watcher.sweep import SweepWatcher

_MARKER = "mcp-nib-marker-"
_LOCAL_FILE_SYSTEMS = ("apfs", "hfs", "ntfs", "refs")
_PATIENCE_SECONDS = 1.0


class MarkerWatcher(SweepWatcher):
    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._git_dir = root / ".git"
        self._must_sweep = False
        self._has_worked = False
        # Unlike `watchfiles.watch`, this starts at once, and keeps events until they are asked for.
        self._events = RustNotify([str(root)], False, False, 0, True, False)

    @staticmethod
    def suits(root: Path) -> bool:
        """Events come in order only from one tree, and only about this machine's writes."""
        git_dir = root / ".git"
        return git_dir.is_dir() and git_dir.resolve() == git_dir and _is_local(root)

    def is_quiet(self) -> bool:
        if self.is_alive and not self._must_sweep:
            self._catch_up()
        return self.is_alive and not self._must_sweep

    def drain(self) -> set[str]:
        if self.is_quiet():
            return set()
        if self.is_alive:
            self._catch_up()  # Else the events of what this sweep finds would call for another.
        self._must_sweep = False
        return super().drain()

    def close(self) -> None:
        self.is_alive = False
        self._events.close()

    def _catch_up(self) -> None:
        marker = self._git_dir / f"{_MARKER}{uuid4().hex}"
        try:
            marker.touch()
            try:
                self._wait_for(str(marker))
            finally:
                marker.unlink()
        except (OSError, RuntimeError):
            self.close()

    def _wait_for(self, marker: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            batch = self._events.watch(1, 1, 1, None)
            paths = {path for _, path in batch} if isinstance(batch, set) else set()
            self._must_sweep |= not all(map(self._is_own, paths))
            if marker in paths:
                self._has_worked = True
                return
        self._must_sweep = True
        if not self._has_worked:  # Wine, for one, reports nothing below the root.
            self.close()

    def _is_own(self, path: str) -> bool:
        """Whether a marker, ours or another server's, explains an event."""
        return os.path.basename(path).startswith(_MARKER) or path == str(self._git_dir)


def _is_local(root: Path) -> bool:
    mounts = {Path(each.mountpoint): each for each in psutil.disk_partitions(all=True)}
    mount = next((mounts[each] for each in (root, *root.parents) if each in mounts), None)
    if mount is None or "remote" in mount.opts:
        return False
    return mount.fstype.lower() in _LOCAL_FILE_SYSTEMS
