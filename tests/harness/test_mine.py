"""`eval mine` on histories that are made here."""

import os
import shlex
import sys

import pytest

from eval_support import (
    CART,
    CART_TEST,
    FIXED_CART,
    SHOP,
    TAX,
    commit,
    evaluate,
    everything_in,
    read_rows,
    rows_of,
    shop_with_a_fix,
    write_rows,
)
from nib_harness.cases.gold import FileChange
from nib_harness.mine.messages import giveaways
from nib_harness.mine.syntax import keeps_the_code
from nib_harness.scoring import Gold
from nib_indexer.base.errors import NibError
from support import git, write_files

RUN_TESTS = f"PYTHONPATH=. {shlex.quote(sys.executable)} -S {{tests}}"


def mine(repo, *options):
    """Return each commit's task, or the reason why it is none."""
    out = repo.parent / "tasks.jsonl"
    evaluate("mine", repo, "--out", out, *options)
    rejections = read_rows(repo.parent / "tasks.rejected.jsonl")
    tasks = {task["commit"]: task for task in read_rows(out)}
    return tasks | {row["commit"]: row["reason"] for row in rejections}


def merge(repo, branch, message):
    git(repo, "merge", "-q", "--no-ff", "-m", message, branch)
    return git(repo, "rev-parse", "HEAD").strip()


@pytest.fixture
def repo(tmp_path):
    commit(tmp_path / "shop", "Start the shop", SHOP)
    return tmp_path / "shop"


def test_a_task_has_the_message_and_the_changed_source(repo, tmp_path):
    parent = commit(
        repo, "Add the old till", {"doc/man.go": "package a", "till é.zig": "const price = 1;\n"}
    )
    changed = {
        "shop/cart.py": FIXED_CART,
        "doc/man.go": "package b",
        "till é.zig": "const price = 2;\n",
    }
    others = {"tests/test_cart.py": CART_TEST, "README.md": "Mended.\n", "shop/new.py": TAX}
    message = "A basket costs one too much\n\nIt adds one.\n\nSigned-off-by: tests <t@t.invalid>"
    fix = commit(repo, message, changed | others)
    before = everything_in(repo)

    task = mine(repo)[fix]
    assert task["issue"] == "A basket costs one too much\n\nIt adds one."
    assert task["gold_files"] == ["doc/man.go", "shop/cart.py", "till é.zig"]
    assert task["gold_functions"] == ["shop/cart.py::Cart.total"]
    assert (task["kind"], task["base_commit"], task["gives_away"]) == ("locate", parent, [])
    assert mine(repo)[fix] == task
    assert everything_in(repo) == before

    evaluate("localize", tmp_path / "tasks.jsonl", "--out", tmp_path / "run")
    row = rows_of(tmp_path / "run")[task["instance_id"], "auto/direct"]
    assert (row.status, row.detail["gold"]["functions"]) == ("ok", task["gold_functions"])


def test_settings_type_tests_and_examples_that_follow_the_code_are_no_answer(repo):
    beside = ("requirements/dev.in", "eslint.config.js", "index.test-d.ts", "examples/buy.py")
    commit(repo, "Add what goes with it", dict.fromkeys(beside, "a\n"))
    fix = commit(
        repo, "Drop the extra one", dict.fromkeys(beside, "b\n") | {"shop/cart.py": FIXED_CART}
    )
    example = commit(repo, "The example does not run", dict.fromkeys(beside, "c\n"))
    found = mine(repo)
    assert found[fix]["gold_files"] == ["shop/cart.py"]
    assert found[example]["gold_files"] == ["examples/buy.py"]


def test_every_other_commit_has_its_reason(repo):
    def rate(number):
        return {"shop/tax.py": TAX.replace("20", str(number))}

    words = "Some words that are enough"
    expected = {
        git(repo, "rev-parse", "HEAD").strip(): "root_commit",
        commit(repo, words, {}): "empty",
        commit(repo, words, {"tests/test_tax.py": ""}): "tests_only",
        commit(repo, words, {"README.md": "", "pyproject.toml": ""}): "no_source",
        commit(repo, words, {f"{n}.c": f"int a{n};" for n in range(6)}): "only_new_files",
        commit(repo, words, {f"{n}.c": "int b;" for n in range(6)}): "too_many_files",
        commit(repo, words, {"shop/cart.py": CART.replace("\n", " \r\n")}): "mechanical",
        commit(repo, "wip", rate(1)): "short_message",
        commit(repo, 'Revert "Lower the rate"', rate(2)): "revert",
        commit(repo, "Bump version to 1.2.0", rate(3)): "release",
        commit(repo, words, rate(4)): "duplicate",
    }
    kept = {commit(repo, words, rate(5)), commit(repo, "税率が高すぎる", rate(6))}
    found = mine(repo)
    assert {each: found[each] for each in found.keys() - kept} == expected
    assert [found[each]["gold_files"] for each in kept] == [["shop/tax.py"]] * 2


