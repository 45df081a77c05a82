"""JavaScript and TypeScript: ES modules and CommonJS."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname, splitext
from typing import TYPE_CHECKING

from nib_indexer.model.facts import Binding, BindingKind, Import, ScopeKind, Symbol, link_key
from nib_indexer.resolve.syntax.context import call_around, expected_of, parameter_of
from nib_indexer.resolve.syntax.linkers import Linker
from nib_indexer.resolve.syntax.linkers.node_paths import NodePaths
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import (
    OUTSIDE,
    UNKNOWN,
    UNNAMED,
    Definition,
    Local,
    Meaning,
    Module,
    Value,
    merge,
)

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile

_WHOLE_MODULE = "exports"
_VARIABLES = (BindingKind.SYMBOL, BindingKind.LOCAL)


class JavaScriptLinker(Linker):
    name = "javascript"

    def module(self, file: SourceFile, each: Import) -> Meaning:
        return self._find(dirname(file.path), each.module)

    def module_up_to(self, file: SourceFile, each: Import, end: int) -> Meaning:
        return self.module(file, each)

    def bind(self, file: SourceFile, each: Import) -> Meaning:
        found = super().bind(file, each)
        module = self.resolver.values.of_meaning(self.module(file, each))
        if isinstance(module, Module) and (not each.name or (each.name == "default" and not found)):
            whole = self._whole(module)
            is_object = all(isinstance(definition, Local) for definition in whole.definitions)
            return Meaning((module,)) if is_object else whole
        return found

    def likely_stem(self, each: Import) -> str:
        """A bundler's alias replaces the first part: `@/cart`, `~/cart`, `src/cart`."""
        return splitext(each.module.partition("/")[2])[0]

    def starred(self, file: SourceFile, star: Import, name: str) -> Meaning:
        return UNKNOWN if name in UNNAMED else super().starred(file, star, name)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if module.scope == 0 and (whole := self._whole(module)):
            value = self.resolver.values.of_meaning(whole)
            if value != module and (found := self.resolver.members.of(value, name, asker)):
                return found
        return super().member(module, name, asker)

    def bound_by(self, file: SourceFile, name: str, binding: Binding, own: Meaning) -> Meaning:
        value = self.resolver.values.name_in(file, binding.value_start, binding.value_end)
        if binding.kind == BindingKind.EXPORT:
            exported = self.resolver.meaning(file, *value) if value else UNKNOWN
            call = call_around(file, binding.value_start)
            # What `export default memo(Header)` exports is likely to stand for Header.
            is_wrapped = call is not None and call.start > binding.offset
            return (exported.doubted() if is_wrapped else exported) or own
        # `const { run } = lib` and `const run = lib.run` only pass on a function or a class.
        is_namesake = value is not None and file.span(*value) == name
        member = file.facts.members.find(value.start if value and is_namesake else binding.offset)
        if member is None or member.is_label or binding.kind not in _VARIABLES:
            return own
        source = self.resolver.values.of_span(file, member.receiver_start, member.receiver_end)
        passed = self.resolver.members.of(source, name, file)
        if not (passed and passed.certain and all(map(_can_be_called, passed.definitions))):
            return own
        return passed if isinstance(source, Module) and not source.scope else merge([own, passed])

    def refine(self, found: Meaning, file: SourceFile, start: int, end: int) -> Meaning:
        """A class may have a static member and an instance member of one name."""
        member = file.facts.members.find(start)
        if member is None or member.is_label or found.receiver is None:
            return found
        receiver = self.resolver.values.of_span(file, member.receiver_start, member.receiver_end)
        kept = [d for d in found.definitions if self._is_static(d) == isinstance(receiver, Symbol)]
        return found._replace(definitions=tuple(kept)) if kept else found

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """Scripts and declaration files share one global scope; a module sees only that."""
        if file.has_errors:
            return UNKNOWN
        for path in self.snapshot.files_defining(name):
            if path.endswith(".d.ts") or not (file.imports or b"export " in file.data):
                return UNKNOWN
        return OUTSIDE

    def label(self, file: SourceFile, name: str, offset: int) -> Meaning:
        scope = file.facts.scopes[file.facts.scope_at(offset)]
        call = call_around(file, offset)
        if call and call.start > scope.start and file.data.startswith(b"<", call.start):
            expected = parameter_of(self.resolver, file, call, 0)  # A JSX attribute is a prop.
        elif scope.kind == ScopeKind.OBJECT:
            expected = expected_of(self.resolver, file, (scope.start, scope.end))
        else:
            return UNKNOWN
        return self.resolver.members.of(expected, name, file)

    def keyword(self, file: SourceFile, word: str, offset: int) -> Value:
        """A `function` has a `this` of its own; an arrow or a method has that of its class."""
        for _, scope in self.resolver.scopes.around(file, offset):
            if scope.kind in (ScopeKind.TYPE, ScopeKind.OBJECT):
                break
            header = file.data[scope.start : max(scope.body, scope.start + len("async function"))]
            if (
                scope.kind == ScopeKind.FUNCTION
                and b"function" in header.partition(b"(")[0].split()
            ):
                return None
        return super().keyword(file, word, offset)

    def aliases(self, name: str, origin: str) -> Iterator[tuple[str, str, Meaning]]:
        if name in UNNAMED:
            yield from self._default_importers(origin)
            return
        yield from super().aliases(name, origin)
        for path in self.snapshot.files_with_key(link_key("alias", name)):
            file = self.resolver.file(path)
            for use in file.uses_of(name) if self.resolver.linker(path) is self else ():
                for alias in self._exports_of_value(file, use.end):
                    yield alias, path, self.resolver.meaning(file, use.offset, use.end)

    def import_words(self, file: SourceFile) -> set[str]:
        return super().import_words(file) | NodePaths.of(self.snapshot).nicknames

    def _is_static(self, member: Definition) -> bool:
        if not isinstance(member, Symbol):
            return False
        return b"static " in self.resolver.file(member.path).data[member.head : member.name_start]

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
            *NodePaths.of(self.snapshot).nicknames,
        }
        keys = (link_key("import", word) for word in words)
        for path in sorted({path for key in keys for path in self.snapshot.files_with_key(key)}):
            file = self.resolver.file(path)
            for each in file.imports if self.resolver.linker(path) is self else ():
                if each.name in ("", "default") and not words.isdisjoint(each.words):
                    yield each.alias or "default", path, self.imported(file, each)

    def _whole(self, module: Module) -> Meaning:
        """Return what was assigned to `module.exports`."""
        file = self.resolver.file(module.path or "")
        is_assigned = file.facts.bindings_of(_WHOLE_MODULE)
        return self.resolver.scopes.bound_in(file, 0, _WHOLE_MODULE) if is_assigned else UNKNOWN

    @memoised(UNKNOWN)
    def _find(self, folder: str, written: str) -> Meaning:
        paths = NodePaths.of(self.snapshot)
        if path := paths.find(folder, written):
            return Meaning((Module(self.name, path, path),))
        return UNKNOWN if paths.is_local(folder, written) else OUTSIDE


def _can_be_called(definition: Definition) -> bool:
    return isinstance(definition, Symbol) and definition.kind in ("function", "method", "class")


LINKER = JavaScriptLinker
