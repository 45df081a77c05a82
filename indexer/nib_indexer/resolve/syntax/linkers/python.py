"""Python: packages, source roots and star imports."""

from __future__ import annotations

import builtins
import re
import sys
from posixpath import dirname, join
from typing import TYPE_CHECKING

from nib_indexer.languages import is_test_path
from nib_indexer.model.facts import BindingKind, Import, ScopeKind, Symbol
from nib_indexer.resolve.syntax.context import call_around
from nib_indexer.resolve.syntax.linkers import Linker
from nib_indexer.resolve.syntax.linkers.paths import folders_above, nearest
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import (
    EXTERNAL,
    OUTSIDE,
    UNKNOWN,
    Local,
    Meaning,
    Module,
    Value,
    meaning_of,
)

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile

_BUILTINS = frozenset(dir(builtins)) | {"__file__", "__path__"}
_FIRST_WORD = re.compile(rb"\(\s*(\w*)")
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_ROOT_NAMES = ("", "src", "lib")


class PythonLinker(Linker):
    """A module's name is its path without the ending."""

    name = "python"

    def module(self, file: SourceFile, each: Import) -> Meaning:
        return self._find(dirname(file.path), each.module)

    def local_name(self, file: SourceFile, each: Import) -> str:
        return each.alias or each.name or each.module.partition(".")[0]

    def bind(self, file: SourceFile, each: Import) -> Meaning:
        if not (each.name or each.alias):  # `import a.b` binds `a`.
            each = each._replace(module=each.module.partition(".")[0])
        return super().bind(file, each)

    def likely_stem(self, each: Import) -> str:
        is_standard = each.module.partition(".")[0] in sys.stdlib_module_names
        return "" if is_standard else each.module.lstrip(".").replace(".", "/")

    def starred(self, file: SourceFile, star: Import, name: str) -> Meaning:
        module = self.resolver.values.of_meaning(self.module(file, star))
        if not (isinstance(module, Module) and module.path):
            return UNKNOWN
        source = self.resolver.file(module.path)
        listed = self._listed_in_all(source, name)
        if listed is False or (listed is None and name.startswith("_")):
            return UNKNOWN
        if listed:
            return self.member(module, name, file)
        return self.resolver.scopes.bound_in(source, 0, name)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        found = super().member(module, name, asker)
        submodule = self._at(join(module.name, name))
        return found or (Meaning((submodule,)) if submodule else UNKNOWN)

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        return OUTSIDE if name in _BUILTINS else UNKNOWN

    def label(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """A keyword argument names a parameter of what is called, or a field of a dataclass."""
        call, members = call_around(file, offset), self.resolver.members
        callee = call and self.resolver.values.of_span(file, call.operand_start, call.operand_end)
        if not isinstance(callee, Symbol):
            return OUTSIDE if callee is EXTERNAL else UNKNOWN
        constructor = self.resolver.values.of_meaning(members.of(callee, "__init__", file))
        function = constructor if isinstance(constructor, Symbol) else callee
        bindings = self.resolver.file(function.path).facts.bindings
        named = [
            each
            for each in self.resolver.scopes.inside(function, name).definitions
            if not isinstance(each, Local) or bindings[each.number].kind == BindingKind.PARAMETER
        ]
        return meaning_of(named) or members.of(callee, name, file)

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        if word in ("self", "cls"):
            return self._first_parameter(file, word, file.facts.scope_at(offset))
        return super().keyword(file, word, offset)

    def path_of(self, dotted: str) -> str | None:
        module = self.resolver.values.of_meaning(self._find("", dotted))
        return module.path if isinstance(module, Module) else None

    @memoised(None)
    def _first_parameter(self, file: SourceFile, word: str, scope_number: int) -> Value:
        """`self` and `cls` are mere parameters, and belong to the method that declares them."""
        scope = file.facts.scopes[scope_number]
        if scope.parent < 0:
            return None
        name_end = file.data.find(b"(", scope.start, scope.body)
        is_declared = name_end >= 0 and _FIRST_WORD.match(file.data, name_end)
        if not (
            scope.kind == ScopeKind.FUNCTION and is_declared and is_declared[1] == word.encode()
        ):
            is_rebound = self.resolver.scopes.bound_in(file, scope_number, word)
            return None if is_rebound else self._first_parameter(file, word, scope.parent)
        is_method = file.facts.scopes[scope.parent].kind == ScopeKind.TYPE
        return super().keyword(file, word, scope.body) if is_method else None

    @memoised(UNKNOWN)
    def _find(self, folder: str, written: str) -> Meaning:
        dotted = written.lstrip(".")
        relative = dotted.replace(".", "/")
        if dotted != written:
            for _ in range(len(written) - len(dotted) - 1):
                folder = dirname(folder)
            module = self._at(join(folder, relative).rstrip("/"))
            return Meaning((module,)) if module else UNKNOWN
        top = dotted.partition(".")[0]
        is_standard = top in sys.stdlib_module_names
        for root in self._roots(folder):
            module = self._at(join(root, relative))
            if module and (module.path or not is_standard):
                return Meaning((module,))
        if is_standard:
            return OUTSIDE
        return self._elsewhere(folder, top, relative)

    def _roots(self, folder: str) -> list[str]:
        """Imports start from a folder that is no package, above the importer or beside it."""
        above = [each for each in folders_above(folder) if not self._is_package(each)]
        return [join(each, name).rstrip("/") for each in above for name in _ROOT_NAMES]

    def _elsewhere(self, folder: str, top: str, relative: str) -> Meaning:
        """Find a package of a monorepo, whose root is on the path only once it is installed."""
        roots = self.snapshot.cached("python packages", self._top_packages).get(top, [])
        roots = roots or [dirname(path) for path in self.snapshot.files_named(f"{top}.py")]
        roots = [root for root in roots if not self._is_package(root)]
        roots += self._namespace_roots(top) if not roots else []
        modules = [module for root in roots if (module := self._at(join(root, relative)))]
        if not modules:
            return UNKNOWN if roots else OUTSIDE
        best = nearest(modules, folder, lambda module: module.name)
        is_plain = len(modules) == 1 and not (is_test_path(best.name) and not is_test_path(folder))
        return Meaning((best,), certain=is_plain)

    def _namespace_roots(self, top: str) -> list[str]:
        def sources() -> list[str]:
            return sorted(each for each in self.snapshot.folders if each.endswith("/src"))

        folders = self.snapshot.cached("src folders", sources)
        return [folder for folder in folders if f"{folder}/{top}" in self.snapshot.folders]

    def _top_packages(self) -> dict[str, list[str]]:
        packages = {dirname(path) for path in self.snapshot.files_named("__init__.py")}
        roots: dict[str, list[str]] = {}
        for package in sorted(packages):
            root, _, name = package.rpartition("/")
            if root not in packages:
                roots.setdefault(name, []).append(root)
        if "" in packages:  # The repository is itself a package.
            roots.pop("", None)
        return roots

    def _is_package(self, folder: str) -> bool:
        return bool(folder) and f"{folder}/__init__.py" in self.snapshot

    def _at(self, stem: str) -> Module | None:
        for ending in _ENDINGS:
            if (path := (stem + ending).lstrip("/")) in self.snapshot:
                return Module(self.name, stem, path)
        return Module(self.name, stem) if not stem or stem in self.snapshot.folders else None

    def _listed_in_all(self, source: SourceFile, name: str) -> bool | None:
        """Whether `__all__` has a name; None if there is none, or it is not one plain list."""
        lists = source.facts.symbols_named("__all__")
        if not lists:
            return None
        if any(f"{quote}{name}{quote}".encode() in source.data for quote in "'\""):
            text = source.span(lists[0].start, lists[-1].end)
            if f"'{name}'" in text or f'"{name}"' in text:
                return True
        text = source.span(lists[0].start, lists[0].end)
        is_plain = source.data.count(b"__all__") == 1 and not {"+", "*"} & set(text)
        return False if is_plain and " for " not in text else None


LINKER = PythonLinker
