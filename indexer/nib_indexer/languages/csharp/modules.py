"""C#'s namespaces and `using`s, within the projects that a file can see."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property

from nib_indexer.languages.csharp.projects import Projects, Using
from nib_indexer.model.facts import CALLABLE_KINDS, TYPE_KINDS, Import, Symbol, link_key
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role, external, meaning_of, merge
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.namespaces import NamespaceModules, outwards
from nib_indexer.resolve.syntax.values import Class, Instance, Module, Value


class CSharpModules(NamespaceModules):
    family = "csharp"

    @cached_property
    def projects(self) -> Projects:
        return self.index.cached(Projects, lambda: Projects(self.index))

    # Imports

    def module(self, file: SourceFile, each: Import) -> Meaning:
        path = each.module.partition("<")[0].removeprefix("global::")
        found = self._at_path(file, path, file.facts.namespace_at(each.module_start))
        return self.of_arity(found, self.written_arity(file, each.module_start + len(path)))

    def local_name(self, file: SourceFile, each: Import) -> str:
        """What a `using` opens comes after the namespaces around it, so `ambient` finds it."""
        return each.alias

    def renamings(self, name: str) -> Iterator[tuple[str, str, Meaning]]:
        for path in filter(self.governs, self.index.files_with_key(link_key("alias", name))):
            file = self.engine.file(path)
            yield from ((e.alias, path, self.module(file, e)) for e in file.imports if e.alias)

    def path_root(self, file: SourceFile, word: str, offset: int) -> Module | None:
        return Module(self.name, "") if word == "global" else None

    @memoised(())
    def opened(self, file: SourceFile, namespace: str) -> tuple[Value, ...]:
        """Return the namespaces and types whose members `using`s bring into a namespace."""
        around = set(outwards(namespace))
        own = [
            self.module(file, each)
            for each in file.imports
            if each.name == "*" and file.facts.namespace_at(each.module_start) in around
        ]
        shared = [
            self._at_path(file, each.module, "")
            for each in self.shared_usings(file)
            if not each.alias
        ]
        values = map(self.engine.value_of_meaning, (*own, *shared))
        return tuple(dict.fromkeys(each for each in values if _is_ours(each)))

    def shared_usings(self, file: SourceFile) -> tuple[Using, ...]:
        """Return those that are in force in a file, though written elsewhere."""
        return self._global_usings(self.projects.of(file.path))

    # Names

    def namespace_at(self, file: SourceFile, offset: int) -> str:
        return file.facts.namespace_at(offset)

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        arity = self.written_arity(file, offset + len(name.encode()))
        is_type = file.facts.type_names.has(offset)
        doubted = UNKNOWN
        for level in self._levels(file, name, self.namespace_at(file, offset), is_type):
            found = self.of_arity(level, arity)
            if found.is_proven:
                return found
            doubted = doubted or found
        if doubted or not name[:1].isupper():
            return external(name) if name == "nameof" else doubted
        return (
            self._opened_elsewhere(file, name, arity)
            or self.component(file, name).undecided(Doubt.UNREFERENCED, name)
            or external(name)
        )

    def visible_in(self, namespace: str, name: str, asker: SourceFile) -> Meaning:
        types = [e for e in self.top_level(name).get(namespace, ()) if e.kind in TYPE_KINDS]
        wholes = sorted({self.declarations(each)[0] for each in types}, key=self.arity)
        if visible := [each for each in wholes if self.can_see(asker, each)]:
            nearest = self.nearest(visible, asker.path)
            return Meaning(tuple(part for each in nearest for part in self.declarations(each)))
        return meaning_of(types).doubted(Doubt.UNREFERENCED, name) if types else UNKNOWN

    def component(self, file: SourceFile, name: str) -> Meaning:
        """Return the Razor components of a name. Each is a class that is written nowhere."""
        return meaning_of(
            [
                each
                for each in self.index.definitions(name)
                if "component" in each.modifiers and each.path.lower().endswith(".razor")
                if self.projects.can_see(file.path, each.path)
            ]
        )

    def is_outside(self, dotted: str) -> bool:
        return dotted.startswith(("System.", "Microsoft."))

    # Types that differ only in how many parameters they have

    def arity(self, symbol: Symbol) -> int:
        return len(self.engine.type_parameters(symbol))

    def likeness(self, symbol: Symbol) -> Hashable:
        return self.arity(symbol)

    def written_arity(self, file: SourceFile, name_end: int) -> int:
        """Return how many type arguments follow a name."""
        if not file.data.startswith(b"<", name_end):
            return 0
        applied = file.facts.expression_around(name_end, "apply")
        return len(applied.operands) - 1 if applied and applied.operands[0][1] == name_end else 0

    def of_arity(self, found: Meaning, arity: int) -> Meaning:
        """A method's type arguments may be left out, and a type's may not."""
        kinds = TYPE_KINDS | CALLABLE_KINDS if arity else TYPE_KINDS
        others = {e for e in found.symbols if e.kind in kinds and self.arity(e) != arity}
        kept = tuple(each for each in found.definitions if each not in others)
        found = found._replace(definitions=kept)
        return found if arity else self.inferable(found)

    def inferable(self, found: Meaning) -> Meaning:
        """A generic method with no parameters is called only with its type arguments."""
        if len(found.definitions) < 2:
            return found
        generic = (e for e in found.symbols if e.kind in CALLABLE_KINDS and self.arity(e))
        others = {e for e in generic if not self.engine.parameters(self.engine.function_of(e))}
        return found.keeping(each for each in found.definitions if each not in others)

    # Symbols

    def package_of(self, symbol: Symbol) -> str:
        facts, types = self.index.facts(symbol.path), [symbol]
        while parent := facts.parent_of(types[0]):
            types.insert(0, parent)
        arities = [str(self.arity(each)) for each in types if each.kind in TYPE_KINDS]
        home = self.projects.of(symbol.path) if "partial" in types[0].modifiers else symbol.path
        return " ".join((home or "", self.namespace_of(symbol), *arities))

    @memoised(())
    def _parts(self, symbol: Symbol) -> tuple[Symbol, ...]:
        whole = self.package_of(symbol)
        return tuple(
            each
            for each in self.index.definitions(symbol.name)
            if each.plainly_qualified == symbol.plainly_qualified and each.kind == symbol.kind
            if self.governs(each.path) and self.package_of(each) == whole
        )

    def declarations(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """The parts of a partial type, or its forms under `#if` and `#else`."""
        return (self._parts(symbol) if symbol.kind in TYPE_KINDS else ()) or (symbol,)

    def can_see(self, file: SourceFile, symbol: Symbol) -> bool:
        if file.path == symbol.path:
            return True
        if "file" in symbol.modifiers or not self.projects.can_see(file.path, symbol.path):
            return False
        owner = self.index.facts(symbol.path).parent_of(symbol)
        access = symbol.modifiers & {"public", "protected", "internal", "explicit"}
        if access or owner is None or owner.kind not in ("class", "struct") or symbol.is_attribute:
            return True
        return any(part.path == file.path for part in self.declarations(owner))

    def _levels(
        self, file: SourceFile, name: str, namespace: str, is_type: bool
    ) -> Iterator[Meaning]:
        """Yield what a bare name may mean, in the order in which one hides the next."""
        for outer in outwards(namespace):
            found = self._ours_in(outer, name, file)
            is_foreign = found and not found.symbols and not self._sees_namespace(file, outer, name)
            yield found.doubted(Doubt.UNREFERENCED, name) if is_foreign else found
        for each in self.shared_usings(file):
            if each.alias == name:
                yield self._at_path(file, each.module.partition("<")[0], "")
        role = Role.TYPE if is_type else Role.CALLEE
        opened = [
            self.visible_in(each.name, name, file)
            if isinstance(each, Module)
            else self.engine.member(each, name, file, role)
            for each in self.opened(file, namespace)
        ]
        yield merge([UNKNOWN, *(each for each in opened if each.symbols and each.is_proven)])
        yield from (each for each in opened if each.symbols)

    def _sees_namespace(self, file: SourceFile, outer: str, name: str) -> bool:
        homes = self.index.files_with_key(link_key("package", f"{outer}.{name}".lstrip(".")))
        return any(self.projects.can_see(file.path, each) for each in homes)

    def _ours_in(self, namespace: str, name: str, asker: SourceFile) -> Meaning:
        found = self.member(Module(self.name, namespace), name, asker)
        return UNKNOWN if found.is_external or not found else found

    def _at_path(self, file: SourceFile, path: str, namespace: str) -> Meaning:
        """The path of a `using` may start in any namespace around it."""
        first = path.partition(".")[0]
        start = next((e for e in outwards(namespace) if self._ours_in(e, first, file)), "")
        return self.at_path(file, f"{start}.{path}")

    def _opened_elsewhere(self, file: SourceFile, name: str, arity: int) -> Meaning:
        """A global `using` may reach further than we can tell: in a linked file or an import."""
        shared = {each.module for _, each in self._written_globals()}
        types = [
            symbol
            for namespace, symbols in self.top_level(name).items()
            for symbol in symbols
            if (namespace in shared or file.has_errors) and self.can_see(file, symbol)
        ]
        return self.of_arity(meaning_of(types), arity).doubted(Doubt.UNREFERENCED, name)

    @memoised(())
    def _global_usings(self, project: str | None) -> tuple[Using, ...]:
        written = (using for home, using in self._written_globals() if home == project)
        return *written, *self.projects.usings(project)

    @memoised(())
    def _written_globals(self) -> tuple[tuple[str | None, Using], ...]:
        return tuple(
            (self.projects.of(path), Using(each.module, each.alias))
            for path in self.index.files_with_key(link_key("using", "global"))
            for each in self.index.facts(path).imports
            if each.is_reexport
        )


def _is_ours(value: Value) -> bool:
    is_type = isinstance(value, Class) and isinstance(value.instance, Instance)
    return is_type or isinstance(value, Module)
