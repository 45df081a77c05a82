"""Ruby's local variables, and the method that a piece of code belongs to."""

from __future__ import annotations

from collections.abc import Iterator

from nib_indexer.model.facts import Symbol
from nib_indexer.model.skeleton import BindingKind, Scope, ScopeKind
from nib_indexer.model.source import SourceFile
from nib_indexer.resolve.syntax.meaning import UNKNOWN, Meaning
from nib_indexer.resolve.syntax.values import Local


def method_around(file: SourceFile, offset: int) -> Symbol | None:
    *_, (_, outermost) = _open_scopes(file, offset)
    is_method = outermost.kind == ScopeKind.FUNCTION and outermost.symbol >= 0
    return file.facts.symbol(outermost.symbol) if is_method else None


def local_variable(file: SourceFile, word: str, offset: int) -> Meaning:
    """A variable exists from its first assignment on, and blocks assign to the same one."""
    facts = file.facts
    bindings = {n: facts.bindings[n] for n in facts.bindings_of(word) if n >= facts.symbol_count}
    first_in = {each.scope: each for each in reversed(bindings.values()) if each.offset <= offset}
    home = None
    for number, scope in _open_scopes(file, offset):
        if first := first_in.get(number):
            home = scope
            if first.is_parameter:
                break
    if home is None:
        return UNKNOWN
    inside = {n: each for n, each in bindings.items() if home.start <= each.offset < home.end}
    shadowing = [
        scope
        for each in inside.values()
        if (scope := facts.scopes[each.scope]) != home
        if each.kind != BindingKind.LOCAL or scope.symbol >= 0
    ]
    return Meaning(
        tuple(
            Local(file.path, number, word)
            for number, each in inside.items()
            if not any(scope.start <= each.offset < scope.end for scope in shadowing)
        )
    )


def _open_scopes(file: SourceFile, offset: int) -> Iterator[tuple[int, Scope]]:
    """Yield the scopes whose variables can be seen: `def` and `class` hide those further out."""
    for number, scope in file.facts.scopes_around(offset):
        yield number, scope
        if scope.symbol >= 0:
            return
