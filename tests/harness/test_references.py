"""`mcp-nib eval references`."""

import json

import pytest
from click.testing import CliRunner

from nib_harness.references.command import command
from nib_harness.results import load_run
from nib_indexer import NibError
from support import write_files

FILES = """
    #- tax.py
    def rate(): ...
    class Rates:
        def lookup(self): ...
    #- cart.py
    from tax import Rates, rate
    def total(thing):
        rate()  # the rate
        Rates().lookup()
        thing.lookup()
        return "rate"
    #- old.py
    import tax
    tax.rate()
"""


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("runs") / "shop", FILES)


def run(*arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    return [" ".join(line.replace("|", " ").split()) for line in result.output.splitlines()]


def save(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def symbol(line, name, uses, **more):
    return {"repo": "us/shop", "path": "tax.py", "line": line, "name": name, "uses": uses, **more}


def test_imports_and_uncovered_files_are_not_scored(repo, tmp_path):
    cases = save(tmp_path / "cases.jsonl", symbol(1, "rate", ["cart.py:3"], either=["cart.py:1"]))
    assert "python 1 1 50.0% 100.0% 0.0% 0 33.3% 100.0% 0.0%" in run(repo, "--cases", cases)
    save(tmp_path / "repositories.jsonl", {"repo": "us/shop", "uncovered": ["old.py"]})
    assert "python 1 1 100.0% 100.0% 100.0% 0 50.0% 100.0% 0.0%" in run(repo, "--cases", cases)


def test_each_miss_has_a_cause_and_a_source_line(repo, tmp_path):
    cases = save(
        tmp_path / "cases.jsonl",
        symbol(3, "lookup", ["cart.py:5", "cart.py:6"]),
        symbol(9, "absent", ["cart.py:2"]),
    )
    lines = run(repo, "--cases", cases, "--show-misses", "--out", tmp_path / "run")
    assert "cart.py:4 false proof Rates().lookup()" in lines
    assert 'cart.py:6 not listed return "rate"' in lines
    assert "cart.py:2 could not ask def total(thing):" in lines
    assert any(line.startswith("cart.py:5 true use, guessed") for line in lines)
    assert any(line.startswith("python 2 3 0.0% 33.3% 0.0%") for line in lines)
    assert load_run(tmp_path / "run").plan.arms == ["references, lsp off", "grep"]


def test_a_checkout_gets_its_own_cases(repo, tmp_path):
    other = symbol(1, "rate", ["x.py:1"], repo="us/other")
    cases = save(tmp_path / "cases.jsonl", other, symbol(2, "Rates", ["cart.py:4"]))
    assert any(line.startswith("python 1 1 ") for line in run(repo, "--cases", cases))
    save(cases, other, other | {"repo": "us/third"})
    with pytest.raises(NibError, match="Cannot tell which cases are about shop"):
        run(repo, "--cases", cases)


def test_a_sample_from_ty_is_saved_and_scores_the_same_again(repo, tmp_path):
    cases = tmp_path / "cases.jsonl"
    lines = run(repo, "--save", cases)
    rows = {row["name"]: row for row in map(json.loads, cases.read_text().splitlines())}
    assert rows["rate"]["uses"] == ["cart.py:3", "old.py:2"]
    assert (rows["lookup"]["uses"], "cart.py:5" in rows["lookup"]["either"]) == (
        ["cart.py:4"],
        True,
    )
    assert any(line.startswith("python 3 4 100.0% 100.0% 100.0%") for line in lines)
    assert run(repo, "--cases", cases)[:-1] == lines[:-1]
