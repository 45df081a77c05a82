"""LocAgent's entities (directories, files, classes and functions), read off the files' facts."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import TYPE_KINDS
from nib_providers.compat.python_text import parse_python
from nib_providers.locagent.scope import ROOT, GraphFiles, folder_of, is_hidden, is_python

if TYPE_CHECKING:
    from nib_indexer import Snapshot, Symbol

CONSTRUCTOR = "__init__"
ENTITY_TYPES = ("directory", "file", "class", "function")


class Entity(NamedTuple):
    id: str
    type: str
    path: str
    parent: str | None
    symbol: Symbol | None = None

    @property
    def is_hidden(self) -> bool:
        return is_hidden(self.path)


@dataclass
class Members:
    """The classes and functions of one file, in the order of their first definitions."""

    by_id: dict[str, Entity] = field(default_factory=dict)
    by_name: dict[str, list[Entity]] = field(default_factory=dict)
    by_parent: dict[str | None, list[Entity]] = field(default_factory=dict)


class Entities:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.scope = GraphFiles.of(snapshot)

    def get(self, identity: str) -> Entity | None:
        """Return the entity with exactly this identity, even a hidden one."""
        if identity in self.scope.files:
            return Entity(identity, "file", identity, folder_of(identity))
        if identity in self.scope.folders:
            parent = None if identity == ROOT else folder_of(identity)
            return Entity(identity, "directory", identity, parent)
        path = identity.rpartition(":")[0]
        return self.members(path).by_id.get(identity) if path in self.scope.files else None

    def __getitem__(self, identity: str) -> Entity:
        entity = self.get(identity)
        assert entity is not None, identity
        return entity

    def visible(self, identity: str) -> Entity | None:
        return None if (entity := self.get(identity)) is None or entity.is_hidden else entity

    def children(self, entity: Entity) -> list[Entity]:
        if entity.type == "directory":
            below = map(self.__getitem__, self.scope.folders[entity.id])
            return [each for each in below if not self._is_broken(each.path)]
        return self.members(entity.path).by_parent.get(entity.id, [])

    def parent(self, entity: Entity) -> Entity | None:
        if entity.parent is None or (entity.type == "file" and self._is_broken(entity.path)):
            return None
        return self[entity.parent]

    def owners(self, entity: Entity) -> Iterator[Entity]:
        """Yield the classes around a symbol, then the first function or file around those."""
        while entity.parent is not None:
            entity = self[entity.parent]
            yield entity
            if entity.type != "class":
                return

    def members(self, path: str) -> Members:
        return self.snapshot.cached(("locagent members", path), lambda: self._list_members(path))

    def symbols_named(self, name: str) -> list[Entity]:
        """Return the visible classes and functions with a last name, in walk order."""
        paths = self.scope.visible_among(self.snapshot.files_defining(name))
        return [each for path in paths for each in self.members(path).by_name.get(name, ())]

    def everything(self, among: Container[str] | None = None) -> Iterator[Entity]:
        """Yield every visible entity in walk order, or only the folders and those of some files."""
        for folder, children in self.scope.folders.items():
            if not is_hidden(folder):
                yield self[folder]
                for path in self.scope.visible_among(children):
                    if among is None or path in among:
                        yield self[path]
                        yield from self._list_members(path).by_id.values()

    def lines(self, entity: Entity) -> tuple[int, int]:
        """A file that ends in a newline counts one more, empty, line."""
        if entity.symbol:
            return entity.symbol.line, entity.symbol.end_line
        if entity.type == "directory":
            return 0, 0
        return 1, self.snapshot.file(entity.path).data.count(b"\n") + 1

    def code(self, entity: Entity) -> str:
        """Return an entity's source. A symbol's first line comes without its indentation."""
        if entity.type == "directory":
            return ""
        file = self.snapshot.file(entity.path)
        if entity.symbol is None:
            return file.text
        if is_python(entity.path):
            return _without_final_comment(file.span(entity.symbol.head, entity.symbol.end))
        return file.excerpt(entity.symbol.line, entity.symbol.end_line).lstrip()

    def holder(self, symbol: Symbol) -> Entity | None:
        """Return the innermost class or function that a symbol is, or lies in."""
        members, facts = self.members(symbol.path), self.snapshot.facts(symbol.path)
        while (entity := members.by_id.get(f"{symbol.path}:{symbol.qualified}")) is None:
            if symbol.parent < 0:
                break
            symbol = facts.symbol(symbol.parent)
        return entity

    def _list_members(self, path: str) -> Members:
        self.snapshot.checkpoint()
        latest = {} if self._is_broken(path) else _latest(self.snapshot.facts(path).symbols)
        members = Members()
        for qualified, symbol in latest.items():
            owner = qualified.rpartition(".")[0]
            while owner and owner not in latest:  # A namespace, or a type in another file.
                owner = owner.rpartition(".")[0]
            kind = "class" if symbol.kind in TYPE_KINDS else "function"
            parent = f"{path}:{owner}" if owner else path
            entity = Entity(f"{path}:{qualified}", kind, path, parent, symbol)
            members.by_id[entity.id] = entity
            members.by_name.setdefault(symbol.name, []).append(entity)
            members.by_parent.setdefault(parent, []).append(entity)
        return members

    def _is_broken(self, path: str) -> bool:
        """Whether this is Python with a syntax error, and not just a gap in our grammar."""
        if not (is_python(path) and path in self.snapshot and self.snapshot.facts(path).has_errors):
            return False
        return self.snapshot.cached(
            ("locagent broken", path), lambda: parse_python(self.snapshot.file(path).text) is None
        )


def _without_final_comment(code: str) -> str:
    """Upstream ends a definition with its last token. Only a parser can tell `#` from a comment."""
    before, newline, last_line = code.rpartition("\n")
    if "#" not in last_line or (module := parse_python(code)) is None:
        return code
    return before + newline + last_line.encode()[: module.body[-1].end_col_offset].decode()


def _latest(symbols: list[Symbol]) -> dict[str, Symbol]:
    """Return the last definition of each qualified name that makes an entity."""
    latest: dict[str, Symbol] = {}
    skipped_to = 0
    for symbol in symbols:
        if symbol.start < skipped_to or not _can_be_entity(symbol):
            continue
        if is_constructor(symbol):
            skipped_to = symbol.end
        elif is_python(symbol.path) or not (symbol.is_declaration and symbol.qualified in latest):
            latest[symbol.qualified] = symbol
    return latest


def _can_be_entity(symbol: Symbol) -> bool:
    types = ("class",) if is_python(symbol.path) else TYPE_KINDS
    return symbol.kind in types or symbol.kind in ("function", "method")


def is_constructor(symbol: Symbol) -> bool:
    return symbol.name == CONSTRUCTOR and symbol.kind == "method"
