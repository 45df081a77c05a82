"""Change events from Linux, read on demand.

Inotify has queued an event by the time a write returns, so an empty queue proves that nothing has
changed.
"""

import errno
import os
import select
from pathlib import Path

from inotify_simple import INotify, flags

# On these, another machine can write without this kernel hearing of it.
_SHARED_FILE_SYSTEMS = (
    *("9p", "afs", "ceph", "cifs", "drvfs", "fakeowner", "fuse", "gpfs", "lustre", "nfs"),
    *("prl_fs", "smb", "vboxsf", "virtiofs", "vmhgfs"),
)
_FOLDER_IS_GONE = (errno.ENOENT, errno.ENOTDIR, errno.EACCES, errno.ENAMETOOLONG)


class InotifyWatcher:
    """Watches folders one by one, on a single descriptor."""

    def __init__(self, root: Path) -> None:
        self._root_prefix = f"{root}/"
        self._mask = int(
            flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB | flags.CREATE | flags.DELETE
            | flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF | flags.DELETE_SELF
            | flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK
        )  # fmt: skip
        self._inotify = INotify()
        self._poll = select.poll()
        self._poll.register(self._inotify.fileno(), select.POLLIN)
        self._prefixes: dict[int, str] = {}

    @staticmethod
    def suits(root: Path) -> bool:
        return not _is_shared(root)

    def watch(self, prefix: str) -> None:
        try:
            folder = self._root_prefix + prefix[:-1]
            self._prefixes[self._inotify.add_watch(folder, self._mask)] = prefix
        except OSError as error:
            if error.errno not in _FOLDER_IS_GONE:
                self.close()
        except ValueError:
            self.close()

    def forget(self, prefix: str) -> None:
        """A watch costs nothing while it is quiet, and goes when its folder does."""

    @property
    def is_alive(self) -> bool:
        return not self._inotify.closed

    def is_quiet(self) -> bool:
        return self.is_alive and not self._poll.poll(0)

    def drain(self) -> set[str]:
        try:
            events = self._inotify.read(timeout=0)
        except (OSError, ValueError):
            self.close()
        if self._inotify.closed:
            return {""}
        changed = set()
        for event in events:
            if event.mask & flags.Q_OVERFLOW:
                changed.add("")
            elif (prefix := self._prefixes.get(event.wd)) is not None:
                changed.add(prefix + event.name if event.name else prefix[:-1])
                if event.mask & flags.IGNORED:
                    del self._prefixes[event.wd]
        return changed

    def close(self) -> None:
        self._inotify.close()


def _is_shared(root: Path) -> bool:
    """Tell whether the root, or anything mounted inside it, is on a shared file system."""
    kinds = {}
    for line in os.fsdecode(Path("/proc/self/mounts").read_bytes()).splitlines():
        _, point, kind, *_ = line.split(" ")
        kinds[Path(point.replace("\\040", " "))] = kind
    holder = next((kinds[each] for each in (root, *root.parents) if each in kinds), "")
    inside = [kind for point, kind in kinds.items() if point.is_relative_to(root)]
    return any(kind.startswith(_SHARED_FILE_SYSTEMS) for kind in (holder, *inside))
