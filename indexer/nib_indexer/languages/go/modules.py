"""Go's packages: each is a folder, and `go.mod` names it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from posixpath import dirname
from typing import NamedTuple

from nib_indexer.base.paths import folders_above, joined
from nib_indexer.model.facts import Import, Symbol, link_key
from nib_indexer.model.skeleton import Scope
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import (
    UNKNOWN,
    Meaning,
    external,
    meaning_of,
    unplaced,
)
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.modules import ModuleSystem
from nib_indexer.resolve.syntax.values import Module

_MODULE_LINE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_REQUIREMENT = re.compile(r"(\S+\.\S+) v\d")
_REPLACEMENT = re.compile(r"(\S+)(?: v\S+)? => (\.\S*)")
_VERSION = re.compile(r"[/.]v\d+$")
_USUAL_PLATFORM = re.compile(r"_(linux|unix|amd64)[_.]")
_PREDECLARED = re.compile(
    r"any|bool|byte|comparable|complex\d*|error|float\d+|u?int\d*|uintptr|rune|string|append|cap"
    r"|clear|close|copy|delete|imag|len|make|max|min|new|panic|print|println|real|recover|_"
)


class _Manifest(NamedTuple):
    name: str
    homes: dict[str, str]
    """The folders of the module itself, and of those that it replaces."""
    required: list[str]


class GoModules(ModuleSystem):
    """A module's name is its folder."""

    def module(self, file: SourceFile, each: Import) -> Meaning:
        return self._find(each.module, self._manifest_above(dirname(file.path)))

    def module_up_to(self, file: SourceFile, each: Import, end: int) -> Meaning:
        return self.module(file, each)

    def local_name(self, file: SourceFile, each: Import) -> str:
        if each.alias or each.name:
            return each.alias or each.name
        module = self.engine.value_of_meaning(self.module(file, each))
        if isinstance(module, Module) and module.path:
            return self.index.facts(module.path).package
        last = _VERSION.sub("", each.module).rpartition("/")[2]
        return last.removeprefix("go-").removesuffix("-go")

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if module.scope or module.path is None:
            return super().member(module, name, asker)
        return self._in_package(module.name, self.index.facts(module.path).package, name)

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        if found or scope.parent >= 0:
            return found
        return self._in_package(dirname(file.path), file.facts.package, name)

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        return external(name) if _PREDECLARED.fullmatch(name) else UNKNOWN

    def files_reached(self, file: SourceFile, each: Import) -> tuple[str, ...]:
        module = self.engine.value_of_meaning(self.module(file, each))
        return self._sources(module.name) if isinstance(module, Module) else ()

    def import_words(self, file: SourceFile) -> set[str]:
        roots = (name.replace(".", "/").rpartition("/")[2] for name in self._homes())
        return {dirname(file.path).replace(".", "/").rpartition("/")[2], *roots}

    def package_of(self, symbol: Symbol) -> str:
        return f"{dirname(symbol.path)} {self.index.facts(symbol.path).package}"

    def files_extending(self, owner: Symbol) -> Sequence[str]:
        return ()

    def files_adding(self, owner: Symbol, name: str) -> Sequence[str]:
        key = link_key("member", f"{owner.name}.{name}")
        beside = self.index.files_defining(name, dirname(owner.path))
        return [path for path in beside if key in self.index.facts(path).link_keys()]

    def can_see(self, file: SourceFile, symbol: Symbol) -> bool:
        is_shared = symbol.name[:1].isupper() and not symbol.path.endswith("_test.go")
        return is_shared or dirname(symbol.path) == dirname(file.path)

    @memoised(UNKNOWN)
    def _in_package(self, folder: str, package: str, name: str) -> Meaning:
        paths = self.index.files_defining(name, folder)
        return meaning_of(
            symbol
            for path in sorted(paths, key=lambda path: not _USUAL_PLATFORM.search(path))
            if path.endswith(".go") and self.index.facts(path).package == package
            for symbol in self.index.facts(path).symbols_named(name)
            if symbol.qualified == name
        )

    @memoised(UNKNOWN)
    def _find(self, written: str, own: str | None) -> Meaning:
        manifest = self._manifests().get(own) if own is not None else None
        homes = self._homes() | (manifest.homes if manifest else {})
        folders = [
            joined(homes[name], f".{written.removeprefix(name)}")
            for name in sorted(homes, key=len, reverse=True)
            if _is_within(written, name)
        ]
        is_standard = "." not in written.partition("/")[0] and not folders
        if not homes and not is_standard:  # A GOPATH checkout.
            folders += [written.split("/", 3)[-1]]
        folders.append(joined(own or "", "vendor", written))
        for module in () if is_standard else folders_above(written):
            installed = self.index.installed("go", module, own or "")
            folders += (home + written.removeprefix(module) for home in installed[:1])
        for folder in folders:
            sources = self._sources(folder)
            library = (p for p in sources if self.index.facts(p).package != "main")
            if sources:
                return Meaning((Module(self.name, folder, next(library, sources[0])),))
        required = manifest.required if manifest else ()
        is_outside = is_standard or any(_is_within(written, name) for name in required)
        return external(written) if is_outside else unplaced(written)

    def _sources(self, folder: str) -> tuple[str, ...]:
        def listed() -> tuple[str, ...]:
            paths = self.index.paths_under(folder)
            here = (path for path in paths if path.endswith(".go") and dirname(path) == folder)
            return tuple(path for path in here if not path.endswith("_test.go"))

        return self.index.cached(("go package", folder), listed)

    def _manifest_above(self, folder: str) -> str | None:
        return next((each for each in folders_above(folder) if each in self._manifests()), None)

    def _homes(self) -> dict[str, str]:
        """Return the folder of each module of the repository."""
        return {each.name: folder for folder, each in self._manifests().items() if each.name}

    def _manifests(self) -> dict[str, _Manifest]:
        def read() -> dict[str, _Manifest]:
            paths = self.index.files_named("go.mod")
            return {dirname(p): _read_manifest(dirname(p), self.text_at(p)) for p in paths}

        return self.index.cached("go modules", read)


def _read_manifest(folder: str, text: str) -> _Manifest:
    name = "".join(_MODULE_LINE.findall(text)[:1])
    homes = {module: joined(folder, path) for module, path in _REPLACEMENT.findall(text)}
    return _Manifest(name, homes | ({name: folder} if name else {}), _REQUIREMENT.findall(text))


def _is_within(package: str, module: str) -> bool:
    return f"{package}/".startswith(f"{module}/")