@pytest.mark.parametrize(
    ("message", "issue"),
    [
        ("Merge pull request #7 from a/b\n\nBaskets cost too much", "Baskets cost too much"),
        ("Merge branch 'topic'", "Drop the extra one"),
    ],
)
def test_a_merge_stands_for_its_branch(repo, message, issue):
    git(repo, "checkout", "-qb", "topic")
    inner = commit(repo, "Drop the extra one", {"shop/cart.py": FIXED_CART})
    git(repo, "checkout", "-q", "main")
    other = commit(repo, "Lower the rate now", {"shop/tax.py": TAX.replace("20", "19")})
    git(repo, "checkout", "-q", "topic")
    synced = merge(repo, "main", "Merge branch 'main' into topic")
    git(repo, "checkout", "-q", "main")
    merged = merge(repo, "topic", message)

    found = mine(repo)
    assert (found[merged]["issue"], found[merged]["gold_files"]) == (issue, ["shop/cart.py"])
    assert (found[inner], found[synced]) == ("covered_by_merge",) * 2
    assert found[other]["gold_files"] == ["shop/tax.py"]
    found = mine(repo, "--min-words=5", "--rev", commit(repo, "A change of five words", SHOP))
    assert (found[merged], found[synced]) == ("short_message", "sync_merge")


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ("Fix rounding in cart.py", ["shop/cart.py"]),
        ("cart: fix rounding", ["shop/cart.py"]),
        ("fix(cart): rounding", ["shop/cart.py"]),
        ("shop.cart rounds wrongly", ["shop/cart.py"]),
        ("`total()` rounds wrongly", ["shop/cart.py::Cart.total"]),
        ("The subtotal of a cart rounds wrongly, see test_cart.py", []),
    ],
)
def test_a_message_that_names_the_answer_is_marked(message, named):
    assert giveaways(message, Gold(["shop/cart.py"], ["shop/cart.py::Cart.total"])) == named


def test_a_fix_task_fails_before_and_passes_after_twice(tmp_path):
    repo = shop_with_a_fix(tmp_path / "shop")
    write_files(repo, {"tests/a_sample.py": "assert False"})
    git(repo, "add", ".")
    git(repo, "commit", "--amend", "--no-edit")
    fix = git(repo, "rev-parse", "HEAD").strip()
    marker = tmp_path / "passed-once"
    once = f"import os, shop.tax\nassert shop.tax.vat_rate(0) == 4\nos.mkdir({str(marker)!r})\n"
    tests = {"passes_before": "", "fails_after": "assert False", "no_tests": None, "flaky": once}
    expected = {}
    for number, (reason, test) in enumerate(tests.items(), 1):
        files = {"shop/tax.py": TAX.replace("20", str(number))}
        files |= {} if test is None else {f"tests/test_$(exit 1) {number}.py": test}
        expected[commit(repo, f"Change the rate to {number}", files)] = reason

    with pytest.raises(NibError, match="no sandbox"):
        mine(repo, "--test-command", RUN_TESTS)
    assert not marker.exists()
    found = mine(repo, "--test-command", RUN_TESTS, "--no-sandbox")
    assert {each: found[each] for each in expected} == expected
    assert (found[fix]["kind"], found[fix]["test_files"]) == (
        "fix",
        ["tests/a_sample.py", "tests/test_cart.py"],
    )


def test_a_test_command_that_is_not_found_stops_at_once(tmp_path):
    repo = shop_with_a_fix(tmp_path / "shop")
    with pytest.raises(NibError, match=r"does not start .*\.venv/bin/pytest"):
        mine(repo, "--test-command", ".venv/bin/pytest {tests}", "--no-sandbox")


