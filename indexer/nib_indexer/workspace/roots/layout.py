"""Which roots a call is answered from."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nib_indexer.base.errors import NibError
from nib_indexer.files.git import work_tree_around
from nib_indexer.files.home import real_path
from nib_indexer.files.work_trees import other_work_trees
from nib_indexer.workspace.confinement import absolute_path, printable

_WRAPPING = " `'\"!{"
_AFTER_THE_PATH = re.compile(r"(?<!^[A-Za-z]):.*|[,}].*", re.DOTALL)


class Project(NamedTuple):
    folder: Path
    """Where its relative paths start."""
    root: Path
    """What is indexed for it: the folder, or the top of its work tree."""


class WorkTree(NamedTuple):
    """Another checkout of a project."""

    top: Path
    project: Project


class Layout(NamedTuple):
    project: Project
    """What is answered from."""
    served: Project
    """The project of which that is a work tree, or else the same."""
    others: tuple[Path, ...]
    """The other roots that are searched."""
    shows_absolute: bool = False
    """Set if relative paths would be taken for those of another tree."""
    is_chosen: bool = False
    """Whether the caller has said which tree is meant."""


def lay_out(
    served: Sequence[Project],
    offered: Sequence[Project],
    repo: str | None,
    addresses: Sequence[str],
) -> Layout:
    """Choose by `repo`, or else by the first address that lies in a tree which is not served."""
    default = served[0]
    if repo:
        project, origin = _named(served, offered, repo)
        return Layout(project, origin, _beside(served, origin), is_chosen=True)
    places = list(_places_in(default.folder, addresses))
    for origin in (*served, *offered) if places else ():
        for tree in work_trees_of(origin):
            if any(_lies_in(place, tree.top, served) for place in places):
                return Layout(tree.project, origin, _beside(served, origin), True, is_chosen=True)
    for origin in offered:
        if any(_lies_in(place, origin.root, served) for place in places):
            return Layout(origin, origin, _beside(served, origin), True, is_chosen=True)
    return Layout(default, default, _beside(served, default))


def _places_in(folder: Path, addresses: Sequence[str]) -> Iterator[Path]:
    """Yield the real path of each address that could leave the folder in which it is typed."""
    for address in addresses:
        path = _AFTER_THE_PATH.sub("", address.lstrip(_WRAPPING)).rstrip(_WRAPPING)
        if "/" in path or "\\" in path:
            with suppress(NibError):
                yield absolute_path(folder, path)


def work_trees_of(project: Project) -> list[WorkTree]:
    """Where only a folder of a repository is served, only that folder of its work trees is."""
    if (top := work_tree_around(project.root)) is None:
        return []
    trees = []
    for other in other_work_trees(top):
        folder, root = (other / each.relative_to(top) for each in project)
        if os.path.isdir(root) and real_path(root) == root:
            trees.append(WorkTree(other, Project(folder if os.path.isdir(folder) else root, root)))
    return trees


def _named(
    served: Sequence[Project], offered: Sequence[Project], repo: str
) -> tuple[Project, Project]:
    choices: dict[Path, tuple[Project, Project]] = {}
    for origin in (*served, *offered):
        for top, project in [(origin.root, origin), *work_trees_of(origin)]:
            whole = Project(project.root, project.root)
            for folder, choice in ((project.folder, project), (project.root, whole), (top, whole)):
                choices.setdefault(folder, (choice, origin))
    with suppress(NibError):
        if found := choices.get(absolute_path(served[0].folder, repo.strip())):
            return found
    raise NibError(
        f"repo {printable(repo[:200])} is not served here. Pass a served repository or one of its "
        f"work trees: {', '.join(map(str, list(choices)[:20]))}."
    )


def _lies_in(place: Path, top: Path, served: Sequence[Project]) -> bool:
    """Work trees may lie inside each other, and then a place is in the innermost."""
    inner = (each.root for each in served if each.root.is_relative_to(top))
    return place.is_relative_to(top) and not any(map(place.is_relative_to, inner))


def _beside(served: Sequence[Project], origin: Project) -> tuple[Path, ...]:
    return tuple(each.root for each in served if each.root != origin.root)
