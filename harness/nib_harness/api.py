"""The harness from Python: run a localizer of your own, or score answers that you have."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nib_harness.cases.batch import Batch
from nib_harness.cases.selection import Selection
from nib_harness.cases.tasks import Task, load_task, read_entries
from nib_harness.jsonl import Record
from nib_harness.localize.job import score_answers, score_function
from nib_harness.localize.localizer import Prediction
from nib_harness.localize.predictions import answers_of, read_predictions
from nib_harness.report.conclusion import store_summary
from nib_harness.results import Cell, Run

__all__ = ["Results", "run_localizer", "score_predictions"]

StrPath = str | os.PathLike[str]
Answer = Mapping[str, Any]
"""Ranked lists, as in a row of `--predictions`: `files`, `functions`, `classes`, `regions`."""


class Results(NamedTuple):
    folder: Path
    """A run, for `mcp-nib eval report`."""
    means: dict[str, dict[str, float | None]]
    """By arm and metric."""
    rows: list[dict[str, Any]]
    """One for each cell, as in the run's `rows.jsonl`."""


def run_localizer(
    localizer: Callable[[str, Path], Answer],
    cases: StrPath,
    *,
    repos: StrPath | None = None,
    out: StrPath | None = None,
    name: str = "localizer",
    sources: Iterable[str] = (),
    top_k: Sequence[int] = (),
) -> Results:
    """Call `localizer(issue, folder)` for each case, and score what it returns.

    It must leave the folder as it is. If it raises, that case fails and counts.
    """
    with tempfile.TemporaryDirectory(prefix="mcp-nib-") as scratch:

        def ask(cell: Cell, task: Task) -> Prediction:
            source = task.code()
            answer = localizer(task.entry.issue, source.laid_out(Path(scratch)))
            record = Record(f"The answer of {name}", {**answer, "instance_id": cell.case})
            (row,) = answers_of([record]).values()
            return row.prediction(source)

        batch = _batch(cases, repos, out, sources)
        batch.check_runnable(list(batch.tasks.values()), costs_money=False)
        return _results(score_function(batch, ask, top_k, arms=[name], options={}))


def score_predictions(
    predictions: StrPath | Iterable[Answer],
    cases: StrPath,
    *,
    repos: StrPath | None = None,
    out: StrPath | None = None,
    sources: Iterable[str] = (),
    top_k: Sequence[int] = (),
) -> Results:
    """Score a file of predictions, or its rows, each with an `instance_id`."""
    if isinstance(predictions, str | os.PathLike):
        answers = read_predictions(Path(predictions))
    else:
        rows = enumerate(predictions, 1)
        answers = answers_of(Record(f"Prediction {number}", dict(row)) for number, row in rows)
    return _results(score_answers(_batch(cases, repos, out, sources), answers, top_k))


def _batch(
    cases: StrPath, repos: StrPath | None, out: StrPath | None, sources: Iterable[str]
) -> Batch:
    entries = Selection().apply(read_entries(Path(cases), map(os.fspath, sources)))
    tasks = {entry.id: load_task(entry, Path(repos) if repos else None) for entry in entries}
    return Batch(tasks, out=Path(out) if out else None)


def _results(run: Run) -> Results:
    (table,) = json.loads(store_summary(run))["tables"]
    means = {
        arm: {metric: estimate["mean"] for metric, estimate in figures["metrics"].items()}
        for arm, figures in table["arms"].items()
    }
    return Results(run.folder, means, [row.model_dump() for row in run.all_rows()])
