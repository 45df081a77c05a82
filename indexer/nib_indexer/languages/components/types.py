"""What the names in a component mean, where its framework and not an import provides them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nib_indexer.languages.components.nuxt import NuxtApp
from nib_indexer.languages.javascript.types import TypeScriptTypes
from nib_indexer.model.facts import Symbol
from nib_indexer.model.language import pascal_case
from nib_indexer.model.skeleton import Scope, ScopeKind, Span
from nib_indexer.model.source import SourceFile
from nib_indexer.model.verdict import Doubt
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning, Role, meaning_of
from nib_indexer.resolve.syntax.memo import memoised
from nib_indexer.resolve.syntax.values import Local

_EXPOSING = frozenset({"components", "props", "data", "computed", "methods", "setup", "asyncData"})
"""Vue's options whose object, or whose result, is in scope in the template."""


class ComponentTypes(TypeScriptTypes):
    def special_meaning(self, file: SourceFile, name: Span) -> Meaning | None:
        facts, start = file.facts, name[0]
        label = facts.labels.find(start)
        if facts.members.has(start) or (label and label.value_start != start):
            return super().special_meaning(file, name)
        written = file.span(*name)
        word = pascal_case(written) if "-" in written else written
        found = self.engine.look_up(file, word, start, Role.ANY)
        is_bound_in_markup = any(
            isinstance(each, Local) and not facts.is_in_script(facts.bindings[each.number].offset)
            for each in found.definitions
            if getattr(each, "path", None) == file.path
        )
        if not (facts.is_in_script(start) or is_bound_in_markup):
            exposed = (self.engine.bound_in(file, each, word) for each in self._exposing(file))
            if own := next(filter(None, exposed), UNKNOWN):
                return own
        is_imported = any(word == (each.alias or each.name) for each in file.imports)
        if is_imported or (found and not found.is_external):
            return super().special_meaning(file, name) if word == written else found
        # Components may be registered for all, and Nuxt and its like import by themselves.
        app = NuxtApp.around(self.index, file.path)
        by_nuxt = app.provided(word) if app else []
        namesakes = self.index.definitions(word)
        provided = by_nuxt or [each for each in namesakes if self._is_provided(file, each)]
        if len({each.path for each in provided}) == 1 and (by_nuxt or self._is_global(word)):
            return meaning_of(provided)
        if provided:
            return meaning_of(provided).doubted(Doubt.NOT_IMPORTED, word)
        is_script = facts.is_in_script(start) or word[0].isupper()
        return (is_script and found) or UNKNOWN.doubted(Doubt.UNBOUND_NAME, word)

    def other_spellings(self, symbol: Symbol) -> Iterable[str]:
        if "component" not in symbol.modifiers:
            return super().other_spellings(symbol)
        app = NuxtApp.around(self.index, symbol.path)
        names = (app and app.names.get(symbol.path)) or [symbol.name]
        hyphenated = (re.sub(r"\B[A-Z]", r"-\g<0>", each).lower() for each in names)
        return [*names[1:], *(each for each in hyphenated if "-" in each)]

    def _is_global(self, name: str) -> bool:
        """Tools that register components say so to the type checker."""
        declared = f"GlobalComponents.{name}"
        return any(each.qualified.endswith(declared) for each in self.index.definitions(name))

    def _is_provided(self, file: SourceFile, symbol: Symbol) -> bool:
        language = self.index.language_of(symbol.path)
        is_kin = language and file.language and language.family == file.language.family
        is_open = symbol.parent < 0 and not symbol.modifiers.isdisjoint(("exported", "component"))
        return bool(is_kin) and is_open

    @memoised(())
    def _exposing(self, file: SourceFile) -> tuple[int, ...]:
        scopes = (file.facts.scopes[number] for number in range(len(file.facts.scopes)))
        return tuple(
            number
            for number, scope in enumerate(scopes)
            if scope.kind == ScopeKind.OBJECT and not _EXPOSING.isdisjoint(_options(file, scope))
        )


def _options(file: SourceFile, literal: Scope) -> Iterator[str]:
    """Yield the key that has an object as its value, or the function that returns it."""
    facts = file.facts
    if (label := facts.label_of(literal.span)) and (key := file.names.starting_at(label.start)):
        yield file.span(*key)
    for start in (literal.start, literal.start - 1):  # An arrow function puts it in brackets.
        if returned := facts.returns.find(start):
            function = facts.scopes[facts.function_of(returned.scope)]
            if function.symbol >= 0:
                yield facts.symbol(function.symbol).name
