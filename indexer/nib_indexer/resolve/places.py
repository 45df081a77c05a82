"""Reads the places that a compiler points at as targets, for SCIP and language servers alike."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from nib_indexer.languages import language_of
from nib_indexer.model.verdict import Grade, Target, Verdict

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile
    from nib_indexer.workspace.snapshot import Snapshot

C_FAMILY = frozenset({"c", "cpp"})
_HAVE_OVERLOAD_SIGNATURES = {"python", "typescript", "tsx"}
_NAME = re.compile(rb"[\w$#\x80-\xff]*")


def target_of(file: SourceFile, symbol: Symbol) -> Target:
    return Target(file.path, file.line_of(symbol.name_start), symbol.name, symbol.kind, symbol)


def target_at(file: SourceFile, offset: int, *, is_whole_file: bool = False) -> Target | None:
    """Say what is defined at a byte, if anything is."""
    if symbol := next((each for each in file.symbols if each.name_start == offset), None):
        return target_of(file, symbol)
    if is_whole_file:
        return Target(file.path, 1, file.path, "file")
    # A compiler stops at an import that it cannot follow, and that is not a definition.
    line = file.line_of(offset)
    if not file.line_around(offset) or any(each.line == line for each in file.imports):
        return None
    # Some point at a whole declaration rather than at its name, or at the sigil before that.
    name = _NAME.match(file.data, offset)
    written = name[0].decode(errors="replace") if name else ""
    for each in file.symbols:
        is_after_sigil = each.name_start == offset + 1 and each.name == written[1:]
        if is_after_sigil or offset in (each.start, each.head):
            return target_of(file, each)
    return Target(file.path, line, written, "local")


def proven(snapshot: Snapshot, targets: Iterable[Target], source: str) -> Verdict:
    """Put bodies before declarations: one that sees a single translation unit gives the header."""
    given = tuple(targets)
    bodies = [
        body
        for target in given
        if target.symbol is not None and target.symbol.is_declaration
        for body in _bodies(snapshot, target.symbol)
    ]
    return Verdict(Grade.PROVEN, tuple(dict.fromkeys((*bodies, *given))), source=source)


def implements(body: Symbol, declaration: Symbol) -> bool:
    """Whether one symbol can be the body of another: of an overload, or of a C prototype."""
    if body.is_declaration or not declaration.is_declaration:
        return False
    languages = {each.name for each in map(language_of, (body.path, declaration.path)) if each}
    return body.qualified == declaration.qualified and (
        languages <= C_FAMILY
        or (body.path == declaration.path and languages <= _HAVE_OVERLOAD_SIGNATURES)
    )


def _bodies(snapshot: Snapshot, declaration: Symbol) -> list[Target]:
    """Return the one implementation of a declaration, if there is no doubt which it is."""
    namesakes = snapshot.definitions(declaration.name)
    bodies = [each for each in namesakes if implements(each, declaration)]
    bodies = [each for each in bodies if each.path == declaration.path] or bodies
    return [target_of(snapshot.file(body.path), body) for body in bodies if len(bodies) == 1]
