"""From the text of a type to the symbol that it names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nib_indexer.languages import is_test_path, language_of
from nib_indexer.model.facts import TYPE_KINDS, Binding, ScopeKind, Symbol
from nib_indexer.model.source import SourceFile
from nib_indexer.model.type_text import present, read_type, type_path
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.model import EXTERNAL, Foreign, Instance, Module, Role, Value

if TYPE_CHECKING:
    from nib_indexer.resolve.syntax.resolver import Resolver

_INFERRED = frozenset({"", "auto", "var", "Final", "TypeAlias"})
_ANYTHING = frozenset({"Any", "any", "object", "Object", "unknown", "Callable", "Function"})


class WrittenTypes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.memo = resolver.memo

    def is_written(self, file: SourceFile, binding: Binding) -> bool:
        """Whether a binding has a type of its own, not one like `auto`."""
        if not binding.type_end:
            return False
        text = file.span(binding.type_start, binding.type_end)
        return text.removeprefix("typing.") not in _INFERRED

    def instance(self, file: SourceFile, start: int, end: int) -> Value:
        """Return a value of the type that is written at a span."""
        return self.inline(file, start, end) or self._instance(file, file.span(start, end), start)

    def inline(self, file: SourceFile, start: int, end: int) -> Value:
        """Return a value of a type or an object whose members are written out at this very span."""
        number = file.facts.scope_at(end - 1)
        scope = file.facts.scopes[number]
        lead = file.data[start : scope.start].strip(b": ")
        if scope.end != end or scope.start < start or lead not in (b"", b"[]"):
            return None
        if scope.kind == ScopeKind.TYPE and scope.symbol >= 0:
            return Instance(file.facts.symbol(scope.symbol))
        if scope.kind != ScopeKind.OBJECT:
            return None
        linker = self._resolver.semantics(file.path).linker
        members = Module(linker, f"{file.path}@{number}", file.path, number)
        return Foreign(members) if lead else members

    @memoised(None)
    def named(self, file: SourceFile, start: int, end: int) -> Value:
        """Return the type that a span names, whatever its arguments."""
        return self._follow(file, type_path(file.span(start, end)), start)

    def past_alias(self, symbol: Symbol) -> Value:
        """Return the type that an alias stands for; any other type stands for itself."""
        file = self._resolver.file(symbol.path)
        binding = file.facts.bindings[symbol.number]
        if not binding.type_end:
            return symbol
        aliased = self.instance(file, binding.type_start, binding.type_end)
        return aliased.type if isinstance(aliased, Instance) else aliased

    @memoised(None)
    def suggested_by(self, variable: str, file: SourceFile) -> Value:
        """Guess that `query_set` holds a `QuerySet`, if exactly one product type is so named."""
        name = "".join(part[:1].upper() + part[1:] for part in variable.split("_"))
        family = file.language and file.language.family
        types = [
            each
            for each in self._resolver.snapshot.definitions(name)
            if each.kind in TYPE_KINDS and (each.path == file.path or not is_test_path(each.path))
            if (language := language_of(each.path)) and language.family == family
        ]
        return Instance(types[0]) if len(types) == 1 else None

    @memoised(None)
    def _instance(self, file: SourceFile, text: str, offset: int) -> Value:
        if text.startswith("(") and file.path.endswith(".go"):
            text = "".join(text[1:-1].partition(",")[0].split()[-1:])  # The first of its results.
        if (written := read_type(text)) is None:
            return None
        semantics = self._resolver.semantics(file.path)
        name, arguments = "".join(written.path[-1:]), present(written.arguments)
        value = self._follow(file, written.path, offset) if name else EXTERNAL
        is_ours = isinstance(value, Symbol)
        if arguments and name in semantics.wrapper_types and not is_ours:
            is_choice = name == "Union" and len(arguments) > 1
            inner = None if is_choice else self._instance(file, arguments[0], offset)
            return Instance(inner.type, is_wrapped=True) if isinstance(inner, Instance) else inner
        if arguments and (not name or name in semantics.collection_types) and not is_ours:
            item = arguments[0] if name == "Result" else arguments[-1]
            is_mapping = name in semantics.mapping_types
            keys = Foreign(self._instance(file, arguments[0], offset)) if is_mapping else None
            return Foreign(self._instance(file, item, offset), keys)
        if isinstance(value, Symbol):
            return Instance(value) if value.kind in TYPE_KINDS else None
        if value is EXTERNAL:
            # `Partial<Ours>` and its like may well have members of ours.
            return None if arguments or name in _ANYTHING else Foreign()
        return value if isinstance(value, Foreign) and not arguments else None

    def _follow(self, file: SourceFile, path: list[str], offset: int) -> Value:
        if not path:
            return None
        resolver = self._resolver
        semantics = resolver.semantics(file.path)
        first, *rest = path
        if first in (*semantics.class_names, "this") and not rest:
            return resolver.scopes.enclosing_type(file, offset)
        value = resolver.linker(file.path).path_root(file, first, offset) if rest else None
        if value is None:
            meaning = resolver.scopes.look_up(file, first, offset, Role.TYPE)
            value = resolver.values.of_meaning(resolver.scopes.fit(file, meaning, Role.TYPE))
        for name in rest:
            meaning = resolver.members.of(value, name, file)
            value = resolver.values.of_meaning(resolver.scopes.fit(file, meaning, Role.TYPE))
        return value
