"""Language servers as a `Resolver`: their places, read as verdicts."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from nib_indexer import Grade, NibError, Target, Verdict, language_of, target_of
from nib_providers.lsp import bridge
from nib_providers.lsp.dependencies import MAX_LINES, Dependency, is_dependency, read_definition

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile, Symbol, Use
    from nib_providers.lsp.positions import Place

_C_FAMILY = {"c", "cpp"}
_HAVE_OVERLOAD_SIGNATURES = {"python", "typescript", "tsx"}
_NAME = re.compile(r"[\w$#]+")


class ServerResolver:
    """Made for one call, while the servers behind the bridge live on."""

    def __init__(self, servers: bridge.Bridge, snapshot: Snapshot) -> None:
        self._bridge = servers
        self._snapshot = snapshot
        self._external: dict[tuple[str, int], list[Place]] = {}
        self.notes: list[str] = []

    def resolve(
        self, file: SourceFile, uses: Sequence[Use], deadline: float
    ) -> list[Verdict | None]:
        return [self._verdict(file, use, deadline) for use in uses]

    def dependency(self, file: SourceFile, use: Use) -> Dependency | None:
        """Read the definition of a use that was found external. If it cannot, a note says why."""
        places, root = self._external.get((file.path, use.offset), []), self._snapshot.root
        for path, line, *_ in places:
            if path and is_dependency(path, root):
                try:
                    dependency, is_cut = read_definition(path, line)
                except NibError as error:
                    self.notes.append(str(error))
                    return None
                if is_cut:
                    self.notes.append(
                        f"The definition was cut; at most {MAX_LINES} lines are shown."
                    )
                return dependency
        if places:
            self.notes.append(
                "It is defined in a file that is neither indexed nor an installed dependency."
            )
        return None

    def _verdict(self, file: SourceFile, use: Use, deadline: float) -> Verdict | None:
        snapshot = self._snapshot
        wait = max(min(bridge.WAIT_SECONDS, deadline - time.monotonic()), 0)
        answer = self._bridge.definition(snapshot, file, use.offset, wait)
        self.notes += answer.notes
        if answer.server is None:
            return None
        if targets := targets_at(snapshot, answer.places, file, use):
            best = _with_implementations(snapshot, targets)
            return Verdict(Grade.PROVEN, best, source=answer.server)
        if external := [each for each in answer.places if indexed_path(snapshot, each) is None]:
            self._external[file.path, use.offset] = external
            return Verdict(Grade.EXTERNAL, source=answer.server)
        self.notes.append(f"The language server {answer.server} found no definition.")
        return None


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
        return target_of(file, symbol)
    if place.is_whole_file:
        return Target(file.path, 1, file.path, "file")
    # A server stops at an import that it cannot follow, and that is not a definition.
    if not text or any(each.line == place.line for each in file.imports):
        return None
    # Some point at a whole declaration rather than at its name.
    if symbol := next((each for each in file.symbols if offset in (each.start, each.head)), None):
        return target_of(file, symbol)
    name = _NAME.match(text.encode()[column:].decode())
    return Target(file.path, place.line, name[0] if name else "", "local")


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
    return [target_of(snapshot.file(body.path), body) for body in bodies if len(bodies) == 1]
