"""Named signals for files and symbols, and how they add up to a ranking."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.model.facts import CALLABLE_KINDS

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol

Signals = defaultdict[str, float]

SHARPNESS = 1.5
"""Above 1, one symbol that fits well does more for its file than many that fit a little."""
_BESIDE_THE_EXACT = 2


class Ranking(NamedTuple):
    """Scores, best first. They compare within one ranking only."""

    files: dict[str, float]
    symbols: dict[Symbol, float]
    notes: tuple[str, ...] = ()
    terms: Mapping[str, float] = {}
    """What each of the query's terms tells, for choosing the lines to show."""
    exact: Sequence[Symbol] = ()
    """The definitions of a query that is one name. They leave little need for other hits."""

    def best_files(self, limit: int) -> list[str]:
        return list(self.files)[: self._enough(limit)]

    def best_symbols(self, limit: int) -> list[Symbol]:
        """Overloads share an address, so the best of them stands for all."""
        by_address: dict[tuple[str, str], Symbol] = {}
        for symbol in self.symbols:
            by_address.setdefault((symbol.path, symbol.qualified), symbol)
        return list(by_address.values())[: self._enough(limit)]

    def _enough(self, limit: int) -> int:
        return min(limit, len(self.exact) + _BESIDE_THE_EXACT) if self.exact else limit


@dataclass(frozen=True)
class Weights:
    """What each signal is worth, in log odds. A signal that is not named counts for nothing."""

    files: Mapping[str, float]
    symbols: Mapping[str, float]
    roll_up: float
    """How much a file gains from its symbols."""
    file_share: float
    """How much a symbol gains from what speaks for its file alone."""
    function_first: float = 0.0
    """A fix lands in a function, though a type or a constant may be what points to the file."""
    emphasis: frozenset[str] = frozenset()
    """What makes one of the query's terms weigh more than another; see `wording`."""

    @property
    def names(self) -> list[str]:
        """All that `without` can leave out."""
        return sorted({*self.files, *self.symbols, *self.emphasis, "roll_up", "file_share"})

    def without(self, names: Iterable[str]) -> Weights:
        dropped = set(names)
        return Weights(
            {name: worth for name, worth in self.files.items() if name not in dropped},
            {name: worth for name, worth in self.symbols.items() if name not in dropped},
            0.0 if "roll_up" in dropped else self.roll_up,
            0.0 if "file_share" in dropped else self.file_share,
            self.function_first,
            self.emphasis - dropped,
        )


class Evidence:
    """What speaks for each candidate. Anything becomes a candidate by being given a signal."""

    def __init__(self, weights: Weights, covers: Callable[[str], bool]) -> None:
        self.weights = weights
        self.covers = covers
        self.terms: Mapping[str, float] = {}
        self.files: dict[str, Signals] = {}
        self.symbols: dict[Symbol, Signals] = {}

    def wants(self, *signals: str) -> bool:
        """Whether any of the signals counts, and so is worth the time to collect."""
        return any(each in self.weights.files or each in self.weights.symbols for each in signals)

    def add_file(self, path: str, signal: str, value: float) -> None:
        if self.covers(path):
            self.files.setdefault(path, Signals(float))[signal] += value

    def add_symbol(self, symbol: Symbol, signal: str, value: float) -> None:
        if self.covers(symbol.path):
            self.files.setdefault(symbol.path, Signals(float))
            self.symbols.setdefault(symbol, Signals(float))[signal] += value

    def add_both(self, symbol: Symbol, signal: str, value: float) -> None:
        self.add_file(symbol.path, signal, value)
        self.add_symbol(symbol, signal, value)

    def rank(self) -> Ranking:
        exact = [symbol for symbol, signals in self.symbols.items() if "exact" in signals]
        ranking = ranked(self.files, self.symbols, self.weights)
        return ranking._replace(terms=self.terms, exact=exact)


def ranked(
    files: Mapping[str, Mapping[str, float]],
    symbols: Mapping[Symbol, Mapping[str, float]],
    weights: Weights,
) -> Ranking:
    """Score each file by its own signals and the soft maximum of its symbols' scores."""
    alone = {path: _score(signals, weights.files) for path, signals in files.items()}
    own = {symbol: _score(signals, weights.symbols) for symbol, signals in symbols.items()}
    odds = dict.fromkeys(alone, 1.0)
    for symbol, score in own.items():
        odds[symbol.path] += math.exp(SHARPNESS * score)
    roll_up = weights.roll_up / SHARPNESS
    file_scores = {path: alone[path] + roll_up * math.log(odds[path]) for path in alone}
    symbol_scores = {
        symbol: score
        + weights.file_share * alone[symbol.path]
        + weights.function_first * (symbol.kind in CALLABLE_KINDS)
        for symbol, score in own.items()
    }
    return Ranking(
        dict(sorted(file_scores.items(), key=lambda item: (-item[1], item[0]))),
        dict(sorted(symbol_scores.items(), key=lambda item: (-item[1], item[0]))),
    )


def damped(value: float) -> float:
    """A signal counts in full up to 1, and ever less beyond."""
    return value if value <= 1 else 1 + math.log(value)


def _score(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * damped(value) for name, value in signals.items())
