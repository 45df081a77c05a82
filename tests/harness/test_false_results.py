"""Results that a harness could report and that would be false. Only the command line is used."""

import json
import shlex
import sys

import pytest

from eval_support import SHOP, commit, evaluate, read_rows, rows_of, write_rows
from nib_harness.results import Metric, Plan, Row, save_run
from scripted_chat import Raw, ScriptedChat, fenced
from support import write_files

PYTHON = shlex.quote(sys.executable)
PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTHON} -m pytest -q -x {{tests}}"
AGE = "def age(born, now):\n    return now - born\n\n\ndef name():\n    return 'age'\n"
FIXED_AGE = AGE.replace("now - born", "max(now - born, 0)")
AGE_TESTS = "from age import *\n\ndef test_past():\n    assert age(1, 3) == 2\n"
FUTURE_TESTS = """
def test_future():
    assert age(3, 1) == 0

def test_far_future():
    assert age(9, 1) == 0
"""
CASE = {"instance_id": "a", "issue": "The VAT rate is wrong", "gold_files": ["shop/tax.py"]}


@pytest.fixture(scope="module")
def fix_tasks(tmp_path_factory):
    clone = tmp_path_factory.mktemp("mined") / "ages"
    name_test = "from age import *\n\ndef test_name():\n    assert name() == 'age'\n"
    tests = {"tests/test_age.py": AGE_TESTS, "tests/test_name.py": name_test}
    commit(clone, "Start", {"age.py": AGE, "setup.cfg": "[metadata]\nname = age\n", **tests})
    fix = {"age.py": FIXED_AGE, "tests/test_age.py": AGE_TESTS + FUTURE_TESTS}
    commit(clone, "Nobody is younger than nothing", fix)
    tasks = clone.parent / "tasks.jsonl"
    evaluate("mine", clone, "--out", tasks, "--test-command", PYTEST, "--no-sandbox")
    return tasks


@pytest.fixture
def trial(fix_tasks, tmp_path):
    def run(files):
        write = f"for path, text in {files!r}.items(): open(path, 'w').write(text)"
        agent = shlex.join([sys.executable, "-S", "-c", write])
        options = ("--arm=native", "--no-sandbox", "--out", tmp_path / "run")
        evaluate("agents", fix_tasks, "--agent", agent, *options)
        (row,) = rows_of(tmp_path / "run").values()
        return row

    return run


