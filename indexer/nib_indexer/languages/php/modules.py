"""PHP's namespaces, which hold classes, functions and constants."""

from __future__ import annotations

from nib_indexer.model.facts import Import
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, meaning_of
from nib_indexer.resolve.syntax.namespaces import NamespaceModules, outwards
from nib_indexer.resolve.syntax.values import Module


class PhpModules(NamespaceModules):
    family = "php"
    owned_depth = 2

    def module(self, file: SourceFile, each: Import) -> Meaning:
        return self._namespace(file, each.module)

    def module_up_to(self, file: SourceFile, each: Import, end: int) -> Meaning:
        return self.module(file, each)

    def written_namespace(self, file: SourceFile, start: int, end: int) -> Meaning:
        """Return what the part of a name up to its last backslash stands for."""
        first, *rest = file.span(start, end).split("\\")[:-1]
        here = file.facts.namespace_at(start)
        imported = (e for e in file.imports if self.local_name(file, e) == first)
        if each := next(imported, None):
            head = [each.module, each.name]
        else:
            head = {"": [], "namespace": [here]}.get(first, [here, first])
        return self._namespace(file, ".".join(filter(None, (*head, *rest))))

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """A function or a constant may be global. A class is of the namespace around it."""
        if name.startswith("$"):
            return UNKNOWN
        found = self.member(Module(self.name, file.facts.namespace_at(offset)), name, file)
        if (
            found.symbols
            or file.facts.type_names.has(offset)
            or file.facts.expression_at((offset, offset + len(name.encode())), "documented")
        ):
            return found
        return self.member(Module(self.name, ""), name, file)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        found = super().member(module, name, asker)
        if found and not found.is_external:
            return found
        # Composer's autoloader finds a class in the file of its name.
        files = (path for home in self._homes(module.name) for path in self.index.paths_under(home))
        installed = meaning_of(
            symbol
            for path in files
            if path.endswith(f"/{name}.php")
            for symbol in self.index.facts(path).symbols_named(name)
            if symbol.qualified == name and self.namespace_of(symbol) == module.name
        )
        return installed or found

    def _homes(self, namespace: str) -> list[str]:
        """Return the installed packages that may hold classes of a namespace."""
        prefixes = filter(None, outwards(namespace))
        return [home for prefix in prefixes for home in self.index.installed("php", prefix, "")]

    def _namespace(self, file: SourceFile, dotted: str) -> Meaning:
        """A class may bear the name of a namespace, so a path cannot be followed part by part."""
        is_known = not dotted or self.is_namespace(dotted) or self._homes(dotted)
        return Meaning((Module(self.name, dotted),)) if is_known else self.at_path(file, dotted)
