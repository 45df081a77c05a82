"""Python's packages, source roots and star imports."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Sequence
from posixpath import dirname, join

from nib_indexer.base.paths import folders_above, is_test_path, nearest
from nib_indexer.languages.python.requirements import declared_modules
from nib_indexer.model.facts import Import, Symbol
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, external, unplaced
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.modules import ModuleSystem
from nib_indexer.resolve.syntax.values import External, Module

_BUILTINS = frozenset(dir(builtins)) | {"__file__", "__path__"}
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_ROOT_NAMES = ("", "src", "lib")


class PythonModules(ModuleSystem):
    """A module's name is its path without the ending."""

    def module(self, file: SourceFile, each: Import) -> Meaning:
        return self._find(dirname(file.path), each.module)

    def local_name(self, file: SourceFile, each: Import) -> str:
        return each.alias or each.name or each.module.partition(".")[0]

    def bind(self, file: SourceFile, each: Import) -> Meaning:
        if not (each.name or each.alias):  # `import a.b` binds `a`.
            each = each._replace(module=each.module.partition(".")[0])
        return super().bind(file, each)

    def starred(self, file: SourceFile, star: Import, name: str) -> Meaning:
        module = self.engine.value_of_meaning(self.module(file, star))
        if not (isinstance(module, Module) and module.path):
            return UNKNOWN
        source = self.engine.file(module.path)
        listed = self._listed_in_all(source, name)
        if listed is False or (listed is None and name.startswith("_")):
            return UNKNOWN
        if listed:
            return self.member(module, name, file)
        return self.engine.bound_in(source, 0, name)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        found = super().member(module, name, asker)
        submodule = self._at(join(module.name, name))
        return found or (Meaning((submodule,)) if submodule else UNKNOWN)

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        if name in _BUILTINS:
            return external(name)
        stars = [self.module(file, each) for each in file.imports if each.name == "*"]
        is_outside = stars and all(each.is_proven for each in stars)
        outside = [each.definitions[0] for each in stars if is_outside and each.is_external]
        return Meaning((External(f"{outside[-1].name}.{name}"),)) if outside else UNKNOWN

    def files_extending(self, owner: Symbol) -> Sequence[str]:
        return ()

    def files_adding(self, owner: Symbol, name: str) -> Sequence[str]:
        return ()

    def entry(self, package: str) -> Meaning:
        return self._find("", package)

    def path_of(self, dotted: str) -> str | None:
        module = self.engine.value_of_meaning(self._find("", dotted))
        return module.path if isinstance(module, Module) else None

    @memoised(UNKNOWN)
    def _find(self, folder: str, written: str) -> Meaning:
        dotted = written.lstrip(".")
        relative = dotted.replace(".", "/")
        if dotted != written:
            for _ in range(len(written) - len(dotted) - 1):
                folder = dirname(folder)
            module = self._at(join(folder, relative).rstrip("/"))
            return Meaning((module,)) if module else unplaced(written)
        top = dotted.partition(".")[0]
        is_standard = top in sys.stdlib_module_names
        is_declared = not is_standard and top.lower() in declared_modules(self.index)
        for root in self._roots(folder):
            module = self._at(join(root, relative))
            if module and not (is_standard or is_declared):
                return Meaning((module,))
            if module and module.path:
                # A folder is on the search path only when a script in it is run.
                is_beside = is_standard and root == folder
                found = Meaning((module,))
                return found.doubted(Doubt.UNPLACED_IMPORT, dotted) if is_beside else found
        if is_standard:
            return external(dotted)
        found = self._elsewhere(folder, top, relative)
        if not found.is_proven and (module := self._installed(folder, dotted)):
            return Meaning((module,))
        is_outside = is_declared and not found.is_proven
        return external(dotted) if is_outside else found or unplaced(dotted)

    def _roots(self, folder: str) -> list[str]:
        """Imports start from a folder that is no package, above the importer or beside it."""
        above = [each for each in folders_above(folder) if not self._is_package(each)]
        return [join(each, name).rstrip("/") for each in above for name in _ROOT_NAMES]

    def _elsewhere(self, folder: str, top: str, relative: str) -> Meaning:
        """Find a package of a monorepo, whose root is on the path only once it is installed."""
        roots = self.index.cached("python packages", self._top_packages).get(top, [])
        roots = roots or [dirname(path) for path in self.index.files_named(f"{top}.py")]
        roots = [root for root in roots if not self._is_package(root)]
        roots += self._namespace_roots(top) if not roots else []
        modules = [module for root in roots if (module := self._at(join(root, relative)))]
        if not modules:
            return UNKNOWN
        best = nearest(modules, folder, lambda module: module.name)
        # The index's own name for a file knows where its root begins.
        is_fixture = is_test_path(self.index.facts(best.path).path if best.path else best.name)
        is_plain = len(modules) == 1 and not (is_fixture and not is_test_path(folder))
        found = Meaning((best,))
        return found if is_plain else found.doubted(Doubt.SEVERAL_DEFINITIONS, top)

    def _installed(self, folder: str, dotted: str) -> Module | None:
        name = dotted
        while name:
            for path in self.index.installed("python", name, folder):
                site = path.rsplit("/", name.count(".") + 1)[0]
                return self._at(join(site, dotted.replace(".", "/")))
            name = name.rpartition(".")[0]
        return None

    def _namespace_roots(self, top: str) -> list[str]:
        def sources() -> list[str]:
            return sorted(each for each in self.index.folders if each.endswith("/src"))

        folders = self.index.cached("src folders", sources)
        return [folder for folder in folders if f"{folder}/{top}" in self.index.folders]

    def _top_packages(self) -> dict[str, list[str]]:
        packages = {dirname(path) for path in self.index.files_named("__init__.py")}
        roots: dict[str, list[str]] = {}
        for package in sorted(packages):
            root, _, name = package.rpartition("/")
            if root not in packages:
                roots.setdefault(name, []).append(root)
        if "" in packages:  # The repository is itself a package.
            roots.pop("", None)
        return roots

    def _is_package(self, folder: str) -> bool:
        return bool(folder) and f"{folder}/__init__.py" in self.index

    def _at(self, stem: str) -> Module | None:
        for ending in _ENDINGS:
            if (path := stem + ending if stem else ending.lstrip("/")) in self.index:
                return Module(self.name, stem, path)
        return Module(self.name, stem) if not stem or stem in self.index.folders else None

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
