"""What a query cannot say about a language: how its imports and packages map to files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar

from nib_indexer.model.facts import Binding, Import, Scope, Symbol, link_key
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.linkers.paths import has_stem
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import (
    OUTSIDE,
    UNKNOWN,
    Instance,
    Local,
    Meaning,
    Module,
    Super,
    Value,
    meaning_of,
)

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.resolver import Resolver


class Linker:
    """The defaults fit a language with one module per file. A subclass says where it differs."""

    name: ClassVar[str] = ""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.snapshot = resolver.snapshot
        self.memo = resolver.memo

    # Imports

    def module(self, file: SourceFile, each: Import) -> Meaning:
        """Return the module that an import names."""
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
        value = self.resolver.values.of_meaning(module)
        if value is None or module.is_external:
            return self._lookalikes(file, each) or (module if module.is_external else UNKNOWN)
        return self.resolver.members.of(value, each.name, file)

    def likely_stem(self, each: Import) -> str:
        """Return how the path of an import's file would end, were it ours after all."""
        return ""

    def _lookalikes(self, file: SourceFile, each: Import) -> Meaning:
        """A search path or an alias that we do not know of may lead into the repository."""
        if not (stem := self.likely_stem(each)):
            return UNKNOWN
        return meaning_of(
            symbol
            for symbol in self.snapshot.definitions(each.name)
            if symbol.parent < 0 and symbol.path != file.path and has_stem(symbol.path, stem)
            if self.resolver.linker(symbol.path) is self
        ).doubted()

    def starred(self, file: SourceFile, star: Import, name: str) -> Meaning:
        """Return what a star import binds to `name`."""
        return (
            UNKNOWN
            if self._is_opaque(file, star)
            else self.imported(file, star._replace(name=name))
        )

    @memoised(True)
    def _is_opaque(self, file: SourceFile, star: Import) -> bool:
        return self.module(file, star).is_external

    def aliases(self, name: str, origin: str) -> Iterator[tuple[str, str, Meaning]]:
        """Yield each renaming of what `origin` may call `name`: alias, file and meaning."""
        for path in self.snapshot.files_with_key(link_key("alias", name)):
            file = self.resolver.file(path)
            for each in file.imports if self.resolver.linker(path) is self else ():
                if each.alias and each.name == name:
                    yield each.alias, path, self.imported(file, each)

    def files_reached(self, file: SourceFile, each: Import) -> tuple[str, ...]:
        """Return the file that an import names, and the one that defines what it brings in."""
        module, imported = self.module(file, each), self.imported(file, each)
        is_submodule = any(isinstance(found, Module) for found in imported.definitions)
        reached = () if is_submodule and each.name else module.definitions
        reached += imported.definitions[:1] if each.name else ()
        paths = (found.path for found in reached if isinstance(found, Symbol | Local | Module))
        return tuple(dict.fromkeys(path for path in paths if path))

    def import_words(self, file: SourceFile) -> set[str]:
        """Return words of which every import that reaches a file has one (see `Import.words`)."""
        *folders, name = file.path.split("/")
        top_level = {symbol.name for symbol in file.symbols if symbol.parent < 0}
        return {name.partition(".")[0], *folders[-1:], *top_level, ""}

    def path_of(self, dotted: str) -> str | None:
        return None

    # Names

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if module.path is None:
            return UNKNOWN
        return self.resolver.scopes.bound_in(self.resolver.file(module.path), module.scope, name)

    def module_of(self, symbol: Symbol) -> Module | None:
        """Return the module that a `namespace` or `mod` symbol defines."""
        scope = self.resolver.file(symbol.path).facts.scope_at(symbol.name_start)
        return Module(self.name, symbol.qualified, symbol.path, scope)

    def bound_by(self, file: SourceFile, name: str, binding: Binding, own: Meaning) -> Meaning:
        """Return what a binding's name means: `own`, unless it only passes on something else."""
        return own

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """Return what a name means that the file neither defines nor imports."""
        return UNKNOWN

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        """Add what other files put into a scope of this one."""
        return found

    def label(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """Return what a keyword argument or the key of a literal refers to."""
        return UNKNOWN

    def path_root(self, file: SourceFile, word: str, offset: int) -> Value:
        """Return the value of a keyword that starts a path, such as `crate`."""
        return None

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        """Return the value of `this`, `super` or their like."""
        semantics = self.resolver.semantics(file.path)
        owner = self.resolver.scopes.enclosing_type(file, offset)
        if owner is None or word in semantics.class_names:
            return owner
        return Super(owner) if word in semantics.super_names else Instance(owner)

    # Types

    def foreign_member(self, name: str) -> Meaning:
        """Return what a member of an external type means."""
        return OUTSIDE

    def may_intercept(self, receiver: Instance, name: str, accessor: bytes, asker: str) -> bool:
        """Whether a member may be that of a smart pointer or the like, and not of its content."""
        return receiver.is_wrapped and name in self.resolver.semantics(asker).wrapper_methods

    def refine(self, found: Meaning, file: SourceFile, start: int, end: int) -> Meaning:
        """Choose among several definitions by what stands around the name at a span."""
        return found

    def item_of(self, value: Instance, asker: SourceFile) -> Value:
        """Return what subscripting an instance of one of our types gives."""
        return None

    def with_counterparts(self, symbol: Symbol) -> Meaning:
        """Return a symbol together with its declaration or its implementation."""
        return Meaning((symbol,))

    def with_inherited_overloads(self, found: Meaning, owner: Symbol, name: str) -> Meaning:
        return found

    def satisfies(self, concrete: Symbol, interface: Symbol) -> bool:
        """Whether a type can stand for an interface that it does not name."""
        return False

    def implicit_subtypes(self, interface: Symbol) -> Iterable[Symbol]:
        return ()


LINKER = Linker
