"""A change's own tests, as the judge of any other attempt at that change.

An exit code proves little: a run that leaves tests out exits with 0 too. So the change itself is
run first, to learn which tests must pass, and an attempt has to pass each of them by name.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from nib_harness.cases.clones import Clone, Diff
from nib_harness.cases.sources import Source
from nib_harness.trials.suite import Outcome, Suite
from nib_harness.trials.workspace import fresh_copy
from nib_indexer import is_test_path, language_of

# These stand in for the tests of a runner whose output names none.
TESTS_EXIT = "(the test command exits with 0)"
REGRESSION_EXIT = "(the regression command exits with 0)"


class Required(NamedTuple):
    fail_to_pass: Sequence[str]
    pass_to_pass: Sequence[str] = ()


class Attempt(NamedTuple):
    """The runs on one state of the code."""

    hidden: Outcome
    others: Outcome | None = None

    @property
    def passed(self) -> set[str]:
        found = self.hidden.passed | ({TESTS_EXIT} if self.hidden.code == 0 else set())
        return found | passed_regression(self.others)

    @property
    def timed_out(self) -> bool:
        return any(run and run.code is None for run in self)


@dataclass(frozen=True)
class Verdict:
    required: Required
    attempt: Attempt
    unfixed: list[str]
    broken: list[str]

    @property
    def solved(self) -> bool:
        return not (self.unfixed or self.broken)

    @property
    def to_fix(self) -> list[str]:
        """The exit code counts as a test only where there is no other."""
        return [name for name in self.required.fail_to_pass if name != TESTS_EXIT] or [TESTS_EXIT]

    @property
    def missed(self) -> list[str]:
        return [name for name in self.to_fix if name in self.unfixed]

    @property
    def were_left_out(self) -> bool:
        """Whether the runner reported success although required tests did not pass."""
        return bool(self.unfixed) and all(run.code == 0 for run in self.attempt if run)


@dataclass(frozen=True)
class Verifier:
    source: Source
    tests: Diff
    """The part of the change that an agent does not see."""
    solution: Diff
    suite: Suite
    also_run: Sequence[str] = ()
    """Test files to run beside those that `tests` changes."""

    @classmethod
    def of_commit(cls, source: Source, commit: str, tests: Sequence[str], suite: Suite) -> Verifier:
        """Judge by the files `tests` of a later commit in the clone that `source` is from."""
        clone = Clone(source.folder)
        hidden, whole = clone.diff(source.commit, commit, tests), clone.diff(source.commit, commit)
        return cls(source, hidden, whole, suite, also_run=tests)

    def attempt(self, change: Diff, *, undo: Collection[str] = (), others: bool) -> Attempt:
        """Test a change in a copy of its own, so that nothing counts which is not in its diff."""
        with fresh_copy(self.source) as workspace:
            workspace.apply(self.tests)
            workspace.apply(change, but=[*self.tests.paths, *undo])
            present = [
                path
                for path in dict.fromkeys([*self.tests.paths, *self.also_run])
                if (workspace.root / path).is_file()
            ]
            with self.suite.installed(workspace) as shell:
                test, regression = self.suite.commands.test_command, self.suite.regression_command
                hidden = self.suite.run(test, shell, workspace, _runnable(present))
                if not (others and regression) or hidden.code is None:
                    return Attempt(hidden)
                return Attempt(hidden, self.suite.run(regression, shell, workspace))

    def untouched(self) -> Outcome | None:
        """Run all tests on the code as an agent gets it: the hidden ones may not even compile."""
        if not (command := self.suite.regression_command):
            return None
        with fresh_copy(self.source) as workspace, self.suite.installed(workspace) as shell:
            return self.suite.run(command, shell, workspace)

    def judge(self, change: Diff, undo: Collection[str], required: Required) -> Verdict:
        """Edits to the paths in `undo` are left out, unless the true change edits them too."""
        undone = set(undo) - set(self.solution.paths)
        attempt = self.attempt(change, undo=undone, others=True)
        unfixed = _missing(required.fail_to_pass, attempt)
        broken = _missing(required.pass_to_pass, attempt)
        if unfixed:  # Then all tests together exit with an error, whatever the others do.
            broken = [name for name in broken if name != REGRESSION_EXIT]
        elif broken and not attempt.timed_out:
            # One flaky test in a large suite must not fail a right fix.
            broken = _missing(broken, self.attempt(change, undo=undone, others=True))
        return Verdict(required, attempt, unfixed, broken)


def passed_regression(outcome: Outcome | None) -> set[str]:
    if outcome is None:
        return set()
    return outcome.passed or ({REGRESSION_EXIT} if outcome.code == 0 else set())


def _missing(names: Iterable[str], attempt: Attempt) -> list[str]:
    passed = attempt.passed
    return [name for name in names if name not in passed]


def _runnable(paths: Sequence[str]) -> list[str]:
    """Test folders also hold helpers and samples, which a runner would take for tests."""
    code = list(filter(language_of, paths))
    return [path for path in code if is_test_path(PurePosixPath(path).name)] or code
