"""Learning which tests an attempt must pass, from runs with and without the true change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum

from nib_harness.cases.clones import Diff
from nib_harness.trials.outcomes import spellings
from nib_harness.trials.verifier import (
    REGRESSION_EXIT,
    TESTS_EXIT,
    Attempt,
    Required,
    Verifier,
    passed_regression,
)
from nib_indexer import NibError

_CONFIRMATIONS = 2
_OUTPUT_KEPT = 600


class Fault(StrEnum):
    PASSES_BEFORE = "passes_before"
    FAILS_AFTER = "fails_after"
    FLAKY = "flaky"
    TEST_TIMEOUT = "test_timeout"


class UnverifiableError(NibError):
    """The tests do not tell the change from its absence."""

    def __init__(self, fault: Fault, output: str = "", code: int | None = None) -> None:
        self.fault, self.output, self.code = fault, output[-_OUTPUT_KEPT:], code
        super().__init__(f"Its tests cannot judge it here ({fault}). {self.output}".strip())


def calibrate(verifier: Verifier) -> Required:
    """The hidden tests must fail without the change and pass with it, twice each."""
    before: list[Attempt] = []
    after: list[Attempt] = []
    for is_repeat in map(bool, range(_CONFIRMATIONS)):
        before.append(_in_time(verifier.attempt(Diff(), others=is_repeat)))
        if before[-1].hidden.code == 0:
            raise UnverifiableError(Fault.FLAKY if is_repeat else Fault.PASSES_BEFORE)
        after.append(_in_time(verifier.attempt(verifier.solution, others=is_repeat)))
        if (run := after[-1].hidden).code != 0:
            fault = Fault.FLAKY if is_repeat else Fault.FAILS_AFTER
            raise UnverifiableError(fault, run.output, run.code)
    steady = set.intersection(*(each.hidden.passed for each in after))
    passed_before = [each.hidden.passed for each in before]
    others = _still_passing(verifier, after[-1])
    fixed = steady.difference(*passed_before) | _needing_the_change(others, before[-1])
    kept = steady.intersection(*passed_before) | others
    return Required([*sorted(fixed), TESTS_EXIT], sorted(kept - fixed))


def confirm(verifier: Verifier, listed: Required) -> tuple[Required, list[str]]:
    """Find a data set's tests among those that the true change passes here.

    Returns them under the runner's names, and those that were only to keep passing but do not.
    """
    after = _in_time(verifier.attempt(verifier.solution, others=True))
    by_spelling: dict[str, set[str]] = defaultdict(set)
    for name in after.hidden.passed:
        for spelling in spellings(name):
            by_spelling[spelling].add(name)

    def found(names: Iterable[str]) -> set[str]:
        return {each for name in names for each in by_spelling[name]}

    if absent := [name for name in listed.fail_to_pass if not by_spelling[name]]:
        problem = f"{after.hidden.output}\nWith the row's own patch, {absent[0]} does not pass."
        raise UnverifiableError(Fault.FAILS_AFTER, problem)
    fixed = found(listed.fail_to_pass)
    before = _in_time(verifier.attempt(Diff(), others=True))
    if fixed <= before.passed:
        raise UnverifiableError(Fault.PASSES_BEFORE, "Do they test installed code, not the copy?")
    others = _still_passing(verifier, after)
    fixed |= _needing_the_change(others, before)
    kept = found(listed.pass_to_pass) | others
    dropped = [name for name in listed.pass_to_pass if not by_spelling[name]]
    return Required(sorted(fixed), sorted(kept - fixed)), dropped


def _still_passing(verifier: Verifier, after: Attempt) -> set[str]:
    before = verifier.untouched()
    if before is None:
        return set()
    if before.code is None:
        raise UnverifiableError(Fault.TEST_TIMEOUT)
    if verifier.suite.commands.regression_command is None and not (before.passed or before.output):
        return set()  # Given no files, `python {tests}` runs nothing, and could never fail.
    return passed_regression(before) & passed_regression(after.others)


def _needing_the_change(others: set[str], before: Attempt) -> set[str]:
    """Tests of other files fail beside the hidden ones if they inherit or import from those."""
    return others - before.passed - {REGRESSION_EXIT}


def _in_time(attempt: Attempt) -> Attempt:
    if attempt.timed_out:
        advice = "Raise --test-timeout, or give a quicker --regression-command."
        raise UnverifiableError(Fault.TEST_TIMEOUT, advice if attempt.others else "")
    return attempt
