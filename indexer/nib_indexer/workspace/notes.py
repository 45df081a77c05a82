"""What a partial answer says of itself."""

from __future__ import annotations

from collections.abc import Collection
from heapq import nsmallest
from typing import TYPE_CHECKING

from nib_indexer.workspace.confinement import printable

if TYPE_CHECKING:
    from nib_indexer.store.location import IndexLocation
    from nib_indexer.workspace.update.tracker import State
    from nib_indexer.workspace.update.writer import Writer

_NAMED = 3
_INCOMPLETE = "so this answer may be incomplete."


def restless(paths: Collection[str]) -> str:
    return f"Files keep changing: {_pending(paths)}, {_INCOMPLETE} Ask again shortly."


def still_indexing(state: State, writer: Writer, location: IndexLocation) -> str:
    if not state.backlog:
        return f"Still indexing: recent changes are pending, {_INCOMPLETE} Ask again shortly."
    if writer.is_locked_out:
        outlook = f"The index is being written by {location.lock_holder()}."
    else:
        outlook = f"About {_duration(writer.seconds_left(state))} left."
    return f"Still indexing: {_pending(state.backlog.files)}, {_INCOMPLETE} {outlook}"


def _pending(paths: Collection[str]) -> str:
    names = ", ".join(map(printable, nsmallest(_NAMED, paths)))
    files = "1 file is" if len(paths) == 1 else f"{len(paths):,} files are"
    return f"{files} pending ({names}{', ...' if len(paths) > _NAMED else ''})"


def _duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} minutes"
