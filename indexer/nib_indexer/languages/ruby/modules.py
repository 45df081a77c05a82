"""Ruby's constants, which all files share, and its `require`."""

from __future__ import annotations

from posixpath import basename, dirname, join, normpath

from nib_indexer.base.paths import shared_folders
from nib_indexer.model.facts import Import, Symbol
from nib_indexer.model.skeleton import ScopeKind
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, external, meaning_of, unplaced
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.modules import ModuleSystem
from nib_indexer.resolve.syntax.values import Class, External, Instance, Module, Value


class RubyModules(ModuleSystem):
    """Files are loaded in many ways, so any is taken to see the constants of all others."""

    def module(self, file: SourceFile, each: Import) -> Meaning:
        wanted = f"{each.module.removesuffix('.rb')}.rb"
        if file.facts.expression_at((each.module_start, each.module_end), "relative"):
            path = normpath(join(dirname(file.path), wanted))
            return self._file(path) if path in self.index else unplaced(each.module)
        on_load_path = [
            path
            for path in self.index.files_named(basename(wanted))
            if f"/{path}".endswith(tuple(f"/{top}/{wanted}" for top in ("lib", "test", "spec")))
        ]
        nearest = max(on_load_path, key=lambda path: shared_folders(path, file.path), default=None)
        return self._file(nearest) if nearest else external(each.module)

    def constant(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """Look in the modules written around a byte, in the innermost's ancestors, at the top."""
        nesting = [
            file.facts.symbol(scope.symbol)
            for _, scope in file.facts.scopes_around(offset)
            if scope.kind == ScopeKind.TYPE and offset >= scope.body
        ]
        for holder in nesting:
            if found := self.defined_in(self.full_name(holder), name):
                return found
        if nesting and (found := self.inherited(self.engine.own_instance(nesting[0]), name, file)):
            return found
        return self.top_level(name)

    def inherited(self, instance: Value, name: str, asker: SourceFile) -> Meaning:
        ancestors = (e for e in self.engine.lineage(instance, asker) if isinstance(e, Instance))
        found = (self.defined_in(self.full_name(each.type), name) for each in ancestors)
        return next(filter(None, found), UNKNOWN)

    def top_level(self, name: str) -> Meaning:
        """One of ours that is out of scope may yet be meant: a module can be mixed in later."""
        if found := self.defined_in("", name):
            return found
        facts = self.index.facts
        holders = (facts(each.path).parent_of(each) for each in self._constants(name))
        if any(holder and holder.kind == "module" for holder in holders):
            return UNKNOWN.doubted(Doubt.UNBOUND_NAME, name)
        return external(name)

    def defined_in(self, holder: str, name: str) -> Meaning:
        wanted = f"{holder}.{name}".lstrip(".")
        return meaning_of(each for each in self._constants(name) if self.full_name(each) == wanted)

    @memoised("")
    def full_name(self, symbol: Symbol) -> str:
        """In `class A::B`, `A` is looked up like any constant, and may lie further out."""
        file = self.engine.file(symbol.path)
        if file.data.endswith(b"::", 0, symbol.name_start):
            member = file.facts.members.find(symbol.name_start)
            holder = member and self.engine.value_of(file, member.receiver)
            if isinstance(holder, Class) and isinstance(holder.instance, Instance):
                return f"{self.full_name(holder.instance.type)}.{symbol.name}"
            if isinstance(holder, External):
                return f"{holder.name}.{symbol.name}"
            return symbol.qualified if member else symbol.name
        scope = file.facts.scopes[file.facts.bindings[symbol.number].scope]
        if scope.symbol < 0:
            return symbol.name
        return f"{self.full_name(file.facts.symbol(scope.symbol))}.{symbol.name}"

    def declarations(self, symbol: Symbol) -> tuple[Symbol, ...]:
        parts = self._parts(symbol.name, self.full_name(symbol)) if symbol.is_type else ()
        return parts or (symbol,)

    def package_of(self, symbol: Symbol) -> str:
        whole = symbol if symbol.is_type else self.engine.owner(symbol)
        home = self.declarations(whole)[0].path if whole else symbol.path
        return f"{home}#self" if "static" in symbol.modifiers else home

    @memoised(())
    def _parts(self, name: str, full_name: str) -> tuple[Symbol, ...]:
        """The file that is named after a class or module holds its main part."""
        parts = (e for e in self._constants(name) if e.is_type and self.full_name(e) == full_name)
        return tuple(sorted(parts, key=lambda each: not _is_named_after(each)))

    @memoised(())
    def _constants(self, name: str) -> tuple[Symbol, ...]:
        found = self.index.definitions(name)
        return tuple(e for e in found if e.kind != "method" and self.governs(e.path))

    def _file(self, path: str) -> Meaning:
        return Meaning((Module(self.name, path, path),))


def _is_named_after(symbol: Symbol) -> bool:
    return basename(symbol.path).replace("_", "") == f"{symbol.name.lower()}.rb"
