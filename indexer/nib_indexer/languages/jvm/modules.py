"""The packages that Java, Kotlin and Scala share."""

from __future__ import annotations

from posixpath import dirname

from nib_indexer.languages.jvm.installed import MANIFESTS, declared_artifacts
from nib_indexer.model.facts import Symbol, link_key
from nib_indexer.model.skeleton import Scope
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, external, meaning_of
from nib_indexer.resolve.syntax.namespaces import NamespaceModules, outwards
from nib_indexer.resolve.syntax.values import Module


class JvmModules(NamespaceModules):
    family = "jvm"
    owned_depth = 2

    def governs(self, path: str) -> bool:
        return self.is_kin(path)

    def is_outside(self, dotted: str) -> bool:
        """A maker's prefix, such as `org.apache`, may be ours and a dependency's as well."""
        is_standard = dotted.startswith(("java.", "javax.", "kotlin.", "scala."))
        is_package = dotted.rpartition(".")[2].islower()
        return is_standard or (is_package and dotted.rpartition(".")[0] in self._shared_prefixes())

    def _shared_prefixes(self) -> set[str]:
        def read() -> set[str]:
            paths = (path for name in MANIFESTS for path in self.index.files_named(name))
            artifacts = declared_artifacts({path: self.text_at(path) for path in paths})
            groups = {name.partition(":")[0] for name in artifacts}
            foreign = (each for each in groups if not self.is_namespace(each))
            return {prefix for each in foreign for prefix in outwards(each)}

        return self.index.cached("jvm makers", read)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if module.path:
            return self.engine.bound_in(self.engine.file(module.path), 0, name)
        found = super().member(module, name, asker)
        if found and not found.is_external:
            return found
        if facade := self._facade(module.name, name):
            return facade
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
        package = file.facts.package
        return self.visible_in(package, name, file) or self._facade(package, name) or found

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

    def visible_in(self, namespace: str, name: str, asker: SourceFile) -> Meaning:
        """A private function or property is no rival of one in another file."""
        declared = (
            *self.top_level(name).get(namespace, ()),
            *self._in_package_object(namespace, name),
        )
        visible = [e for e in declared if e.kind != "module" and self.can_see(asker, e)]
        return meaning_of(self.nearest(visible, asker.path))

    def _in_package_object(self, package: str, name: str) -> list[Symbol]:
        outer, _, last = package.rpartition(".")
        holders = (each for each in self.top_level(last).get(outer, ()) if each.kind == "module")
        return [member for each in holders for member in self.engine.own_member(each, name).symbols]

    def package_of(self, symbol: Symbol) -> str:
        """Kotlin declares one thing as `expect` in common code and as `actual` on each platform."""
        is_shared = not symbol.modifiers.isdisjoint(("expect", "actual"))
        parent = self.index.facts(symbol.path).parent_of(symbol)
        if is_shared or (parent and "expect" in parent.modifiers):
            return self.namespace_of(symbol)
        is_static = "static" in symbol.modifiers and not symbol.path.endswith(".java")
        is_companion = is_static or (parent and "object" in parent.modifiers)
        return f"{symbol.path} Companion" if is_companion else symbol.path

    def _facade(self, package: str, name: str) -> Meaning:
        """Return the Kotlin file whose top level Java knows as a class of this name."""
        stem = name.removesuffix("Kt")
        stems = (stem, stem[:1].lower() + stem[1:]) if stem != name else ()
        named = [path for each in stems for path in self.index.files_named(f"{each}.kt")]
        for path in (*self.index.files_with_key(link_key("facade", name)), *named):
            if self.index.facts(path).package == package:
                return Meaning((Module(self.name, f"{package}.{name}", path),))
        return UNKNOWN

    def can_see(self, file: SourceFile, symbol: Symbol) -> bool:
        return "private" not in symbol.modifiers or symbol.path == file.path
