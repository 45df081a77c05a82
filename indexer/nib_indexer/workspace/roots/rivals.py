"""Noticing that an answer may describe another work tree than the one being edited."""

from __future__ import annotations

import time
from collections.abc import Collection
from pathlib import Path

from nib_indexer.files.content import read_content
from nib_indexer.files.git import work_tree_around
from nib_indexer.files.work_trees import last_edit, last_use, modified
from nib_indexer.workspace.roots.layout import Layout, Project, WorkTree, work_trees_of

_MOST_TREES = 8
_RECENT_SECONDS = 3600


def newer_work_trees(layout: Layout, paths: Collection[str]) -> dict[Path, Path]:
    """Map each served folder to its like in the work tree with the latest edit, if that is another.

    For an answer that shows some `paths`, only a tree that has lately changed one counts.
    """
    shown = [layout.project.folder / path for path in set(paths)]
    projects = [layout.project, *(Project(root, root) for root in layout.others)]
    found = {each.folder: _newer(each, shown) for each in projects if not layout.is_chosen}
    return {folder: newer for folder, newer in found.items() if newer}


def _newer(project: Project, shown: Collection[Path]) -> Path | None:
    trees, root = work_trees_of(project), project.root
    if trees and shown:
        own = [path.relative_to(root) for path in shown if path.is_relative_to(root)]
        trees = [tree for tree in trees if any(_is_newer_in(tree, root, path) for path in own)]
    if not trees or (top := work_tree_around(root)) is None:
        return None
    busiest = sorted(trees, key=lambda tree: -last_use(tree.top))[:_MOST_TREES]
    edited, folder = max((last_edit(tree.top), tree.project.folder) for tree in busiest)
    return folder if edited > last_edit(top) else None


def _is_newer_in(tree: WorkTree, root: Path, path: Path) -> bool:
    ours, theirs = root / path, tree.project.root / path
    since = max(modified(ours), time.time() - _RECENT_SECONDS)
    return (
        modified(theirs) > since
        and read_content(str(theirs)).digest != read_content(str(ours)).digest
    )
