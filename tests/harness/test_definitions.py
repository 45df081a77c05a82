"""`mcp-nib eval definitions`."""

import json

import pytest
from click.testing import CliRunner

from nib_harness.definitions.command import command
from nib_harness.results import load_run
from nib_indexer.base.errors import NibError
from support import write_files

FILES = """
    #- tax.py
    def rate(): ...
    class Rates:
        def lookup(self): ...
    #- cart.py
    from tax import Rates, rate
    def total(thing):
        rate(), Rates().lookup(), len([])
        thing.lookup()
"""


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("repo"), FILES)


def run(*arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    return [" ".join(line.split()) for line in result.output.splitlines()]


def case(line, symbol, path, definition_line):
    place = {"definition_file": path, "definition_line": definition_line}
    return json.dumps({"file": "cart.py", "line": line, "symbol": symbol, **place}) + "\n"


def test_a_live_sample_is_seeded_and_can_be_saved_and_rerun(repo, tmp_path):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    live = run(repo, "--calls", "--save", first)
    assert live[0] == (
        "5 uses, seed 0. ty placed 3 in the repository and 1 outside, and had no answer for 1."
    )
    assert "first hit is right 100.0% 3 of 3" in live
    assert run(repo, "--cases", first)[1:-1] == live[1:-1]
    for saved in (first, second):
        run(repo, "--sample", 4, "--seed", 7, "--save", saved)
    assert first.read_text() == second.read_text()


def test_certain_hits_guesses_and_misses_are_told_apart(repo, tmp_path):
    cases = tmp_path / "cases.jsonl"
    cases.write_text(
        case(3, "rate", "tax.py", 1)
        + case(3, "lookup", "tax.py", 1)
        + case(3, "Rates", None, None)
        + case(4, "lookup", "tax.py", 3)
        + case(4, "absent", "tax.py", 1)
    )
    lines = run(repo, "--cases", cases, "--show-misses", "--out", tmp_path / "run")
    assert {
        "first hit is right 50.0% 2 of 4",
        "answered with certainty 50.0% 2 of 4",
        "certain hits that are right 33.3% 1 of 3",
        "guesses that are right 100.0% 1 of 1",
        "expected tax.py:1; got tax.py:3 method",
        "expected outside; got tax.py:2 class",
        "cart.py:4 absent: no use of absent is known at that place",
    } <= set(lines)
    assert len(load_run(tmp_path / "run").rows) == 5


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "holds no cases"),
        ('{"file": "cart.py"}', "line 1: `line`"),
        (case(3, "rate", "tax.py", 1).replace("{", '{"format": 2, '), "`format`"),
    ],
)
def test_bad_cases_are_refused(repo, tmp_path, text, problem):
    (tmp_path / "cases.jsonl").write_text(text)
    with pytest.raises(NibError, match=problem):
        run(repo, "--cases", tmp_path / "cases.jsonl")


def test_a_missing_server_is_named(make_repo, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NibError, match=r"No language server for go is installed \(gopls\)"):
        run(make_repo({"main.go": "package main\nfunc main() { main() }\n"}))


def test_a_server_may_not_judge_itself(repo):
    assert "cannot be its own judge" in run(repo, "--lsp", "auto")[-1]
