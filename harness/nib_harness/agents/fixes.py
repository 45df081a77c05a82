"""Fix tasks: the judge of each, and its verdict on an agent's patch as a row."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import click

from nib_harness.agents.metrics import PARTIAL_CREDIT, SOLVED, TESTS_BROKEN
from nib_harness.cases.clones import Clone, Diff
from nib_harness.cases.patches import Patch
from nib_harness.cases.rows import Commands, LabelledRow, SweBenchFixRow
from nib_harness.cases.sources import Source
from nib_harness.cases.tasks import Task
from nib_harness.parallel import as_finished
from nib_harness.results import Cell, Row, Run, Scores, Trace
from nib_harness.results.progress import interruptible
from nib_harness.trials.calibration import calibrate, confirm
from nib_harness.trials.runner_settings import changes_the_runner
from nib_harness.trials.suite import Suite
from nib_harness.trials.verifier import REGRESSION_EXIT, TESTS_EXIT, Required, Verdict, Verifier
from nib_harness.trials.workspace import Workspace
from nib_indexer import NibError, is_test_path


@dataclass(frozen=True)
class Judge:
    verifier: Verifier
    required: Required
    dropped: tuple[str, ...] = ()
    """Tests that a data set lists as passing, but which its own patch does not pass here."""

    def row(self, cell: Cell, patch: Diff, undo: list[str], trace: Trace) -> Row:
        verdict = self.verifier.judge(patch, undo, self.required)
        for role, run in zip(("hidden tests", "all tests"), verdict.attempt, strict=True):
            if run is not None:
                trace.say(role, run.output)
        fixed = len(verdict.to_fix) - len(verdict.missed)
        metrics: Scores = {
            SOLVED.name: float(verdict.solved),
            PARTIAL_CREDIT.name: fixed / len(verdict.to_fix),
            TESTS_BROKEN.name: len(verdict.broken),
        }
        tests = {
            "fixed": fixed,
            "to_fix": len(verdict.to_fix),
            "to_keep": len(self.required.pass_to_pass),
            "failed": [] if verdict.were_left_out else verdict.missed or verdict.unfixed,
            "not_run": verdict.missed if verdict.were_left_out else [],
            "broken": verdict.broken,
            "dropped": self.dropped,
        }
        flags = [flag for flag, is_raised in self._flags(verdict).items() if is_raised]
        return Row(**cell._asdict(), flags=flags, metrics=metrics, detail={"tests": tests})

    def _flags(self, verdict: Verdict) -> dict[str, object]:
        suite, kept = self.verifier.suite, self.required.pass_to_pass
        return {
            "tests_timed_out": verdict.attempt.timed_out,
            "tests_not_run": verdict.were_left_out,
            "tests_broken": verdict.broken,
            "tests_dropped": self.dropped,
            "tests_unnamed": verdict.to_fix == [TESTS_EXIT] or REGRESSION_EXIT in kept,
            "no_regression_check": not (kept or suite.always_runs_all),
        }


@dataclass(frozen=True)
class Judging:
    """Turns what was changed in a workspace into the row of its cell."""

    run: Run
    tasks: Mapping[str, Task]
    judges: Mapping[str, Judge | None]
    suite: Suite

    def row(self, cell: Cell, workspace: Workspace, error: str, trace: Trace) -> Row:
        """Edits to the tests and to their runner stay in the patch, but are not judged."""
        patch, judge = workspace.diff(), self.judges.get(cell.case)
        self.run.keep_patch(cell, patch.text)
        tests = list(filter(is_test_path, patch.paths))
        given = suite_for(self.tasks[cell.case], self.suite).commands
        commands = f"{given.test_command} {given.regression_command or ''}"
        settings = [
            path
            for path in patch.paths
            if changes_the_runner(path, *workspace.sides(path), commands)
        ]
        try:
            if error:
                raise NibError(error)
            unjudged = Row(**cell._asdict(), metrics={SOLVED.name: None})
            row = judge.row(cell, patch, [*tests, *settings], trace) if judge else unjudged
        except NibError as failure:  # What the turn cost is kept too.
            row = self.run.plan.failed_row(cell, failure)
        row.flags += self.tasks[cell.case].flags()
        row.flags += ["tests_edited"] * bool(tests) + ["test_settings_edited"] * bool(settings)
        row.detail["changed_files"] = patch.paths
        return row


def suite_for(task: Task, given: Suite) -> Suite:
    """Lay the options of the command line over the commands that a task has."""
    row = task.entry.row
    own = row.model_dump(include=set(Commands.model_fields)) if isinstance(row, Commands) else {}
    if isinstance(row, SweBenchFixRow):
        own = {"regression_command": ""}  # Its PASS_TO_PASS is the benchmark's own check.
    commands = Commands.model_validate(own | given.commands.model_dump(exclude_unset=True))
    return replace(given, commands=commands, image=given.image and given.image.for_case(task.id))


def judge_for(task: Task, given: Suite) -> Judge | None:
    """Find out which tests must pass, unless mining has. Without a test command there is none."""
    row, source, suite = task.entry.fix, task.code(), suite_for(task, given)
    if row is None or not suite.commands.test_command:
        return None
    if isinstance(row, SweBenchFixRow):
        return _swe_bench_judge(row, source, suite)
    verifier = _mined_verifier(row, source, suite)
    if row.fail_to_pass and suite.commands == suite_for(task, Suite(Commands(), 0)).commands:
        return Judge(verifier, Required(row.fail_to_pass, row.pass_to_pass))
    return Judge(verifier, calibrate(verifier))


def with_judges(
    tasks: Sequence[Task], suite: Suite, jobs: int
) -> tuple[dict[str, Task], dict[str, Judge | None]]:
    """Before an agent is paid for, find the fix tasks that their tests cannot judge here."""

    def prepare(task: Task) -> tuple[Task, Judge | None]:
        if not task.entry.fix:
            return task, None
        click.echo(f"Preflight: {task.id}", err=True)
        try:
            return task, judge_for(task, suite)
        except NibError as error:
            return replace(task, problem=str(error)), None

    with interruptible("No trial had started."):
        found = list(as_finished([prepare] * jobs, tasks))
    return {task.id: task for task, _ in found}, {task.id: judge for task, judge in found}


def _mined_verifier(row: LabelledRow, source: Source, suite: Suite) -> Verifier:
    clone = Clone(source.folder)
    if (commit := clone.resolve(row.commit or "")) is None:
        raise NibError(f"{source.folder} lacks the commit with the tests. Fetch it.")
    return Verifier.of_commit(source, commit, row.test_files, suite)


def _swe_bench_judge(row: SweBenchFixRow, source: Source, suite: Suite) -> Judge:
    listed = Required(row.fail_to_pass, row.pass_to_pass)
    files = sorted({name.partition("::")[0] for names in listed for name in names if "::" in name})
    tests, solution = (Patch(text).diff() for text in (row.test_patch, row.patch))
    verifier = Verifier(
        source, tests, solution, suite, [each for each in files if source.read(each)]
    )
    required, dropped = confirm(verifier, listed)
    return Judge(verifier, required, tuple(dropped))
