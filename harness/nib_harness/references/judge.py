"""Compares a listing with a case's true uses, and names the cause of each difference."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from nib_harness.references.answers import Listing
from nib_harness.references.cases import Line, ReferenceCase
from nib_harness.results import Metric, Row, Scores
from nib_indexer.model.verdict import Doubt

METRICS = [Metric(name="exact", kind="rate"), Metric(name="precision"), Metric(name="found")]

_REASONS = {
    doubt: re.compile(r"\(" + re.escape(doubt.value).replace(r"\{\}", ".*?") + r"[);,]")
    for doubt in Doubt
}


class Miss(NamedTuple):
    cause: str
    line: Line
    text: str = ""
    """The hit's text, for a guess."""


@dataclass(frozen=True)
class Outcome:
    """One arm's answer to one case, reduced to the lines that can be scored."""

    case: ReferenceCase
    arm: str
    plain: set[Line]
    guesses: dict[Line, str]
    error: str = ""
    """Why the question could not be asked. All of its uses then count as not listed."""

    @classmethod
    def of(cls, case: ReferenceCase, arm: str, listing: Listing) -> Outcome:
        guesses = {line: listing.guesses[line] for line in case.scored(listing.guesses)}
        return cls(case, arm, case.scored(listing.plain), guesses)

    @property
    def found(self) -> frozenset[Line]:
        return self.case.uses & {*self.plain, *self.guesses}

    @property
    def is_exact(self) -> bool:
        return self.plain == self.case.uses and not (self.guesses or self.error)

    def misses(self) -> Iterator[Miss]:
        uses = self.case.uses
        for line in sorted(self.plain - uses):
            yield Miss("false proof", line)
        for line in sorted(uses - self.found):
            yield Miss("could not ask" if self.error else "not listed", line)
        for line, text in sorted(self.guesses.items()):
            cause = "true use, guessed" if line in uses else "false guess"
            yield Miss(f"{cause}{_reason_in(text)}", line, text)

    def row(self) -> Row:
        tally = Tally.of([self])
        shares = {"precision": tally.precision, "found": tally.found}
        metrics: Scores = {name: share.value for name, share in shares.items() if share.total}
        return Row(
            case=self.case.id,
            arm=self.arm,
            status="failed" if self.error else "ok",
            error=self.error,
            metrics={"exact": self.is_exact, **metrics},
        )


class Share(NamedTuple):
    part: int
    total: int

    @property
    def value(self) -> float:
        return self.part / self.total

    def __str__(self) -> str:
        return f"{self.value:.1%}" if self.total else "-"


class Tally(NamedTuple):
    precision: Share
    """Plain hits that are true uses."""
    found: Share
    """True uses that are listed, plain or as a guess."""
    exact: Share
    """Symbols whose plain hits are all the true uses, with no other hit."""
    false_guesses: int

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> Tally:
        each = list(outcomes)
        return cls(
            Share(sum(len(o.plain & o.case.uses) for o in each), sum(len(o.plain) for o in each)),
            Share(sum(len(o.found) for o in each), sum(len(o.case.uses) for o in each)),
            Share(sum(o.is_exact for o in each), len(each)),
            sum(len(o.guesses.keys() - o.case.uses) for o in each),
        )


def _reason_in(text: str) -> str:
    doubt = next((doubt for doubt, pattern in _REASONS.items() if pattern.match(text)), None)
    return f": {doubt.value.format('...')}" if doubt else ""
