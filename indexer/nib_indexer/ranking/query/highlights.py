"""The lines of a long symbol that matter to a query."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from nib_indexer.ranking.index.terms import distinct_terms

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile

_CONTEXT = 2
_LONGEST_HEADER = 3
_SMALLEST_GAP = 3
"""To leave out fewer lines would save the reader nothing."""
_ALREADY_SHOWN = 0.3
"""What a term is still worth once a line with it is shown."""


def highlights(
    file: SourceFile,
    symbol: Symbol,
    terms: Mapping[str, float],
    budget: int,
    pinned: Iterable[int] = (),
) -> list[range]:
    """Return about `budget` lines: the header, the `pinned` lines and the best matches.

    If there are none of those in its body, a symbol is shown from its start.
    """
    whole = range(symbol.start_line, symbol.end_line + 1)
    if len(whole) < budget + _SMALLEST_GAP:
        return [whole]
    header = range(symbol.line, min(file.line_of(symbol.body), symbol.line + _LONGEST_HEADER))
    shown = {symbol.line, *header}.union(*(around(line, whole) for line in pinned))
    held = {n: terms.keys() & distinct_terms(file.lines[n - 1].encode()) for n in whole}
    matches = {line: found for line, found in held.items() if found and line not in shown}
    if not (matches or pinned):
        return [whole[:budget]]
    worth = dict(terms)
    while matches and len(shown) + 2 * _CONTEXT < budget:
        best = max(matches, key=lambda line: math.fsum(map(worth.__getitem__, matches[line])))
        for line in around(best, whole):
            shown.add(line)
            for term in matches.pop(line, ()):
                worth[term] *= _ALREADY_SHOWN
    return _runs(shown)


def around(line: int, within: range) -> range:
    return range(max(line - _CONTEXT, within.start), min(line + _CONTEXT + 1, within.stop))


def _runs(lines: set[int]) -> list[range]:
    runs: list[range] = []
    for line in sorted(lines):
        is_near = runs and line - runs[-1].stop < _SMALLEST_GAP
        runs.append(range(runs.pop().start if is_near else line, line + 1))
    return runs
