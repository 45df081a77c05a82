"""Finding damage before tantivy reads it: a garbled file could crash it, or mislead it."""

import json
import os
import struct
import zlib
from contextlib import suppress
from pathlib import Path

META = "meta.json"

_SEGMENT_PARTS = ("fast", "fieldnorm", "idx", "pos", "store", "term")
_TRAILER = struct.Struct("<II")
_MAGIC = 1337
_CHUNK = 2**20

Mark = tuple[int, int, int, int]


class DamagedError(Exception):
    """The store's files cannot be trusted."""


def live_files(folder: Path) -> list[str]:
    """Name the segment files of the last commit."""
    names = []
    try:
        for segment in json.loads((folder / META).read_bytes())["segments"]:
            stem = bytes.fromhex(segment["segment_id"].replace("-", "")).hex()
            names += [f"{stem}.{part}" for part in _SEGMENT_PARTS]
            if segment["deletes"]:
                names.append(f"{stem}.{segment['deletes']['opstamp']:d}.del")
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise DamagedError(f"{META} cannot be read: {error}") from error
    return names


def remove_leftovers(folder: Path) -> None:
    """Delete what a killed writer never committed: the next would need the same names for its own.

    The caller holds the index's lock.
    """
    live = set(live_files(folder))
    for path in folder.glob(f"{'[0-9a-f]' * 32}.*"):
        if path.name not in live:
            with suppress(OSError):  # On Windows, a file that an older snapshot still has open.
                path.unlink()


def mark_of(path: str) -> Mark | None:
    """Return what changes when a file is written or replaced, or None if it is missing."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    # On Windows, st_ctime is when the file was made.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def verify(path: str) -> None:
    """Check a segment file against the CRC-32 in its footer, which tantivy does not do itself."""
    try:
        with open(path, "rb") as file:
            end = file.seek(-_TRAILER.size, os.SEEK_END)
            footer_size, magic = _TRAILER.unpack(file.read())
            left = file.seek(end - footer_size)
            expected = json.loads(file.read(footer_size))["crc"]
            file.seek(0)
            crc = 0
            while chunk := file.read(min(left, _CHUNK)):
                crc, left = zlib.crc32(chunk, crc), left - len(chunk)
    except (OSError, ValueError, LookupError, TypeError, struct.error) as error:
        raise DamagedError(f"{path} cannot be read: {error}") from error
    if (magic, crc) != (_MAGIC, expected):
        raise DamagedError(f"{path} does not match its checksum")


def is_engine_failure(error: BaseException) -> bool:
    """Tantivy reports its errors as ValueError, and its panics outside the Exception family."""
    return isinstance(error, ValueError | OSError) or type(error).__name__ == "PanicException"
