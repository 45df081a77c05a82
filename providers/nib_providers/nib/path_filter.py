"""The `path` argument: which files a search covers."""

from __future__ import annotations

import os
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import NibError, everywhere, expand_braces, glob_matcher, inside_root
from nib_providers.nib.reply import Reply, quoted, some

if TYPE_CHECKING:
    from nib_indexer import Covers, View


class PathFilter(NamedTuple):
    covers: Covers
    notes: tuple[str, ...] = ()
    """How the filter was read, where that is not as it was written."""

    def explain(self, reply: Reply) -> None:
        for note in self.notes:
            reply.footnote(note)


EVERYWHERE = PathFilter(everywhere)


def read_filter(snapshot: View, written: str | None) -> PathFilter:
    """Read a filter: one term, or several in braces. A term with a leading `!` takes files away.

    A filter that covers no file is refused, since "no matches" would then be a false answer.
    """
    written = (written or "").strip()
    if not written:
        return EVERYWHERE
    # The same filter again, so that a later page finds the search that an earlier one began.
    return snapshot.cached(("path filter", written), lambda: _read_filter(snapshot, written))


def _read_filter(snapshot: View, written: str) -> PathFilter:
    # Braces and `!` may be part of a name, as in a project template.
    if whole := _read_term(snapshot, written):
        return whole
    terms = {
        term: _read_term(snapshot, term.removeprefix("!"), is_taken=not term.startswith("!"))
        for term in expand_braces(written)
    }
    found = _combined(terms)
    if any(map(found.covers, snapshot.paths)):
        return found
    path = snapshot.relative(written)
    if len(terms) > 1 or written.startswith("!") or _is_glob(path):
        raise NibError(f"Nothing was searched: no indexed file matches the glob {quoted(path)}.")
    raise NibError(f"Nothing was searched. {snapshot.why_absent(path)}")


def files_ending(snapshot: View, tail: str) -> list[str]:
    named = snapshot.files_named(tail.rpartition("/")[2])
    return [path for path in named if path.endswith(f"/{tail}")]


def folders_ending(snapshot: View, tail: str) -> list[str]:
    return sorted(folder for folder in snapshot.folders if folder.endswith(f"/{tail}"))


def _read_term(snapshot: View, term: str, *, is_taken: bool = True) -> PathFilter | None:
    """Read a path of the repository, or else one that starts with an installed package's name."""
    path = snapshot.relative(term) if term else ""
    for place in chain([path], snapshot.dependencies.places(term)):
        if is_taken:
            snapshot.include(place)
        if found := _read_path(snapshot, place):
            note = f"path {quoted(term)} was taken as {place}."
            return found if place == path else found._replace(notes=(note,))
    return None


def _read_path(snapshot: View, path: str) -> PathFilter | None:
    """Read a file, a folder, the end of a path or a glob, in that order. None if none is there."""
    if path in ("", "."):
        return EVERYWHERE
    if path in snapshot or snapshot.paths_under(path):
        return PathFilter(_within([path]))
    endings = files_ending(snapshot, path) + folders_ending(snapshot, path)
    if places := [each for each in endings if not snapshot.package_of(each)]:
        return PathFilter(_within(places), (f"path {quoted(path)} was taken as {some(places)}.",))
    # Brackets are more often part of a name, as in `app/[id]`, than a set of letters.
    globs = dict.fromkeys((path.replace("[", "\\["), path)) if _is_glob(path) else ()
    matchers = (covers for covers in map(_in_any_root, globs) if any(map(covers, snapshot.paths)))
    return next(map(PathFilter, matchers), None)


def _in_any_root(glob: str) -> Covers:
    matches = glob_matcher(glob)
    if os.path.isabs(glob):
        return lambda path: os.path.isabs(path) and matches(path.lstrip("/"))
    return lambda path: matches(inside_root(path))


def _combined(terms: dict[str, PathFilter | None]) -> PathFilter:
    found = {term: each for term, each in terms.items() if each}
    taken = [each.covers for term, each in found.items() if not term.startswith("!")]
    left_out = [each.covers for term, each in found.items() if term.startswith("!")]
    takes_all = all(term.startswith("!") for term in terms)

    def covers(path: str) -> bool:
        is_taken = takes_all or any(each(path) for each in taken)
        return is_taken and not any(each(path) for each in left_out)

    notes = [note for each in found.values() for note in each.notes]
    if idle := [quoted(term.removeprefix("!")) for term in terms if term not in found]:
        notes.append(f"no indexed file matches {some(idle)}.")
    return PathFilter(covers, tuple(notes))


def _within(places: list[str]) -> Covers:
    prefixes = tuple(f"{place}/" for place in places)
    return lambda path: f"{path}/".startswith(prefixes)


def _is_glob(path: str) -> bool:
    return any(mark in path for mark in "*?[")
