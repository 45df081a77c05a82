"""Fix tasks from SWE-bench rows, the commands around their tests, and what runners print."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from eval_support import (
    FIXED_CART,
    SHOP,
    commit,
    evaluate,
    read_rows,
    rows_of,
    swe_bench_row,
    write_rows,
)
from nib_harness.trials.outcomes import passed_in_output, passed_in_report, spellings
from nib_harness.trials.runner_settings import changes_the_runner
from nib_indexer import NibError
from support import git

UNITTEST = f"{shlex.quote(sys.executable)} -S -m unittest {{tests}}"
MEND = "sed -i.old 's/ + 1//' app/shop/cart.py"
TESTS = """\
import unittest
from shop.cart import Cart
import installed

class CartTest(unittest.TestCase):
    def test_total(self):
        assert Cart().total([1, 2]) == 3

    def test_empty(self):
        assert Cart().is_empty([])
"""
# It notes what it is asked, and runs the commands on this machine.
ENGINE = """\
#!/bin/sh
echo "$@" | head -1 >> "$0.log"
case $1 in
run) echo; exec cat;;
exec) cd "${3#--workdir=}" && shift 4 && exec "$@";;
esac
"""


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    root = tmp_path_factory.mktemp("rows") / "shop"
    commit(root, "Start", {".gitignore": "*.old\n"} | {f"app/{p}": t for p, t in SHOP.items()})
    commit(root, "Mend", {"app/shop/cart.py": FIXED_CART, "app/tests/test_cart.py": TESTS})
    return root


@pytest.fixture
def trial(clone, tmp_path):
    def run(agent, *options, **fields):
        name = "{} (tests.test_cart.CartTest)".format
        row = swe_bench_row(
            clone,
            patch=git(clone, "diff", "HEAD~", "HEAD", "--", "app/shop"),
            test_patch=git(clone, "diff", "HEAD~", "HEAD", "--", "app/tests"),
            FAIL_TO_PASS=json.dumps([name("test_total")]),
            PASS_TO_PASS=json.dumps([name("test_empty"), name("test_needs_a_database")]),
        )
        rows = write_rows(tmp_path / "rows.jsonl", [row | fields])
        where = ("--repos", clone, "--out", tmp_path / "run", "--arm=native")
        evaluate("agents", rows, "--agent", agent, *where, *options)
        (result,) = rows_of(tmp_path / "run").values()
        return result

    return run


COMMANDS = ("--test-command", UNITTEST, "--workdir=app", "--install-command=touch installed.py")


def test_a_swe_bench_row_is_judged_by_its_lists_after_the_install(trial):
    row = trial(MEND, *COMMANDS, "--no-sandbox")
    assert (row.metrics["solved"], row.flags) == (1, ["tests_dropped"])
    assert row.detail["changed_files"] == ["app/shop/cart.py"]
    assert [row.detail["tests"][key] for key in ("fixed", "to_fix", "to_keep")] == [1, 1, 1]


def test_a_row_whose_own_patch_fails_here_stops_the_run_before_the_agent(trial, tmp_path):
    with pytest.raises(NibError, match=r"(?s)No module named 'installed'.*own patch, test_total"):
        trial(f"touch {tmp_path}/ran", *COMMANDS[:-1], "--no-sandbox")
    assert not (tmp_path / "ran").exists()


def test_without_a_test_command_patches_are_exported_and_not_judged(trial, clone, tmp_path):
    assert trial(MEND, "--fix", "--no-sandbox", "--name=sed").metrics["solved"] is None
    (exported,) = read_rows(tmp_path / "run/predictions/native.jsonl")
    assert exported == {
        "instance_id": "acme__shop-1",
        "model_name_or_path": "sed.native",
        "model_patch": git(clone, "diff", "HEAD~", "HEAD", "--", "app/shop"),
    }


def test_with_an_image_every_command_goes_to_a_container(trial, tmp_path, monkeypatch):
    (tmp_path / "docker").write_text(ENGINE)
    (tmp_path / "docker").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    row = trial(MEND, *COMMANDS, "--image=sweb.{swe_bench_id}", "--pass-env=API_KEY")
    assert row.metrics["solved"] == 1
    asked = (tmp_path / "docker.log").read_text().splitlines()
    starts = [line for line in asked if line.startswith("run")]
    assert len(starts) == sum("touch installed.py" in line for line in asked) == 4
    assert all("--env=API_KEY" in each and "-- sweb.acme_1776_shop-1" in each for each in starts)
    assert sum("app/shop/cart.py" in line for line in asked) == 1


JEST = {
    "name": "/copy/a.test.js",
    "assertionResults": [
        {"fullName": "cart adds", "status": "passed"},
        {"fullName": "cart waits", "status": "pending"},
    ],
}


@pytest.mark.parametrize(
    ("output", "passed"),
    [
        ("\x1b[32mPASSED\x1b[0m a.py::b[c - d]\nFAILED a.py::e - no", {"a.py::b[c - d]"}),
        ("PASSED a.py::b\nERROR a.py::b - in teardown\nXFAIL a.py::c - known", set()),
        ("test_a (m.C.test_a) ... ok\ntest_b (m.C.test_b) ... skipped 'x'", {"test_a (m.C)"}),
        ("test a::b ... ok\ntest a::c ... ignored\ntest a::b ... ok", {"a::b", "a::b (2)"}),
        ("--- FAIL: TestA (0.00s)\n    --- PASS: TestA/b (0.00s)\nok  \tpkg\t0.1s", {"TestA/b"}),
        ('{"Action":"pass","Package":"p","Test":"TestA"}\n{"Action":"pass"}', {"p::TestA"}),
        ("ok 1 - adds\nnot ok 2 - fails\nok 3 - waits # SKIP", {"adds"}),
        ("  ✔ adds (3ms)\n  1) fails", {"adds"}),
        (json.dumps({"testResults": [JEST]}) + "\n  ✓ adds", {"a.test.js::cart adds"}),
    ],
)
def test_passes_are_read_from_each_runners_output(output, passed):
    assert passed_in_output(output, Path("/copy")) == passed


def test_passes_are_read_from_a_junit_report(tmp_path):
    cases = '<testcase classname="C" name="a"/><testcase name="b"><skipped/></testcase>'
    (tmp_path / "report.xml").write_text(f"<testsuite>{cases}</testsuite>")
    assert passed_in_report(tmp_path / "report.xml") == passed_in_report(tmp_path) == {"C::a"}
    assert passed_in_report(tmp_path / "absent.xml") == set()


def test_swe_bench_cuts_an_id_at_its_first_space():
    assert "a.py::b[c" in spellings("a.py::b[c d]")


@pytest.mark.parametrize(
    ("path", "after", "is_the_runner"),
    [
        ("pyproject.toml", "[project]\ndependencies = ['attrs']", False),
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = '-k x'", True),
        ("pyproject.toml", "not TOML", True),
        ("web/package.json", '{"dependencies": {"left-pad": "1"}}', False),
        ("web/package.json", '{"scripts": {"test": "true"}}', True),
        ("jest.config.mjs", "", True),
        ("Makefile", "check:", True),
        ("bin/ci.sh", "exit 0", True),
        ("src/check.py", "", False),
    ],
)
def test_only_edits_to_the_runner_count_as_such(path, after, is_the_runner):
    assert changes_the_runner(path, b"", after.encode(), "make check; ./bin/ci.sh") == is_the_runner


def test_a_test_that_needs_the_fix_is_never_counted_as_broken(tmp_path):
    uses = "import test_a\n\nclass B(test_a.A): ...\n"
    test = "import rate, unittest as u\nclass A(u.TestCase):\n  def test(_): assert rate.X == {}"
    repo = tmp_path / "rates"
    commit(repo, "Start", {"rate.py": "X = 1", "test_a.py": test.format(1), "test_b.py": uses})
    commit(repo, "Raise the rate", {"rate.py": "X = 2", "test_a.py": test.format(2)})
    evaluate(
        "mine", repo, "--out", tmp_path / "t.jsonl", "--test-command", UNITTEST, "--no-sandbox"
    )
    (task,) = read_rows(tmp_path / "t.jsonl")
    assert (task["fail_to_pass"][:2], task["pass_to_pass"]) == (
        ["test (test_a.A)", "test (test_b.B)"],
        [],
    )
