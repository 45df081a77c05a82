"""The module system of languages in which a file declares its namespace, wherever it lies."""

from __future__ import annotations

from posixpath import dirname
from typing import ClassVar

from nib_indexer.base.paths import shared_folders
from nib_indexer.model.facts import Import, Symbol, link_key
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


class NamespaceModules(ModuleSystem):
    """A module is a namespace, by its dotted name.

    Every file of ours declares its namespace, so one that none declares is a dependency's. Only
    inside our own namespaces may a missing name be generated, or be in a file that we cannot read.
    """

    family: ClassVar[str]
    owned_depth: ClassVar[int] = 1
    """How many leading parts of a namespace tell whose it is."""

    def module(self, file: SourceFile, each: Import) -> Meaning:
        found = Meaning((Module(self.name, ""),))
        for name in filter(None, each.module.split(".")):
            found = self.engine.member(self.engine.value_of_meaning(found), name, file, Role.TYPE)
        return found or unplaced(each.module)

    def starred(self, file: SourceFile, star: Import, name: str) -> Meaning:
        found = super().starred(file, star, name)
        return found if found.symbols else UNKNOWN

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if found := self.declared_in(module.name, name, dirname(asker.path)):
            return found
        inner = f"{module.name}.{name}".lstrip(".")
        if self.index.files_with_key(link_key("package", inner)):
            return Meaning((Module(self.name, inner),))
        is_ours = inner.count(".") >= self.owned_depth and not self.is_standard(inner)
        return unplaced(inner) if is_ours else external(inner)

    def is_standard(self, dotted: str) -> bool:
        return False

    def namespace_of(self, symbol: Symbol) -> str:
        return self.index.facts(symbol.path).package

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        if found or scope.parent >= 0:
            return found
        return self.declared_in(file.facts.package, name, dirname(file.path)) or found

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
        """Of namesakes in several source trees, a folder means the nearest."""
        found = [
            symbol
            for symbol in self.index.definitions(name)
            if symbol.qualified == name and self.is_kin(symbol.path)
            if self.namespace_of(symbol) == namespace
        ]
        nearness = {each: shared_folders(each.path, f"{origin}/") for each in found}
        return meaning_of(each for each in found if nearness[each] == max(nearness.values()))
