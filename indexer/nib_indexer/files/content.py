"""Reading a file safely, and telling cheaply whether it may have changed."""

import os
import stat
import sys
import time
from collections.abc import Callable
from enum import StrEnum
from hashlib import sha256
from operator import attrgetter
from typing import NamedTuple

from nib_indexer.base import limits

UNTRUSTED = 0
"""The stamp of a file so new that another write could leave its timestamps as they are."""

_READ_ONLY = os.O_RDONLY | sum(
    getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY")
)
_SECOND_NS = 10**9
_CLOCK_TICK_NS = 25 * 10**6
_LEADS_AWAY = 0x2000_0000  # The "name surrogate" bit of a reparse tag.
# No program can set ctime back. On Windows, though, it is the time of creation.
_changed_ns: Callable[[os.stat_result], int] = attrgetter(
    "st_mtime_ns" if sys.platform == "win32" else "st_ctime_ns"
)


class Skip(StrEnum):
    """The reasons for skipping a file that come with no detail."""

    BINARY = "binary"
    SYMBOLIC_LINK = "symbolic link"
    NOT_REGULAR = "not a regular file"


class Content(NamedTuple):
    stamp: int
    digest: bytes
    raw: bytes
    skip: str = ""
    """Why there are no bytes, in words that follow "it is skipped:"."""


def stamp_of(status: os.stat_result) -> int:
    """Fold into one number all that a write changes."""
    return hash((status.st_size, status.st_mtime_ns, _changed_ns(status), status.st_ino)) or 1


def trusted_stamp(status: os.stat_result) -> int:
    """Return a stamp that vouches for whatever is read after this call, or `UNTRUSTED`."""
    changed = _changed_ns(status)
    tick = 2 * _SECOND_NS if changed % _SECOND_NS == 0 else _CLOCK_TICK_NS
    return UNTRUSTED if abs(time.time_ns() - changed) < tick else stamp_of(status)


def is_real_folder(status: os.stat_result) -> bool:
    """Windows calls a junction a folder, though it leads elsewhere as a link does."""
    return stat.S_ISDIR(status.st_mode) and not _is_link(status)


def read_content(path: str) -> Content:
    """Read a regular file. A link is never followed, and a pipe or a device never opened."""
    stamp = UNTRUSTED
    try:
        status = os.lstat(path)
        stamp = trusted_stamp(status)
        if skip := _reason_to_skip(path, status):
            return Content(stamp, b"", b"", skip)
        with open(os.open(path, _READ_ONLY), "rb", 0) as file:
            raw = file.readall() or b""
    except OSError as error:
        # Whether a file can be read depends on who asks, and when, so it is tried again.
        return Content(UNTRUSTED, b"", b"", f"unreadable ({error.strerror})")
    return Content(stamp, sha256(raw).digest()[:16], raw)


def read_if_stamped(path: str, stamp: int) -> bytes | None:
    """Return a file's bytes if it still has this stamp, which spares the cost of a digest."""
    try:
        descriptor = os.open(path, _READ_ONLY)
    except OSError:
        return None
    try:
        status = os.fstat(descriptor)
        raw = os.read(descriptor, status.st_size) if stamp_of(status) == stamp else None
        is_whole = raw is not None and len(raw) == status.st_size
        return raw if is_whole and stamp_of(os.fstat(descriptor)) == stamp else None
    except OSError:
        return None
    finally:
        os.close(descriptor)


def _is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or bool(getattr(status, "st_reparse_tag", 0) & _LEADS_AWAY)


def _reason_to_skip(path: str, status: os.stat_result) -> str:
    if _is_link(status):
        return Skip.SYMBOLIC_LINK
    if not stat.S_ISREG(status.st_mode):
        return Skip.NOT_REGULAR
    if status.st_size > limits.most_bytes(path):
        return f"larger than {limits.most_bytes(path) // 2**20} MB"
    return ""


class Sentinel:
    """Notices when any of a few files is written, replaced, created or removed."""

    def __init__(self) -> None:
        self._stamps: dict[str, int | None] = {}

    def add(self, path: str | os.PathLike[str]) -> None:
        """Start to guard a file. Call this before reading it."""
        try:
            self._stamps[os.fspath(path)] = trusted_stamp(os.stat(path))
        except OSError:
            self._stamps[os.fspath(path)] = None

    def tripped(self) -> bool:
        return any(current_stamp(path) != stamp for path, stamp in self._stamps.items())


def current_stamp(path: str) -> int | None:
    """Return a file's stamp, or None if it is missing."""
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return None
