"""The commits of a clone, and what each one changed."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nib_harness.cases.clones import Clone
from nib_harness.cases.gold import FileChange
from nib_harness.mine.rejection import Reason, Rejected
from nib_indexer.base.errors import NibError
from nib_indexer.files.git import work_tree_around

_FORMAT = ("-z", "--no-notes", "--encoding=UTF-8", "--format=%H%n%P%n%an%n%B")
_REGULAR_FILE = "100"


class Commit(NamedTuple):
    id: str
    parents: list[str]
    author: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class Edit(NamedTuple):
    """A file's path before and after a commit; None on the side where it does not exist."""

    old: str | None
    new: str | None

    @property
    def path(self) -> str:
        return self.old or self.new or ""


class History:
    def __init__(self, repo: Path, revision: str) -> None:
        self.clone = _open(repo.resolve())
        try:
            self.commits = self._log("--topo-order", "--end-of-options", revision)
            mainline = self.clone.text(
                "rev-list", "--first-parent", "--end-of-options", revision, "--"
            )
        except NibError as error:
            raise NibError(
                f"Cannot list the commits of {revision!r} in {repo} ({error})."
            ) from None
        self.mainline = set(mainline.split())

    def merged_by(self, merge: Commit) -> list[Commit]:
        """Return the commits that a merge brings in, oldest first."""
        first, *others = merge.parents
        return self._log("--reverse", "--topo-order", *others, f"^{first}")

    def edits(self, commit: Commit) -> list[Edit]:
        """Compare with the first parent. Links and submodules are left out."""
        try:
            listing = self.clone.text("diff-tree", "-r", "-z", "-M", commit.parents[0], commit.id)
        except NibError as error:
            raise Rejected(Reason.MISSING_OBJECTS, str(error)) from None
        return list(_edits(iter(listing.split("\0")[:-1])))

    def change(self, commit: Commit, edit: Edit) -> FileChange:
        before = self.clone.read(commit.parents[0], edit.old) if edit.old else b""
        after = self.clone.read(commit.id, edit.new) if edit.new else b""
        if before is None or after is None:
            raise Rejected(Reason.MISSING_OBJECTS, edit.path)
        return FileChange(edit.path, before, after)

    def had_word(self, commit: Commit, word: str) -> bool:
        """Whether any file had this word before the commit."""
        try:
            self.clone.text(
                "grep", "--quiet", "-I", "-w", "-F", "-e", word, commit.parents[0], "--"
            )
        except NibError:
            return False
        return True

    def _log(self, *arguments: str) -> list[Commit]:
        log = os.fsencode(self.clone.text("log", *_FORMAT, *arguments, "--"))
        entries = (each.split("\n", 3) for each in log.decode(errors="replace").split("\0") if each)
        return [Commit(id, parents.split(), *rest) for id, parents, *rest in entries]


def _open(repo: Path) -> Clone:
    clone = Clone.at(repo)
    if clone is None:
        top = work_tree_around(repo)
        advice = f"Name its top folder, {top}." if top else "Tasks come from history: name a clone."
        raise NibError(f"{repo} is not a git repository. {advice}")
    if clone.text("rev-parse", "--is-shallow-repository") == "true":
        raise NibError(
            f"{repo} is a shallow clone, so its history is incomplete. "
            "Run `git fetch --unshallow` there, and try again."
        )
    return clone


def _edits(fields: Iterator[str]) -> Iterator[Edit]:
    """Read git's raw format: modes, ids and status, then a path, or two for a rename."""
    for header in fields:
        old_mode, new_mode, _, _, status = header.removeprefix(":").split()
        old = next(fields)
        new = next(fields) if status.startswith("R") else old
        edit = Edit(
            old if old_mode.startswith(_REGULAR_FILE) else None,
            new if new_mode.startswith(_REGULAR_FILE) else None,
        )
        if edit.path:
            yield edit
