"""The notes that say when an answer may be about the wrong tree, or about part of one."""

from nib_indexer import Layout, files_left_out, newer_work_trees
from nib_providers.core.result import Note, Result


def tree_notes(layout: Layout, result: Result | None) -> list[Note]:
    """`result` is None for a call that failed."""
    paths = [hit.path for hit in result.hits if hit.kind != "text"] if result else []
    notes = [
        f"this is about {served}, but the work tree {newer} has newer edits. "
        "If you work there, pass that folder as `repo`."
        for served, newer in newer_work_trees(layout, paths).items()
    ]
    if not paths and (count := files_left_out(layout.project.root)):
        notes.append(
            f"this sparse checkout lacks {count:,} tracked files, which were not searched."
        )
    return list(map(Note, notes))
