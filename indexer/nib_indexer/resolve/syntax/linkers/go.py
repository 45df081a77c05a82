"""Go: a package is a folder, `go.mod` names it, and interfaces are met without being named."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import TYPE_CHECKING

from nib_indexer.model.facts import TYPE_KINDS, Import, Scope, Symbol
from nib_indexer.resolve.syntax.linkers import Linker
from nib_indexer.resolve.syntax.linkers.paths import joined, text_at
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import OUTSIDE, UNKNOWN, Instance, Meaning, Module, meaning_of

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile

_MODULE_LINE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_VERSION = re.compile(r"[/.]v\d+$")
_USUAL_PLATFORM = re.compile(r"_(linux|unix|amd64)[_.]")
_PREDECLARED = re.compile(
    r"any|bool|byte|comparable|complex\d*|error|float\d+|u?int\d*|uintptr|rune|string|append|cap"
    r"|clear|close|copy|delete|imag|len|make|max|min|new|panic|print|println|real|recover|_"
)


class GoLinker(Linker):
    """A module's name is its folder."""

    name = "go"

    def module(self, file: SourceFile, each: Import) -> Meaning:
        return self._find(each.module)

    def module_up_to(self, file: SourceFile, each: Import, end: int) -> Meaning:
        return self.module(file, each)

    def local_name(self, file: SourceFile, each: Import) -> str:
        if each.alias or each.name:
            return each.alias or each.name
        module = self.resolver.values.of_meaning(self.module(file, each))
        if isinstance(module, Module) and module.path:
            return self.snapshot.facts(module.path).package
        last = _VERSION.sub("", each.module).rpartition("/")[2]
        return last.removeprefix("go-").removesuffix("-go")

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if module.scope or module.path is None:
            return super().member(module, name, asker)
        return self._in_package(module.name, self.snapshot.facts(module.path).package, name)

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        if found or scope.parent >= 0:
            return found
        return self._in_package(dirname(file.path), file.facts.package, name)

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        return OUTSIDE if _PREDECLARED.fullmatch(name) else UNKNOWN

    def files_reached(self, file: SourceFile, each: Import) -> tuple[str, ...]:
        module = self.resolver.values.of_meaning(self.module(file, each))
        return self._sources(module.name) if isinstance(module, Module) else ()

    def import_words(self, file: SourceFile) -> set[str]:
        roots = (name.replace(".", "/").rpartition("/")[2] for name in self._modules())
        return {dirname(file.path).replace(".", "/").rpartition("/")[2], *roots}

    def satisfies(self, concrete: Symbol, interface: Symbol) -> bool:
        wanted = self._methods(interface)
        asker, members = self.resolver.file(concrete.path), self.resolver.members
        return bool(wanted) and all(members.of(Instance(concrete), name, asker) for name in wanted)

    def implicit_subtypes(self, interface: Symbol) -> Iterator[Symbol]:
        methods = self._methods(interface)
        if not methods:
            return
        rarest = min(methods, key=lambda name: len(self.snapshot.files_defining(name)))
        for method in self.snapshot.definitions(rarest):
            owner = self.resolver.members.owner_of(method) if method.path.endswith(".go") else None
            if owner and owner.kind != "interface" and self.satisfies(owner, interface):
                yield owner

    @memoised(())
    def _methods(self, interface: Symbol) -> tuple[str, ...]:
        if interface.kind != "interface":
            return ()
        return tuple(
            method.name
            for each in self.resolver.members.lineage(interface)
            if isinstance(each, Symbol)
            for method in self.resolver.file(each.path).children(each)
            if method.kind not in TYPE_KINDS
        )

    @memoised(UNKNOWN)
    def _in_package(self, folder: str, package: str, name: str) -> Meaning:
        paths = [p for p in self.snapshot.files_defining(name) if dirname(p) == folder]
        return meaning_of(
            symbol
            for path in sorted(paths, key=lambda path: not _USUAL_PLATFORM.search(path))
            if path.endswith(".go") and self.snapshot.facts(path).package == package
            for symbol in self.snapshot.facts(path).symbols_named(name)
            if symbol.qualified == name
        )

    @memoised(UNKNOWN)
    def _find(self, written: str) -> Meaning:
        modules = self._modules()
        folders = [
            joined(modules[name], f".{written.removeprefix(name)}")
            for name in sorted(modules, key=len, reverse=True)
            if written == name or written.startswith(f"{name}/")
        ]
        if not modules and "." in written.partition("/")[0]:  # A GOPATH checkout.
            folders += [written.split("/", 3)[-1]]
        for folder in (*folders, *(joined(root, "vendor", written) for root in modules.values())):
            sources = self._sources(folder)
            library = (p for p in sources if self.snapshot.facts(p).package != "main")
            if sources:
                return Meaning((Module(self.name, folder, next(library, sources[0])),))
        return UNKNOWN if folders and modules else OUTSIDE

    def _sources(self, folder: str) -> tuple[str, ...]:
        def listed() -> tuple[str, ...]:
            paths = self.snapshot.paths_under(folder)
            here = (path for path in paths if path.endswith(".go") and dirname(path) == folder)
            return tuple(path for path in here if not path.endswith("_test.go"))

        return self.snapshot.cached(("go package", folder), listed)

    def _modules(self) -> dict[str, str]:
        def read() -> dict[str, str]:
            paths = self.snapshot.files_named("go.mod")
            lines = ((_MODULE_LINE.search(text_at(self.snapshot, path)), path) for path in paths)
            return {line[1]: dirname(path) for line, path in lines if line}

        return self.snapshot.cached("go modules", read)


LINKER = GoLinker
