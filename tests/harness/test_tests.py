"""`eval tests`."""

import json

from click.testing import CliRunner

from nib_harness.tests.command import command

FILES = """
    #- lib.py
    def named():
        return 1
    def computed():
        return 2
    def idle():
        return 3
    #- tests/test_lib.py
    import lib
    class TestLib:
        def test_named(self, n): lib.named()
    def test_computed(): getattr(lib, "comp" + "uted")()
"""
CONTEXTS = {
    1: [""],
    2: ["tests/test_lib.py::TestLib::test_named[a::b]|run"],
    4: ["tests/test_lib.py::test_computed|run"],
    5: ["tests/test_lib.py::test_computed|run"],
}


def test_only_functions_that_ran_are_scored(make_repo, tmp_path):
    report = tmp_path / "coverage.json"
    report.write_text(json.dumps({"files": {"lib.py": {"contexts": CONTEXTS}}}))
    arguments = [make_repo(FILES), "--coverage", report, "--show-misses", "--out", tmp_path / "run"]
    output = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).output
    assert "2 of 2 functions" in output
    assert "| 50.0%" in output
    assert "lib.py:3:computed" in output
