"""What a query cannot say about a language: how its imports and packages map to files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nib_indexer.model.facts import Import, Symbol, link_key
from nib_indexer.model.skeleton import Binding, Scope
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role, meaning_of
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.queries import Queries
from nib_indexer.resolve.syntax.values import External, Local, Module


class ModuleSystem:
    """The defaults fit a language with one module per file. A subclass says where it differs."""

    def __init__(self, engine: Queries, name: str) -> None:
        self.engine = engine
        self.index = engine.index
        self.memo = engine.memo
        self.name = name
        """The `Language.modules` that leads here."""

    def governs(self, path: str) -> bool:
        language = self.index.language_of(path)
        return language is not None and language.modules == self.name

    def text_at(self, path: str) -> str:
        """Return the text of a settings file; none, if there is no such file."""
        return self.index.data(path).decode(errors="replace") if path in self.index else ""

    # Imports

    def module(self, file: SourceFile, each: Import) -> Meaning:
        """Return the module that an import names.

        It is `external` only if it is of the standard library or a declared dependency. Any other
        that cannot be found is `unplaced`.
        """
        return UNKNOWN

    def module_up_to(self, file: SourceFile, each: Import, end: int) -> Meaning:
        """Return what the start of an import's module path names: `a.b` of `a.b.c`."""
        return self.module(file, each._replace(module=file.span(each.module_start, end)))

    def local_name(self, file: SourceFile, each: Import) -> str:
        return each.alias or each.name

    @memoised(UNKNOWN)
    def imported(self, file: SourceFile, each: Import) -> Meaning:
        """Return what an import binds to its local name."""
        return self.bind(file, each)

    def bind(self, file: SourceFile, each: Import) -> Meaning:
        module = self.module(file, each)
        if each.name in ("", "*"):
            return module
        if value := self.engine.value_of_meaning(module):
            return self.engine.member(value, each.name, file, Role.IMPORT)
        # A search path or an alias that we do not know of may lead into the repository.
        return meaning_of(
            symbol
            for symbol in self.index.definitions(each.name)
            if symbol.parent < 0 and symbol.path != file.path and self.governs(symbol.path)
        ).doubted(Doubt.UNPLACED_IMPORT, each.module)

    def starred(self, file: SourceFile, star: Import, name: str) -> Meaning:
        """Return what a star import binds to `name`. Of an external module, that is not known."""
        if not self.module(file, star).is_proven or self.module(file, star).is_external:
            return UNKNOWN
        found = self.imported(file, star._replace(name=name))
        # A type whose members are imported does not pass on those of its external bases.
        return UNKNOWN if found.receiver and found.is_external else found

    def aliases(self, symbol: Symbol) -> Iterator[str]:
        """Yield the other names that imports and exports give a symbol."""
        names = [symbol.name]
        for name in names:  # Grows as aliases of aliases turn up.
            for alias, _, meaning in self.renamings(name):
                if alias not in names and symbol in meaning.definitions:
                    names.append(alias)
                    yield alias

    def renamings(self, name: str) -> Iterator[tuple[str, str, Meaning]]:
        """Yield each place that gives `name` another: the alias, its file and its meaning."""
        for path in filter(self.governs, self.index.files_with_key(link_key("alias", name))):
            file = self.engine.file(path)
            for each in file.imports:
                if each.alias not in ("", "_") and each.name == name:
                    yield each.alias, path, self.imported(file, each)

    def files_reached(self, file: SourceFile, each: Import) -> tuple[str, ...]:
        """Return the file that an import names, and the one that defines what it brings in."""
        module, imported = self.module(file, each), self.imported(file, each)
        is_submodule = any(isinstance(found, Module) for found in imported.definitions)
        reached = () if is_submodule and each.name else module.definitions
        reached += imported.definitions[:1] if each.name and imported.is_proven else ()
        paths = (found.path for found in reached if isinstance(found, Symbol | Local | Module))
        return tuple(dict.fromkeys(path for path in paths if path))

    def import_words(self, file: SourceFile) -> set[str]:
        """Return words of which every import that reaches a file has one (see `Import.words`)."""
        *folders, name = file.path.split("/")
        top_level = {symbol.name for symbol in file.symbols if symbol.parent < 0}
        return {name.partition(".")[0], *folders[-1:], *top_level, ""}

    def path_of(self, dotted: str) -> str | None:
        """Return the file of a module by its full name."""
        return None

    def entry(self, package: str) -> Meaning:
        """Return the module that code at the root gets by importing a package's name."""
        return UNKNOWN

    # Names

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if module.path is None:
            return UNKNOWN
        return self.engine.bound_in(self.engine.file(module.path), module.scope, name)

    def module_of(self, symbol: Symbol) -> Module | None:
        """Return the module that a `namespace` or `mod` symbol defines."""
        scope = self.engine.file(symbol.path).facts.scope_at(symbol.name_start)
        return Module(self.name, symbol.qualified, symbol.path, scope)

    def bound_by(self, file: SourceFile, name: str, binding: Binding, own: Meaning) -> Meaning:
        """Return what a binding's name means: `own`, unless it only passes on something else."""
        return own

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        """Add what other files put into a scope of this one."""
        return found

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """Return what a name means that the file neither defines nor imports."""
        return UNKNOWN

    def path_root(self, file: SourceFile, word: str, offset: int) -> Module | External | None:
        """Return the module of a keyword that starts a path, such as `crate`."""
        return None

    # Symbols

    def package_of(self, symbol: Symbol) -> str:
        """Return the `SymbolId.package` that all declarations of a symbol share."""
        return symbol.path

    def files_extending(self, owner: Symbol) -> Sequence[str]:
        """Return at least the files that give a type a base from outside its declarations."""
        return self.index.files_with_key(link_key("extends", owner.name))

    def files_adding(self, owner: Symbol, name: str) -> Sequence[str]:
        """Return at least the files that give a type this member from outside its declarations."""
        return self.index.files_with_key(link_key("member", f"{owner.name}.{name}"))

    def declarations(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """Return all parts of a partial or reopened type, or a body and its prototype.

        Every part gives the same answer, whose first stands for the whole.
        """
        return (symbol,)

    def can_see(self, file: SourceFile, symbol: Symbol) -> bool:
        """Whether visibility, and what depends on what, let a file use a symbol at all."""
        return True
