"""C and C++: includes decide what is visible, and namespaces span files."""

from __future__ import annotations

import re
from posixpath import basename, dirname

from nib_indexer.base.paths import joined, nearest
from nib_indexer.model.facts import TYPE_KINDS, Import, Symbol
from nib_indexer.model.skeleton import Scope, ScopeKind
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import (
    UNKNOWN,
    Meaning,
    Role,
    external,
    meaning_of,
)
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.modules import ModuleSystem
from nib_indexer.resolve.syntax.values import Module

_SYSTEM_HEADER = re.compile(
    r"[a-z_]+|(arpa|linux|net|netinet|sys)/.*|(assert|ctype|dirent|dlfcn|errno|fcntl|float|getopt"
    r"|inttypes|limits|locale|math|poll|pthread|setjmp|signal|std[a-z]+|strings?|time|unistd|wchar)\.h"
)
_SOURCES = (".c", ".cc", ".cpp", ".cxx")


class CModules(ModuleSystem):
    """A module is a namespace, by its dotted name, or an included file."""

    def module(self, file: SourceFile, each: Import) -> Meaning:
        if _is_include(each):
            path = self._included(file.path, each.module)
            return (
                Meaning((Module(self.name, path, path),))
                if path
                else external(each.module.strip("<>"))
            )
        first, *rest = each.module.removeprefix("::").split("::")
        found = self.engine.look_up(file, first, each.module_start, Role.TYPE)
        for name in rest:
            found = self.engine.member(self.engine.value_of_meaning(found), name, file, Role.TYPE)
        return found

    def module_of(self, symbol: Symbol) -> Module:
        return Module(self.name, symbol.qualified)

    def member(self, module: Module, name: str, asker: SourceFile) -> Meaning:
        found = self._declared(f"{module.name}.", name, asker.path)
        # A namespace is open, so the rest of one that we add to may be a library's.
        is_outside = not (found or found.reason) and (
            module.name == "std" or not self._symbols(name)
        )
        return external(f"{module.name}.{name}") if is_outside else found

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
        named = [each for group in self._symbols(name).values() for each in group]
        if file.facts.type_names.has(offset):
            included = self._includes(file.path)
            named = [
                e
                for e in named
                if e.kind in (*TYPE_KINDS, "module") or (e.kind != "field" and e.path in included)
            ]
        if not named:
            return external(name)
        # An argument's namespace is searched too, and one may have been lost to a syntax error.
        free = [each for each in named if each.kind not in ("field", "method")]
        is_one = len({each.qualified for each in named}) == 1 and len(free) == len(named)
        return (
            self._declared(free[0].qualified.removesuffix(name), name, file.path)
            if is_one
            else UNKNOWN
        )

    @memoised(())
    def declarations(self, symbol: Symbol) -> tuple[Symbol, ...]:
        if symbol.kind not in ("function", "method", "variable", "field", "class", "struct"):
            return (symbol,)
        if symbol.kind in TYPE_KINDS and not symbol.is_declaration:
            return (symbol,)
        if owner := self.engine.owner(symbol):
            group = self.engine.own_member(owner, symbol.name)
        else:
            prefix = symbol.qualified.removesuffix(symbol.name)
            group = self._declared(prefix, symbol.name, symbol.path)
        twins = [
            each
            for each in group.symbols
            if each.is_declaration != symbol.is_declaration
            if symbol.kind not in ("function", "method") or self._are_alike(each, symbol)
        ]
        return tuple(meaning_of([symbol, *twins]).symbols) if len(twins) == 1 else (symbol,)

    def package_of(self, symbol: Symbol) -> str:
        """A function belongs to the header that declares it, and a member to its type."""
        if symbol.kind in ("method", "field") and (owner := self._owner(symbol)):
            return self.package_of(owner)
        if symbol.kind in ("class", "struct") and not symbol.is_declaration:
            # The specializations of a template are types of their own.
            namesakes = self.index.facts(symbol.path).symbols_named(symbol.name)
            earlier = [
                e for e in namesakes if e.qualified == symbol.qualified and not e.is_declaration
            ]
            return f"{symbol.path} {earlier.index(symbol)}"
        if symbol.kind == "function" and symbol.is_declaration:
            return symbol.path
        parts = self.declarations(symbol)
        whole = parts[-1 if symbol.kind == "function" else 0]
        return (
            self.package_of(whole) if whole != symbol and whole.kind in TYPE_KINDS else whole.path
        )

    def _owner(self, member: Symbol) -> Symbol | None:
        """`int Type::count;` gives storage to a field that its type declares elsewhere."""
        if (owner := self.engine.owner(member)) or member.kind != "field":
            return owner
        included = self._includes(member.path)
        namesakes = self.index.definitions(member.name)
        twins = (e for e in namesakes if e.qualified == member.qualified and e.path in included)
        return next(filter(None, map(self.engine.owner, twins)), None)

    def can_see(self, file: SourceFile, symbol: Symbol) -> bool:
        is_hidden = "static" in symbol.modifiers and symbol.kind in ("function", "variable")
        return not (is_hidden and symbol.path.endswith(_SOURCES)) or symbol.path in self._includes(
            file.path
        )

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
            linkable = meaning_of(each for each in named if self._is_linkable(each))
            return linkable.doubted(Doubt.UNBOUND_NAME, name)
        is_whole = any(
            each.kind in TYPE_KINDS - {"type"} and not each.is_declaration for each in visible
        )
        is_whole = is_whole or any(
            "static" in each.modifiers for each in visible if each.kind == "function"
        )
        if any(each.is_declaration or each.kind == "type" for each in visible) and not is_whole:
            visible += [each for each in named if each not in visible and self._is_linkable(each)]
        return meaning_of(sorted(visible, key=lambda each: each.path != asker))

    @memoised({})
    def _symbols(self, name: str) -> dict[str, list[Symbol]]:
        """Group the symbols of one name by the prefixes under which they can be found."""
        by_prefix: dict[str, list[Symbol]] = {}
        for symbol in self.index.definitions(name):
            if not self.governs(symbol.path):
                continue
            prefixes = {"" if symbol.kind == "macro" else symbol.qualified.removesuffix(name)}
            parent = self.index.facts(symbol.path).parent_of(symbol)
            if parent and parent.kind == "enum":
                prefixes.add(parent.qualified.removesuffix(parent.name))
            for prefix in () if symbol.is_named_after_its_type else prefixes:
                by_prefix.setdefault(prefix, []).append(symbol)
        return by_prefix

    def _are_alike(self, one: Symbol, other: Symbol) -> bool:
        shapes = [self.engine.shape(each, None) for each in (one, other)]
        return len(shapes[0]) == len(shapes[1]) and all(
            a == b or "?" in a + b for a, b in zip(*shapes, strict=True)
        )

    def _is_linkable(self, symbol: Symbol) -> bool:
        """Whether a declaration in another file can stand for this definition."""
        if symbol.is_declaration or symbol.kind in ("macro", "type", "module", "field"):
            return False
        return "static" not in symbol.modifiers

    def _includes(self, path: str) -> frozenset[str]:
        def closure() -> frozenset[str]:
            seen, pending = {path}, [path]
            while pending:
                fresh = self._direct_includes(pending.pop()) - seen
                seen |= fresh
                pending += fresh
            return frozenset(seen)

        return self.index.cached(("includes", path), closure)

    def _direct_includes(self, path: str) -> set[str]:
        def listed() -> set[str]:
            includes = filter(_is_include, self.index.facts(path).imports)
            return {found for each in includes if (found := self._included(path, each.module))}

        return self.index.cached(("direct includes", path), listed)

    def _included(self, path: str, written: str) -> str | None:
        """The include path is not known, so take the nearest file whose path ends as written."""
        tail = written.strip("<>")
        if tail == written and (beside := joined(dirname(path), tail)) in self.index:
            return beside
        if tail != written and _SYSTEM_HEADER.fullmatch(tail):
            return None  # A copy of ours stands in for it only on some platform.
        matches = [
            p for p in self.index.files_named(basename(tail)) if f"/{p}".endswith(f"/{tail}")
        ]
        return nearest(matches, dirname(path), str) if matches else None


def _is_include(each: Import) -> bool:
    return not (each.name or each.alias)
