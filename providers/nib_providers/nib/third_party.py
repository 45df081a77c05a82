"""Questions about a name that the repository uses and does not define."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from nib_indexer import TYPE_KINDS, NibError, Step
from nib_providers.nib import address
from nib_providers.nib.reply import Reply, quoted, some

if TYPE_CHECKING:
    from nib_indexer import Analysis, Findings, Node, Relation, Walk

OUTSIDE = ""
"""The node that stands for what a library defines. No file has this path."""


def search(
    analysis: Analysis, reply: Reply, written: str, relation: Relation | None = None
) -> Findings | None:
    """Take the first step along a relation, or else find the uses. None if the name is ours."""
    find, kinds = _question(analysis, relation)
    name = written.strip().strip("`'\"")[: address.MAX_ADDRESS_CHARS]
    try:
        place = address.resolve(analysis, written)
    except NibError:
        if address.starts_with_file(analysis.snapshot, name):
            raise
        found = find(name)
        if not (found.steps or analysis.third_party.uses(name).names.total()):
            raise
    else:
        if _is_meant(analysis, name, place, kinds) or not (found := find(name)).steps:
            return None
        if isinstance(place, address.Folder) and not analysis.snapshot.package_of(place.path):
            reply.footnote(f"for the folder of that name, pass {place.path}.")
    if found.is_partial:
        reply.headnote("partial answer: out of time. Write the name in full.")
    meant = [each for each, _ in (+found.names).most_common()]
    stands_for = f"; it stands for {some(meant)}" if meant not in ([], [name]) else ""
    reply.footnote(f"{quoted(name)} is not defined in this repository{stands_for}.")
    return found


def way_out(analysis: Analysis, walk: Walk, starts: list[Node], to: str, depth: int) -> list[Step]:
    """Return the shortest route to a call of a library, such as `session.commit`."""

    def follow(node: Node) -> list[Step]:
        calls = analysis.third_party.calls_in(node, to)
        leaving = [Step(OUTSIDE, each.reason, call_line=each.line) for each in calls]
        return leaving + analysis.calls.callees(node)

    if route := walk.route(starts, [OUTSIDE], follow, depth):
        line, calls = route[-1].call_line, analysis.third_party.calls_in(route[-2].node, to)
        route[-1] = next(each._replace(call_line=line) for each in calls if each.line == line)
    return route


def note_origin(analysis: Analysis, reply: Reply, name: str) -> None:
    """For a name that has no definition here, say where its imports take it from."""
    if meant := analysis.third_party.imported_as(name):
        reply.footnote(f"it is imported from outside, as {some(meant, 3)}; see references.")


def _question(
    analysis: Analysis, relation: Relation | None
) -> tuple[Callable[[str], Findings], Collection[str] | None]:
    """Return the search, and the kinds of symbol of ours that would go before it. None is all."""
    outside = analysis.third_party
    match relation:
        case "importers":
            return outside.importers, ()
        case "subclasses":
            return outside.subtypes, TYPE_KINDS
        case "overrides":
            return outside.overrides, None
        case "callers":
            return outside.callers, None
        case _:
            return outside.uses, None


def _is_meant(
    analysis: Analysis, name: str, place: address.Place, kinds: Collection[str] | None
) -> bool:
    """A heading, or a folder whose path only ends like it, may be named after a library."""
    snapshot = analysis.snapshot
    match place:
        case address.Named(found) | address.Ambiguous(_, found):
            return any(
                isinstance(each, str)
                or (each.kind != "heading" if kinds is None else each.kind in kinds)
                for each in found
            )
        case address.Folder(path):
            return path == snapshot.relative(name)
        case _:
            return not snapshot.package_of(place.path)
