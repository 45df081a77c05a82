"""Which entries of a folder belong to the file set: git's rules, then the user's selection."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from nib_indexer.files import git
from nib_indexer.files.checkout import GitCheckout, read_patterns
from nib_indexer.files.patterns import Patterns

IGNORE_FILE = ".gitignore"
VERSION_CONTROL_FOLDERS = frozenset({".git", ".hg", ".jj", ".svn"})


@dataclass(frozen=True)
class Selection:
    """The user's changes to git's file set, as patterns in gitignore syntax."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


class Barred(StrEnum):
    """The reasons for leaving a path out that `--include` cannot lift."""

    OTHER_WORK_TREE = "another work tree of this repository"
    VERSION_CONTROL = "private to version control"
    INDEX = "part of an index"


class FolderRules(NamedTuple):
    """The rules in force in one folder. Paths are absolute, since rules may lie above the root,
    and have forward slashes on every system.
    """

    checkout: GitCheckout | None = None
    ignore_files: tuple[tuple[int, Patterns], ...] = ()
    """Innermost first, each with the length of its folder's path and a slash."""
    ignored: str = ""
    """Why the whole folder is ignored, if it is walked only for tracked or included files."""
    excluded: str = ""
    """Why the whole folder is excluded, if it is walked only for included files."""

    def why_ignored(self, path: str, is_folder: bool) -> str:
        if self.ignored:
            return self.ignored
        for offset, patterns in self.ignore_files:
            if found := patterns.match(path[offset:], is_folder):
                return "" if found.negated else f"ignored by a rule in {patterns.source}"
        return ""

    def tracks(self, path: str) -> bool:
        return self.checkout is not None and self.checkout.tracks(path)

    def with_rules(self, folder: str, patterns: Patterns) -> FolderRules:
        if not patterns:
            return self
        return self._replace(ignore_files=((len(folder) + 1, patterns), *self.ignore_files))


