"""The signals of each case's candidates. Gathering them is slow, so they can be kept in a file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from nib_harness.jsonl import read_records, write_records
from nib_harness.localize.bench import Bench
from nib_harness.scoring import label
from nib_indexer.model.facts import CALLABLE_KINDS, Symbol
from nib_indexer.ranking.query.evidence import Ranking, Weights, ranked
from nib_indexer.ranking.query.gather import gather
from nib_indexer.ranking.query.question import Question, Shape
from nib_indexer.ranking.query.weights import BY_SHAPE
from nib_indexer.workspace.repository import Repository

if TYPE_CHECKING:
    from nib_harness.cases.tasks import Task
    from nib_indexer.workspace.snapshot import Snapshot

LIMIT = 20
"""As `eval localize` asks."""


class Sample(BaseModel):
    case: str
    project: str
    shape: Shape
    files: dict[str, dict[str, float]]
    symbols: list[tuple[Symbol, dict[str, float]]]
    gold_files: list[str]
    gold_functions: list[str]

    @classmethod
    def of(cls, task: Task, snapshot: Snapshot) -> Sample:
        question = Question.read(task.entry.issue)
        evidence = gather(snapshot, question, BY_SHAPE[question.shape], LIMIT, None)
        return cls(
            case=task.id,
            project=task.entry.project,
            shape=question.shape,
            files=dict(evidence.files),
            symbols=list(evidence.symbols.items()),
            gold_files=list(task.gold.files),
            gold_functions=list(task.gold.functions),
        )

    def rank(self, issue_weights: Weights) -> Ranking:
        """A query that does not read as an issue keeps the weights of its own shape."""
        weights = issue_weights if self.shape is Shape.ISSUE else BY_SHAPE[self.shape]
        return ranked(self.files, dict(self.symbols), weights)


def function_label(symbol: Symbol) -> str | None:
    return label(symbol.path, symbol.qualified) if symbol.kind in CALLABLE_KINDS else None


def samples_of(tasks: Sequence[Task], kept: Path | None) -> Iterator[Sample]:
    """Yield a sample for each task. Those in `kept` are reused, and the others added to it."""
    records = read_records(kept) if kept and kept.exists() else []
    known = {sample.case: sample for sample in (record.parse(Sample) for record in records)}
    yield from (known[task.id] for task in tasks if task.id in known)
    missing = [task for task in tasks if task.id not in known]
    try:
        for sample in _gathered(missing):
            known[sample.case] = sample
            yield sample
    finally:
        if kept and missing:
            write_records(kept, (sample.model_dump(mode="json") for sample in known.values()))


def _gathered(tasks: Sequence[Task]) -> Iterator[Sample]:
    with Bench({}) as bench:
        for task in sorted(tasks, key=_in_order_of_history):
            checkout = bench.checkout(task.code())
            with Repository.open(checkout.root, checkout.manifest) as repository:
                yield repository.read(partial(Sample.of, task))


def _in_order_of_history(task: Task) -> tuple[Path, int]:
    """Then each index is a small update of the last."""
    source = task.code()
    return source.folder, source.clone.time_of(source.commit) if source.clone else 0
