"""From the diff that a model wrote to one that `git apply` takes."""

from __future__ import annotations

import codecs
import difflib
import io
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from nib_indexer import NibError, run_git

_NO_FILE = "/dev/null"
_FILE_HEADER = re.compile(r"^--- (.+)\n\+\+\+ (.+)\n(?=@@)", re.MULTILINE)
_GIT_HEADER = re.compile(r"^diff --git .*\n(?:(?:index|new file|deleted file) .*\n)*", re.MULTILINE)
_REFUSED = {
    "renames or copies a file": r"^(rename|copy) (from|to) ",
    "is binary": r"^(GIT binary patch|Binary files )|\x00",
    "holds a link or a submodule": r"^(new file mode|deleted file mode|index \S+) 1[26]0000$",
    "changes a file's mode": r"^(old|new) mode ",
}


class PatchError(NibError):
    """The diff is refused, or does not apply. The message is written for the model."""


class FileChange(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None
    """None where there is no file."""

    @property
    def only_adds(self) -> bool:
        """Whether every line that was there still is, in the same order."""
        remaining = iter(_lines(self.after))
        return self.after is not None and all(line in remaining for line in _lines(self.before))

    def diff(self) -> Iterator[bytes]:
        """Without git's own headers, a path is taken from where `git apply` runs."""
        name = self.path + ("\t" if " " in self.path else "")
        old = _NO_FILE if self.before is None else f"a/{name}"
        new = _NO_FILE if self.after is None else f"b/{name}"
        contents = _lines(self.before), _lines(self.after)
        for line in difflib.diff_bytes(difflib.unified_diff, *contents, old.encode(), new.encode()):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


@dataclass(frozen=True)
class Patch:
    changes: Sequence[FileChange]

    @property
    def text(self) -> str:
        return b"".join(line for change in self.changes for line in change.diff()).decode()

    def write_to(self, root: Path) -> None:
        for path, _, after in self.changes:
            _put(root / path, after)


def read_patch(diff: str, root: Path, was_read: Callable[[str], bool]) -> Patch:
    """Check a model's diff against the files under `root`, which stay as they are."""
    changes: dict[str, FileChange] = {}
    for old, new, hunks in _sections(diff):
        path = _checked_path(old, new, root)
        if path not in changes:
            before = _content(root, path, was_read)
            changes[path] = FileChange(path, before, before)
        try:
            after = _applied(changes[path].after, old, new, hunks, path)
        except OSError as error:
            raise PatchError(f"{path} cannot be written: {error.strerror}") from None
        changes[path] = changes[path]._replace(after=after)
    patch = Patch([change for change in changes.values() if change.before != change.after])
    if not patch.changes:
        raise PatchError("it changes nothing")
    try:
        _git_apply(root, patch.text, "--check")
    except UnicodeDecodeError:
        raise PatchError("it changes lines that are not UTF-8") from None
    return patch


def _sections(diff: str) -> Iterator[tuple[str | None, str | None, str]]:
    """Yield each file's old name, new name and hunks. Git sees nothing else of the model's."""
    diff = diff.replace("\r\n", "\n").strip("\n") + "\n"
    for fault, pattern in _REFUSED.items():
        if re.search(pattern, diff, re.MULTILINE):
            raise PatchError(f"it {fault}, which is not allowed")
    if not all(_FILE_HEADER.match(diff, header.end()) for header in _GIT_HEADER.finditer(diff)):
        raise PatchError("a file in it has no hunk; even a new file needs a line")
    _, *parts = _FILE_HEADER.split(_GIT_HEADER.sub("", diff))
    if not parts:
        raise PatchError("it is no unified diff: `--- a/path`, `+++ b/path`, then `@@` hunks")
    for old, new, hunks in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        # Git would take a stray line for the end of the diff, and drop the rest without a word.
        if stray := re.search(r"^[^-+ @\\\n].*", hunks, re.MULTILINE):
            raise PatchError(f"its line {stray[0][:80]!r} starts with no space, `+` or `-`")
        yield _name(old, "a/"), _name(new, "b/"), hunks.rstrip("\n") + "\n"


def _name(header: str, prefix: str) -> str | None:
    name = header.partition("\t")[0].strip().strip('"')
    return None if name == _NO_FILE else name.removeprefix(prefix)


def _checked_path(old: str | None, new: str | None, root: Path) -> str:
    if old and new and old != new:
        raise PatchError(f"it renames {old} to {new}, which is not allowed")
    path = PurePosixPath(old or new or "")
    is_plain = str(path).isprintable() and "\\" not in str(path) and path.parts
    if not is_plain or path.is_absolute() or {"..", ".git"} & {*map(str.lower, path.parts)}:
        raise PatchError(f"{str(path)!r} is not a path inside the repository")
    if any(os.path.isfile(root / folder) for folder in path.parents):
        raise PatchError(f"{path} takes a file for a folder")
    if Path(os.path.realpath(root / path)) != root / path:
        raise PatchError(f"{path} is a link or lies behind one, which is not allowed")
    return str(path)


def _content(root: Path, path: str, was_read: Callable[[str], bool]) -> bytes | None:
    if not os.path.lexists(root / path):
        return None
    if not was_read(path):
        raise PatchError(f"it changes {path}, which was not read")
    return (root / path).read_bytes()


def _applied(
    content: bytes | None, old: str | None, new: str | None, hunks: str, path: str
) -> bytes | None:
    """Apply hunks to a file as the model saw it: with LF line ends and no byte order mark."""
    if (content is None) != (old is None):
        raise PatchError(f"there is no file {path}" if old else f"{path} exists already")
    mark = codecs.BOM_UTF8 if content and content.startswith(codecs.BOM_UTF8) else b""
    line_end = b"\r\n" if content and 0 < content.count(b"\r\n") == content.count(b"\n") else b"\n"
    header = f"--- {f'a/{path}' if old else _NO_FILE}\t\n+++ {f'b/{path}' if new else _NO_FILE}\t\n"
    with tempfile.TemporaryDirectory(prefix="mcp-nib-") as folder:
        file = Path(folder, path)
        _put(file, content and content.removeprefix(mark).replace(line_end, b"\n"))
        # Models miscount a hunk's lines and skimp on context. The lines themselves must match.
        _git_apply(Path(folder), header + hunks, "--recount", "--unidiff-zero")
        return mark + file.read_bytes().replace(b"\n", line_end) if file.exists() else None


def _git_apply(folder: Path, diff: str, *options: str) -> None:
    with tempfile.TemporaryDirectory(prefix="mcp-nib-") as holder:
        file = Path(holder, "change.diff")
        file.write_bytes(diff.encode(errors="replace"))
        try:
            run_git(folder, "apply", "--whitespace=nowarn", *options, str(file))
        except NibError as error:
            raise PatchError(str(error).rstrip(".")) from None


def _put(file: Path, content: bytes | None) -> None:
    if content is None:
        file.unlink(missing_ok=True)
    else:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def _lines(content: bytes | None) -> list[bytes]:
    """Split as git does, at LF alone."""
    return io.BytesIO(content or b"").readlines()
