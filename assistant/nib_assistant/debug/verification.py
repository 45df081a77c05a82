"""Whether tests show that a patch fixes something and breaks nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from nib_assistant.debug.patch import Patch
from nib_assistant.debug.response import RunStatus, Stage, Verification
from nib_assistant.debug.selection import affected_files
from nib_assistant.debug.suite import Run, Suite
from nib_assistant.debug.tampering import is_test_file, tampering
from nib_assistant.runners.planning import WHOLE_SUITE, looks_like_tests
from nib_assistant.runners.runner import ALL, Outcome, Selector
from nib_indexer import NibError

_FINISHED = (RunStatus.PASSED, RunStatus.FAILED)
_STOPPED = (RunStatus.TIMEOUT, RunStatus.OUTPUT_LIMIT)
_NAMED = 3
_HAVE_INLINE_TESTS = (".py", ".rs")


def verify(patch: Patch, suite: Suite, report: str) -> Verification:
    edits = [edit for each in patch.changes if (edit := tampering(each, suite.testing.runner))]
    if edits:
        return Verification(reason=f"the patch edits {_some(edits)}")
    # The fix is judged by the tests as they were, so that added ones cannot help it.
    fix = Patch([change for change in patch.changes if not is_test_file(change.path)])
    if not fix.changes:
        return Verification(reason="the patch edits only tests")
    try:
        tests = _tests_for(fix, suite)
        verdict = _judge(fix, tests, suite, report)
        if verdict.is_verified and fix != patch:
            return _objection_to_added_tests(patch, tests, suite) or verdict
    except (NibError, OSError) as error:  # The diagnosis and the patch are still worth having.
        return Verification(reason=f"the tests could not be run: {str(error).rstrip('.')}")
    return verdict


def _tests_for(fix: Patch, suite: Suite) -> list[Selector]:
    """The files of the runs that failed, and the tests that `impact` selects, or else all."""
    failed = (run for run in suite.runs if run.summary.status == RunStatus.FAILED)
    known = [Selector(test.path) for run in failed for test in run.tests]
    affected = _runnable(affected_files(fix, suite.scratch), suite)
    existing = [test for test in affected if (suite.scratch.original / test.path).exists()]
    return list(dict.fromkeys([*known, *(existing or [WHOLE_SUITE])]))


def _runnable(paths: Iterable[str], suite: Suite) -> list[Selector]:
    return [
        Selector(path)
        for path in paths
        if looks_like_tests(path) and suite.planner.project_of(path)
    ]


def _judge(fix: Patch, tests: Sequence[Selector], suite: Suite, report: str) -> Verification:
    before = suite.run(tests, Stage.BASELINE)
    if before.summary.status == RunStatus.PASSED:
        return Verification(reason="no test fails without the patch")
    if before.summary.status in _STOPPED or not before.ids(Outcome.FAILED):
        return _unfinished(before)
    holders = {test.partition("::")[0] for test in before.outcomes}
    edited = [each.path for each in fix.changes if each.path in holders]
    if edited := [path for path in edited if not path.endswith(_HAVE_INLINE_TESTS)]:
        return Verification(reason=f"the patch edits the tests in {_some(edited)}")
    # A test that has both passed and failed on the same code proves nothing by passing again.
    flaky = {test for run in suite.runs for test in run.ids(Outcome.PASSED) if not _is_group(test)}
    after = suite.run(tests, Stage.PATCHED, fix)
    if after.summary.status not in _FINISHED:
        return _unfinished(after)
    return _compare(before, after, flaky, report)


def _compare(before: Run, after: Run, flaky: set[str], report: str) -> Verification:
    failed = before.ids(Outcome.FAILED)
    fixed = [test for test in failed if _passes(test, after) and test not in flaky]
    still_failing = [test for test in failed if not _passes(test, after)]
    broken = _broken(before, after)
    reported = [test for test in still_failing if _is_named_in(report, test)]
    if broken:
        reason = f"the patch breaks {_some(broken)}"
    elif not fixed:
        reason = "no test that always failed passes with the patch"
    elif reported:
        reason = f"the report names {_some(reported)}, which still fails"
    else:
        others = len(before.ids(Outcome.PASSED))
        reason = f"the patch fixes {_some(fixed)}; the {others} that passed before still pass"
    return Verification(
        is_verified=bool(fixed) and not broken and not reported,
        reason=reason,
        fixed=fixed,
        broken=broken,
        still_failing=still_failing,
    )


def _objection_to_added_tests(
    patch: Patch, tests: Sequence[Selector], suite: Suite
) -> Verification | None:
    without = suite.runs[-1]
    added = _runnable((each.path for each in patch.changes if is_test_file(each.path)), suite)
    whole = suite.run([*tests, *added], Stage.PATCHED_WITH_NEW_TESTS, patch)
    if whole.summary.status not in _FINISHED:
        return _unfinished(whole)
    if broken := _broken(without, whole):
        reason = f"with the tests that the patch adds, {_some(broken)} does not pass"
        return Verification(reason=reason, broken=broken)
    return None


def _unfinished(run: Run) -> Verification:
    number, stage, status = run.summary.number, run.summary.stage, run.summary.status
    return Verification(reason=f"the {stage} run ended in {status}; see tests-{number}.log")


def _broken(before: Run, after: Run) -> list[str]:
    """What passed and now fails, is skipped or is gone, and what fails for the first time."""
    lost = [test for test in before.ids(Outcome.PASSED) if not _passes(test, after)]
    failed = before.ids(Outcome.FAILED)
    new = (test for test in after.ids(Outcome.FAILED) if test not in failed)
    return list(dict.fromkeys([*lost, *new]))


def _passes(test: str, run: Run) -> bool:
    """A group, such as a file that did not load, passes if some of it passes and none fails."""
    if test in run.outcomes or not _is_group(test):
        return run.outcomes.get(test) == Outcome.PASSED
    prefix = test.removesuffix(ALL)
    outcomes = {outcome for each, outcome in run.outcomes.items() if each.startswith(prefix)}
    return Outcome.PASSED in outcomes and Outcome.FAILED not in outcomes


def _is_group(test: str) -> bool:
    return test == ALL or test.endswith((f"::{ALL}", f"/{ALL}"))


def _is_named_in(report: str, test: str) -> bool:
    name = re.split("::| > ", test.partition("[")[0])[-1]
    return not _is_group(test) and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", report))


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more
