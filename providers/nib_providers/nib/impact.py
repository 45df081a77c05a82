"""`impact`: what changed since a git revision, who uses it, and which tests reach it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, TypeVar

from pydantic import Field

from nib_indexer import path_of
from nib_providers.core.call import Call
from nib_providers.core.result import Hit, Result
from nib_providers.nib import caveats
from nib_providers.nib.arguments import DEFAULT_LIMIT, Limit, Offset, PathArgument
from nib_providers.nib.hits import node_hit, step_hit
from nib_providers.nib.path_filter import read_filter
from nib_providers.nib.reply import Reply, quoted, some

if TYPE_CHECKING:
    from nib_indexer import Change, Changes, Snapshot

T = TypeVar("T")

_NAMES_IN_A_NOTE = 20


def impact(
    call: Call,
    base: Annotated[
        str, Field(min_length=1, max_length=500, description="A git revision")
    ] = "HEAD",
    path: PathArgument = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Result:
    """After editing, or to review a branch: the symbols changed since a git revision (uncommitted
    and new files too), the code that uses them, and the tests to run.
    """
    analysis, snapshot, reply = call.analysis, call.snapshot, Reply(call)
    within = read_filter(snapshot, path)
    within.explain(reply)
    changes = analysis.changes_since(base.strip(), within.covers)
    _note_what_has_no_address(reply, changes)
    if not (changes.present or changes.removed or changes.deleted_files):
        reply.note(f"no changes since {quoted(base)} in the indexed files.")
        return reply.result()
    _note_top_level_changes(reply, snapshot, changes)
    walk = analysis.walk()
    users, tests = analysis.impact(changes, walk)
    caveats.note_limits(reply, walk)
    caveats.note_servers(reply, call)
    caveats.note_set_ups(reply, analysis, tests)
    paths = [path_of(each.node) for each in changes.present]
    caveats.note_flaws(reply, snapshot, paths)
    caveats.note_skipped_code(reply, snapshot, paths + changes.deleted_files)

    def section(title: str, items: Sequence[T], as_hit: Callable[[T], Hit], later: int) -> None:
        """List one page, leaving their share of the room to the sections that come later."""
        reply.note(f"{title}: {len(items) or 'none found'}.")
        with reply.holding_back(reply.room * later // (later + 1)):
            reply.page(items, as_hit, limit, offset)

    section(
        f"changed or added since {quoted(base)}", changes.present, partial(_change_hit, snapshot), 2
    )
    section("uses of what changed", users, partial(step_hit, snapshot), 1)
    section("tests that reach it", tests, partial(step_hit, snapshot), 0)
    return reply.result()


def _change_hit(snapshot: Snapshot, change: Change) -> Hit:
    return node_hit(snapshot, change.node)._replace(remarks=(change.how,))


def _note_top_level_changes(reply: Reply, snapshot: Snapshot, changes: Changes) -> None:
    nodes = (change.node for change in changes.present)
    if files := [node for node in nodes if isinstance(node, str) and snapshot.language_of(node)]:
        reply.footnote(
            f"imports or top-level code changed in {some(files, 3)}; "
            "related with relation=importers lists what rests on that."
        )


def _note_what_has_no_address(reply: Reply, changes: Changes) -> None:
    if changes.deleted_files:
        reply.footnote(f"deleted files: {some(changes.deleted_files, _NAMES_IN_A_NOTE)}.")
    if removed := [f"{each.qualified} (from {each.path})" for each in changes.removed]:
        reply.footnote(f"removed symbols: {some(removed, _NAMES_IN_A_NOTE)}.")
    if changes.not_compared:
        reply.headnote(f"partial answer: could not compare {some(changes.not_compared)}.")
