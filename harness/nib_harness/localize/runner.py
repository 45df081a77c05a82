"""One cell of a localization run: ask, time and score."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import click

from nib_harness.cases.tasks import Task
from nib_harness.localize.bench import Bench
from nib_harness.localize.localizer import MODEL_POLICIES, Prediction
from nib_harness.localize.predictions import describe
from nib_harness.localize.replay import Recordings
from nib_harness.results import Cell, Metric, Row, Run, Scores, Trace
from nib_harness.results.flags import CUT_FOR_LENGTH
from nib_harness.results.progress import printable
from nib_harness.scoring import normalised, score
from nib_indexer import NibError

REPLAY_DIFFERS = "replay_differs"
_NOTHING_BUT_A_CUT_REPLY = (
    "The model's reply was cut for length before it named anything. A reasoning model needs "
    "more room: raise --option max_tokens=N."
)
_USAGE = ("tool_calls", "input_tokens", "output_tokens")


def cost_metrics(*, uses_model: bool) -> list[Metric]:
    names = ("seconds", *_USAGE) if uses_model else ("seconds",)
    return [Metric(name=name, kind="cost", family="Cost") for name in names]


def scored_row(cell: Cell, task: Task, prediction: Prediction, top_k: Sequence[int] = ()) -> Row:
    """Score an answer, and keep it in the row beside the gold."""
    scored = prediction.regions[: max(top_k, default=None)]
    prediction, rejected = normalised(replace(prediction, regions=scored))
    detail: dict[str, Any] = {"prediction": describe(prediction), **prediction.detail}
    if task.gold.regions is None:
        detail["gold"] = {"files": task.gold.files, "functions": task.gold.functions}
    row = Row(**cell._asdict(), detail=detail)
    line_count = task.source.count_lines if task.source else None
    row.metrics = score(prediction, task.gold, line_count, top_k)
    if rejected:
        row.flags.append("rejected_paths")
        row.detail["rejected_paths"] = rejected
    row.flags += task.flags()
    return row


@dataclass
class Runner:
    run: Run
    bench: Bench
    tasks: Mapping[str, Task]
    recordings: Recordings | None = None
    top_k: Sequence[int] = ()

    def run_cell(self, cell: Cell, trace: Trace) -> Row:
        task = self.tasks[cell.case]
        source = task.code()
        uses_model = self.bench.arms[cell.arm].policy in MODEL_POLICIES
        if uses_model:
            self._attach_recordings(cell, trace)
        else:
            trace.say("user", task.case.issue)
        localizer = self.bench.localizer(source, cell.arm)
        started = time.perf_counter()
        try:
            prediction = localizer.localize(task.case, trace)
            seconds = time.perf_counter() - started
            if CUT_FOR_LENGTH in trace.flags and not (prediction.files or prediction.locations):
                raise NibError(_NOTHING_BUT_A_CUT_REPLY)
            row = scored_row(cell, task, prediction, self.top_k)
        except Exception as error:  # What the attempt cost is kept too.
            seconds = time.perf_counter() - started
            row = self.run.plan.failed_row(cell, error)
            self.bench.discard(cell.arm)
        _show_replay_differences(cell, trace.events)
        row.metrics["seconds"] = round(seconds, 4)
        if uses_model:
            row.metrics |= _usage(trace)
            row.detail["calls_by_tool"] = trace.calls_by_tool()
        return row

    def _attach_recordings(self, cell: Cell, trace: Trace) -> None:
        if self.recordings is not None:
            trace.replay = self.recordings.find(cell)
        trace.recording = self.run.path("recordings", cell)
        trace.recording.parent.mkdir(parents=True, exist_ok=True)
        trace.recording.unlink(missing_ok=True)  # It is what an interrupted attempt left.


def _usage(trace: Trace) -> Scores:
    figures = (trace.calls_by_tool().total(), *map(trace.total, _USAGE[1:]))
    return dict(zip(_USAGE, figures, strict=True))


def _show_replay_differences(cell: Cell, events: Sequence[Mapping[str, Any]]) -> None:
    for event in events:
        if event["event"] == "replay_difference":
            heading = f"{cell.case} on {cell.arm}: the replay differs"
            click.echo("\n".join(map(printable, [heading, *event["text"].split("\n")])))