class Rules:
    """Judges the entries of one root. It gives the rules to go on with, or a reason not to."""

    def __init__(self, root: Path, selection: Selection, own_folders: Collection[Path]) -> None:
        self._root = root
        self._offset = len(f"{root}/")
        self._include = Patterns(selection.include, "--include")
        self._exclude = Patterns(selection.exclude, "--exclude")
        self._routes = [glob.strip("/").split("/") for glob in selection.include]
        self._own_folders = set(map(Path.as_posix, own_folders))
        self._checkouts: dict[Path, GitCheckout] = {}
        self._has_selection = selection != Selection()

    def outer_scope(self) -> FolderRules:
        """Return the rules that reach the root from above."""
        top = git.work_tree_around(self._root)
        if top is None or top == self._root or not (git_dir := git.git_dir(top)):
            return FolderRules()
        return _descend(self._checkout(top, git_dir, self._root), self._root) or FolderRules()

    def enter(self, outer: FolderRules, folder: str, names: Collection[str]) -> FolderRules | str:
        """Add the rules that a folder itself holds."""
        scope = outer
        if ".git" in names and (git_dir := git.git_dir(Path(folder))):
            if outer.checkout and git.common_dir(git_dir) == outer.checkout.common_dir:
                return Barred.OTHER_WORK_TREE
            scope = _top_scope(self._checkout(Path(folder), git_dir, Path(folder)))
            scope = scope._replace(excluded=outer.excluded)
        if IGNORE_FILE in names:
            ignore_case = scope.checkout is not None and scope.checkout.ignore_case
            scope = scope.with_rules(folder, read_patterns(f"{folder}/{IGNORE_FILE}", ignore_case))
        return scope

    def judge(self, scope: FolderRules, path: str, name: str, is_folder: bool) -> FolderRules | str:
        if name in VERSION_CONTROL_FOLDERS:
            return Barred.VERSION_CONTROL
        if is_folder and path in self._own_folders:
            return Barred.INDEX
        if self._has_selection:
            return self._judge_with_selection(scope, path, is_folder)
        return _judge_as_git(scope, path, is_folder)

    def why_left_out(self, path: str) -> str:
        """Follow a relative path down from the root, and return what stops it, if anything."""
        scope: FolderRules | str = self.outer_scope()
        folder = self._root.as_posix()
        for name in path.split("/"):
            present = [
                each for each in (".git", IGNORE_FILE) if os.path.lexists(f"{folder}/{each}")
            ]
            if isinstance(scope, FolderRules):
                scope = self.enter(scope, folder, present)
            folder = f"{folder}/{name}"
            if isinstance(scope, FolderRules):
                scope = self.judge(scope, folder, name, os.path.isdir(folder))
        if isinstance(scope, Barred):
            return scope
        return scope.replace(f"{self._root.as_posix()}/", "") if isinstance(scope, str) else ""

    def _checkout(self, top: Path, git_dir: Path, folder: Path) -> GitCheckout:
        """Without a watcher every call walks the tree, and must not have to run git as well."""
        known = self._checkouts.get(folder)
        if known is None or known.git_dir != git_dir or known.settings.tripped():
            known = self._checkouts[folder] = GitCheckout(top, git_dir, folder)
        return known

    def _judge_with_selection(
        self, scope: FolderRules, path: str, is_folder: bool
    ) -> FolderRules | str:
        relative = path[self._offset :]
        excluded = scope.excluded
        if (found := self._exclude.match(relative, is_folder)) and not found.negated:
            excluded = f"excluded by --exclude {found.text!r}"
        elif (found := self._include.match(relative, is_folder)) and not found.negated:
            # Rules for all of a folder's content are lifted with it. Others, as for .env, stay.
            lifted = scope.why_ignored(path, is_folder) or scope.why_ignored(f"{path}/\0", False)
            return FolderRules(scope.checkout, () if lifted else scope.ignore_files)
        verdict = excluded or _judge_as_git(scope, path, is_folder)
        if isinstance(verdict, str) and is_folder and self._leads_to_included(relative):
            return scope._replace(excluded=excluded, ignored=scope.why_ignored(path, True))
        return verdict

    def _leads_to_included(self, folder: str) -> bool:
        return any(_passes_through(route, folder.split("/")) for route in self._routes)


def is_ignored_by(top: Path, folder: Path) -> bool:
    """Tell whether the work tree at `top` ignores a folder inside it."""
    if top == folder or not (git_dir := git.git_dir(top)):
        return False
    return _descend(GitCheckout(top, git_dir, folder), folder) is None


def _judge_as_git(scope: FolderRules, path: str, is_folder: bool) -> FolderRules | str:
    if not (reason := scope.why_ignored(path, is_folder)):
        return scope
    return scope._replace(ignored=reason) if scope.tracks(path) else reason


def _top_scope(checkout: GitCheckout) -> FolderRules:
    offset = len(os.path.join(checkout.top, ""))
    return FolderRules(checkout, tuple((offset, rules) for rules in checkout.excludes if rules))


def _descend(checkout: GitCheckout, root: Path) -> FolderRules | None:
    """Gather the rules on the way from a work tree's top down to `root`; None if they ignore it."""
    scope, folder = _top_scope(checkout), checkout.top
    for name in root.relative_to(checkout.top).parts:
        rules = checkout.guarded_patterns(folder / IGNORE_FILE)
        scope, folder = scope.with_rules(folder.as_posix().rstrip("/"), rules), folder / name
        if scope.why_ignored(folder.as_posix(), True):
            return None
    return scope


def _passes_through(route: list[str], names: list[str]) -> bool:
    """Tell whether a pattern names something below a folder. `*.py` and `**/x` name no folder."""
    for depth, (glob, name) in enumerate(zip(route, names, strict=False)):
        if glob == "**":
            return depth > 0
        if not fnmatchcase(name, glob):
            return False
    return len(route) > len(names)
