"""JavaScript and TypeScript: ES modules and CommonJS."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname

from nib_indexer.base.paths import is_test_path
from nib_indexer.languages.javascript.specifiers import NodePaths
from nib_indexer.model.facts import TEST, Import, Symbol, link_key
from nib_indexer.model.skeleton import CALL, Binding, BindingKind
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import (
    UNKNOWN,
    Definition,
    Meaning,
    Role,
    external,
    unplaced,
)
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.modules import ModuleSystem
from nib_indexer.resolve.syntax.values import Local, Module

_WHOLE_MODULE = "exports"
_UNNAMED = ("default", _WHOLE_MODULE)
"""Exports that each importer names for itself."""
_BUNDLES = (".min.js", ".umd.js", ".bundle.js")
_VARIABLES = (BindingKind.SYMBOL, BindingKind.LOCAL)


class JavaScriptModules(ModuleSystem):
    def module(self, file: SourceFile, each: Import) -> Meaning:
        return self._find(dirname(file.path), each.module, not file.path.endswith(("js", "jsx")))

    def module_up_to(self, file: SourceFile, each: Import, end: int) -> Meaning:
        return self.module(file, each)

    def entry(self, package: str) -> Meaning:
        return self._find("", package, True)

    def bind(self, file: SourceFile, each: Import) -> Meaning:
        found = super().bind(file, each)
        module = self.engine.value_of_meaning(self.module(file, each))
        if isinstance(module, Module) and module.path and each.name == "default":
            first = self.engine.file(module.path).symbols[:1]
            if first and "component" in first[0].modifiers:
                return Meaning((first[0],))
        if isinstance(module, Module) and (not each.name or (each.name == "default" and not found)):
            whole = self._whole(module)
            is_object = all(isinstance(definition, Local) for definition in whole.definitions)
            return Meaning((module,)) if is_object else whole
        return found

    def starred(self, file: SourceFile, star: Import, name: str) -> Meaning:
        return UNKNOWN if name in _UNNAMED else super().starred(file, star, name)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if module.scope == 0 and (whole := self._whole(module)):
            value = self.engine.value_of_meaning(whole)
            found = (
                self.engine.member(value, name, asker, Role.IMPORT) if value != module else UNKNOWN
            )
            if found and not found.is_external:
                return found
        return super().member(module, name, asker)

    def bound_by(self, file: SourceFile, name: str, binding: Binding, own: Meaning) -> Meaning:
        value = binding.value and file.name_at(binding.value)
        if binding.kind == BindingKind.EXPORT:
            exported = self.engine.candidates(file, value) if value else UNKNOWN
            # What `export default memo(Header)` exports is likely to stand for Header.
            for call, _ in file.facts.expressions_of(value) if exported and value else ():
                if call.operator == CALL:
                    return exported.doubted(Doubt.WRAPPED, file.span(*call.operands[0]))
            return exported if exported and not exported.is_external else own
        if binding.kind not in _VARIABLES:
            return own
        # `const { run } = lib` and `const run = lib.run` only pass on a function or a class.
        if value and file.span(*value) == name and file.facts.members.has(value[0]):
            passed = self.engine.candidates(file, value)
        elif file.facts.labels.has(binding.offset) and not binding.value:
            passed = self.engine.label_meaning(
                file, (binding.offset, binding.offset + len(name.encode()))
            )
        else:
            return own
        if not (passed.is_proven and all(map(_can_be_called, passed.definitions))):
            return own
        return passed if all(each.kind != "method" for each in passed.symbols) else own

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """Scripts and declaration files share one global scope; a module sees only that."""
        if name == _WHOLE_MODULE:
            return Meaning((Module(self.name, file.path, file.path),))
        if file.has_errors and self.index.files_defining(name):
            return UNKNOWN
        for path in self.index.files_defining(name):
            if path.endswith(".d.ts") or not (file.imports or b"export " in file.data):
                return UNKNOWN
        return external(name)

    def can_see(self, file: SourceFile, symbol: Symbol) -> bool:
        """A bundle names only what it holds, and no suite of tests can import another."""
        if file.path == symbol.path:
            return True
        if file.path.endswith(_BUNDLES):
            return symbol.path.endswith(_BUNDLES)
        return not (self._is_suite(file.path) and self._is_suite(symbol.path))

    def aliases(self, symbol: Symbol) -> Iterator[str]:
        known = [(symbol.name, symbol.path)]
        known += [("default", symbol.path)] if "component" in symbol.modifiers else []
        for name, origin in known:  # Grows as aliases of aliases turn up.
            found = self._default_importers(origin) if name in _UNNAMED else self.renamings(name)
            for alias, path, meaning in found:
                is_new = (
                    (alias, path) not in known if alias in _UNNAMED else alias not in dict(known)
                )
                if is_new and symbol in meaning.definitions:
                    known.append((alias, path))
        return (name for name, _ in known[1:] if name not in _UNNAMED)

    def renamings(self, name: str) -> Iterator[tuple[str, str, Meaning]]:
        yield from super().renamings(name)
        for path in filter(self.governs, self.index.files_with_key(link_key("alias", name))):
            file = self.engine.file(path)
            for use in file.uses_of(name):
                for alias in self._exports_of_value(file, use.end):
                    yield alias, path, self.engine.candidates(file, use.span)

    def import_words(self, file: SourceFile) -> set[str]:
        return super().import_words(file) | NodePaths.of(self.index).nicknames

    @memoised(False)
    def _is_suite(self, path: str) -> bool:
        if not is_test_path(path):
            return False
        file = self.engine.file(path)
        is_closed = bool(file.imports) and b"export" not in file.data
        return is_closed and any(each.kind == TEST for each in file.symbols)

    def _exports_of_value(self, file: SourceFile, value_end: int) -> Iterator[str]:
        bindings = file.facts.bindings
        kinds_and_ends = zip(bindings.column(1), bindings.column(6), strict=True)
        for number, row in enumerate(kinds_and_ends):
            if row == (BindingKind.EXPORT, value_end):
                yield file.facts.bound_name(number)

    def _default_importers(self, origin: str) -> Iterator[tuple[str, str, Meaning]]:
        *folders, basename = origin.split("/")
        words = {
            basename.partition(".")[0],
            *folders[-1:],
            "",
            *NodePaths.of(self.index).nicknames,
        }
        keys = (link_key("import", word) for word in words)
        for path in sorted({path for key in keys for path in self.index.files_with_key(key)}):
            file = self.engine.file(path)
            for each in file.imports if self.governs(path) else ():
                if each.name in ("", "default") and not words.isdisjoint(each.words):
                    yield each.alias or "default", path, self.imported(file, each)

    def _whole(self, module: Module) -> Meaning:
        """Return what was assigned to `module.exports`."""
        file = self.engine.file(module.path or "")
        is_assigned = file.facts.bindings_of(_WHOLE_MODULE)
        return self.engine.bound_in(file, 0, _WHOLE_MODULE) if is_assigned else UNKNOWN

    @memoised(UNKNOWN)
    def _find(self, folder: str, written: str, is_typed: bool) -> Meaning:
        paths = NodePaths.of(self.index)
        if path := paths.find(folder, written, is_typed=is_typed) or paths.installed(
            folder, written
        ):
            return Meaning((Module(self.name, path, path),))
        return external(written) if paths.is_external(folder, written) else unplaced(written)


def _can_be_called(definition: Definition) -> bool:
    return isinstance(definition, Symbol) and definition.kind in ("function", "method", "class")