def test_a_test_command_that_always_fails_is_doubted_once_with_its_output(repo, tmp_path):
    commit(repo, "Make it pass here", {"shop/tax.py": "ok = 1", "tests/test_tax.py": ""})
    for number in range(4):
        files = dict.fromkeys(("shop/tax.py", "tests/test_tax.py"), f"rate = {number}")
        commit(repo, f"Change the rate to {number}", files)
    command = ("--test-command", "echo no runner; grep -q ok shop/tax.py", "--no-sandbox")
    shown = evaluate("mine", repo, "--out", tmp_path / "tasks.jsonl", *command).stderr
    assert shown.count("Its last output:\n  | no runner\n") == 1


def test_what_cannot_be_mined_gets_a_clear_error(repo, tmp_path):
    with pytest.raises(NibError, match="No commit makes a task"):
        mine(repo)
    commit(repo, "Drop the extra one", {"shop/cart.py": FIXED_CART})
    git(tmp_path, "clone", "-q", "--depth=1", repo.as_uri(), "shallow")
    for folder, options, message in [
        (tmp_path / "shallow", [], "git fetch --unshallow"),
        (repo / "shop", [], "not a git repository"),
        (repo, ["--rev=--all"], "Cannot list the commits"),
        (repo, ["--out", repo / "README.md"], "did not mine it"),
    ]:
        with pytest.raises(NibError, match=message):
            mine(folder, *options)


THREADS = [
    {"number": 1, "title": "Dear baskets", "body": f"<!-- Be kind -->{'When ' * 30}`Cart` adds 1"},
    {"number": 2, "title": "Drop the extra one", "body": "Fixes #1\r\n- [x] Tested"},
    {"number": 3, "title": "Lower the rate", "body": "The law has changed since."},
]
GH = """\
#!/bin/sh
grep "\\"number\\": ${2##*/}," "$0.jsonl" || { echo "gh: Not Found (HTTP 404)" >&2; exit 1; }
"""


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for gh is a shell script")
@pytest.mark.parametrize("option", ["--gh", "--issues={}/gh.jsonl"])
def test_an_issue_or_a_pull_request_states_the_task(repo, tmp_path, monkeypatch, option):
    write_rows(tmp_path / "gh.jsonl", THREADS)
    write_files(tmp_path, {"gh": GH}).joinpath("gh").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    commits = [
        commit(repo, "oops (#2)", {"shop/cart.py": FIXED_CART}),
        commit(repo, "Lower it now (#3)", {"shop/tax.py": TAX.replace("20", "19")}),
        commit(repo, "Lower it again (#4)", {"shop/tax.py": TAX.replace("20", "18")}),
    ]
    tasks = list(map(mine(repo, option.format(tmp_path)).get, commits))
    assert [(task["issue_source"], task["grade"]) for task in tasks] == [
        ("issue", "good"),
        ("pull_request", "poor"),
        ("commit", "poor"),
    ]
    assert tasks[0]["issue"].startswith("Dear baskets\n\nWhen")


def test_a_sample_keeps_the_historys_mix_and_the_newest_do_not(repo, tmp_path):
    commit(repo, "Add the till", {"till/till.py": TAX})
    for number in range(9):
        verb, path = ("Fix", "shop/tax.py") if number < 6 else ("Add", "till/till.py")
        commit(repo, f"{verb} the rate of {number}", {path: TAX.replace("20", str(number))})
    arguments = ("mine", repo, "--out", tmp_path / "tasks.jsonl")
    assert "kind: fix 67% (67%), feature 33% (33%)" in evaluate(*arguments, "--sample=3").stdout
    areas = sorted(task["change"]["area"] for task in read_rows(tmp_path / "tasks.jsonl"))
    assert areas == ["shop", "shop", "till"]
    assert "kind: feature 100%" in evaluate(*arguments, "--limit=3").stdout


@pytest.mark.parametrize(
    ("path", "before", "after", "is_same"),
    [
        ("a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", False),
        ("a.py", "x = (a + b) * c", "x = a + b * c", False),
        ("a.py", "x = (a,)", "x = (a)", False),
        ("a.py", "x = 'a  b'", "x = 'a b'", False),
        ("a.py", "def f():\n    'Old.'\n    g(a)", "def f():\n    'New.'\n    g(\n a,\n)", True),
        ("a.js", "let a = f('b');", 'let a = f(\n  "b",\n) // Why.', True),
        ("a.go", "package a\nvar b = 1", "package a\n/* Why. */\nvar b = 2", False),
    ],
)
def test_layout_and_comments_are_told_from_code(path, before, after, is_same):
    change = FileChange(path, before.encode(), after.encode())
    assert keeps_the_code(change, with_comments=False) == is_same
