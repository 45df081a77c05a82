"""Learning what has changed on disk, at the moment of asking.

Events that a thread delivers may be late, and prove nothing. Each watcher here can vouch that it
has seen every write that ended before it was asked.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from nib_indexer.files.watcher.sweep import SweepWatcher

SWITCH = "MCP_NIB_WATCH"


class Watcher(Protocol):
    """A folder is named by its prefix: its path and a slash, or nothing for the root."""

    @property
    def is_alive(self) -> bool:
        """Once false, the watcher vouches for nothing."""

    def watch(self, prefix: str) -> None:
        """Report changes among a folder's entries from now on."""

    def forget(self, prefix: str) -> None:
        """Changes in this folder need no longer be reported."""

    def is_quiet(self) -> bool:
        """Tell, cheaply, whether it is certain that there is nothing to drain."""

    def drain(self) -> set[str]:
        """Return the paths that changed since the last call; "" stands for everything."""

    def close(self) -> None: ...


def open_watcher(root: Path) -> Watcher:
    """Return the quickest watcher that can be trusted at `root`."""
    if os.environ.get(SWITCH, "").lower() in ("0", "off"):
        return SweepWatcher(root)
    if sys.platform == "linux":
        from nib_indexer.files.watcher.inotify import InotifyWatcher as SystemWatcher
    else:
        from nib_indexer.files.watcher.marker import MarkerWatcher as SystemWatcher
    with suppress(OSError):
        if SystemWatcher.suits(root):
            return SystemWatcher(root)
    return SweepWatcher(root)
