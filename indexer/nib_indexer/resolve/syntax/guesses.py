"""What a use may mean when nothing proves what it does."""

from __future__ import annotations

import re
from itertools import islice

from nib_indexer.base.paths import is_test_path, shared_folders
from nib_indexer.model.facts import CALLABLE_KINDS, TYPE_KINDS, Symbol
from nib_indexer.model.skeleton import TOKENS, BindingKind
from nib_indexer.model.source import SourceFile, Use
from nib_indexer.resolve.syntax.engine import Engine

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


def could_mean(engine: Engine, file: SourceFile, use: Use, symbol: Symbol) -> bool:
    """Rule out what a use cannot reach: by its form, its arguments, or what its file can see."""
    if engine.family_of(file.path) != engine.family_of(symbol.path):
        return False
    if not (file.language and file.language.resolves):
        return True
    rules = engine.rules(file)
    if use.is_label:
        has_form = rules.can_label(file, use.span, symbol)
    else:
        has_form = bool(use.receiver) or not _is_member(symbol) or rules.bare_members == "always"
        # What a macro makes of a name is not known.
        has_form = has_form or bool(file.facts.expression_around(use.offset, TOKENS))
    return (
        has_form
        and rules.can_reach(file, use, symbol)
        and engine.modules(file).can_see(file, symbol)
        and _takes_arguments(engine, file, use, symbol)
    )


def ranked_guesses(
    engine: Engine, file: SourceFile, use: Use, receiver: Symbol | None
) -> list[Symbol]:
    """Return the likeliest symbols called `use.name`. `receiver` is its type, if that is known."""
    family = engine.family_of(file.path)
    namesakes = [
        e for e in engine.index.definitions(use.name) if engine.family_of(e.path) == family
    ]
    hint = _words(file.span(*use.receiver.receiver)[-40:]) if use.receiver else set()
    scores = {each: _score(file, use, hint, each) for each in namesakes}
    in_order = sorted(scores, key=lambda each: -scores[each])
    best = list(islice((e for e in in_order if could_mean(engine, file, use, e)), MAX_GUESSES))
    if len(best) > 1 and file.language and file.language.resolves:
        _weigh_hierarchy(engine, best, scores, receiver)
    return sorted(best, key=lambda each: -scores[each])


def _takes_arguments(engine: Engine, file: SourceFile, use: Use, symbol: Symbol) -> bool:
    call, home = file.facts.call_of(use.end), engine.file(symbol.path)
    if call is None or symbol.kind not in ("function", "method") or "getter" in symbol.modifiers:
        return True
    if not (engine.rules(file).checks_arity and engine.rules(home).has_fixed_arity(home, symbol)):
        return True
    parameters = engine.parameters(engine.function_of(symbol))
    has_receiver = bool(parameters) and parameters[0].kind == BindingKind.RECEIVER
    forms = [parameters, parameters[1:]] if has_receiver else [parameters]
    return any(
        engine.rules(file).paired(file, call, each, is_strict=True) is not None for each in forms
    )


def _score(file: SourceFile, use: Use, hint: set[str], symbol: Symbol) -> float:
    owner = symbol.owner_name
    owner_words = _words(owner or symbol.path.rpartition("/")[2].partition(".")[0])
    is_called = use.kind == "call"
    return (
        RIGHT_SORT * (_is_member(symbol) == (use.receiver is not None or use.is_label))
        + CALLABLE * (is_called and symbol.kind in CALLABLE_KINDS | TYPE_KINDS)
        + PRODUCT_CODE * (symbol.path == file.path or not is_test_path(symbol.path))
        + NAMED_LIKE_RECEIVER * len(hint & owner_words) / max(len(owner_words), 1)
        + SAME_FILE * (symbol.path == file.path)
        + OWNER_MENTIONED * (bool(owner) and owner.encode() in file.data)
        + SHARED_FOLDER * shared_folders(symbol.path, file.path)
        + IMPLEMENTATION * (not symbol.is_declaration)
    )


def _weigh_hierarchy(
    engine: Engine, best: list[Symbol], scores: dict[Symbol, float], receiver: Symbol | None
) -> None:
    """Favour the receiver's subtypes, and a method over those that override it."""
    owners = {each: owner for each in best if (owner := engine.owner(each))}
    inherited = {ancestor for owner in owners.values() for ancestor in engine.ancestry(owner)[1:]}
    for symbol, owner in owners.items():
        scores[symbol] += OVERRIDDEN * (owner in inherited)
        scores[symbol] += KIN_OF_RECEIVER * (receiver in engine.ancestry(owner))


def _is_member(symbol: Symbol) -> bool:
    return symbol.kind in ("method", "field")


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(text)} - {"self", "thi"}
