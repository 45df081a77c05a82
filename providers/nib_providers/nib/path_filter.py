"""The `path` argument: which files a search covers."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import NibError
from nib_providers.nib.reply import quoted, some

if TYPE_CHECKING:
    from nib_indexer import Snapshot


class PathFilter(NamedTuple):
    covers: Callable[[str], bool]
    note: str = ""
    """How the filter was read, where that is not as it was written."""


EVERYWHERE = PathFilter(lambda _: True)


def read_filter(snapshot: Snapshot, written: str | None) -> PathFilter:
    """Read a filter as a file, a folder, the end of a path or a glob, in that order.

    A filter that covers no file is refused, since "no matches" would then be a false answer.
    """
    path = snapshot.relative(written.strip()) if written and written.strip() else ""
    if path in ("", "."):
        return EVERYWHERE
    if path in snapshot or snapshot.paths_under(path):
        return PathFilter(_within([path]))
    if places := files_ending(snapshot, path) + folders_ending(snapshot, path):
        return PathFilter(_within(places), f"path {quoted(path)} was taken as {some(places)}.")
    if any(mark in path for mark in "*?["):
        # Brackets are more often part of a name, as in `app/[id]`, than a set of letters.
        for pattern in dict.fromkeys((path.replace("[", "\\["), path)):
            if any(map(covers := _glob(pattern), snapshot.paths)):
                return PathFilter(covers)
        raise NibError(f"Nothing was searched: no indexed file matches the glob {quoted(path)}.")
    raise NibError(f"Nothing was searched. {snapshot.why_absent(path)}")


def files_ending(snapshot: Snapshot, tail: str) -> list[str]:
    named = snapshot.files_named(tail.rpartition("/")[2])
    return [path for path in named if path.endswith(f"/{tail}")]


def folders_ending(snapshot: Snapshot, tail: str) -> list[str]:
    return sorted(folder for folder in snapshot.folders if folder.endswith(f"/{tail}"))


def _within(places: list[str]) -> Callable[[str], bool]:
    prefixes = tuple(f"{place}/" for place in places)
    return lambda path: f"{path}/".startswith(prefixes)


def _glob(pattern: str) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # slow to import, and most calls have no glob

    try:
        return GitIgnoreSpec.from_lines([pattern]).match_file
    except (ValueError, re.error) as error:
        raise NibError(f"{quoted(pattern)} is not a valid glob. Try src/**/*.py.") from error
