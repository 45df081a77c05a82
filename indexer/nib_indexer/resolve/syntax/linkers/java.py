"""Java: a file says which package it is in, wherever it lies."""

from __future__ import annotations

from posixpath import dirname
from typing import TYPE_CHECKING

from nib_indexer.model.facts import Import, Scope, Symbol, link_key
from nib_indexer.resolve.syntax.arity import choose_overload, parameter_types
from nib_indexer.resolve.syntax.linkers import Linker
from nib_indexer.resolve.syntax.linkers.paths import nearest
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import OUTSIDE, UNKNOWN, Meaning, Module

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile


class JavaLinker(Linker):
    """A module is a package, by its dotted name."""

    name = "java"

    def module(self, file: SourceFile, each: Import) -> Meaning:
        found = Meaning((Module(self.name, ""),))
        for name in each.module.split("."):
            found = self.resolver.members.of(self.resolver.values.of_meaning(found), name, file)
        return found

    def starred(self, file: SourceFile, star: Import, name: str) -> Meaning:
        found = super().starred(file, star, name)
        is_symbol = all(isinstance(each, Symbol) for each in found.definitions)
        return found if is_symbol else UNKNOWN

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if found := self._type_in(module.name, name, dirname(asker.path)):
            return found
        inner = f"{module.name}.{name}".lstrip(".")
        is_ours = self.snapshot.files_with_key(link_key("package", inner))
        return Meaning((Module(self.name, inner),)) if is_ours else OUTSIDE

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        if found or scope.parent >= 0:
            return found
        return self._type_in(file.facts.package, name, dirname(file.path))

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        found = self.member(Module(self.name, ""), name, file)
        # What is not spelled as a type may be inherited from outside, or be an enum's in a `case`.
        is_type = name[:1].isupper() and not name.isupper()
        return UNKNOWN if found.is_external and not is_type else found

    def refine(self, found: Meaning, file: SourceFile, start: int, end: int) -> Meaning:
        return choose_overload(self.resolver, found, file, end)

    def with_inherited_overloads(self, found: Meaning, owner: Symbol, name: str) -> Meaning:
        methods = {
            parameter_types(self.resolver, each): each
            for ancestor in reversed(self.resolver.members.lineage(owner))
            if isinstance(ancestor, Symbol)
            for each in self.resolver.members.own(ancestor, name).definitions
            if isinstance(each, Symbol) and each.kind == "method"
        }
        return found._replace(
            definitions=(*dict.fromkeys((*found.definitions, *methods.values())),)
        )

    def import_words(self, file: SourceFile) -> set[str]:
        return {symbol.name for symbol in file.symbols if symbol.kind != "method"}

    def path_of(self, dotted: str) -> str | None:
        package, _, name = dotted.rpartition(".")
        types = self._type_in(package, name, "").definitions
        return next((each.path for each in types if isinstance(each, Symbol)), None)

    @memoised(UNKNOWN)
    def _type_in(self, package: str, name: str, origin: str) -> Meaning:
        types = [
            symbol
            for symbol in self.snapshot.definitions(name)
            if symbol.path.endswith(".java") and symbol.qualified == name
            if self.snapshot.facts(symbol.path).package == package
        ]
        return Meaning((nearest(types, origin, lambda each: each.path),)) if types else UNKNOWN


LINKER = JavaLinker
