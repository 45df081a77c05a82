"""C and C++: includes decide what is visible, and namespaces span files."""

from __future__ import annotations

import re
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from nib_indexer.model.facts import TYPE_KINDS, Import, Scope, ScopeKind, Symbol
from nib_indexer.resolve.syntax.arity import choose_overload, parameters_of
from nib_indexer.resolve.syntax.guesses import family_of
from nib_indexer.resolve.syntax.linkers import Linker
from nib_indexer.resolve.syntax.linkers.paths import joined, nearest
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import (
    OUTSIDE,
    UNKNOWN,
    Instance,
    Meaning,
    Module,
    Role,
    Value,
    meaning_of,
)

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile

_TAG = re.compile(rb"\b(struct|union|enum)\s+$")
_STATIC = re.compile(r"\bstatic\b")


class CLinker(Linker):
    """A module is a namespace, by its dotted name, or an included file."""

    name = "c"

    def module(self, file: SourceFile, each: Import) -> Meaning:
        if _is_include(each):
            path = self._included(file.path, each.module)
            return Meaning((Module(self.name, path, path),)) if path else OUTSIDE
        first, *rest = each.module.removeprefix("::").split("::")
        found = self.resolver.scopes.look_up(file, first, each.module_start, Role.TYPE)
        for name in rest:
            found = self.resolver.members.of(self.resolver.values.of_meaning(found), name, file)
        return found

    def module_of(self, symbol: Symbol) -> Module:
        return Module(self.name, symbol.qualified)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        if module.scope:
            return super().member(module, name, asker)
        return self._declared(f"{module.name}.", name, asker.path)

    def widen(self, file: SourceFile, scope: Scope, name: str, found: Meaning) -> Meaning:
        is_shared = scope.kind == ScopeKind.MODULE
        if not (is_shared or (not found and (scope.owner_end or scope.kind == ScopeKind.TYPE))):
            return found
        prefix = f"{file.facts.symbol(scope.symbol).qualified}." if scope.symbol >= 0 else ""
        # `namespace a::b` and `void a::f()` stand inside every part of their name.
        while not (shared := self._declared(prefix, name, file.path)) and prefix.count(".") > 1:
            prefix = prefix[: prefix.rindex(".", 0, -1) + 1]
        return shared or found

    def ambient(self, file: SourceFile, name: str, offset: int) -> Meaning:
        return UNKNOWN if self._symbols(name) else OUTSIDE

    def label(self, file: SourceFile, name: str, offset: int) -> Meaning:
        """A label in a constructor's header initialises a member."""
        scope = file.facts.scopes[file.facts.scope_at(offset)]
        owner = self.resolver.scopes.enclosing_type(file, offset)
        is_initialiser = owner and scope.kind == ScopeKind.FUNCTION
        return self.resolver.members.of(owner, name, file) if is_initialiser else UNKNOWN

    def may_intercept(self, receiver: Instance, name: str, accessor: bytes, asker: str) -> bool:
        if b"->" not in accessor:
            return super().may_intercept(receiver, name, accessor, asker)
        is_pointer_like = self.resolver.members.own(receiver.type, "operator->")
        return bool(is_pointer_like) and not receiver.is_wrapped

    def refine(self, found: Meaning, file: SourceFile, start: int, end: int) -> Meaning:
        symbols = [each for each in found.definitions if isinstance(each, Symbol)]
        if len(symbols) > 1 and all(each.kind in TYPE_KINDS for each in symbols):
            is_tagged = bool(_TAG.search(file.data[max(start - 12, 0) : start]))
            kept = [each for each in symbols if (each.kind != "type") == is_tagged] or symbols
            is_one = sum(not each.is_declaration for each in kept) <= 1
            return found.narrowed(kept, to_one=is_one)
        are_functions = all(each.kind in ("function", "method") for each in symbols)
        if not are_functions and sum(not each.is_declaration for each in symbols) > 1:
            return found.narrowed(found.definitions, to_one=False)  # Alternatives under `#if`.
        return choose_overload(self.resolver, found, file, end)

    def with_counterparts(self, symbol: Symbol) -> Meaning:
        if symbol.kind not in ("function", "method", "variable", "class", "struct"):
            return Meaning((symbol,))
        members = self.resolver.members
        if owner := members.owner_of(symbol):
            group = members.own(owner, symbol.name)
        else:
            group = self._declared(
                symbol.qualified.removesuffix(symbol.name), symbol.name, symbol.path
            )
        count = len(parameters_of(self.resolver, symbol))
        twins = [
            each
            for each in group.definitions
            if isinstance(each, Symbol) and each.is_declaration != symbol.is_declaration
            if symbol.kind not in ("function", "method")
            or len(parameters_of(self.resolver, each)) == count
        ]
        return meaning_of([symbol, *twins]) if len(twins) == 1 else Meaning((symbol,))

    def item_of(self, value: Instance, asker: SourceFile) -> Value:
        """An array or a pointer is not told from its item, unless the type has a subscript."""
        operator = self.resolver.values.of_meaning(
            self.resolver.members.of(value, "operator[]", asker)
        )
        return self.resolver.values.result_of(operator) if isinstance(operator, Symbol) else value

    def files_reached(self, file: SourceFile, each: Import) -> tuple[str, ...]:
        path = self._included(file.path, each.module) if _is_include(each) else None
        return (path,) if path else ()

    def import_words(self, file: SourceFile) -> set[str]:
        return set(basename(file.path).split(".")[-2:-1]) or {basename(file.path)}

    @memoised(UNKNOWN)
    def _declared(self, prefix: str, name: str, asker: str) -> Meaning:
        """Return what a namespace or a type holds under a name, as one file sees it."""
        named = self._symbols(name).get(prefix, [])
        if not named:
            return UNKNOWN
        included = self._includes(asker)
        visible = [each for each in named if each.path in included]
        if all(each.kind == "module" for each in named):
            return Meaning(((visible or named)[0],))
        if not visible:
            return meaning_of(each for each in named if self._is_linkable(each)).doubted()
        is_whole = any(
            each.kind in TYPE_KINDS - {"type"} and not each.is_declaration for each in visible
        )
        if any(each.is_declaration or each.kind == "type" for each in visible) and not is_whole:
            visible += [each for each in named if each not in visible and self._is_linkable(each)]
        return meaning_of(sorted(visible, key=lambda each: each.path != asker))

    @memoised({})
    def _symbols(self, name: str) -> dict[str, list[Symbol]]:
        """Group the symbols of one name by the prefixes under which they can be found."""
        by_prefix: dict[str, list[Symbol]] = {}
        for symbol in self.snapshot.definitions(name):
            if family_of(symbol.path) != self.name:
                continue
            prefixes = {"" if symbol.kind == "macro" else symbol.qualified.removesuffix(name)}
            parent = self.snapshot.facts(symbol.path).parent_of(symbol)
            if parent and parent.kind == "enum":
                prefixes.add(parent.qualified.removesuffix(parent.name))
            is_constructor = symbol.qualified.endswith(f"{name}.{name}") and symbol.kind == "method"
            for prefix in () if is_constructor else prefixes:
                by_prefix.setdefault(prefix, []).append(symbol)
        return by_prefix

    def _is_linkable(self, symbol: Symbol) -> bool:
        """Whether a declaration in another file can stand for this definition."""
        if symbol.is_declaration or symbol.kind in ("macro", "type", "module", "field"):
            return False
        return not _STATIC.search(
            self.resolver.file(symbol.path).span(symbol.head, symbol.name_start)
        )

    def _includes(self, path: str) -> frozenset[str]:
        def closure() -> frozenset[str]:
            seen, pending = {path}, [path]
            while pending:
                fresh = self._direct_includes(pending.pop()) - seen
                seen |= fresh
                pending += fresh
            return frozenset(seen)

        return self.snapshot.cached(("includes", path), closure)

    def _direct_includes(self, path: str) -> set[str]:
        def listed() -> set[str]:
            includes = filter(_is_include, self.snapshot.facts(path).imports)
            return {found for each in includes if (found := self._included(path, each.module))}

        return self.snapshot.cached(("direct includes", path), listed)

    def _included(self, path: str, written: str) -> str | None:
        """The include path is not known, so take the nearest file whose path ends as written."""
        tail = written.strip("<>")
        if tail == written and (beside := joined(dirname(path), tail)) in self.snapshot:
            return beside
        matches = [
            p for p in self.snapshot.files_named(basename(tail)) if f"/{p}".endswith(f"/{tail}")
        ]
        return nearest(matches, dirname(path), str) if matches else None


def _is_include(each: Import) -> bool:
    return not (each.name or each.alias)


LINKER = CLinker
