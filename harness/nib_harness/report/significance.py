"""Whether paired differences could be chance, by tests that hold for any number of cases."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

ALPHA = 0.05

_FEWEST_RESAMPLES = 9_999
_RESAMPLES_PER_COMPARISON = 200
"""Enough for the smallest p-value to pass after it is multiplied by the number of comparisons."""
_VALUES_IN_MEMORY = 2_000_000


def sign_flip_test(gaps: Iterable[float], comparisons: int = 1) -> float:
    """Return the two-sided p-value that each case's difference was as likely to go either way."""
    resamples = max(_FEWEST_RESAMPLES, _RESAMPLES_PER_COMPARISON * comparisons)
    return _p_value(tuple(sorted(filter(None, gaps))), resamples)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values, so that the chance of any false finding among them is at most `ALPHA`."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[at] = min(max(floor, (len(p_values) - rank) * p_values[at]), 1.0)
    return adjusted


@lru_cache(maxsize=1024)  # Many metrics differ in just the same cases.
def _p_value(gaps: tuple[float, ...], resamples: int) -> float:
    if len(gaps) < 2:
        return 1.0
    import numpy as np  # Both are slow to import.
    from scipy import stats

    if len(set(map(abs, gaps))) == 1:  # Only wins and losses: this is McNemar's exact test.
        return float(stats.binomtest(sum(gap > 0 for gap in gaps), len(gaps)).pvalue)
    found = stats.permutation_test(
        (np.array(gaps),),
        np.sum,
        permutation_type="samples",
        n_resamples=resamples,
        batch=max(_VALUES_IN_MEMORY // len(gaps), 1),
        rng=0,  # A report reads the same each time.
    )
    return float(found.pvalue)
