"""One of the user's files: read as it is, edited in memory, and replaced in one step."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from nib_indexer import NibError

BOM = "\ufeff"


class TextFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.changes: list[str] = []
        """What has been done to `text`, for the user to read."""
        self._on_disk = self._read()
        self.existed = self._on_disk is not None
        try:
            stored = (self._on_disk or b"").decode()
        except UnicodeError:
            raise self.refusal("cannot be parsed: it is not UTF-8") from None
        self._bom = BOM if stored.startswith(BOM) else ""
        self._newline = "\r\n" if 0 < stored.count("\n") == stored.count("\r\n") else "\n"
        self.text = stored.removeprefix(BOM).replace(self._newline, "\n")

    def save(self) -> None:
        """Replace the file, or the one that it links to, keeping its owner and permissions."""
        if self._read() != self._on_disk:
            raise NibError(f"{self.path} changed just now, so it was left alone. Run this again.")
        target = self.path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
        try:
            with open(descriptor, "wb") as stream:
                stream.write((self._bom + self.text.replace("\n", self._newline)).encode())
                stream.flush()
                os.fsync(descriptor)
            if self.existed:
                _copy_access(target, draft)
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)

    def refusal(self, problem: str) -> NibError:
        return NibError(f"{self.path} {problem}. It was left as it is: mend it and try again.")

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self.refusal(f"cannot be read: {error.strerror}") from None


def check_inside(project: Path | None, path: Path) -> None:
    if project and not path.resolve().is_relative_to(project.resolve()):
        raise NibError(f"{path} is a link out of the project. Remove it and try again.")


def check_writable(files: Iterable[TextFile]) -> None:
    """Replacing a file needs no right to write it, but its mode says what its owner wants."""
    for file in files:
        if file.existed and not os.access(file.path, os.W_OK):
            raise NibError(f"{file.path} is read-only. Make it writable and try again.")


def yet_to_create(paths: Iterable[Path]) -> list[str]:
    """List the files and folders that saving these paths would make."""
    steps = {each for path in paths for each in (path, *path.parents)}
    return sorted(str(each) for each in steps if not os.path.lexists(each))


def save_or_delete(files: Iterable[TextFile], created: list[str]) -> None:
    """Save files, but remove those that we created and have emptied, and likewise folders."""
    for file in files:
        if file.path in map(Path, created) and not file.text.strip():
            file.path.unlink()
        else:
            file.save()
    for path in sorted(created, reverse=True):
        with contextlib.suppress(OSError):  # It is a file, or has been put to other use.
            os.rmdir(path)


def _copy_access(source: Path, draft: str) -> None:
    status = source.stat()
    os.chmod(draft, status.st_mode)
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):
            os.chown(draft, status.st_uid, status.st_gid)
