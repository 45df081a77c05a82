"""`eval debug` resumes, exports what the official scorer reads, and judges by hidden tests."""

import shlex
import sys

import pytest

from eval_support import (
    CART,
    evaluate,
    everything_in,
    read_rows,
    shop_with_a_fix,
    swe_bench_row,
    write_rows,
)
from nib_harness.results import load_run
from scripted_chat import Raw, ScriptedChat, calls
from support import git

READ = calls(("read_code", {"targets": ["shop/cart.py"]}))
WRONG_LINE = next(line for line in CART.splitlines() if " + 1" in line)


def fixing(replacement):
    hunk = f"@@ -3 +3 @@\n-{WRONG_LINE}\n+{WRONG_LINE.replace(' + 1', replacement)}"
    diff = f"--- a/shop/cart.py\n+++ b/shop/cart.py\n{hunk}"
    return [READ, f"It adds one [shop/cart.py:1-3].\n```diff\n{diff}\n```"]


@pytest.fixture
def clone(tmp_path):
    return shop_with_a_fix(tmp_path / "shop")


def debug(tasks, turns, out, *options):
    with ScriptedChat(turns) as chat:
        model = ("--model", "scripted", "--base-url", chat.url, "--workflow", "single")
        evaluate("debug", tasks, *model, "--out", out, *options)
    assert not chat.turns
    return load_run(out).rows


def test_rows_are_resumed_and_exported(clone, tmp_path):
    cases = [swe_bench_row(clone, instance_id=f"acme__shop-{number}") for number in (1, 2)]
    rows, out = write_rows(tmp_path / "rows.jsonl", cases), tmp_path / "run"
    before = everything_in(clone)
    first = debug(rows, [*fixing(""), Raw(401)], out, "--repos", clone)
    assert [row.status for row in first.values()] == ["ok", "failed"]

    second = debug(rows, ["insufficient_evidence"], out, "--repos", clone, "--retry-failed")
    assert [row.metrics["patch_applies"] for row in second.values()] == [1, 0]
    assert {row.metrics["solved"] for row in second.values()} == {None}
    assert everything_in(clone) == before

    fixed, given_up = read_rows(out / "predictions/single.jsonl")
    assert set(fixed) == {"instance_id", "model_name_or_path", "model_patch"}
    assert given_up["model_patch"] == ""
    (tmp_path / "fix.diff").write_text(fixed["model_patch"])
    git(clone, "apply", "--reverse", "--check", tmp_path / "fix.diff")


def test_hidden_tests_judge_a_mined_task(clone, tmp_path):
    tasks, command = (
        tmp_path / "tasks.jsonl",
        f"PYTHONPATH=. {shlex.quote(sys.executable)} {{tests}}",
    )
    evaluate("mine", clone, "--out", tasks, "--test-command", command, "--no-sandbox")
    turns = [*fixing(""), *fixing(" + 2")]
    rows = debug(tasks, turns, tmp_path / "run", "--executor", "local", "--repeats", "2")
    assert [row.metrics["solved"] for row in rows.values()] == [1, 0]
    assert [row.metrics["patch_verified"] for row in rows.values()] == [0, 0]
