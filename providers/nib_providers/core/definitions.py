"""Go to definition: the index first, and a language server only for what the index cannot prove."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from nib_indexer import Graph, NibError, Target, language_of

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile, Symbol, Use
    from nib_providers.core.call import Call
    from nib_providers.lsp import Place
    from nib_providers.lsp.dependencies import Dependency

INDEX = "index"

_C_FAMILY = {"c", "cpp"}
_HAVE_OVERLOAD_SIGNATURES = {"python", "typescript", "tsx"}
_NAME = re.compile(r"[\w$#]+")


@dataclass(frozen=True)
class Located:
    targets: tuple[Target, ...]
    """Definitions in the repository, best first."""
    certain: bool
    backend: str = INDEX
    """Who answered: `index`, or a language server's name."""
    notes: tuple[str, ...] = ()
    dependency: Dependency | None = None
    external: bool = False
    """Whether the name is known to be defined outside the indexed files."""


def locate(call: Call, file: SourceFile, use: Use, *, dependencies: bool = True) -> Located:
    """Find a use's definition. Without `dependencies`, "it is external" is answer enough."""
    snapshot = call.snapshot
    found = Graph.of(snapshot).definition(file, use)
    own = Located(found.targets, found.certain, external=found.external)
    settled = not dependencies if own.external else own.certain and bool(own.targets)
    bridge = None if settled else call.bridge()
    if bridge is None:
        return own
    answer = bridge.definition(snapshot, file, use.offset)
    if answer.server is None:
        return replace(own, notes=answer.notes)
    targets = targets_at(snapshot, answer.places, file, use)
    if targets:
        best = _with_implementations(snapshot, targets)
        return Located(best, certain=True, backend=answer.server, notes=answer.notes)
    outside = [place for place in answer.places if indexed_path(snapshot, place) is None]
    if not outside:
        note = f"The language server {answer.server} found no definition."
        return replace(own, notes=(note, *answer.notes))
    external = Located((), True, answer.server, answer.notes, external=True)
    return _with_dependency(external, snapshot, outside) if dependencies else external


def indexed_path(snapshot: Snapshot, place: Place) -> str | None:
    if place.path is None or not place.path.is_relative_to(snapshot.root):
        return None
    path = place.path.relative_to(snapshot.root).as_posix()
    return path if path in snapshot else None


def targets_at(
    snapshot: Snapshot, places: tuple[Place, ...], file: SourceFile, use: Use
) -> tuple[Target, ...]:
    """Say what the index holds at each of a server's places, leaving out what is not indexed."""
    paths = ((indexed_path(snapshot, place), place) for place in places)
    found = filter(None, (_target_at(snapshot.file(path), place) for path, place in paths if path))
    if file.language and file.language.name in _C_FAMILY:
        # C has no import aliases. In code that does not compile, clangd gives whatever is near.
        return tuple(each for each in found if each.name == use.name or each.kind == "file")
    return tuple(dict.fromkeys(found))


def implements(body: Symbol, declaration: Symbol) -> bool:
    """Whether one symbol can be the body of another: of an overload, or of a C prototype."""
    if body.is_declaration or not declaration.is_declaration:
        return False
    languages = {each.name for each in map(language_of, (body.path, declaration.path)) if each}
    return body.qualified == declaration.qualified and (
        languages <= _C_FAMILY
        or (body.path == declaration.path and languages <= _HAVE_OVERLOAD_SIGNATURES)
    )


def _target_at(file: SourceFile, place: Place) -> Target | None:
    text = file.excerpt(place.line, place.line)
    column = place.byte_column(text)
    offset = file.offset_of(place.line) + column
    if symbol := next((each for each in file.symbols if each.name_start == offset), None):
        return _as_target(file, symbol)
    if place.is_whole_file:
        return Target(file.path, 1, file.path, "file")
    # A server stops at an import that it cannot follow, and that is not a definition.
    if not text or any(each.line == place.line for each in file.imports):
        return None
    # Some point at a whole declaration rather than at its name.
    if symbol := next((each for each in file.symbols if offset in (each.start, each.head)), None):
        return _as_target(file, symbol)
    name = _NAME.match(text.encode()[column:].decode())
    return Target(file.path, place.line, name[0] if name else "", "local")


def _as_target(file: SourceFile, symbol: Symbol) -> Target:
    return Target(file.path, file.line_of(symbol.name_start), symbol.name, symbol.kind, symbol)


def _with_implementations(snapshot: Snapshot, targets: tuple[Target, ...]) -> tuple[Target, ...]:
    """Put bodies before declarations. clangd sees one translation unit, so it gives the header."""
    bodies = [
        body
        for target in targets
        if target.symbol is not None and target.symbol.is_declaration
        for body in _bodies(snapshot, target.symbol)
    ]
    return tuple(dict.fromkeys((*bodies, *targets)))


def _bodies(snapshot: Snapshot, declaration: Symbol) -> list[Target]:
    """Return the one implementation of a declaration, if there is no doubt which it is."""
    namesakes = snapshot.definitions(declaration.name)
    bodies = [each for each in namesakes if implements(each, declaration)]
    bodies = [each for each in bodies if each.path == declaration.path] or bodies
    return [_as_target(snapshot.file(body.path), body) for body in bodies if len(bodies) == 1]


def _with_dependency(located: Located, snapshot: Snapshot, places: list[Place]) -> Located:
    # Imported here, so that a start need not load the bridge.
    from nib_providers.lsp.dependencies import MAX_LINES, is_dependency, read_definition

    readable = (each for each in places if each.path and is_dependency(each.path, snapshot.root))
    place = next(readable, None)
    if place is None or place.path is None:
        note = "It is defined in a file that is neither indexed nor an installed dependency."
        return replace(located, external=False, notes=(*located.notes, note))
    try:
        dependency, is_cut = read_definition(place.path, place.line)
    except NibError as error:
        return replace(located, notes=(*located.notes, str(error)))
    notes = (f"The definition was cut; at most {MAX_LINES} lines are shown.",) if is_cut else ()
    return replace(located, dependency=dependency, notes=(*located.notes, *notes))
