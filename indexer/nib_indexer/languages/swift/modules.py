"""Swift's modules, whose files see each other's names without an import."""

from __future__ import annotations

import re

from nib_indexer.base.paths import shared_folders
from nib_indexer.model.facts import Import, Symbol
from nib_indexer.model.skeleton import Scope
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, external, meaning_of
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.modules import ModuleSystem
from nib_indexer.resolve.syntax.values import Instance, Module

_TARGET = re.compile(r"(?:^|/)(?:Sources|Tests|Plugins)/([^/]+)/")


class SwiftModules(ModuleSystem):
    """A package's folders name its modules. Elsewhere, the nearest of namesakes is meant."""

    def module(self, file: SourceFile, each: Import) -> Meaning:
        is_ours = each.module in self._targets()
        return Meaning((Module(self.name, each.module),)) if is_ours else external(each.module)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        return meaning_of(e for e in self._top_level(name) if self._home(e.path) == module.name)

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        if scope.parent < 0:
            is_overloaded = found and all(each.kind == "function" for each in found.symbols)
            return found if found and not is_overloaded else self._in_sight(file, name) or found
        extended = self.engine.type_of_scope(file, scope) if scope.owner and not found else None
        if isinstance(extended, Instance):  # An extension sees the parameters of its type.
            variables = self.engine.type_parameters(extended.type)
            return meaning_of(v.definition for v in variables if v.name == name and v.definition)
        return found

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """A name of ours may yet be in scope, by a re-export or by an extension's `where`."""
        if name in self._targets():
            return Meaning((Module(self.name, name),))
        if any(self.can_see(file, each) for each in self._top_level(name)):
            return UNKNOWN.doubted(Doubt.UNBOUND_NAME, name)
        members = (each for each in self.index.definitions(name) if self.governs(each.path))
        is_open = any(scope.owner_end for _, scope in file.facts.scopes_around(offset))
        if any(is_open or self.engine.owner(each) is None for each in members):
            return UNKNOWN
        return external(name)

    def package_of(self, symbol: Symbol) -> str:
        owner = self.engine.owner(symbol)
        home = owner.path if owner and "private" not in symbol.modifiers else symbol.path
        return f"{home}#static" if "static" in symbol.modifiers else home

    def can_see(self, file: SourceFile, symbol: Symbol) -> bool:
        return "private" not in symbol.modifiers or symbol.path == file.path

    def _in_sight(self, file: SourceFile, name: str) -> Meaning:
        own, imported = self._home(file.path), {each.module for each in file.imports}
        homes = {e: self._home(e.path) for e in self._top_level(name) if self.can_see(file, e)}
        seen = [e for e, home in homes.items() if not (own and home) or home in (own, *imported)]
        nearness = {e: (homes[e] == own, shared_folders(e.path, file.path)) for e in seen}
        best = max(nearness.values(), default=None)
        return meaning_of(e for e in seen if e.kind == "function" or nearness[e] == best)

    @memoised(())
    def _top_level(self, name: str) -> tuple[Symbol, ...]:
        return tuple(
            each
            for each in self.index.definitions(name)
            if self.governs(each.path)
            and self.index.facts(each.path).bindings[each.number].scope == 0
        )

    def _home(self, path: str) -> str:
        """Return a file's module, if its package says which that is."""
        found = _TARGET.search(path)
        return found[1] if found and found[1] in self._targets() else ""

    def _targets(self) -> frozenset[str]:
        """The folders of a package with one target are only groups, which no manifest names."""

        def declared() -> frozenset[str]:
            manifests = map(self.text_at, self.index.files_named("Package.swift"))
            pattern = r'\.(?:\w*[tT]arget|macro|plugin)\(\s*name:\s*"([^"]+)"'
            return frozenset(name for text in manifests for name in re.findall(pattern, text))

        return self.index.cached("swift targets", declared)
