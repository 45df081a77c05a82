"""LocAgent's `imports` edges, and the names that they put within reach of a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from posixpath import basename, splitext
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import Analysis
from nib_providers.agentless.syntax import breadth_first
from nib_providers.locagent.entities import Entities, Entity
from nib_providers.locagent.scope import ROOT, folder_of, is_python

if TYPE_CHECKING:
    from nib_indexer import Import, SourceFile, Symbol

PACKAGE_FILE = "__init__.py"


class Imported(NamedTuple):
    statement: Import
    target: Entity


class ImportEdges:
    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        self._snapshot = entities.snapshot

    def in_file(self, path: str) -> list[Imported]:
        """Return what a file imports from the repository, at any depth, in source order."""
        return self._snapshot.cached(("locagent imports", path), lambda: list(self._resolve(path)))

    def of_file(self, path: str) -> list[Entity]:
        """Return the targets of a file's edges. Python's come outermost first, as upstream."""
        return self._snapshot.cached(("locagent imported", path), lambda: self._ordered(path))

    def of_body(self, symbol: Symbol) -> list[Entity]:
        """Return what the statements directly in a definition's body import."""
        inside = [
            each
            for each in self.in_file(symbol.path)
            if symbol.body <= each.statement.offset < symbol.end
        ]
        if not inside:
            return []
        file = self._snapshot.file(symbol.path)
        level = _indent_at(file, symbol.body)
        return [each.target for each in inside if _is_at_level(file, each.statement, level)]

    def reachable(self, path: str, name: str) -> list[Entity]:
        """Return what `name` may mean through a file's imports, and those of imported packages."""
        reach = self._snapshot.cached(("locagent reach", path), lambda: self._reach(path))
        found = [
            entity
            for defining in self._snapshot.files_defining(name)
            if defining in reach.files
            for entity in self._entities.members(defining).by_name.get(name, ())
            if entity.id in reach.symbols or self._is_offered(entity, reach.owners)
        ]
        return [*found, reach.aliases[name]] if name in reach.aliases else found

    def files_importing(self, target: Entity) -> list[str]:
        """Return the visible files with an edge to a file or symbol, in walk order."""
        return [
            path
            for path in self._entities.scope.visible_among(self._possible_importers(target))
            if any(each.target.id == target.id for each in self.in_file(path))
        ]

    def aliases(self, target: Entity) -> set[str]:
        return {
            each.statement.alias
            for path in self.files_importing(target)
            for each in self.in_file(path)
            if each.target.id == target.id and each.statement.alias
        }

    def _ordered(self, path: str) -> list[Entity]:
        imported = self.in_file(path)
        file = self._snapshot.file(path)
        nested = {each.statement.offset for each in imported if _indent(file, each.statement)}
        if is_python(path) and nested:
            order = breadth_first(file.text, nested) if len(nested) > 1 else list(nested)
            depth = {offset: place for place, offset in enumerate(order, 1)}
            imported = sorted(imported, key=lambda each: depth.get(each.statement.offset, 0))
        return [each.target for each in imported]

    def _possible_importers(self, target: Entity) -> Iterable[str]:
        if not is_python(target.path):
            analysis = Analysis(self._snapshot)
            uses = analysis.references.of(target.symbol) if target.symbol else []
            return {step.path for step in (*analysis.imports.importers(target.path), *uses)}
        if target.symbol:
            return self._snapshot.files_with_word(target.symbol.name)
        if basename(target.path) != PACKAGE_FILE:
            return self._snapshot.files_with_word(splitext(basename(target.path))[0])
        # `from . import x` reaches a package without naming it.
        if (package := folder_of(target.path)) == ROOT:
            return self._entities.scope.files
        named = self._snapshot.files_with_word(basename(package))
        return [*named, *self._snapshot.paths_under(package)]

    def _resolve(self, path: str) -> Iterator[Imported]:
        self._snapshot.checkpoint()
        if self._entities.parent(self._entities[path]) is None:
            return
        yield from self._resolve_python(path) if is_python(path) else self._resolve_other(path)

    def _resolve_python(self, path: str) -> Iterator[Imported]:
        """An import leads to a submodule, else to a symbol of the module, else to the module."""
        for statement in self._snapshot.facts(path).imports:
            dotted, name = _absolute(statement.module, path), statement.name
            if name and (submodule := self._python_file(f"{dotted}.{name}")):
                choices = [submodule]
            else:
                module = self._python_file(dotted)
                choices = [f"{module}:{name}", module] if module else []
            if target := next(filter(None, map(self._entities.get, choices)), None):
                yield Imported(statement, target)

    def _resolve_other(self, path: str) -> Iterator[Imported]:
        """Here there is no upstream to follow, so the index's resolver sees past re-exports."""
        for statement, modules in Analysis(self._snapshot).imports.of(path):
            if modules and (target := self._imported_symbol(path, statement)):
                assert target.symbol is not None
                local = statement.alias or statement.name
                alias = "" if local == target.symbol.name else local
                yield Imported(statement._replace(alias=alias), target)
            else:
                files = filter(None, map(self._entities.get, modules))
                yield from (Imported(statement, file) for file in files)

    def _imported_symbol(self, path: str, statement: Import) -> Entity | None:
        if statement.name in ("", "*"):
            return None
        file = self._snapshot.file(path)
        for use in file.uses_in(statement.offset, statement.offset + 1):
            found = Analysis(self._snapshot).definitions.of(file, use)
            if found.is_proven and found.targets and (symbol := found.targets[0].symbol):
                return self._entities.get(f"{symbol.path}:{symbol.qualified}")
        return None

    def _python_file(self, dotted: str) -> str | None:
        """Upstream knows no source roots: a name counts from the repository's root alone."""
        stem = dotted.replace(".", "/")
        paths = (f"{stem}.py", f"{stem}/{PACKAGE_FILE}" if stem else PACKAGE_FILE)
        return next((path for path in paths if path in self._snapshot), None)

    def _reach(self, path: str) -> _Reach:
        reach = _Reach(set(), set(), set(), {})
        packages = self._packages(path)
        reach.files.update(packages)
        reach.owners.update(packages)
        for importer in (*packages, path):
            for statement, target in self.in_file(importer):
                reach.files.add(target.path)
                reach.symbols.add(target.id)
                if target.type != "function":
                    reach.owners.add(target.id)
                if statement.alias:
                    reach.aliases[statement.alias] = target
        return reach

    def _packages(self, path: str) -> list[str]:
        """Return the `__init__.py` files that a file imports, directly or through others."""
        found, pending = {path: None}, [path]
        while pending:
            for _, target in self.in_file(pending.pop()):
                if target.id.endswith(PACKAGE_FILE) and target.id not in found:
                    found[target.id] = None
                    pending.append(target.id)
        return list(found)[1:]

    def _is_offered(self, entity: Entity, owners: set[str]) -> bool:
        return any(owner.id in owners for owner in self._entities.owners(entity))


class _Reach(NamedTuple):
    files: set[str]
    symbols: set[str]
    owners: set[str]
    """The files and classes whose members are within reach."""
    aliases: dict[str, Entity]


def _absolute(module: str, path: str) -> str:
    rest = module.lstrip(".")
    if rest == module:
        return module
    package = path.split("/")[: len(rest) - len(module)]
    return ".".join([*package, rest] if rest else package)


def _indent(file: SourceFile, statement: Import) -> int:
    return _indent_at(file, statement.module_start)


def _indent_at(file: SourceFile, offset: int) -> int:
    line = file.line_around(offset)
    return len(line) - len(line.lstrip())


def _is_at_level(file: SourceFile, statement: Import, level: int) -> bool:
    """Whether an import opens a line at this indentation, unlike the one in `try: import x`."""
    line = file.line_around(statement.module_start)
    return line[level:].startswith(("import", "from"))
