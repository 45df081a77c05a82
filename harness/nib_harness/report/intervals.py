"""95% intervals. The unit is the case: its repeats are averaged first, not counted as news."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, pstdev, stdev
from typing import NamedTuple

_UPPER_QUANTILE = 0.975
_Z = NormalDist().inv_cdf(_UPPER_QUANTILE)


class Interval(NamedTuple):
    low: float
    high: float

    def within(self, low: float, high: float) -> Interval:
        return Interval(max(self.low, low), min(self.high, high))


def wilson(rate: float, count: int) -> Interval:
    """Wilson's score interval, which stays honest for few cases and for rates near 0 or 1."""
    pull = _Z**2 / count
    centre = (rate + pull / 2) / (1 + pull)
    reach = _Z * sqrt(max(rate * (1 - rate), 0) / count + pull / (4 * count)) / (1 + pull)
    return Interval(centre - reach, centre + reach).within(0.0, 1.0)


def student(values: Sequence[float]) -> Interval | None:
    """Student's interval of a mean. One value has none."""
    if len(values) < 2:
        return None
    from scipy.special import stdtrit  # Slow to import.

    quantile = float(stdtrit(len(values) - 1, _UPPER_QUANTILE))
    mean, reach = fmean(values), quantile * stdev(values) / sqrt(len(values))
    return Interval(mean - reach, mean + reach)


def bonett_price(gaps: Sequence[float]) -> Interval:
    """For a difference of paired rates. One win and one loss are added, as most pairs are ties."""
    padded = [*gaps, 1, -1]
    centre, reach = fmean(padded), _Z * pstdev(padded) / sqrt(len(padded))
    return Interval(centre - reach, centre + reach).within(-1.0, 1.0)
