"""Rust: the module tree that `mod` builds, `use` paths, and the crates of a workspace."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname, relpath
from typing import Any, NamedTuple

from nib_indexer.base.paths import folders_above, joined, root_of
from nib_indexer.model.facts import Import, Symbol
from nib_indexer.model.skeleton import ScopeKind
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import (
    UNKNOWN,
    Meaning,
    Role,
    external,
    meaning_of,
    unplaced,
)
from nib_indexer.resolve.syntax.modules import ModuleSystem
from nib_indexer.resolve.syntax.values import External, Module, Value

_PATH_ATTRIBUTE = re.compile(r'#\[path\s*=\s*"([^"]+)"')
_PRELUDE = re.compile(
    r"Some|None|Ok|Err|Option|Result|Vec|String|Box|Clone|Copy|Default|Drop|drop|(Partial)?(Eq|Ord)"
    r"|(Try)?(From|Into)|As(Ref|Mut)|(Into|From)?Iterator|Send|Sync|Sized|Fn(Mut|Once)?|To\w+"
    r"|[iuf](\d+|size)|str|char|bool"
)
_STANDARD_CRATES = ("std", "core", "alloc", "proc_macro", "test")
_FOLDER_OWNERS = ("mod.rs", "lib.rs", "main.rs")


class _Crates(NamedTuple):
    libraries: dict[str, str]
    """The root file of each library, by the name that `use` gives it."""
    roots: set[str]
    """Root files that a manifest names or implies."""
    dependencies: set[str]
    downloads: dict[str, set[str]]
    """What the manifest in each folder takes from a registry."""
    patched: set[str]


class RustModules(ModuleSystem):
    """A module is a scope of a file."""

    def module(self, file: SourceFile, each: Import) -> Meaning:
        first, *rest = each.module.removeprefix("::").split("::")
        root = self._keyword_module(file, first, each.offset)
        found = Meaning((root,)) if root else self._start(file, first, each.offset)
        for name in rest:
            value = self.engine.value_of_meaning(self.engine.fit(file, found, Role.TYPE))
            found = self._submodule(value, name) or self.engine.member(value, name, file, Role.TYPE)
        return self.engine.fit(file, found, Role.TYPE) or unplaced(each.module)

    def module_up_to(self, file: SourceFile, each: Import, end: int) -> Meaning:
        segments = each.module.split("::")
        written = file.span(each.module_start, end).rpartition("::")[2]
        kept = segments[: segments.index(written) + 1] if written in segments else segments
        return self.module(file, each._replace(module="::".join(kept)))

    def bind(self, file: SourceFile, each: Import) -> Meaning:
        if not each.module:  # `use serde;`
            return self.module(file, each._replace(module=each.name))
        return super().bind(file, each)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if name == "super" and (parent := self._parent(module)):
            return Meaning((parent,))
        return super().member(module, name, asker) or self._macro(name, module.path or "")

    def module_of(self, symbol: Symbol) -> Module | None:
        file = self.engine.file(symbol.path)
        if not symbol.is_declaration:
            return self._module(symbol.path, file.facts.scope_at(symbol.name_start))
        if named := _PATH_ATTRIBUTE.search(file.span(symbol.start, symbol.head)):
            paths = [joined(dirname(symbol.path), named[1])]
        else:
            owns_folder = basename(symbol.path) in _FOLDER_OWNERS or self._is_root(symbol.path)
            folder = dirname(symbol.path) if owns_folder else symbol.path.removesuffix(".rs")
            stem = joined(folder, *symbol.qualified.replace("r#", "").split("."))
            paths = [f"{stem}.rs", f"{stem}/mod.rs"]
        return next((self._module(path) for path in paths if path in self.index), None)

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        after = file.data[offset + len(name) :][:2]
        root = self._served(file, name) or self._installed(file, name)
        if root and not after.startswith(b"!"):
            return Meaning((self._module(root),))
        if after.startswith(b"!"):
            return self._macro(name, file.path) or external(name)
        # Otherwise it is of the prelude, or a macro has defined it where we cannot see.
        if _PRELUDE.fullmatch(name) or (after == b"::" and self._is_dependency(name)):
            return external(name)
        return unplaced(name) if after == b"::" and name.islower() else UNKNOWN

    def path_root(self, file: SourceFile, word: str, offset: int) -> Module | External | None:
        if word.startswith("::") and word[2:].isidentifier():
            crate = next(iter(self.ambient(file, word[2:], offset + 2).definitions), None)
            return crate if isinstance(crate, Module | External) else None
        is_value = word == "self" and not file.data.startswith(b"self::", offset)
        return None if is_value else self._keyword_module(file, word, offset)

    def files_reached(self, file: SourceFile, each: Import) -> tuple[str, ...]:
        for definition in self.imported(file, each).definitions:
            if isinstance(definition, Symbol) and definition.kind == "module":
                inner = self.module_of(definition)
                return (inner.path,) if inner and inner.path else ()
        module = self.engine.value_of_meaning(self.module(file, each))
        named = (module.path,) if isinstance(module, Module | Symbol) and module.path else ()
        defining = (d.path for d in self.imported(file, each).definitions if isinstance(d, Symbol))
        return tuple(dict.fromkeys((*named, *defining)))

    def import_words(self, file: SourceFile) -> set[str]:
        return super().import_words(file) | {"super", "crate", *self._crates().libraries}

    def path_of(self, dotted: str) -> str | None:
        crate, *names = dotted.split(".")
        root = self._crates().libraries.get(crate)
        module: Value = self._module(root) if root else None
        for name in names if root else ():
            found = self.engine.member(module, name, self.engine.file(root or ""), Role.TYPE)
            module = self.engine.value_of_meaning(found)
        return module.path if isinstance(module, Module) else None

    def _submodule(self, module: Value, name: str) -> Meaning:
        """A `use` beside it may bring in a function of that name, by way of this very module."""
        if not (isinstance(module, Module) and module.path):
            return UNKNOWN
        facts = self.index.facts(module.path)
        declared = (each for each in facts.symbols_named(name) if each.kind == "module")
        return meaning_of(e for e in declared if facts.bindings[e.number].scope == module.scope)

    def _declaring(self, candidates: Iterable[str | None], path: str) -> str | None:
        """Of the files that could hold the `mod` that leads to a file, prefer one that does."""
        found = [each for each in candidates if each and each != path and each in self.index]
        for each in found:
            name = relpath(path, dirname(each) or ".").partition("/")[0].removesuffix(".rs")
            if self._submodule(self._module(each), name):
                return each
        return next(iter(found), None)

    def _start(self, file: SourceFile, name: str, offset: int) -> Meaning:
        found = self.engine.look_up(file, name, offset, Role.TYPE)
        if (found.is_external or not found) and (
            root := self._crate_root(file.path)
        ):  # The 2015 edition.
            found = super().member(self._module(root), name, file)
        return found or (external(name) if self._is_dependency(name) else unplaced(name))

    def _served(self, file: SourceFile, crate: str) -> str | None:
        """A registry's crate is not its namesake in this repository, but may be another root."""
        root = self._crates().libraries.get(crate)
        is_beside = root and root_of(self.index.facts(root).path) == root_of(file.path)
        return None if is_beside and self._is_from_a_registry(crate, file.path) else root

    def _installed(self, file: SourceFile, crate: str) -> str | None:
        homes = self.index.installed("rust", crate, dirname(file.path))[:1]
        roots = (f"{home}/{root}" for home in homes for root in ("src/lib.rs", "lib.rs"))
        return next((root for root in roots if root in self.index), None)

    def _is_from_a_registry(self, crate: str, asker: str) -> bool:
        """A crate of the workspace may bear the name of one that another member downloads."""
        downloads = self._crates().downloads
        own = next((each for each in folders_above(dirname(asker)) if each in downloads), None)
        return own is not None and crate in downloads[own] - self._crates().patched

    def _is_dependency(self, crate: str) -> bool:
        return crate in _STANDARD_CRATES or crate in self._crates().dependencies

    def _macro(self, name: str, near: str) -> Meaning:
        macros = [each for each in self.index.definitions(name) if each.kind == "macro"]
        root = self._crate_root(near)
        own = [each for each in macros if self._crate_root(each.path) == root]
        return (
            meaning_of(own)
            if len(own) == 1
            else meaning_of(own or macros).doubted(Doubt.SEVERAL_DEFINITIONS, name)
        )

    def _keyword_module(self, file: SourceFile, word: str, offset: int) -> Module | None:
        if word == "crate":
            root = self._crate_root(file.path)
            return self._module(root) if root else None
        if word not in ("self", "super"):
            return None
        here = self._module_around(file, offset)
        return here if word == "self" else self._parent(here)

    def _module_around(self, file: SourceFile, offset: int) -> Module:
        scopes = file.facts.scopes_around(offset)
        return self._module(file.path, next(n for n, s in scopes if s.kind == ScopeKind.MODULE))

    def _parent(self, module: Module) -> Module | None:
        path = module.path or ""
        if module.scope:
            facts = self.engine.file(path).facts
            return self._module(path, facts.scopes[module.scope].parent)
        folder = dirname(dirname(path) if basename(path) == "mod.rs" else path)
        owners = [joined(folder, name) for name in _FOLDER_OWNERS]
        candidates = (*owners, self._crate_root(path))
        owner = (
            f"{folder}.rs" if f"{folder}.rs" in self.index else self._declaring(candidates, path)
        )
        return self._module(owner) if owner else None

    def _crate_root(self, path: str) -> str | None:
        if self._is_root(path):
            return path
        roots = self._crates().roots
        for folder in folders_above(dirname(path)):
            named = sorted(root for root in roots if dirname(root) == folder)
            usual = [joined(folder, "lib.rs"), joined(folder, "main.rs")]
            usual += filter(self._is_root, [f"{folder}.rs"])
            if root := self._declaring((*usual, *named), path):
                return root
        return None

    def _is_root(self, path: str) -> bool:
        folder = dirname(path)
        if basename(folder) in ("tests", "examples", "benches"):
            named = {root for root in self._crates().roots if dirname(root) == folder}
            is_in_crate = joined(dirname(folder), "Cargo.toml") in self.index
            return path in named if named else is_in_crate
        is_conventional = basename(path) in ("lib.rs", "main.rs") or folder.endswith("src/bin")
        return is_conventional or path in self._crates().roots

    def _module(self, path: str, scope: int = 0) -> Module:
        return Module(self.name, path, path, scope)

    def _crates(self) -> _Crates:
        return self.index.cached("rust crates", self._read_crates)

    def _read_crates(self) -> _Crates:
        crates, renames = _Crates({}, set(), set(), {}, set()), dict[str, str]()
        for path in self.index.files_named("Cargo.toml"):
            try:
                manifest = tomllib.loads(self.text_at(path))
            except tomllib.TOMLDecodeError:
                continue
            library, folder = manifest.get("lib"), dirname(path)
            root = joined(folder, setting(library, "path") or "src/lib.rs")
            name = setting(library, "name") or setting(manifest.get("package"), "name")
            if name and root in self.index:
                crates.libraries[name.replace("-", "_")] = root
            lists = (manifest.get(kind) for kind in ("bin", "test"))
            targets = [library, *(t for each in lists if isinstance(each, list) for t in each)]
            crates.roots.update(joined(folder, p) for t in targets if (p := setting(t, "path")))
            declared = dict(declared_dependencies(manifest))
            crates.dependencies.update(declared)
            crates.downloads[folder] = {
                name for name, entry in declared.items() if _is_download(entry)
            }
            patches = manifest.get("patch")
            for source in patches.values() if isinstance(patches, dict) else ():
                crates.patched.update(dict(declared_dependencies({"dependencies": source})))
            renames |= _renamed_dependencies(manifest) | _renamed_dependencies(
                manifest.get("workspace")
            )
        for alias, package in renames.items():
            if root := crates.libraries.get(package.replace("-", "_"), ""):
                crates.libraries.setdefault(alias.replace("-", "_"), root)
        return crates


def _is_download(entry: Any) -> bool:
    return not (isinstance(entry, dict) and entry.keys() & {"path", "workspace"})


def declared_dependencies(table: Any) -> Iterator[tuple[str, Any]]:
    for title, inner in table.items() if isinstance(table, dict) else ():
        if title.endswith("dependencies") and isinstance(inner, dict):
            yield from ((name.replace("-", "_"), entry) for name, entry in inner.items())
        else:
            yield from declared_dependencies(inner)


def _renamed_dependencies(manifest: Any) -> dict[str, str]:
    tables = manifest.items() if isinstance(manifest, dict) else ()
    return {
        alias: package
        for title, table in tables
        if title.endswith("dependencies") and isinstance(table, dict)
        for alias, entry in table.items()
        if (package := setting(entry, "package")) and setting(entry, "path")
    }


def setting(table: Any, key: str) -> str:
    value = table.get(key) if isinstance(table, dict) else None
    return value if isinstance(value, str) else ""
