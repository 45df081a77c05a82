"""Each real runner finds a failing test and verifies its fix. `make test-runners` runs them all."""

import os
import shutil
from pathlib import Path

import pytest

from nib_assistant.debug.events import RunLog
from nib_assistant.debug.patch import FileChange, Patch
from nib_assistant.debug.response import Stage
from nib_assistant.debug.suite import Suite, Testing
from nib_assistant.debug.verification import verify
from nib_assistant.execution.executors import Local
from nib_assistant.execution.scratch import Scratch
from nib_assistant.runners.planning import WHOLE_SUITE, Planner

PYTEST = """
    #- pyproject.toml
    #- tests/pytest.ini
    #- src/calc.py
    def double(x): return x + 2
    #- tests/test_calc.py
    import pytest
    from calc import double
    class TestDouble:
        @pytest.mark.parametrize("x", [2, 3])
        def test_it(self, x): assert double(x) == x + x
    @pytest.mark.skip
    def test_later(): pass
    #- tests/test_optional.py
    import calc, not_installed
"""
NODE = """
    #- package.json
    {"devDependencies": {"RUNNER": "*"}}
    #- calc.js
    EXPORT double = (x) => x + 2;
    #- calc.test.js
    IMPORT
    describe("double", () => {
      it("of two", () => expect(double(2)).toBe(4));
      it("of (three)", () => expect(double(3)).toBe(6));
      it.skip("later", () => {});
    });
"""
JEST = (
    NODE.replace("RUNNER", "jest")
    .replace("EXPORT ", "exports.")
    .replace("IMPORT", 'const { double } = require("./calc");')
)
VITEST = (
    NODE.replace("RUNNER", "vitest")
    .replace("EXPORT", "export const")
    .replace(
        "IMPORT", 'import { describe, expect, it } from "vitest"; import { double } from "./calc";'
    )
)
GO = """
    #- backend/go.mod
    module calc
    #- backend/calc.go
    package calc
    func Double(x int) int { return x + 2 }
    #- backend/calc_test.go
    package calc
    import "testing"
    func TestTwo(t *testing.T) { if Double(2) != 4 { t.Fatal("no") } }
    func TestThree(t *testing.T) { if Double(3) != 6 { t.Fatal("no") } }
    func TestLater(t *testing.T) { t.Skip() }
"""
CARGO = """
    #- Cargo.toml
    [package]
    name = "calc"
    edition = "2021"
    #- src/lib.rs
    pub fn double(x: u8) -> u8 { x + 2 }
    /// ```
    /// assert_eq!(calc::double(2), 4);
    /// ```
    pub fn documented() {}
    #[cfg(test)]
    mod tests {
        #[test] fn three() { assert_eq!(super::double(3), 6) }
        #[test] #[ignore] fn later() {}
    }
"""
CASES = {
    "pytest": (PYTEST, "src/calc.py", "tests/test_calc.py::TestDouble::test_it[3]"),
    "jest": (JEST, "calc.js", "calc.test.js::double > of (three)"),
    "vitest": (VITEST, "calc.js", "calc.test.js::double > of (three)"),
    "go": (GO, "backend/calc.go", "backend/calc_test.go::TestThree"),
    "cargo": (CARGO, "src/lib.rs", "src/lib.rs::tests::three"),
}


@pytest.mark.parametrize("runner", CASES)
def test_a_failure_is_found_and_its_fix_verified(runner, make_repo, tmp_path):
    files, source, failing = CASES[runner]
    packages = os.environ.get("MCP_NIB_RUNNERS")
    if runner != "pytest" and not (packages and (runner.endswith("est") or shutil.which(runner))):
        pytest.skip(f"needs {runner}: run `make test-runners`")
    root = make_repo(files)
    if runner in ("jest", "vitest"):
        (root / "node_modules").symlink_to(Path(packages).absolute())
    suite = Suite(Testing(Local()), Scratch(root, tmp_path), RunLog(tmp_path))

    alone = suite.run([suite.planner.selector(failing)], Stage.REPRODUCE)
    assert (alone.summary.passed, len(alone.summary.failed)) == (0, 1), alone.log

    before = (root / source).read_bytes()
    fix = Patch([FileChange(source, before, before.replace(b"x + 2", b"(x *\n2)"))])
    verdict = verify(fix, suite, "")
    assert (verdict.is_verified, verdict.fixed) == (True, alone.summary.failed), verdict.reason
    assert (suite.runs[-1].summary.passed, suite.runs[-1].summary.skipped) == (2, 1)

    broken = Patch([FileChange(source, before, before.replace(b"x + 2", b"x + ("))])
    assert not suite.run([WHOLE_SUITE], Stage.PATCHED, broken).summary.passed


def test_tests_go_to_the_runner_of_their_own_project(make_repo):
    files = {"web/package.json": '{"devDependencies": {"vitest": "*"}}', "api/go.mod": ""}
    planner = Planner(make_repo(files | {"web/src/a.test.ts": "", "api/db/a_test.go": ""}))
    plan = planner.plan([WHOLE_SUITE, planner.selector("api/db")])
    assert {(type(runner).__name__, folder) for runner, folder in plan} == {
        ("Vitest", "web"),
        ("GoTest", "api"),
    }
    assert list(planner.plan([planner.selector("api/db")]).values()) == [[("db", "")]]
