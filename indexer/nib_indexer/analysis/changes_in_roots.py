"""The changes of every served repository, each compared with its own revision of that name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nib_indexer.analysis.changes import Changes, changes_since
from nib_indexer.base.errors import NibError
from nib_indexer.files.git import work_tree_around

if TYPE_CHECKING:
    from nib_indexer.analysis.steps import Covers
    from nib_indexer.workspace.roots.mount import Mount
    from nib_indexer.workspace.roots.view import View


def changes_in_roots(view: View, base: str, covers: Covers) -> Changes:
    mounts = [
        mount
        for mount in view.mounts
        if not view.package_of(mount.folder)
        and work_tree_around(mount.snapshot.root)
        and any(map(covers, map(mount.name, mount.snapshot.paths)))
    ] or view.mounts[:1]
    changes, failures = Changes(), []
    for mount in mounts:
        try:
            _add(changes, mount, base, covers)
        except NibError as error:
            failures.append(error)
            changes.not_compared.append(str(mount.snapshot.root))
    if len(failures) == len(mounts):
        raise failures[0]
    return changes


def _add(changes: Changes, mount: Mount, base: str, covers: Covers) -> None:
    own = changes_since(mount.snapshot, base, lambda path: covers(mount.name(path)))
    for change in own.present:
        node = change.node
        named = mount.name(node) if isinstance(node, str) else mount.symbol(node)
        changes.present.append(
            change._replace(node=named, origin=change.origin and mount.name(change.origin))
        )
    changes.removed += map(mount.symbol, own.removed)
    changes.deleted_files += mount.names(own.deleted_files)
    changes.rebound |= {mount.name(path): names for path, names in own.rebound.items()}
    changes.has_diverged |= own.has_diverged
    changes.diff_chars += own.diff_chars
    changes.not_compared += mount.names(own.not_compared)
