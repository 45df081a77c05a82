"""Signals from the code's links. An issue names what its author called; the fault is further in."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from nib_indexer.analysis import Analysis
from nib_indexer.model.facts import CALLABLE_KINDS, Symbol, link_key
from nib_indexer.ranking.index.roles import Role, role_of
from nib_indexer.ranking.index.terms import count_terms, parts_of
from nib_indexer.ranking.query.clues import specificity
from nib_indexer.ranking.query.places import stem_of

if TYPE_CHECKING:
    from nib_indexer.ranking.query.evidence import Evidence, Ranking
    from nib_indexer.ranking.query.lexical import Lexicon

T = TypeVar("T")

BEST_MATCH = 0.4
"""What the best symbol so far is worth as a starting point, beside one that the text names."""

_NAMED_SEEDS = 8
_SEEDS = 5
_FUNNEL_SEEDS = 20
_LONG_FUNCTION = 100
"""In lines. A short function that many call is a helper."""
_MOST_CALLS = 40
_MOST_MEANINGS = 4
_TEST_MARKS = count_terms(b"test spec")


def add_callees(
    lexicon: Lexicon, evidence: Evidence, so_far: Ranking, named: Mapping[Symbol, float]
) -> None:
    """Credit what the named and the best functions call in other files."""
    seeds = {s: named[s] for s in sorted(named, key=lambda s: -named[s])[:_NAMED_SEEDS]}
    for symbol, worth in _by_position(so_far.symbols):
        seeds[symbol] = seeds.get(symbol, 0) + BEST_MATCH * worth
    for seed, worth in seeds.items():
        if seed.kind in CALLABLE_KINDS:
            for callee, share in _callees(lexicon, seed):
                evidence.add_both(callee, "called", worth * share)


def add_funnels(lexicon: Lexicon, evidence: Evidence, so_far: Ranking) -> None:
    """Credit what several good matches call: many adapters say "request", and one core acts."""
    functions = (symbol for symbol in so_far.symbols if symbol.kind in CALLABLE_KINDS)
    shares: defaultdict[Symbol, dict[str, float]] = defaultdict(dict)
    for seed in islice(functions, _FUNNEL_SEEDS):
        for callee, share in _callees(lexicon, seed):
            shares[callee][seed.path] = share
    for callee, by_file in shares.items():
        if len(by_file) > 1 and callee.kind in CALLABLE_KINDS:
            length = min(1, (callee.end_line - callee.start_line) / _LONG_FUNCTION)
            evidence.add_symbol(callee, "funnel", math.fsum(by_file.values()) * length)


def add_imports(lexicon: Lexicon, evidence: Evidence, so_far: Ranking) -> None:
    """Credit what the best files import, unless most files do."""
    imports = Analysis(lexicon.snapshot).imports
    for path, worth in _by_position(so_far.files):
        reached = {step.path for step in imports.imported(path)}
        for target in sorted(reached - {path}):
            key = link_key("import", stem_of(target))
            importers = len(lexicon.snapshot.files_with_key(key))
            evidence.add_file(target, "imported", worth / math.sqrt(1 + importers))


def add_tested(evidence: Evidence, tests: Iterable[str]) -> None:
    """Credit the files after which the best matching tests are named."""
    subjects = [(_subject_of(test), worth) for test, worth in _by_position(tests)]
    for path in evidence.files:
        own = _subject_of(path)
        if own and role_of(path) is Role.SOURCE:
            evidence.add_file(path, "tested", sum(w for subject, w in subjects if subject == own))


def _subject_of(path: str) -> list[str]:
    """`test_cart.py`, `cart.spec.ts` and `CartTest.java` are all about cart."""
    return [term for term in parts_of(stem_of(path).encode()) if term not in _TEST_MARKS]


def _callees(lexicon: Lexicon, seed: Symbol) -> Iterable[tuple[Symbol, float]]:
    snapshot = lexicon.snapshot
    file = snapshot.file(seed.path)
    names = dict.fromkeys(use.name for use in file.calls_in(seed.start, seed.end))
    for name in islice(names, _MOST_CALLS):
        paths = [p for p in snapshot.files_defining(name) if role_of(p) is Role.SOURCE]
        if seed.path not in paths and len(paths) <= _MOST_MEANINGS:
            found = [
                s for p in paths for s in snapshot.facts(p).symbols_named(name) if s.kind != "field"
            ]
            yield from ((symbol, specificity(lexicon, name) / len(found)) for symbol in found)


def _by_position(ranked: Iterable[T]) -> list[tuple[T, float]]:
    return [(item, 1 / position) for position, item in enumerate(islice(ranked, _SEEDS), 1)]
