"""One trial: the assistant's run on a fresh copy, and the hidden tests' verdict on its patch."""

from __future__ import annotations

import time

from nib_assistant.debug.events import RunLog
from nib_assistant.debug.response import Response
from nib_assistant.debug.run import Debugger
from nib_harness.agents.fixes import Judging
from nib_harness.agents.metrics import SOLVED
from nib_harness.cases.clones import Diff
from nib_harness.results import Cell, Metric, Row, Scores, Trace, file_name
from nib_harness.trials.workspace import fresh_copy

_CLAIMS = ("diagnosed", "patch_applies", "patch_verified")
_COSTS = ("seconds", "model_calls", "tool_calls", "input_tokens", "output_tokens")
METRICS = [
    SOLVED,
    *(Metric(name=name, kind="rate", family="By its own account") for name in _CLAIMS),
    *(Metric(name=name, kind="cost", family="Cost") for name in _COSTS),
]


def run_trial(cell: Cell, debugger: Debugger, judging: Judging, trace: Trace) -> Row:
    task = judging.tasks[cell.case]
    log = RunLog(judging.run.folder / "logs" / file_name(cell.case))
    with fresh_copy(task.code()) as workspace:
        workspace.hand_over()
        started = time.monotonic()
        response = debugger.run(task.entry.issue, workspace.root, log, workspace.scratch / "index")
        seconds = round(time.monotonic() - started, 3)
        trace.say("user", task.entry.issue)
        trace.say("assistant", response.diagnosis)
        workspace.apply(Diff((response.patch or "").encode()))
        row = judging.row(cell, workspace, "", trace)
    row.metrics |= {**_claims(response), "seconds": seconds, **response.usage.model_dump()}
    row.detail |= response.model_dump(include={"run", "citations", "verification"})
    return row


def _claims(response: Response) -> Scores:
    claims = (response.status == "diagnosed", response.patch_applies, response.patch_verified)
    return dict(zip(_CLAIMS, map(float, claims), strict=True))
