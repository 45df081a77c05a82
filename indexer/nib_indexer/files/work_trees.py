"""The work trees of one git repository, and which of them was edited last."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nib_indexer.base.errors import NibError
from nib_indexer.files import git
from nib_indexer.files.home import real_path, refusal

_STATUS_SECONDS = 2.0


def other_work_trees(top: Path) -> list[Path]:
    """List the other work trees of the repository that is checked out at `top`.

    Files in `.git` could name any folder, so a link counts only if both of its ends agree.
    """
    if (own_dir := git.git_dir(top)) is None:
        return []
    common_dir = git.common_dir(own_dir)
    if not os.path.isdir(common_dir / "worktrees"):
        return []
    family = [tree for tree, tree_dir in _claimed(common_dir) if git.git_dir(tree) == tree_dir]
    return [tree for tree in family if tree != top and not refusal(tree)] if top in family else []


def last_edit(top: Path) -> float:
    """Return when a work tree's own work last changed, committed or not; 0 if it has none."""
    times = [_last_commit(top)]
    with suppress(NibError):
        options = "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=all"
        listed = git.run_git(top, "status", *options, timeout=_STATUS_SECONDS)
        paths = (record[3:] for record in os.fsdecode(listed).split("\0")[:-1])
        # With -uall, only another repository or work tree is listed as a folder.
        times += [modified(top / path) for path in paths if not path.endswith("/")]
    return max(times)


def last_use(top: Path) -> float:
    """Return when git last did anything in a work tree. Unlike `last_edit`, this runs nothing."""
    return modified(git.git_dir(top) or top)


def unwatched_files(root: Path) -> dict[str, bool]:
    """Map the files that git does not check for changes to whether it leaves them off the disk."""
    records = os.fsdecode(git.run_git(root, "ls-files", "-v", "-z")).split("\0")[:-1]
    return {each[2:]: each[0] in "Ss" for each in records if each[0] in "Ssh"}


def files_left_out(root: Path) -> int:
    """Count the tracked files that a sparse checkout lacks."""
    top = git.work_tree_around(root)
    if top and (own_dir := git.git_dir(top)) and os.path.exists(own_dir / "info/sparse-checkout"):
        with suppress(NibError):
            sparse = (path for path, is_sparse in unwatched_files(root).items() if is_sparse)
            return sum(not os.path.lexists(f"{root}/{path}") for path in sparse)
    return 0


def _claimed(common_dir: Path) -> Iterator[tuple[Path, Path]]:
    """Yield each work tree that the repository names, with the git folder that it should have."""
    yield common_dir.parent, common_dir
    for tree_dir in sorted(common_dir.glob("worktrees/*")):
        if pointer := git.first_line(tree_dir / "gitdir"):
            yield real_path(tree_dir / pointer).parent, tree_dir


def _last_commit(top: Path) -> float:
    """Git writes this file with each commit, and a new work tree starts without it."""
    with suppress(OSError):
        return ((git.git_dir(top) or top) / "COMMIT_EDITMSG").stat().st_mtime
    return 0


def modified(path: Path) -> float:
    """A file that was deleted left its time on a folder above it."""
    for each in (path, *path.parents):
        with suppress(OSError):
            return each.lstat().st_mtime
    return 0
