"""A search for uses, which can stop between two files and go on in a later call."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from nib_indexer.analysis.steps import Covers, Step, best_of_each
from nib_indexer.base.paths import source_first

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import Use

# Work is counted in uses and not in seconds, so that every process lists them in the same order.
ROUND_WORK = 1000
"""About what is done in half a second."""
_WORK_OF_A_FILE = 3


@dataclass
class Usage:
    """Files are checked in rounds. Once a round is over, its lines keep their places in `lines`."""

    symbols: Sequence[Symbol]
    covers: Covers
    unchecked: deque[tuple[str, list[str]]]
    """The files that are left, likeliest first, each with the names to look for."""
    seen: dict[str, list[Use]] = field(default_factory=dict)
    """For each file that was checked, every use of the names, whatever it means."""
    external: list[Step] = field(default_factory=list)
    """The uses that were taken for a library's."""
    tallies: dict[Hashable, Counter[Any]] = field(default_factory=dict)
    """What the account has counted in each file."""
    work: int = 0
    awaits_verdicts: bool = False
    """Whether a resolver had yet to judge some use, so that a new search would find more."""
    _found: list[Step] = field(default_factory=list)
    _settled: list[Step] = field(default_factory=list)
    _round: list[Step] = field(default_factory=list)
    _round_ends: int = field(default_factory=lambda: ROUND_WORK)

    @property
    def steps(self) -> list[Step]:
        """Proven ones first, then source before tests."""
        return _in_order(self._found)

    @property
    def lines(self) -> list[Step]:
        """The best step on each line, round by round."""
        return self._settled + _by_line(self._round)

    @property
    def settled(self) -> int:
        """How many of the first `lines` will never move."""
        return len(self._settled)

    def check_off(self, uses: list[Use], steps: list[Step], external: list[Step]) -> None:
        """Take in what the first unchecked file holds."""
        path, _ = self.unchecked.popleft()
        self.seen[path] = uses
        self.external += external
        self._found += steps
        self._round += steps
        self.work += _WORK_OF_A_FILE + len(uses)
        if self.work >= self._round_ends:
            self.end_round()

    def end_round(self) -> None:
        self._settled += _by_line(self._round)
        self._round, self._round_ends = [], self.work + ROUND_WORK

    def copy(self) -> Usage:
        """Return a search that can go on without changing this one."""
        other = copy(self)
        for name in ("unchecked", "seen", "external", "_found", "_settled", "_round"):
            setattr(other, name, copy(getattr(self, name)))
        return other


def _in_order(steps: Iterable[Step]) -> list[Step]:
    return sorted(
        steps, key=lambda at: (not at.is_proven, source_first(at.path), at.path, at.offset)
    )


def _by_line(steps: Iterable[Step]) -> list[Step]:
    return best_of_each(_in_order(steps), lambda step: (step.path, step.line))
