"""A unified diff, applied in memory to the files that it is about."""

from __future__ import annotations

import codecs
import os

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchedFile, PatchSet

from nib_harness.cases.clones import Diff
from nib_harness.cases.gold import FileChange, Reader
from nib_harness.scoring import normal_path
from nib_indexer.base.errors import NibError

_NO_FILE = "/dev/null"


class Patch:
    def __init__(self, text: str) -> None:
        self._text = text
        try:
            self._files = {_path(file): file for file in PatchSet(text)}
        except UnidiffParseError as error:
            raise NibError(f"the patch cannot be read ({str(error).strip()[:200]})") from None
        if not self._files:
            raise NibError("the patch changes no file")

    @property
    def paths(self) -> list[str]:
        """The files as they are named before the change; a new file as it is named after."""
        return list(self._files)

    def diff(self) -> Diff:
        renamed = (_named(file.target_file) for file in self._files.values() if file.is_rename)
        ended = self._text if self._text.endswith("\n") else f"{self._text}\n"
        return Diff(ended.encode(errors="replace"), [*self.paths, *renamed])

    def apply(self, read: Reader) -> list[FileChange]:
        changes = []
        for path, file in self._files.items():
            before = b"" if file.source_file == _NO_FILE else read(path)
            if before is None:
                raise NibError(f"The patch changes {path}, which its base commit does not have.")
            changes.append(FileChange(path, *_both_sides(path, before, file)))
        return changes


def _path(file: PatchedFile) -> str:
    return _named(file.target_file if file.source_file == _NO_FILE else file.source_file)


def _named(name: str) -> str:
    if name.startswith('"'):  # Git writes unusual bytes as octal escapes.
        name = os.fsdecode(codecs.escape_decode(name.strip('"').encode())[0])
    path = normal_path(name[2:] if name.startswith(("a/", "b/")) else name)
    if path is None:
        raise NibError(f"the patch names {name!r}, which is outside the repository")
    return path


def _both_sides(path: str, before: bytes, hunks: PatchedFile) -> tuple[bytes, bytes]:
    """Line ends are left out of the comparison: data sets do not always keep them."""
    old = [line.rstrip(b"\r") for line in before.split(b"\n")]
    new: list[bytes] = []
    copied = 0
    for hunk in hunks:
        removed, added = _side(hunk, "-"), _side(hunk, "+")
        stated = hunk.source_start - 1 if removed else hunk.source_start
        nearest_first = sorted(range(copied, len(old) + 1), key=lambda at: abs(at - stated))
        start = next((at for at in nearest_first if old[at : at + len(removed)] == removed), None)
        if start is None:
            raise NibError(f"The patch does not fit {path} at line {hunk.source_start}.")
        new += old[copied:start] + added
        copied = start + len(removed)
    return b"\n".join(old), b"\n".join(new + old[copied:])


def _side(hunk: Hunk, sign: str) -> list[bytes]:
    lines = (line.value for line in hunk if line.line_type in (" ", sign))
    return [line.rstrip("\r\n").encode(errors="replace") for line in lines]
