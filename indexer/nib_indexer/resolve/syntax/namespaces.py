"""The module system of languages in which a file declares its namespace, wherever it lies."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from posixpath import dirname
from typing import ClassVar

from nib_indexer.base.paths import shared_folders
from nib_indexer.model.facts import TYPE_KINDS, Import, Symbol, link_key
from nib_indexer.model.skeleton import Scope
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import (
    UNKNOWN,
    Meaning,
    Role,
    external,
    meaning_of,
    unplaced,
)
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.modules import ModuleSystem
from nib_indexer.resolve.syntax.values import Module

_SEPARATOR = re.compile(r"[.\\]")


class NamespaceModules(ModuleSystem):
    """A module is a namespace, by its dotted name.

    Every file of ours declares its namespace, so one that none declares is a dependency's. Only
    inside our own namespaces may a missing name be generated, or be in a file that we cannot read.
    """

    family: ClassVar[str]
    owned_depth: ClassVar[int] = 1
    """How many leading parts of a namespace tell whose it is."""

    def module(self, file: SourceFile, each: Import) -> Meaning:
        return self.at_path(file, each.module)

    def at_path(self, file: SourceFile, path: str) -> Meaning:
        """Return what a full name means to a file."""
        found = Meaning((Module(self.name, ""),))
        for name in filter(None, _SEPARATOR.split(path)):
            found = self.engine.member(self.engine.value_of_meaning(found), name, file, Role.TYPE)
        return found or unplaced(path)

    def starred(self, file: SourceFile, star: Import, name: str) -> Meaning:
        found = super().starred(file, star, name)
        return found if found.symbols else UNKNOWN

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if found := self.visible_in(module.name, name, asker):
            return found
        inner = f"{module.name}.{name}".lstrip(".")
        if self.is_namespace(inner):
            return Meaning((Module(self.name, inner),))
        is_ours = inner.count(".") >= self.owned_depth and not self.is_outside(inner)
        return unplaced(inner) if is_ours else external(inner)

    def is_outside(self, dotted: str) -> bool:
        """Whether a name that a namespace of ours lacks is known to be someone else's."""
        return False

    def is_namespace(self, dotted: str) -> bool:
        return any(map(self.is_kin, self.index.files_with_key(link_key("package", dotted))))

    def namespace_of(self, symbol: Symbol) -> str:
        return self.index.facts(symbol.path).namespace_at(symbol.name_start)

    def visible_in(self, namespace: str, name: str, asker: SourceFile) -> Meaning:
        """Return what a namespace of ours holds under a name, as a file sees it."""
        return self.declared_in(namespace, name, dirname(asker.path))

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        """A file may have several namespaces, so what it declares in one is left to `ambient`."""
        if scope.parent >= 0 or any(self.local_name(file, each) == name for each in file.imports):
            return found
        declared = (
            e in self.visible_in(self.namespace_of(e), name, file).symbols for e in found.symbols
        )
        return UNKNOWN if any(declared) else found

    def import_words(self, file: SourceFile) -> set[str]:
        return {"*", *(symbol.name for symbol in file.symbols)}

    def path_of(self, dotted: str) -> str | None:
        package, _, name = dotted.rpartition(".")
        return next((each.path for each in self.declared_in(package, name, "").symbols), None)

    def is_kin(self, path: str) -> bool:
        """What a page defines lies in a class that is generated, and so in no namespace."""
        language = self.index.language_of(path)
        return language is not None and language.family == self.family and not language.layout

    @memoised(UNKNOWN)
    def declared_in(self, namespace: str, name: str, origin: str) -> Meaning:
        return meaning_of(self.nearest(self.top_level(name).get(namespace, []), f"{origin}/"))

    def nearest(self, namesakes: list[Symbol], asker: str) -> list[Symbol]:
        """Of namesakes in several source trees, a file means those that are nearest to it."""
        if len(namesakes) < 2:
            return namesakes
        best: dict[Hashable, int] = defaultdict(int)
        places = [(e, self.likeness(e), shared_folders(e.path, asker)) for e in namesakes]
        for _, likeness, nearness in places:
            best[likeness] = max(best[likeness], nearness)
        return [each for each, likeness, nearness in places if nearness == best[likeness]]

    def likeness(self, symbol: Symbol) -> Hashable:
        """Return what namesakes share that cannot be in one program, as overloads can."""
        return symbol.kind in TYPE_KINDS or self.engine.file(symbol.path).signature(symbol)

    @memoised({})
    def top_level(self, name: str) -> dict[str, list[Symbol]]:
        by_namespace = defaultdict(list)
        for symbol in self.index.definitions(name):
            if symbol.plainly_qualified == name and self.is_kin(symbol.path):
                by_namespace[self.namespace_of(symbol)].append(symbol)
        return by_namespace


def outwards(namespace: str) -> Iterator[str]:
    """Yield a namespace and those that hold it, ending with the root."""
    while namespace:
        yield namespace
        namespace = namespace.rpartition(".")[0]
    yield ""
