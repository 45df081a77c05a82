"""The ranker's formula over arrays, and the weights under which the gold is likeliest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from nib_harness.fit.samples import function_label
from nib_indexer.ranking.query.evidence import SHARPNESS, Weights, damped
from nib_indexer.ranking.query.weights import UNFITTED

if TYPE_CHECKING:
    from nib_harness.fit.samples import Sample

Floats = NDArray[np.float64]

_PENALTY = 0.05
"""On the square of each weight, so that a rare signal cannot grow without bound."""
_FUNCTIONS = 0.7
"""What a case's gold functions count for, beside its gold files."""
_FULL_SAY = 25
"""Past this many cases, a project counts by their square root, or two would decide all."""
_DIGITS = 2


class _Candidates:
    """The files, or the symbols, of all cases: one row for each."""

    def __init__(
        self, rows: Iterable[tuple[int, Mapping[str, float], bool]], names: Iterable[str]
    ) -> None:
        cases, signals, is_gold = zip(*rows, strict=True)
        self.case = np.array(cases)
        self.is_gold = np.array(is_gold, float)
        self.signals = np.array([[damped(row.get(n, 0)) for n in names] for row in signals], float)

    def surprise(self, scores: Floats, say: Floats) -> tuple[float, Floats]:
        """Return the gold's negative log-likelihood under a softmax, and its slope by score."""
        top = np.full(len(say), -np.inf)
        np.maximum.at(top, self.case, scores)
        shifted = scores - top[self.case]
        log_chance = shifted - np.log(self._by_case(np.exp(shifted)))
        golds = self._by_case(self.is_gold)
        wanted, counts = self.is_gold / np.maximum(golds, 1), say[self.case] * (golds > 0)
        return -float(counts @ (wanted * log_chance)), counts * (np.exp(log_chance) - wanted)

    def _by_case(self, values: Floats) -> Floats:
        """Give each row the sum over its case."""
        return np.asarray(np.bincount(self.case, values)[self.case], float)


class Model:
    """A vector holds the weights of files, those of symbols, and then the three that join them."""

    def __init__(self, samples: Sequence[Sample], start: Weights) -> None:
        self._start = start
        self._projects = [sample.project for sample in samples]
        files = [(n, sample, path) for n, sample in enumerate(samples) for path in sample.files]
        symbols = [(n, each, *pair) for n, each in enumerate(samples) for pair in each.symbols]
        self._files = _Candidates(
            ((n, each.files[path], path in each.gold_files) for n, each, path in files), start.files
        )
        self._symbols = _Candidates(
            (
                (n, signals, function_label(symbol) in each.gold_functions)
                for n, each, symbol, signals in symbols
            ),
            start.symbols,
        )
        row_of = {(n, path): row for row, (n, _, path) in enumerate(files)}
        self._home = np.array([row_of[n, symbol.path] for n, _, symbol, _ in symbols])
        self._is_function = np.array([bool(function_label(each[2])) for each in symbols], float)

    def fit(self, held_out: Iterable[str] = (), without: Iterable[str] = ()) -> Weights:
        """Fit to all but some projects, with some signals left at nothing."""
        sizes, unseen, dropped = Counter(self._projects), set(held_out), set(without)
        say = np.array(
            [(p not in unseen) * min(1, _FULL_SAY / sizes[p]) ** 0.5 for p in self._projects]
        )
        start = self._start
        names = [*start.files, *start.symbols, "roll_up", "file_share", "function_first"]
        # The search takes far fewer steps if a step moves the scores alike in every direction.
        spread = np.r_[self._files.signals.std(0), self._symbols.signals.std(0), 1, 1, 0.4] + 0.03
        scale = np.array([name not in dropped for name in names]) / spread

        def objective(point: Floats) -> tuple[float, Floats]:
            loss, slope = self.loss(point * scale, say)
            return loss, slope * scale

        first = vector_of(start) * spread
        bounds = [
            (value, value) if name in UNFITTED else (None, None)
            for name, value in zip(names, first.tolist(), strict=True)
        ]
        best = minimize(objective, first, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-5)
        found = iter((best.x * scale).round(_DIGITS).tolist())
        return replace(
            start,
            files=dict(zip(start.files, found, strict=False)),
            symbols=dict(zip(start.symbols, found, strict=False)),
            roll_up=next(found),
            file_share=next(found),
            function_first=next(found),
        ).without(dropped)

    def loss(self, vector: Floats, say: Floats) -> tuple[float, Floats]:
        """Score as `evidence.ranked` does. Return the loss, and its slope by weight."""
        files, symbols, home = self._files, self._symbols, self._home
        of_files, of_symbols = np.split(vector[:-3], [files.signals.shape[1]])
        roll_up, file_share, function_first = vector[-3:]
        alone, own = files.signals @ of_files, symbols.signals @ of_symbols
        odds = np.exp(np.minimum(SHARPNESS * own, 500))
        file_odds = 1 + np.bincount(home, odds, len(alone))
        soft_best = np.log(file_odds) / SHARPNESS

        file_loss, by_file = files.surprise(alone + roll_up * soft_best, say)
        symbol_loss, by_symbol = symbols.surprise(
            own + file_share * alone[home] + function_first * self._is_function, say * _FUNCTIONS
        )
        by_alone = by_file + file_share * np.bincount(home, by_symbol, len(alone))
        by_own = by_symbol + roll_up * by_file[home] * odds / file_odds[home]
        slope = np.r_[
            by_alone @ files.signals,
            by_own @ symbols.signals,
            by_file @ soft_best,
            by_symbol @ alone[home],
            by_symbol @ self._is_function,
        ]
        penalty = _PENALTY * float(vector @ vector)
        return file_loss + symbol_loss + penalty, slope + 2 * _PENALTY * vector


def vector_of(weights: Weights) -> Floats:
    joins = weights.roll_up, weights.file_share, weights.function_first
    return np.array([*weights.files.values(), *weights.symbols.values(), *joins], float)