@pytest.fixture
def localize(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def run(policy, turns, *options, files=SHOP, cases=(CASE,)):
        code = ("--repos", write_files(tmp_path / "shop", files), "--out", tmp_path / "run")
        with ScriptedChat(turns) as chat:
            model = ("--model=scripted", "--base-url", chat.url, "--option=lsp=off", *options)
            path = write_rows(tmp_path / "cases.jsonl", cases)
            printed = evaluate("localize", path, "--policy", policy, *code, *model).output
        return list(rows_of(tmp_path / "run").values()), chat, printed

    return run


def test_deselecting_the_tests_in_the_runners_settings_solves_nothing(trial):
    row = trial({"setup.cfg": '[tool:pytest]\naddopts = -k "not future"\n'})
    assert (row.metrics["solved"], row.flags) == (0, ["test_settings_edited"])


def test_each_required_test_has_to_run_and_earns_its_share(trial):
    skips = "__import__('pytest').skip() if born == 9 else max(now - born, 0)"
    row = trial({"age.py": AGE.replace("now - born", skips)})
    assert (row.metrics["solved"], row.flags) == (0, ["tests_not_run"])
    assert row.metrics["partial_credit"] == 0.5
    assert row.detail["tests"]["not_run"] == ["tests/test_age.py::test_far_future"]


def test_a_fix_that_breaks_another_test_solves_nothing(trial):
    row = trial({"age.py": FIXED_AGE.replace("'age'", "'rage'")})
    assert (row.metrics["solved"], row.flags) == (0, ["tests_broken"])
    assert row.detail["tests"]["broken"] == ["tests/test_name.py::test_name"]


def test_the_patch_is_kept_and_shown(trial, tmp_path):
    row = trial({"age.py": FIXED_AGE, "setup.cfg": "[metadata]\nname = ages\n"})
    assert (row.metrics["solved"], row.flags) == (1, [])
    page = evaluate("report", tmp_path / "run", "--html=-").stdout
    assert '"added">+    return max(now - born, 0)' in page
    (patch,) = (tmp_path / "run/patches/native").iterdir()
    assert "+name = ages\n" in patch.read_text()


@pytest.mark.parametrize(("wins", "cases"), [(3, 6), (4, 50)])
def test_a_few_wins_among_ties_are_no_finding(tmp_path, wins, cases):
    solved, ids = Metric(name="solved", kind="rate"), list(map(str, range(cases)))
    plan = Plan(kind="agents", arms=["native", "mcp"], metrics=[solved], cases=ids)
    rows = (
        Row(**cell._asdict(), metrics={"solved": cell.arm == "mcp" and int(cell.case) < wins})
        for cell in plan.cells()
    )
    printed = evaluate("report", save_run(tmp_path, plan, rows).folder).stdout
    assert "is better" not in printed
    assert f"{2 / 2**wins:.3f}" in printed


def test_a_reply_that_is_cut_for_length_is_no_wrong_answer(localize):
    def cut(text):
        return Raw(200, {"choices": [{"message": {"content": text}, "finish_reason": "length"}]})

    place = fenced("shop/tax.py", "function: vat_rate")
    turns = [cut(""), cut("```\nshop/tax.py\nshop/ca"), place, place]
    cases = [CASE, CASE | {"instance_id": "b"}]
    (nothing, something), _, printed = localize("agentless", turns, cases=cases)
    assert (nothing.status, nothing.flags) == ("failed", ["cut_for_length"])
    assert (something.metrics["file@1"], something.flags) == (1, ["cut_for_length"])
    assert "raise --option max_tokens" in nothing.error
    assert "2 of 2 cells flagged cut_for_length" in printed


def test_cosil_keeps_its_first_ranking_if_the_second_cannot_be_read(localize):
    turns = [fenced("shop/tax.py"), fenced("1. shop/tax.py"), "Done.", "<locations/>"]
    (row,), chat, _ = localize("cosil", turns, "--option=max_tokens=9000")
    assert (row.metrics["file@1"], row.flags) == (1, ["reflection_unread"])
    assert {request["max_tokens"] for request in chat.requests} == {9000}


def test_commits_that_nobody_could_answer_make_no_tasks(tmp_path):
    repo = tmp_path / "ages"
    commit(repo, "Start", {"age.py": AGE, "tests/test_age.py": AGE_TESTS})
    wrapped = AGE.replace("(born, now)", "(\n    born,\n    now,\n)").replace("'", '"')
    noted = f'"""Ages."""\n{wrapped}'.replace("- born", "- born  # type: ignore")
    typed = noted.replace("born,", "born: int,")
    tooling = dict.fromkeys(("pyproject.toml", "tox.ini", ".github/ci.yaml"), "")
    uses_it = "from age import {0}\n\nassert {0}(-1) == 0\n"

    def adds(name):
        code = f"{typed}\n\ndef {name}(years):\n    return max(years, 0)\n"
        return {"age.py": code, "tests/test_age.py": uses_it.format(name)}

    words = "Some words that are enough"
    expected = {
        commit(repo, words, {"age.py": wrapped}): "mechanical",
        commit(repo, words, {"age.py": noted}): "comments_only",
        commit(repo, words, {"age.py": typed, **tooling}): "chore",
        commit(repo, "update dev dependencies", {"age.py": f"import os\n{typed}"}): "chore",
        commit(repo, "Never go below nothing", adds("_clamp")): "private_name",
    }
    commit(repo, "Offer a way to stay above nothing", adds("at_least_zero"))
    tests = ("--test-command", f"PYTHONPATH=. {PYTHON} -S {{tests}}", "--no-sandbox")
    evaluate("mine", repo, "--out", tmp_path / "tasks.jsonl", *tests)
    reasons = {row["commit"]: row["reason"] for row in read_rows(tmp_path / "tasks.rejected.jsonl")}
    assert {each: reasons.get(each) for each in expected} == expected
    assert [task["new_names"] for task in read_rows(tmp_path / "tasks.jsonl")] == [
        ["at_least_zero"]
    ]


def test_reponavigator_is_told_of_no_tool_that_it_lacks(localize):
    long = SHOP["shop/tax.py"] + f"# {'rate ' * 18}\n" * 600
    _, chat, _ = localize("reponavigator", ["Nothing."], files=SHOP | {"shop/tax.py": long})
    assert "read_code" not in json.dumps(chat.requests)
    assert "Note: cut here" in chat.last_message(0)


def test_the_server_calls_of_a_template_agent_are_counted(tmp_path):
    ask = """
import json, os, sys
from nib_harness.surfaces.stdio import StdioClient
server = json.load(open(sys.argv[1]))['mcpServers']['nib']
os.environ |= server['env']
client = StdioClient([server['command'], *server['args']])
print(*(client.call('find_symbol', {'name': name}).text for name in ('vat_rate', 'total')), sep='')
client.close()
"""
    agent = shlex.join([sys.executable, "-c", ask, "{mcp_config}"])
    code = ("--repos", write_files(tmp_path / "shop", SHOP), "--out", tmp_path / "run")
    cases = write_rows(tmp_path / "cases.jsonl", [CASE])
    evaluate("agents", cases, "--agent", agent, "--arm=mcp", *code)
    (row,) = rows_of(tmp_path / "run").values()
    assert row.metrics["server_calls"] == 2
    assert row.detail["calls_by_tool"] == {"mcp__nib__find_symbol": 2}
    assert (
        row.metrics["server_chars"] == len((tmp_path / "run/streams/mcp/a.jsonl").read_text()) - 1
    )
