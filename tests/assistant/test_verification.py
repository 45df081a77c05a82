"""A patch is verified only by the tests as they were, really run."""

import pytest

from assistant.scripts import COUNT, FIX, FOOTER_TESTS, added, call, edit, proposing
from nib_assistant.debug.patch import FileChange, Patch
from nib_assistant.debug.selection import affected_files
from nib_assistant.debug.suite import Testing
from nib_assistant.debug.tampering import tampering
from nib_assistant.execution.executors import Local
from nib_assistant.execution.scratch import Scratch
from nib_assistant.runners.python import Unittest
from nib_assistant.runners.shell import ShellCommand

NEW_TEST = """\
import unittest
from paging import footer
class NewTest(unittest.TestCase):
    def test_new(self):
        {}
"""
WRONG = edit(COUNT, "items // per_page", "int(items / per_page)")
BREAKING = edit(COUNT, "max(items // per_page, 1)", "-(-items // per_page)")


@pytest.fixture
def verdict(debugged):
    def verdict_(*changes, runner=None, timeout=60, **settings):
        turns = [call("read_code", targets=[COUNT, FOOTER_TESTS]), proposing(*changes)]
        testing = Testing(Local(), runner or Unittest(), timeout)
        response = debugged(turns, workflow="single", testing=testing, **settings).response
        assert response.patch_applies
        return response.patch_verified, response.verification.reason

    return verdict_


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([WRONG], "no test that always failed passes"),
        ([BREAKING], "breaks test_count::CountTest::test_an_empty_list_has_one_page"),
        ([edit(FOOTER_TESTS, "1 of 3", "1 of 2")], f"edits the tests in {FOOTER_TESTS}"),
        ([edit(FOOTER_TESTS, "page(self):\n", "page(self):\n        return\n")], "only tests"),
        ([WRONG, edit(FOOTER_TESTS, "page(self):\n", "page(self):\n        return\n")], "no test"),
        ([FIX, added("pytest.ini", "[pytest]\n")], "pytest.ini, which sets how tests run"),
        ([FIX, added("tests/test_new.py", NEW_TEST.format("self.fail()"))], "test_new does not"),
        ([edit(COUNT, "def page", "import os; os._exit(0)\ndef page")], "ended in error"),
    ],
    ids=["wrong", "breaks", "edits", "disarms", "disarms-too", "settings", "bad-test", "exits"],
)
def test_a_patch_that_does_not_earn_it_is_unverified(verdict, changes, reason):
    is_verified, said = verdict(*changes)
    assert not is_verified
    assert reason in said


def test_a_fix_may_bring_a_test_of_its_own(verdict):
    assert verdict(FIX, added("tests/test_new.py", NEW_TEST.format("pass")))[0]


def test_a_command_without_a_report_must_pass_as_a_whole(verdict):
    command = ShellCommand("python3 -m unittest {tests}")
    assert verdict(FIX, runner=command)[0]
    assert not verdict(BREAKING, runner=command)[0]


def test_a_flaky_test_proves_nothing(debugged, tmp_path):
    outcomes = tmp_path / "outcomes"
    outcomes.write_text("<skipme/>\n<failure/>\n<skipme/>\n")
    case = f'<testcase name=\\"t\\">$(sed -n 1p {outcomes})</testcase>'
    command = ShellCommand(f'echo "{case}" > {{report}}; sed -i.old 1d {outcomes}')
    turns = [call("run_tests"), call("read_code", targets=[COUNT]), proposing(WRONG)]
    response = debugged(turns, workflow="single", testing=Testing(Local(), command)).response
    assert [run.status for run in response.test_runs] == ["passed", "failed", "passed"]
    assert not response.patch_verified


def test_the_test_that_the_report_names_must_be_among_those_fixed(verdict):
    cases = (
        '<s><testcase name="a">$failure</testcase><testcase name="test_b"><error/></testcase></s>'
    )
    script = f"grep -rq 'max(items' paging && failure='<failure/>'; cat >{{report}} <<E\n{cases}\nE"
    assert verdict(FIX, runner=ShellCommand(script), report="test_b fails") == (
        False,
        "the report names test_b, which still fails",
    )


def test_a_test_that_only_imports_the_change_is_run_too(make_repo, tmp_path):
    root = make_repo("""
        #- box.py
        class Box:
            def __len__(self): return 1
        #- shelf.py
        import box
        def size(name): return len(getattr(box, name)())
        #- test_shelf.py
        import shelf
        def test_size(): assert shelf.size("Bo" + "x") == 1
        #- test_other.py
        def test_other(): pass
    """)
    before = (root / "box.py").read_bytes()
    patch = Patch([FileChange("box.py", before, before.replace(b"1", b"2"))])
    assert affected_files(patch, Scratch(root, tmp_path)) == ["box.py", "test_shelf.py"]


RUST = """\
/// ```
/// assert_eq!(one(), 1);
/// ```
fn one() -> u8 { 2 }
#[cfg(test)]
mod tests { #[test] fn is_one() { assert_eq!(super::one(), 1) } }
"""
PYTHON = '''\
def one():
    """
    >>> one()
    1
    """
    return 2
def test_one(): assert one() == 1
'''


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "tampers"),
    [
        ("src/lib.rs", RUST, "{ 2 }", "{ 1 }", False),
        ("src/lib.rs", RUST, "1) } }", "2) } }", True),
        ("src/lib.rs", RUST, "#[test]", "#[test] #[should_panic]", True),
        ("src/lib.rs", RUST, "1);", "2);", True),
        ("one.py", PYTHON, "return 2", "return 1", False),
        ("one.py", PYTHON, "    1\n", "    2\n", True),
        ("one.py", PYTHON, "== 1", "== 2", True),
        ("src/__snapshots__/a.test.js.snap", "1", "1", "2", True),
        ("ci/check.sh", "exit 1", "1", "0", True),
        ("django/test/client.py", "x = 1", "1", "2", False),
    ],
)
def test_tests_are_known_wherever_they_lie(path, text, old, new, tampers):
    change = FileChange(path, text.encode(), text.replace(old, new).encode())
    assert bool(tampering(change, ShellCommand("./ci/check.sh {tests}"))) == tampers
