"""Ranks the definitions of a name when nothing proves which one a use means."""

from __future__ import annotations

import re

from nib_indexer.languages import is_test_path, language_of
from nib_indexer.model.facts import CALLABLE_KINDS, TYPE_KINDS, Symbol
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.resolve.syntax.linkers.paths import shared_folders
from nib_indexer.resolve.syntax.resolver import Resolver

MAX_GUESSES = 20

# What each sign is worth. Only their order of size matters much.
RIGHT_SORT = 8.0
KIN_OF_RECEIVER = 5.0
CALLABLE = 4.0
PRODUCT_CODE = 4.0
NAMED_LIKE_RECEIVER = 4.0
SAME_FILE = 3.0
OWNER_MENTIONED = 2.0
OVERRIDDEN = 2.0
SHARED_FOLDER = 0.5
IMPLEMENTATION = 0.25

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def ranked_guesses(
    resolver: Resolver, file: SourceFile, use: Use, receiver: Symbol | None
) -> list[Symbol]:
    """Return the likeliest symbols called `use.name`. `receiver` is its type, if that is known."""
    family = family_of(file.path)
    candidates = [
        symbol
        for symbol in resolver.snapshot.definitions(use.name)
        if family_of(symbol.path) == family and could_mean(resolver, file, use, symbol)
    ]
    if len(candidates) < 2:
        return candidates
    member = use.receiver
    hint = _words(file.span(member.receiver_start, member.receiver_end)[-40:]) if member else set()
    scores = {each: _score(file, use, hint, each) for each in candidates}
    best = sorted(scores, key=lambda each: -scores[each])[:MAX_GUESSES]
    if resolver.semantics(file.path).linker:
        _weigh_hierarchy(resolver, best, scores, receiver)
    return sorted(best, key=lambda each: -scores[each])


def could_mean(resolver: Resolver, file: SourceFile, use: Use, symbol: Symbol) -> bool:
    """Rule out what the form of a use cannot reach."""
    semantics = resolver.semantics(file.path)
    if not semantics.linker:
        return True
    if use.receiver is None:
        return not _is_member(symbol) or semantics.bare_members == "always"
    return not use.receiver.is_label or (symbol.kind == "field" and not semantics.is_dynamic)


def family_of(path: str) -> str:
    language = language_of(path)
    return language.family if language else ""


def _score(file: SourceFile, use: Use, hint: set[str], symbol: Symbol) -> float:
    owner = symbol.qualified.rpartition(".")[0].rpartition(".")[2]
    owner_words = _words(owner or symbol.path.rpartition("/")[2].partition(".")[0])
    is_called = use.kind == "call"
    return (
        RIGHT_SORT * (_is_member(symbol) == (use.receiver is not None))
        + CALLABLE * (is_called and symbol.kind in CALLABLE_KINDS | TYPE_KINDS)
        + PRODUCT_CODE * (symbol.path == file.path or not is_test_path(symbol.path))
        + NAMED_LIKE_RECEIVER * len(hint & owner_words) / max(len(owner_words), 1)
        + SAME_FILE * (symbol.path == file.path)
        + OWNER_MENTIONED * (bool(owner) and owner.encode() in file.data)
        + SHARED_FOLDER * shared_folders(symbol.path, file.path)
        + IMPLEMENTATION * (not symbol.is_declaration)
    )


def _weigh_hierarchy(
    resolver: Resolver, best: list[Symbol], scores: dict[Symbol, float], receiver: Symbol | None
) -> None:
    """Favour the receiver's subtypes, and a method over those that override it."""
    members = resolver.members
    owners = {each: owner for each in best if (owner := members.owner_of(each))}
    inherited = {ancestor for owner in owners.values() for ancestor in members.lineage(owner)[1:]}
    for symbol, owner in owners.items():
        scores[symbol] += OVERRIDDEN * (owner in inherited)
        scores[symbol] += KIN_OF_RECEIVER * (bool(receiver) and receiver in members.lineage(owner))


def _is_member(symbol: Symbol) -> bool:
    return symbol.kind in ("method", "field")


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(text)} - {"self", "thi"}
