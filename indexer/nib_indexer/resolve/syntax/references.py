"""Finds the uses of a symbol: every occurrence of one of its names, resolved and compared."""

from __future__ import annotations

from collections.abc import Collection

from nib_indexer.languages import is_test_path
from nib_indexer.model.facts import BindingKind, ScopeKind, Symbol
from nib_indexer.model.names import split_words
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.resolve.syntax.arity import constructors_called
from nib_indexer.resolve.syntax.guesses import could_mean, family_of
from nib_indexer.resolve.syntax.model import UNNAMED, Meaning
from nib_indexer.resolve.syntax.resolver import Resolver
from nib_indexer.resolve.syntax.results import Reference


def find_references(
    resolver: Resolver, symbol: Symbol, variants: Collection[Symbol] = ()
) -> list[Reference]:
    found, family = [], family_of(symbol.path)
    for name in names_of(resolver, symbol):
        for path in _files_that_can_see(resolver, symbol, name):
            if family_of(path) != family or resolver.snapshot.out_of_time:
                continue
            resolver.snapshot.checkpoint()
            resolver.make_room()
            file = resolver.file(path)
            for use in file.uses_of(name):
                if use.kind != "definition" and (
                    hit := _judge(resolver, file, use, symbol, variants)
                ):
                    found.append(hit)
    if symbol.name in resolver.semantics(symbol.path).constructors:
        found += _constructions(resolver, symbol)
    found.sort(key=lambda each: (not each.certain, is_test_path(each.path), each.path, each.use[1]))
    return found


def names_of(resolver: Resolver, symbol: Symbol) -> list[str]:
    """Return a symbol's own name, then those that imports and exports give it."""
    if symbol.kind in ("method", "field"):
        return [symbol.name]
    linker, known = resolver.linker(symbol.path), [(symbol.name, symbol.path)]
    for name, origin in known:  # Grows as aliases of aliases turn up.
        for alias, path, meaning in linker.aliases(name, origin):
            is_new = (alias, path) not in known if alias in UNNAMED else alias not in dict(known)
            if is_new and symbol in meaning.definitions:
                known.append((alias, path))
    return [name for name, _ in known if name not in UNNAMED]


def _constructions(resolver: Resolver, constructor: Symbol) -> list[Reference]:
    """Calling a class runs its `__init__`, whose name is not written there."""
    owner = resolver.members.owner_of(constructor)
    uses = find_references(resolver, owner) if owner else []
    return [each for each in uses if each.use.kind == "call"]


def _files_that_can_see(resolver: Resolver, symbol: Symbol, name: str) -> list[str]:
    facts = resolver.file(symbol.path).facts
    binding = facts.bindings[symbol.number]
    is_nested = facts.scopes[binding.scope].kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK)
    if is_nested and binding.kind == BindingKind.SYMBOL:
        return [symbol.path]
    # A name such as `valid?` or `$el` is indexed by its words.
    word = max(sorted(split_words(name.encode())), key=len, default=b"").decode()
    return resolver.snapshot.files_with_word(word) if word else [symbol.path]


def _judge(
    resolver: Resolver, file: SourceFile, use: Use, symbol: Symbol, variants: Collection[Symbol]
) -> Reference | None:
    meaning = resolver.meaning(file, use.offset, use.end)
    if symbol in meaning.definitions:
        is_a_variant = meaning.is_exhaustive and all(d in variants for d in meaning.definitions)
        return Reference(file.path, use, meaning.certain or is_a_variant)
    if symbol in (constructors := constructors_called(resolver, meaning, file, use.end)):
        is_only = sum(not each.is_declaration for each in constructors) <= 1
        return Reference(file.path, use, meaning.certain and is_only)
    if use.name != symbol.name or not could_mean(resolver, file, use, symbol):
        return None
    if not meaning or _may_dispatch_to(resolver, meaning, symbol):
        return Reference(file.path, use, False)
    is_proven_other = meaning.certain or meaning.is_exhaustive or meaning.is_external
    return None if is_proven_other else Reference(file.path, use, False)


def _may_dispatch_to(resolver: Resolver, meaning: Meaning, symbol: Symbol) -> bool:
    """A call on a base type or an interface may run a subtype's method."""
    receiver = meaning.receiver
    owner = resolver.members.owner_of(symbol) if receiver else None
    if receiver is None or owner is None or owner == receiver:
        return False
    if symbol.is_attribute and owner in resolver.members.lineage(receiver):
        return True  # A subclass that assigns it too only seems to define another.
    is_subtype = receiver in resolver.members.lineage(owner)
    return is_subtype or resolver.linker(owner.path).satisfies(owner, receiver)
