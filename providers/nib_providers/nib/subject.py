"""What `references` and `related` are asked about: an address narrowed to symbols or files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nib_indexer import NibError
from nib_providers.nib import address, caveats
from nib_providers.nib.reply import Reply, quoted

if TYPE_CHECKING:
    from nib_indexer import Analysis, Node, Snapshot


def subject_of(
    analysis: Analysis,
    reply: Reply,
    written: str,
    *,
    of_methods: bool = False,
    of_handlers: bool = False,
) -> list[Node]:
    """The nodes of an address. If it is ambiguous there are none, and `reply` says why.

    `of_methods` is for a question that a field of the same name cannot be meant by, and
    `of_handlers` for one that can be asked of a route's handler that has no name.
    """
    snapshot, place = analysis.snapshot, address.resolve(analysis, written)
    match place:
        case address.Named(symbols) if analysis.are_unrelated(symbols):
            if not analysis.are_unrelated(outer := analysis.outermost(symbols)):
                return list(outer)
            if of_methods:
                return [each for each in symbols if each.kind != "field"] or list(symbols)
            address.Ambiguous(written, symbols).explain(snapshot, reply)
            return []
        case address.Named(symbols):
            return list(symbols)
        case address.Lines() if of_handlers and (handlers := _unnamed_handlers(analysis, place)):
            return handlers[:1]
        case address.Lines(path):
            return _at_lines(snapshot, reply, place) or _whole_file(snapshot, path)
        case address.File(path):
            return _whole_file(snapshot, path)
        case address.Folder(path):
            if code := [each for each in snapshot.paths_under(path) if snapshot.language_of(each)]:
                return list(code)
            raise NibError(f"Could not look: {quoted(written)} has no file of a known language.")
        case address.Ambiguous():
            place.explain(snapshot, reply)
            return []


def _unnamed_handlers(analysis: Analysis, lines: address.Lines) -> list[Node]:
    handlers = map(analysis.routes.handler_of, analysis.routes.unnamed_in(lines.path))
    return [e for e in handlers if address.Lines(e.path, e.start_line, e.end_line) == lines]


def _at_lines(snapshot: Snapshot, reply: Reply, lines: address.Lines) -> list[Node]:
    spans = [(each.start_line, each.end_line) for each in snapshot.facts(lines.path).symbols]
    exact = spans.count((lines.first, lines.last))
    # A `file` hit has this range, and so may the file's only symbol.
    if not exact and lines.first == 1 and lines.last == len(snapshot.file(lines.path).lines):
        return []
    found = address.symbols_at(snapshot, lines)
    if not found:
        reply.footnote(f"no symbol encloses line {lines.first}, so this is about the whole file.")
    elif lines.first not in (found[0].start_line, found[0].line):
        reply.footnote(f"this is about {found[0].qualified}, which encloses line {lines.first}.")
    elif exact > 1:
        reply.footnote(f"this is about {found[0].qualified}, one of {exact} symbols there.")
    return list(found)


def _whole_file(snapshot: Snapshot, path: str) -> list[Node]:
    if snapshot.language_of(path) is None:
        raise NibError(f"Could not look: {caveats.unsupported(path)}")
    return [path]
