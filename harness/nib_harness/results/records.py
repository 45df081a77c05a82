"""What a run holds: a plan of cells (case, arm, repeat), and a row for each cell that ran."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from nib_indexer import __version__
from nib_indexer.base.errors import NibError

FORMAT = 1
DEFAULT_MODEL = "default of "
"""With a client's name after it, the model of a plan that left the choice to that client."""

Scores = dict[str, float | None]
"""Figures by metric. Absent: it does not apply to the case. None: it was not reported."""


class Metric(BaseModel, frozen=True):
    """How to read one figure of a row."""

    name: str
    kind: Literal["rate", "score", "cost"] = "score"
    """A rate is 0 or 1 in each row. For a rate or a score more is better, for a cost less."""
    family: str = ""
    headline: bool = True
    """Whether it is in the short summary, in the charts and in the table of cases."""


class Cell(NamedTuple):
    case: str
    arm: str
    repeat: int = 0


class Plan(BaseModel):
    """What a run set out to do. Only a run with the same plan may be resumed or merged."""

    format: int = FORMAT
    version: str = __version__
    provenance: dict[str, Any] = {}
    """The commit and the system that started the run, and the instruction files that it saw."""
    kind: str
    name: str | None = None
    """What reports call this set-up."""
    arms: list[str]
    repeats: int = 1
    model: str | None = None
    options: dict[str, Any] = {}
    cases_digest: str = ""
    notes: list[str] = []
    metrics: list[Metric]
    cases: list[str]
    titles: dict[str, str] = {}
    """By case, the first line of its question."""
    unlike_cases: bool = False
    """Each case measures something else, in its row's `detail["unit"]`: they have no mean."""
    if_missing: dict[str, Scores] = {}
    """By case, what a cell without a row scores, where that is not 0 on every rate and score."""

    @property
    def build(self) -> str:
        commit = self.provenance.get("commit")
        return f"{self.version} ({commit[:12]})" if commit else self.version

    def cells(self) -> Iterator[Cell]:
        for case in self.cases:
            for repeat in range(self.repeats):
                yield from (Cell(case, arm, repeat) for arm in self.arms)

    def missing_scores(self, case: str) -> Scores:
        if case in self.if_missing:
            return self.if_missing[case]
        return {metric.name: 0.0 for metric in self.metrics if metric.kind != "cost"}

    def failed_row(self, cell: Cell, cause: str | Exception) -> Row:
        error = str(cause) if isinstance(cause, str | NibError) else repr(cause)
        scores = self.missing_scores(cell.case)
        return Row(**cell._asdict(), status="failed", error=error, metrics=scores)

    def differences(self, other: Plan) -> list[str]:
        """Say in what `other` differs, in words that a user can act on."""
        ours, theirs = self._identity(), other._identity()
        found = [
            f"{key} ({ours.get(key)!r}, now {theirs.get(key)!r})"
            for key in ours | theirs
            if ours.get(key) != theirs.get(key)
        ]
        same_cases = (self.cases_digest, self.cases) == (other.cases_digest, other.cases)
        return found if same_cases else [*found, "cases"]

    def _identity(self) -> dict[str, Any]:
        named = {"kind", "version", "model", "arms", "repeats", "options"}
        identity: dict[str, Any] = self.model_dump(include=named)
        options: dict[str, Any] = identity.pop("options")
        return identity | {f"option {name}": value for name, value in options.items()}


class Turn(BaseModel):
    """One step of a transcript."""

    role: str
    text: str


class Row(BaseModel):
    """The outcome of one cell."""

    case: str
    arm: str
    repeat: int = 0
    status: Literal["ok", "failed", "missing"] = "ok"
    error: str = ""
    flags: list[str] = []
    metrics: Scores = {}
    detail: dict[str, Any] = {}

    @property
    def cell(self) -> Cell:
        return Cell(self.case, self.arm, self.repeat)
