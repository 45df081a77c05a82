"""Where on this machine the code of a case is."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nib_harness.cases.clones import Clone, start_history
from nib_harness.jsonl import digest
from nib_harness.results import file_name
from nib_indexer.base.errors import NibError


class Origin(NamedTuple):
    """What a row says about its code."""

    case: str
    repo: str = ""
    commit: str = ""
    mined_from: Path | None = None
    snapshot: str | None = None
    """A folder under `--repos` that may hold the code, ready made."""


@dataclass(frozen=True)
class Source:
    """A folder to search as it is or, with `clone`, a commit that is still to be checked out."""

    folder: Path
    commit: str = ""
    clone: Clone | None = None

    def __str__(self) -> str:
        return f"{self.folder} at {self.commit[:12]}" if self.commit else str(self.folder)

    def read(self, path: str) -> bytes | None:
        if self.clone is not None:
            return self.clone.read(self.commit, path)
        try:
            file = (self.folder / path).resolve()
            inside = file.is_relative_to(self.folder) and file.is_file()
            return file.read_bytes() if inside else None
        except (OSError, ValueError, RuntimeError):
            return None

    def paths(self) -> list[str]:
        if self.clone is not None:
            listing = self.clone.text("ls-tree", "-r", "-z", "--name-only", self.commit)
            return listing.split("\0")[:-1]
        files = (path.relative_to(self.folder) for path in self.folder.rglob("*") if path.is_file())
        return [path.as_posix() for path in files if ".git" not in path.parts]

    def laid_out(self, scratch: Path) -> Path:
        """Return a folder with this code. For a clone, one under `scratch` moves to the commit."""
        if self.clone is None:
            return self.folder
        root = scratch.resolve() / digest(self.folder)[:8] / self.folder.name.removesuffix(".git")
        self.clone.check_out(self.commit, root)
        return root

    def copy_to(self, target: Path) -> None:
        """Give `target` this code, as a repository with no history and no link to this one."""
        if self.clone is None:
            without_git = shutil.ignore_patterns(".git")
            shutil.copytree(self.folder, target, symlinks=True, ignore=without_git)
        else:
            self.clone.check_out(self.commit, target)
            shutil.rmtree(target / ".git")
        start_history(target)

    def count_lines(self, path: str) -> int:
        """Count as SWE-Explore does, for which a form feed also ends a line."""
        return len((self.read(path) or b"").decode(errors="replace").splitlines())


def find_source(origin: Origin, repos: Path | None) -> Source:
    """Look under `repos`, or else where the case was mined. Raises `NibError` if it is absent."""
    if repos is None:
        if origin.mined_from is None:
            raise NibError("Its row does not say where the code is. Pass --repos DIR.")
        return _among([origin.mined_from.resolve()], origin)
    repos = repos.resolve()
    for own in _own_folders(origin, repos):
        if own.is_dir():
            return _prepared(own.resolve(), origin.commit)
    if origin.snapshot and not origin.commit:
        raise NibError(f"There is no folder {repos / origin.snapshot}. Put the code there.")
    return _among(list(dict.fromkeys(_candidates(origin, repos))), origin)


def check_unchanged(root: Path, commit: str) -> None:
    """Refuse a work tree that is at another commit than the case's, or has been edited."""
    clone = Clone.at(root)
    if clone is None:
        return
    head = clone.resolve("HEAD") or "no commit"
    if not head.startswith(commit):
        raise NibError(f"{root} is at {head[:12]}, not at {commit[:12]}. Check that commit out.")
    if changed := clone.changed_paths():
        raise NibError(
            f"{root} is not clean ({len(changed)} changed or untracked, such as {changed[0]}). "
            "Commit or remove the changes."
        )


def _own_folders(origin: Origin, repos: Path) -> Iterator[Path]:
    if origin.commit:
        yield from (repos / "repos" / file_name(origin.case), repos / file_name(origin.case))
    # A clone, which several cases may share, is not taken as it is: each gets its own commit.
    yield from (
        each for each in _snapshots(origin, repos) if not (origin.commit and Clone.at(each))
    )


def _snapshots(origin: Origin, repos: Path) -> Iterator[Path]:
    """`--repos` may be the folder `repos` itself, or the one around it."""
    if origin.snapshot:
        yield from (repos / origin.snapshot, repos / origin.snapshot.removeprefix("repos/"))


def _candidates(origin: Origin, repos: Path) -> Iterator[Path]:
    name = origin.repo.rpartition("/")[2]
    if origin.repo:
        for folder in (origin.repo.replace("/", "__"), origin.repo, name, f"{name}.git"):
            yield (repos / folder).resolve()
    yield from _snapshots(origin, repos)
    # Only a commit can prove that `repos` is itself the repository that is meant.
    if origin.commit or not origin.repo or repos.name == name:
        yield repos


def _among(folders: list[Path], origin: Origin) -> Source:
    if not origin.commit:
        if found := next((folder for folder in folders if folder.is_dir()), None):
            return Source(found)
        raise NibError(f"There is no folder {folders[0]}. Put the code there.")
    clones = [clone for folder in folders if (clone := Clone.at(folder))]
    for clone in clones:
        if commit := clone.resolve(origin.commit):
            return Source(clone.folder, commit, clone)
    if clones:
        raise NibError(f"{clones[0].folder} lacks commit {origin.commit[:12]}. Fetch it there.")
    raise NibError(f"There is no clone of {origin.repo or 'the code'} at {folders[0]}. Clone it.")


def _prepared(folder: Path, commit: str) -> Source:
    """A folder that is named after a case is that case's checkout, ready made."""
    check_unchanged(folder, commit)
    return Source(folder, commit)
