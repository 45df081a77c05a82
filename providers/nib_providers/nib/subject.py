"""What `references` and `related` are asked about: an address narrowed to symbols or files."""

from __future__ import annotations

from posixpath import dirname
from typing import TYPE_CHECKING

from nib_indexer import TYPE_KINDS, NibError, language_of
from nib_providers.nib import address, caveats
from nib_providers.nib.reply import Hit, Reply, file_hit, quoted, symbol_hit

if TYPE_CHECKING:
    from nib_indexer import Snapshot, Symbol

    Node = Symbol | str
    """A symbol, or a file by its path."""


def subject_of(snapshot: Snapshot, reply: Reply, written: str) -> list[Node]:
    """The nodes of an address. If it is ambiguous there are none, and `reply` says why."""
    place = address.resolve(snapshot, written)
    match place:
        case address.Entity(symbols):
            return list(symbols)
        case address.Lines(path):
            return _at_lines(snapshot, reply, place) or _whole_file(path)
        case address.File(path):
            return _whole_file(path)
        case address.Folder(path):
            if code := [each for each in snapshot.paths_under(path) if language_of(each)]:
                return list(code)
            raise NibError(f"Could not look: {quoted(written)} has no file of a known language.")
        case address.Ambiguous():
            place.explain(snapshot, reply)
            return []


def is_type(node: Node) -> bool:
    return not isinstance(node, str) and node.kind in TYPE_KINDS


def members_of(snapshot: Snapshot, node: Node) -> list[Symbol]:
    """With those that are written outside the type, in its file or in one beside it."""
    if isinstance(node, str):
        return []
    folder = dirname(node.path)
    beside = [path for path in snapshot.files_with_word(node.name) if dirname(path) == folder]
    namesakes = {each.path for each in snapshot.definitions(node.name) if each.kind == node.kind}
    return [
        symbol
        for path in [node.path, *(path for path in beside if path not in namesakes)]
        for symbol in snapshot.facts(path).symbols
        if symbol.qualified == f"{node.qualified}.{symbol.name}"
    ]


def path_of(node: Node) -> str:
    return node if isinstance(node, str) else node.path


def name_of(node: Node) -> str:
    return node if isinstance(node, str) else node.qualified


def node_hit(snapshot: Snapshot, node: Node, *, guess: bool = False) -> Hit:
    if isinstance(node, str):
        return file_hit(snapshot, node, guess=guess)
    return symbol_hit(snapshot.file(node.path), node, guess=guess)


def _at_lines(snapshot: Snapshot, reply: Reply, lines: address.Lines) -> list[Node]:
    if lines.first == 1 and lines.last == len(snapshot.file(lines.path).lines):
        # A `file` hit has this range, and so may the file's only symbol.
        spans = {(each.start_line, each.end_line) for each in snapshot.facts(lines.path).symbols}
        if (lines.first, lines.last) not in spans:
            return []
    found = address.symbols_at(snapshot, lines)
    if not found:
        reply.footnote(f"no symbol encloses line {lines.first}, so this is about the whole file.")
    elif lines.first not in (found[0].start_line, found[0].line):
        reply.footnote(f"this is about {found[0].qualified}, which encloses line {lines.first}.")
    return list(found)


def _whole_file(path: str) -> list[Node]:
    if language_of(path) is None:
        raise NibError(f"Could not look: {caveats.unsupported(path)}")
    return [path]
