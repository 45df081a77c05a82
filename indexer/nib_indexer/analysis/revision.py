"""The files of a git revision, read without checking anything out."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from nib_indexer.base.errors import NibError
from nib_indexer.files.git import read_blobs, run_git, work_tree_around
from nib_indexer.files.spelling import folded
from nib_indexer.files.work_trees import unwatched_files
from nib_indexer.model.source import SourceFile
from nib_indexer.workspace.call import current_call
from nib_indexer.workspace.confinement import printable
from nib_indexer.workspace.parsing.sources import parse_sources

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

_SUBMODULE, _LINK = "160000", "120000"
_BATCH = 200
_SECONDS = 14
"""From the start of the call. The rest is for finding what the changes reach."""


class Revision:
    """Paths are relative to the snapshot's root, which may lie below the top of the work tree."""

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self._snapshot = snapshot
        self._root = snapshot.root
        found = _named(self._root, name)
        self._tree = _tree_of(self._root, name, found)
        self.has_diverged = _has_diverged(self._root, found)
        self.blobs: dict[str, str] = {}
        self.submodules: list[str] = []
        for record in self._list("ls-tree", "-r", "-z", self._tree):
            header, _, path = record.partition("\t")
            mode, _, blob = header.split()
            if mode == _SUBMODULE:
                self.submodules.append(path)
            elif mode != _LINK:
                self.blobs[path] = blob
        self._on_disk = _other_spellings(snapshot, self.blobs)
        for in_git, on_disk in self._on_disk.items():
            self.blobs[on_disk] = self.blobs.pop(in_git)
        self._unwatched = unwatched_files(self._root)

    def is_left_out(self, path: str) -> bool:
        """Whether a file is missing only because the checkout is sparse."""
        return self._unwatched.get(path, False)

    def touched(self) -> list[str]:
        """The tracked files that may differ now. A new time stamp is enough to be listed."""
        listed = self._list("diff-index", "--name-only", "--relative", "-z", self._tree, "--")
        for path, is_sparse in self._unwatched.items():
            if path in self._snapshot or not is_sparse:
                listed.append(path)
        return [self._on_disk.get(path, path) for path in listed]

    def holds(self, path: str, data: bytes) -> bool:
        """Whether the file had exactly this content."""
        blob = self.blobs[path]
        digest = hashlib.new("sha1" if len(blob) == 40 else "sha256", usedforsecurity=False)
        digest.update(b"blob %d\0%b" % (len(data), data))
        return digest.hexdigest() == blob

    def files(self, paths: list[str]) -> Iterator[SourceFile]:
        """Parse these files as they were, in order, for as long as there is time.

        They go through the index's workers, so a parser that stalls cannot take the server along.
        """
        context = current_call.get()
        for start in range(0, len(paths), _BATCH):
            if context is not None and context.elapsed > _SECONDS:
                return
            batch = paths[start : start + _BATCH]
            contents = {path: raw for path, raw in self._read(batch) if raw is not None}
            self._snapshot.prefetch(batch)
            files = {file.path: file for file in parse_sources(contents, self._snapshot.checkpoint)}
            yield from filter(None, map(files.get, batch))

    def _read(self, paths: list[str]) -> Iterable[tuple[str, bytes | None]]:
        try:
            return zip(paths, read_blobs(self._root, [self.blobs[p] for p in paths]), strict=True)
        except NibError:  # Some versions of git stop at a blob that a partial clone lacks.
            return [] if len(paths) == 1 else [each for p in paths for each in self._read([p])]

    def _list(self, *arguments: str) -> list[str]:
        return os.fsdecode(run_git(self._root, *arguments)).split("\0")[:-1]


def _named(root: Path, name: str) -> str:
    """Return the object that a name stands for. As in git, `main...` is where HEAD left main."""
    if work_tree_around(root) is None:
        raise NibError("Could not look: impact compares with git, and this is no git work tree.")
    other, dots, own = (name, "", "") if ":" in name else name.partition("...")
    try:
        found = _verified(root, other or "HEAD")
        if not dots:
            return found
        head = _verified(root, "HEAD")
        is_here = _verified(root, f"{own or 'HEAD'}^{{commit}}") == head
        fork = _merge_base(root, found, head)
    except NibError as error:
        raise _refusal(name, str(error), _advice(root)) from None
    if not is_here:
        raise _refusal(name, "the work tree is what is compared", "Check that branch out first.")
    if not fork:
        raise _refusal(name, "it has no commit in common with HEAD", _advice(root))
    return fork


def _tree_of(root: Path, name: str, found: str) -> str:
    try:
        # A step of its own, since a suffix would become part of a revision such as `:/message`.
        return _verified(root, f"{found}^{{tree}}")
    except NibError as error:
        raise _refusal(name, str(error), _advice(root)) from None


def _has_diverged(root: Path, found: str) -> bool:
    """Whether this is a commit that HEAD does not descend from."""
    with suppress(NibError):
        commit, head = _verified(root, f"{found}^{{commit}}"), _verified(root, "HEAD")
        return commit != head and _merge_base(root, commit, head) != commit
    return False


def _merge_base(root: Path, one: str, other: str) -> str:
    with suppress(NibError):
        return run_git(root, "merge-base", "--end-of-options", one, other).decode().strip()
    return ""


def _refusal(name: str, cause: str, advice: str) -> NibError:
    return NibError(f"Could not compare with `{printable(name[:120])}` ({cause}). {advice}")


def _advice(root: Path) -> str:
    if run_git(root, "rev-parse", "--is-shallow-repository").strip() == b"true":
        return "This is a shallow clone: `git fetch --unshallow` brings its older commits."
    with suppress(NibError):
        _verified(root, "HEAD~1")
        return "Pass one commit, branch or tag that exists, such as HEAD~1."
    return "Pass one commit, branch or tag that exists."


def _other_spellings(snapshot: Snapshot, tracked: Collection[str]) -> dict[str, str]:
    """Map git's names to those on disk, where the file system takes the two for the same."""
    untracked = {folded(path): path for path in snapshot.paths if path not in tracked}
    missing = (path for path in tracked if untracked and path not in snapshot)
    return {
        path: twin
        for path in missing
        if (twin := untracked.get(folded(path)))
        and (normalize("NFC", twin) == path or _is_same_file(snapshot.root, path, twin))
    }


def _is_same_file(root: Path, one: str, other: str) -> bool:
    with suppress(OSError):
        return os.path.samestat(os.lstat(root / one), os.lstat(root / other))
    return False


def _verified(root: Path, name: str) -> str:
    return run_git(root, "rev-parse", "--verify", "--end-of-options", name).decode().strip()
