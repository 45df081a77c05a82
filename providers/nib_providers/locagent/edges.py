"""LocAgent's graph, one node's edges at a time. `invokes` and `inherits` go by the name alone."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import TYPE_KINDS
from nib_providers.locagent.entities import Entities, Entity, is_constructor
from nib_providers.locagent.imports import ImportEdges
from nib_providers.locagent.scope import family_of, folder_of, is_python

if TYPE_CHECKING:
    from nib_indexer import SourceFile, Symbol

EDGE_TYPES = ("contains", "inherits", "invokes", "imports")
_BY_NAME = ("invokes", "inherits")
_DEFINITIONS = TYPE_KINDS | {"function", "method"}


class Edge(NamedTuple):
    type: str
    neighbour: Entity


class Edges:
    """Finds only the edge types that are wanted."""

    def __init__(self, entities: Entities, wanted: Collection[str]) -> None:
        self._entities = entities
        self._snapshot = entities.snapshot
        self._imports = ImportEdges(entities)
        self._wanted = wanted
        self._by_name = [each for each in _BY_NAME if each in wanted]

    def outgoing(self, entity: Entity) -> list[Edge]:
        return _by_neighbour(self._outgoing(entity))

    def incoming(self, entity: Entity) -> list[Edge]:
        return _by_neighbour(self._incoming(entity))

    def _outgoing(self, entity: Entity) -> Iterator[Edge]:
        if "contains" in self._wanted:
            yield from (Edge("contains", child) for child in self._entities.children(entity))
        if "imports" in self._wanted:
            yield from (Edge("imports", target) for target in self._imported_by(entity))
        for edge_type in self._by_name:
            for name in self._names(entity, edge_type):
                yield from (Edge(edge_type, target) for target in self._targets(entity, name))

    def _incoming(self, entity: Entity) -> Iterator[Edge]:
        if "contains" in self._wanted and (parent := self._entities.parent(entity)):
            yield Edge("contains", parent)
        if entity.type == "directory":
            return
        importers = self._imports.files_importing(entity) if "imports" in self._wanted else []
        yield from (Edge("imports", self._entities[path]) for path in importers)
        names = self._known_as(entity) if self._by_name else set()
        users = {path for name in names for path in self._snapshot.files_with_word(name)}
        for path in self._entities.scope.visible_among(users.union(importers)):
            self._snapshot.checkpoint()
            yield from self._from_members(path, entity, names)

    def _from_members(self, path: str, target: Entity, names: set[str]) -> Iterator[Edge]:
        """Only a definition that holds the import or spells a name needs a closer look."""
        data = self._snapshot.file(path).data
        imported = self._imports.in_file(path) if "imports" in self._wanted else []
        imports = [each.statement.offset for each in imported if each.target == target]
        spelled = [(name, name.encode()) for name in names]
        for source in self._entities.members(path).by_id.values():
            assert source.symbol is not None
            start, end = source.symbol.head, source.symbol.end
            holds_import = imports and any(start <= offset < end for offset in imports)
            if holds_import and target in self._imported_by(source):
                yield Edge("imports", source)
            if present := [name for name, word in spelled if data.find(word, start, end) >= 0]:
                yield from self._named_by(source, target, present)

    def _known_as(self, entity: Entity) -> set[str]:
        return self._imports.aliases(entity) | ({entity.symbol.name} if entity.symbol else set())

    def _named_by(self, source: Entity, target: Entity, names: list[str]) -> Iterator[Edge]:
        for edge_type in self._by_name:
            for name in self._names(source, edge_type).keys() & names:
                if self._links(source, name, target):
                    yield Edge(edge_type, source)

    def _links(self, source: Entity, name: str, target: Entity) -> bool:
        """Whether `target` is among `_targets`, without listing all of its namesakes."""
        if candidates := self._candidates(source, name):
            return target in candidates
        is_named = target.symbol is not None and target.symbol.name == name
        return is_named and family_of(target.path) == family_of(source.path)

    def _targets(self, source: Entity, name: str) -> list[Entity]:
        return self._candidates(source, name) or self._namesakes(source, name)

    def _namesakes(self, source: Entity, name: str) -> list[Entity]:
        named = self._entities.symbols_named(name)
        return [each for each in named if family_of(each.path) == family_of(source.path)]

    def _candidates(self, source: Entity, name: str) -> list[Entity]:
        """Return what is so named in the enclosing scopes, and among the file's imports."""
        scopes, scope = {source.path}, source
        while scope.symbol and scope.parent:
            scopes.add(scope.id)
            scope = self._entities[scope.parent]
        local = [
            each
            for each in self._entities.members(source.path).by_name.get(name, ())
            if each.id not in scopes
            and any(owner.id in scopes for owner in self._entities.owners(each))
        ]
        return local + self._in_package(source, name) + self._imports.reachable(source.path, name)

    def _in_package(self, source: Entity, name: str) -> list[Entity]:
        """In Go or Java, the other files of a package are a scope that needs no import."""
        if not self._snapshot.facts(source.path).package:
            return []
        return [
            each
            for each in self._namesakes(source, name)
            if each.path != source.path and folder_of(each.path) == folder_of(source.path)
        ]

    def _imported_by(self, entity: Entity) -> list[Entity]:
        if entity.symbol is None:
            return self._imports.of_file(entity.path) if entity.type == "file" else []
        bodies = [entity.symbol, *self._constructor(entity.symbol)]
        return [target for body in bodies for target in self._imports.of_body(body)]

    def _names(self, entity: Entity, edge_type: str) -> dict[str, None]:
        """Return the last names of what an entity calls or inherits, in reading order."""
        if (symbol := entity.symbol) is None:
            return {}
        file = self._snapshot.file(entity.path)
        if edge_type == "inherits":
            return dict.fromkeys(_base_names(file, symbol))
        if entity.type == "class" and is_python(entity.path):
            spans = [(each.start, each.end) for each in self._constructor(symbol)]
        else:
            spans = list(_own_spans(file, symbol))
        return dict.fromkeys(use.name for span in spans for use in file.calls_in(*span))

    def _constructor(self, owner: Symbol) -> list[Symbol]:
        """Return a class's first `__init__`, whose calls and imports count as the class's."""
        named = self._snapshot.facts(owner.path).symbols_named("__init__")
        return [each for each in named if each.parent == owner.number and is_constructor(each)][:1]


