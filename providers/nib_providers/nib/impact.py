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
from nib_providers.nib.tests import list_tests, note_ends

if TYPE_CHECKING:
    from nib_indexer import Change, Changes, Snapshot

T = TypeVar("T")

_NAMES_IN_A_NOTE = 20
_LEAST_CHARS = 1400
_CLOSING_CHARS = 150


def impact(
    call: Call,
    base: Annotated[
        str, Field(min_length=1, max_length=500, description="A git revision; main... for a branch")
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
    if changes.has_diverged:
        reply.headnote(
            f"{quoted(base)} is no ancestor of HEAD, so what changed there since shows here, in "
            f"reverse. For this branch's own changes pass {quoted(f'{base.strip()}...')}."
        )
    _note_what_has_no_address(reply, changes)
    if not (changes.present or changes.removed or changes.deleted_files):
        reply.note(f"no changes since {quoted(base)} in the indexed files.")
        return reply.result()
    walk = analysis.walk()
    users, tests = analysis.impact(changes, walk)
    caveats.note_limits(reply, walk)
    caveats.note_servers(reply, call)
    paths = [path_of(each.node) for each in changes.present]
    caveats.note_flaws(reply, snapshot, paths)
    caveats.note_skipped_code(reply, snapshot, paths + changes.deleted_files)
    note_ends(reply, tests)

    def section(title: str, items: Sequence[T], as_hit: Callable[[T], Hit], share: float) -> None:
        reply.note(f"{title}: {len(items) or 'none found'}.")
        with reply.holding_back(int(reply.room * (1 - share))):
            reply.page(items, as_hit, limit, offset)

    # A reply that is longer than the diff saves its reader nothing, unless more was asked for.
    is_brief = limit == DEFAULT_LIMIT and not offset
    spare = reply.room - max(changes.diff_chars - reply.used - _CLOSING_CHARS, _LEAST_CHARS)
    with reply.holding_back(max(spare, 0) if is_brief else 0):
        title = f"changed or added since {quoted(base)}"
        section(title, changes.present, partial(_change_hit, snapshot), 0.4)
        section("uses of what changed", users, partial(step_hit, snapshot), 0.35)
        reply.note(f"tests that reach it: {len(tests.tests) or 'none found'}.")
        list_tests(reply, analysis, tests.tests, limit, offset)
    return reply.result()


def _change_hit(snapshot: Snapshot, change: Change) -> Hit:
    how = f"{change.how} from {change.origin}" if change.origin else change.how
    return node_hit(snapshot, change.node)._replace(remarks=(how,))


def _note_what_has_no_address(reply: Reply, changes: Changes) -> None:
    if changes.deleted_files:
        reply.footnote(f"deleted files: {some(changes.deleted_files, _NAMES_IN_A_NOTE)}.")
    if removed := [f"{each.qualified} (from {each.path})" for each in changes.removed]:
        reply.footnote(f"removed symbols: {some(removed, _NAMES_IN_A_NOTE)}.")
    if changes.not_compared:
        reply.headnote(f"partial answer: could not compare {some(changes.not_compared)}.")
