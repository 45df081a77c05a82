"""The packages that Java, Kotlin and Scala share."""

from __future__ import annotations

from posixpath import dirname

from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import Scope
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, external, meaning_of
from nib_indexer.resolve.syntax.namespaces import NamespaceModules
from nib_indexer.resolve.syntax.values import Module


class JvmModules(NamespaceModules):
    family = "jvm"
    owned_depth = 2

    def is_standard(self, dotted: str) -> bool:
        return dotted.startswith(("java.", "javax.", "kotlin.", "scala."))

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        found = super().member(module, name, asker)
        if found and not found.is_external:
            return found
        folder, inner = dirname(asker.path), f"{module.name}.{name}".lstrip(".")
        for home in self.index.installed("jvm", module.name, folder):
            stem = f"{home}/{inner.replace('.', '/')}"
            for path in filter(self.index.__contains__, (f"{stem}.java", f"{stem}.kt")):
                symbols = self.index.facts(path).symbols_named(name)
                return meaning_of(each for each in symbols if each.qualified == name)
        is_package = self.index.installed("jvm", inner, folder)
        return Meaning((Module(self.name, inner),)) if is_package else found

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        if found or scope.parent >= 0:
            return found
        return self.visible_in(file.facts.package, name, file) or found

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """What is left is a package, or comes from `java.lang` or a star import."""
        found = self.member(Module(self.name, ""), name, file)
        if not found.is_external:
            return found
        stars = [self.module(file, each) for each in file.imports if each.name == "*"]
        if doubted := next((each for each in stars if not each.is_proven), UNKNOWN).reason:
            return Meaning(reason=doubted)
        is_type = name[:1].isupper() and not name.isupper()
        is_path = file.data.startswith(b".", offset + len(name))
        has_source = is_type or is_path or any(each.is_external for each in stars)
        return (
            external(name)
            if has_source and not (file.has_errors and self.index.files_defining(name))
            else UNKNOWN
        )

    def can_see(self, file: SourceFile, symbol: Symbol) -> bool:
        return "private" not in symbol.modifiers or symbol.path == file.path