def _own_spans(file: SourceFile, symbol: Symbol) -> Iterator[tuple[int, int]]:
    """Yield the byte ranges of a definition that no nested definition takes up."""
    position = symbol.head
    for number in range(symbol.number + 1, len(file.symbols)):
        inner = file.symbols[number]
        if inner.start >= symbol.end:
            break
        if inner.kind in _DEFINITIONS and inner.start >= position:
            yield position, inner.start
            position = inner.end
    yield position, symbol.end


def _base_names(file: SourceFile, symbol: Symbol) -> Iterator[str]:
    for start, end in file.base_spans(symbol):
        if not is_python(file.path):
            # `Base<T>` and `Base(x)` are how other languages write a plain base.
            cuts = (file.data.find(opener, start, end) for opener in (b"<", b"(", b"["))
            end = min((cut for cut in cuts if cut > start), default=end)
        elif file.data.endswith((b"]", b")"), start, end):
            continue
        yield from (use.name for use in file.uses_in(start, end)[-1:])


def _by_neighbour(edges: Iterable[Edge]) -> list[Edge]:
    """Drop repeats and hidden neighbours, and keep the edges to one neighbour together."""
    grouped: dict[str, dict[str, Edge]] = {}
    for edge in edges:
        if not edge.neighbour.is_hidden:
            grouped.setdefault(edge.neighbour.id, {})[edge.type] = edge
    return [edge for group in grouped.values() for edge in group.values()]
