"""Reading a user's clone. Commits are checked out elsewhere; the clone is never written to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nib_indexer.base.errors import NibError
from nib_indexer.files.git import git_dir, run_git

_GIT_SECONDS = 600.0
# They outrank the user's own settings, so that every machine gets the same copy.
_SCRATCH_SETTINGS = """\
[core]
autocrlf = false
[user]
name = mcp-nib
email = mcp-nib@example.invalid
[commit]
gpgSign = false
[gc]
auto = 0
[maintenance]
auto = false
"""


class Diff(NamedTuple):
    """A change as `git apply` takes it, and every path that it touches."""

    text: bytes = b""
    paths: Sequence[str] = ()


@dataclass(frozen=True)
class Clone:
    folder: Path

    @classmethod
    def at(cls, folder: Path) -> Clone | None:
        """Return the clone whose top is `folder`, bare or not; an enclosing one does not count."""
        is_bare = os.path.isfile(folder / "HEAD") and os.path.isdir(folder / "objects")
        return cls(folder) if is_bare or git_dir(folder) else None

    def text(self, *arguments: str) -> str:
        return os.fsdecode(_git(self.folder, *arguments)).removesuffix("\n")

    def resolve(self, revision: str) -> str | None:
        """Return the full id of a commit, or None if this clone does not have it."""
        try:
            return self.text("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except NibError:
            return None

    def time_of(self, commit: str) -> int:
        """Return when a commit was made, in seconds since 1970."""
        return int(self.text("rev-list", "-1", "--timestamp", commit, "--").split()[0])

    def read(self, commit: str, path: str) -> bytes | None:
        try:
            return _git(self.folder, "cat-file", "blob", f"{commit}:{path}")
        except NibError:
            return None

    def changed_paths(self) -> list[str]:
        """List what differs from HEAD in the work tree, untracked files included."""
        listing = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
        entries = _git(self.folder, "status", *listing, "--ignore-submodules=all")
        return [os.fsdecode(entry[3:]) for entry in entries.split(b"\0") if entry]

    def diff(self, before: str, after: str, paths: Iterable[str] = ()) -> Diff:
        return self._diff("diff-tree", "-r", before, after, "--", *paths)

    def stage_all(self) -> Diff:
        """In a scratch repository, add every change, and return them."""
        _git(self.folder, "add", "--all")
        return self._diff("diff-index", "--cached", "HEAD")

    def apply(self, patch: Path, but: Iterable[str]) -> None:
        """In a scratch repository, apply a patch to all its paths but some."""
        excluded = ("--exclude=" + re.sub(r"[*?[\\]", r"\\\g<0>", path) for path in but)
        # Line ends count as space: data sets do not always keep them.
        lenient = ("--ignore-whitespace", "--whitespace=nowarn")
        try:
            _git(self.folder, "apply", *lenient, *excluded, str(patch))
        except NibError as error:
            raise NibError(f"A patch does not apply: {error}") from None

    def _diff(self, command: str, *arguments: str) -> Diff:
        plain = (command, "--no-renames", "--ignore-submodules=all")
        names = self.text(*plain, "--name-only", "-z", *arguments).split("\0")[:-1]
        return Diff(_git(self.folder, *plain, "--patch", "--binary", *arguments), names)

    def check_out(self, commit: str, target: Path) -> None:
        """Make `target` a work tree at `commit`. A second call rewrites only what differs."""
        if not (target / ".git").exists():
            _initialise(target, self.text("rev-parse", "--show-object-format"))
            objects = self.folder / self.text("rev-parse", "--git-path", "objects")
            borrowed = target / ".git/objects/info/alternates"
            borrowed.write_bytes(os.fsencode(objects.resolve()) + b"\n")
        _git(target, "read-tree", "--reset", "-u", commit)
        _git(target, "clean", "-fdxq")
        _git(target, "update-ref", "--no-deref", "HEAD", commit)


def start_history(folder: Path) -> None:
    """Make the files of a scratch folder the only commit of a repository of their own."""
    _initialise(folder, "sha1")
    _git(folder, "add", "--all", "--force")
    _git(folder, "commit", "--quiet", "--allow-empty", "--message", "Initial commit")


def _initialise(folder: Path, hashes: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    _git(folder, "init", "--quiet", "--template=", f"--object-format={hashes}")
    with (folder / ".git/config").open("a", encoding="utf-8") as config:
        config.write(_SCRATCH_SETTINGS)


def _git(folder: Path, *arguments: str) -> bytes:
    return run_git(folder, *arguments, timeout=_GIT_SECONDS)
