"""A repository's tests, each run on a clean scratch copy."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from nib_assistant.debug.events import Kind, RunLog
from nib_assistant.debug.patch import Patch
from nib_assistant.debug.response import RunStatus, RunSummary, Stage
from nib_assistant.execution.executors import MAX_OUTPUT_BYTES, Executor
from nib_assistant.execution.scratch import Scratch
from nib_assistant.redaction import without_secrets
from nib_assistant.runners.planning import Planner, Project
from nib_assistant.runners.runner import ALL, Job, Outcome, Output, Result, Runner, Selector

DEFAULT_TIMEOUT = 300.0

_REPORT = "report"
_KILLED = 128  # Higher exit codes name a signal.


@dataclass(frozen=True)
class Testing:
    """How the user allows tests to be run."""

    __test__ = False

    executor: Executor
    runner: Runner | None = None
    timeout: float = DEFAULT_TIMEOUT


class Run(NamedTuple):
    summary: RunSummary
    tests: Sequence[Selector]
    outcomes: dict[str, Outcome]
    log: str

    def ids(self, outcome: Outcome) -> list[str]:
        return _having(outcome, self.outcomes)


class _Part(NamedTuple):
    """One project's share of a run."""

    status: RunStatus
    results: list[Result]
    log: str


@dataclass
class Suite:
    testing: Testing
    scratch: Scratch
    log: RunLog
    runs: list[Run] = field(default_factory=list)

    @property
    def planner(self) -> Planner:
        return Planner(self.scratch.original, self.testing.runner)

    def run(self, tests: Sequence[Selector], stage: Stage, patch: Patch | None = None) -> Run:
        plan = self.planner.plan(tests)
        self.scratch.reset()
        if patch:
            patch.write_to(self.scratch.root)
        started = time.monotonic()
        deadline = started + self.testing.timeout
        parts = [self._run_part(project, own, deadline) for project, own in plan.items()]
        outcomes = _by_id(result for part in parts for result in part.results)
        summary = RunSummary(
            number=len(self.runs) + 1,
            stage=stage,
            tests=[*map(str, tests)],
            status=max((part.status for part in parts), key=list(RunStatus).index),
            passed=len(_having(Outcome.PASSED, outcomes)),
            skipped=len(_having(Outcome.SKIPPED, outcomes)),
            failed=_having(Outcome.FAILED, outcomes),
            seconds=round(time.monotonic() - started, 3),
        )
        run = Run(summary, tests, outcomes, "".join(part.log for part in parts))
        self.runs.append(run)
        self.log.add(Kind.TESTS, since=started, stage=stage, outcome=summary.status)
        self.log.keep(f"tests-{summary.number}.log", run.log)
        return run

    def _run_part(self, project: Project, tests: list[Selector], deadline: float) -> _Part:
        (runner, folder), executor, scratch = project, self.testing.executor, self.scratch
        view = executor.view(scratch)
        command = runner.command(
            Job(scratch.root, scratch.root / folder, tests, view.output / _REPORT)
        )
        finished = executor.run(command, scratch, folder, deadline - time.monotonic())
        report = self._take_report()
        log = without_secrets(runner.readable(finished.stdout)).replace(f"{view.root}/", "")
        if finished.code is None:
            status = RunStatus.OUTPUT_LIMIT if finished.printed_too_much else RunStatus.TIMEOUT
            return _Part(status, [], log)
        output = Output(finished.stdout, report, finished.code, view.root / folder)
        prefix = "" if folder == "." else f"{folder}/"
        results = [(prefix + test, outcome) for test, outcome in runner.results(output)]
        if any(outcome == Outcome.FAILED for _, outcome in results):
            return _Part(RunStatus.FAILED, results, log)
        if finished.code == 0 and results:
            return _Part(RunStatus.PASSED, results, log)
        # Giving up, as on a compiler's error, fails all the tests. Being killed says nothing.
        gave_up = [(prefix + ALL, Outcome.FAILED)] if 0 < finished.code <= _KILLED else []
        return _Part(RunStatus.ERROR, results + gave_up, log)

    def _take_report(self) -> str:
        """The tests could write here, so a link is not followed."""
        file = self.scratch.output / _REPORT
        content = b""
        if file.is_file() and not file.is_symlink():
            with file.open("rb") as opened:
                content = opened.read(MAX_OUTPUT_BYTES)
        file.unlink(missing_ok=True)
        return content.decode(errors="replace")


def _by_id(results: Iterable[Result]) -> dict[str, Outcome]:
    """Tests may share a name. Each later one gets a number, so that none hides another."""
    outcomes: dict[str, Outcome] = {}
    for test, outcome in results:
        names = itertools.chain([test], (f"{test} #{number}" for number in itertools.count(2)))
        outcomes[next(name for name in names if name not in outcomes)] = outcome
    return outcomes


def _having(outcome: Outcome, outcomes: dict[str, Outcome]) -> list[str]:
    return [test for test, its in outcomes.items() if its == outcome]
