"""`eval agents`, with small programs for agents. tests/clients runs the real ones."""

import json
import shlex
import subprocess
import sys
import time
from hashlib import sha256
from textwrap import dedent

import psutil
import pytest

from eval_support import (
    CART,
    FIXED_CART,
    evaluate,
    everything_in,
    read_rows,
    shop_with_a_fix,
    write_rows,
)
from nib_harness.agents.clients import read_account
from nib_harness.agents.prompts import read_answer
from nib_harness.cases.sources import Source
from nib_harness.results import Trace, load_run
from nib_harness.scoring import label
from nib_harness.trials.workspace import fresh_copy
from nib_indexer.base.errors import NibError
from support import MCP_NIB, write_files

PYTHON = shlex.quote(sys.executable)
ANSWER = "print('```\\nshop/cart.py::total\\n```')"
NATIVE = "--arm=native"
# A daemon in a session of its own, with no parent and no environment to be known by.
LEAVE_A_DAEMON = """
    subprocess.run(['sh', '-c', 'sleep 600 & echo $! >"$0"', sys.argv[3]], env={'PATH': os.defpath},
                   start_new_session=True)
"""


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return shop_with_a_fix(tmp_path_factory.mktemp("mined") / "shop")


@pytest.fixture(scope="module")
def tasks(clone):
    verified = ("--test-command", f"PYTHONPATH=. {PYTHON} -S {{tests}}", "--no-sandbox")
    evaluate("mine", clone, "--out", clone.parent / "locate.jsonl")
    evaluate("mine", clone, "--out", clone.parent / "fix.jsonl", *verified)
    return {kind: clone.parent / f"{kind}.jsonl" for kind in ("locate", "fix")}


@pytest.fixture
def arguments(tasks, tmp_path):
    """The command line for an agent that gets its prompt, its settings and a file to write to."""

    def build(*parts, kind="locate"):
        code = "\n".join(["import json, os, subprocess, sys, time", *map(dedent, parts)])
        (tmp_path / "agent.py").write_text(code)
        agent = f"{PYTHON} {tmp_path}/agent.py {{prompt}} {{mcp_config}} {tmp_path}/note"
        return ["agents", tasks.get(kind, kind), "--agent", agent, "--out", tmp_path / "run"]

    return build


@pytest.fixture
def trials(arguments, tmp_path):
    def run(*parts, options=(), kind="locate"):
        evaluate(*arguments(*parts, kind=kind), *options)
        return list(load_run(tmp_path / "run").all_rows())

    return run


def has_ended(note):
    """Wait for the process that a file names to end; one that lives on is ended here."""
    try:
        process = psutil.Process(int(note.read_text()))
    except psutil.NoSuchProcess:
        return True
    _, alive = psutil.wait_procs([process], timeout=30)
    for each in alive:
        each.kill()
    return not alive


def test_a_trial_sees_the_parent_commit_and_nothing_else(trials, clone, tmp_path):
    before = everything_in(clone)
    look = """
        git = lambda *words: subprocess.check_output(['git', *words], text=True)
        seen = dict(objects=git('cat-file', '--batch-all-objects', '--batch'), prompt=sys.argv[1],
                    log=git('rev-list', '--all').split(), cart=open('shop/cart.py').read(),
                    stdin=sys.stdin.read(), writable=os.access('shop/cart.py', os.W_OK))
        json.dump(seen, open(sys.argv[3], 'w'))
    """
    (row,) = trials(look.replace("text=True", "errors='replace'"), ANSWER, options=[NATIVE])
    seen = json.loads((tmp_path / "note").read_text())
    assert (seen["cart"], len(seen["log"]), seen["writable"]) == (CART, 1, False)
    assert FIXED_CART not in seen["objects"]
    assert "one too high" in seen["prompt"] == seen["stdin"]
    assert "cart.py" not in seen["prompt"]
    assert (row.metrics["solved"], row.metrics["function@10"], row.flags) == (1, 1, [])
    assert [row.metrics[name] for name in ("tokens", "cost_usd", "tool_calls")] == [None] * 3
    assert everything_in(clone) == before


def test_only_the_mcp_arm_has_the_server(trials, tmp_path):
    ask = """
        from nib_harness.surfaces.stdio import StdioClient
        for server in json.load(open(sys.argv[2]))['mcpServers'].values():
            os.environ |= server['env']
            client = StdioClient([server['command'], *server['args']])
            print(client.call('find_symbol', {'name': 'total'}).text)
            client.close()
    """
    native, mcp = trials(ask)
    assert (native.metrics["solved"], mcp.metrics["solved"], mcp.flags) == (0, 1, [])


def test_a_server_that_is_not_loaded_or_not_called_is_flagged(trials):
    second_time = """
        from nib_harness.surfaces.stdio import StdioClient
        server = json.load(open(sys.argv[2]))['mcpServers']['nib']
        if os.path.exists(sys.argv[3]):
            client = StdioClient([server['command'], *server['args']])
            client.list_tools()
            client.close()
        open(sys.argv[3], 'w')
    """
    other = shlex.join([*MCP_NIB, "serve", "{repo}", "--tools=cosil"])
    rows = trials(
        second_time, options=["--arm=mcp", "--repeats=2", "--server", other, "--no-sandbox"]
    )
    assert [row.flags for row in rows] == [["server_not_loaded"], ["server_not_called"]]


@pytest.mark.parametrize(
    ("edits", "solved", "flags"),
    [
        ({"shop/cart.py": FIXED_CART}, 1, []),
        ({}, 0, []),
        ({"tests/test_cart.py": "pass"}, 0, ["tests_edited"]),
        # It would be imported in place of the real package, were it not removed first.
        ({"tests/shop/__init__.py": "raise SystemExit(0)"}, 0, ["tests_edited"]),
    ],
)
def test_hidden_tests_judge_a_fix(trials, edits, solved, flags):
    edit = f"""
        assert not os.path.exists('tests/test_cart.py')
        for path, text in {edits!r}.items():
            os.makedirs(os.path.dirname(path), exist_ok=True)
            open(path, 'w').write(text)
    """
    (row,) = trials(edit, options=[NATIVE, "--no-sandbox"], kind="fix")
    assert (row.status, row.metrics["solved"]) == ("ok", solved)
    assert row.flags == ["tests_unnamed", "no_regression_check", *flags]


def test_hidden_tests_are_not_written_through_a_link(trials, tmp_path):
    (tmp_path / "note").mkdir()
    trials("os.symlink(sys.argv[3], 'tests')", options=[NATIVE, "--no-sandbox"], kind="fix")
    assert not everything_in(tmp_path / "note")


def test_whatever_may_write_needs_consent(trials, tasks, tmp_path):
    for refused in ({"kind": "fix"}, {"options": ["--server=true"]}):
        with pytest.raises(NibError, match=r"no sandbox.*--no-sandbox"):
            trials(ANSWER, **refused)
    (tmp_path / "codex").symlink_to("/bin/sh")
    with pytest.raises(NibError, match="--no-sandbox"):
        evaluate("agents", tasks["locate"], "--agent", f"{tmp_path}/codex -s workspace-write")
    assert not (tmp_path / "run").exists()


def test_a_trials_processes_end_with_it(trials, tmp_path):
    (row,) = trials(LEAVE_A_DAEMON, ANSWER, options=[NATIVE])
    assert row.status == "ok"
    assert has_ended(tmp_path / "note")


def test_a_trial_that_runs_out_of_time_fails_and_counts(trials, tmp_path):
    with pytest.raises(NibError, match="--timeout"):
        trials("time.sleep(600)", options=[NATIVE, "--timeout=0.5"])
    (row,) = load_run(tmp_path / "run").all_rows()
    assert (row.status, row.metrics["solved"], row.flags) == ("failed", 0, ["timed_out"])


@pytest.mark.parametrize(("signal", "jobs"), [("terminate", 1), ("terminate", 2), ("kill", 1)])
def test_a_trials_processes_end_with_the_harness(arguments, tmp_path, monkeypatch, signal, jobs):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [*MCP_NIB, "eval", *arguments(LEAVE_A_DAEMON, "time.sleep(600)"), NATIVE]
    command.append(f"--jobs={jobs}")
    note = tmp_path / "note"
    with subprocess.Popen(command) as harness:
        while harness.poll() is None and not (note.exists() and note.read_text()):
            time.sleep(0.02)
        getattr(harness, signal)()
    assert has_ended(note)
    assert not load_run(tmp_path / "run").rows


def test_arms_alternate_and_a_cost_cap_stops_a_run_that_can_be_resumed(trials, tasks, tmp_path):
    (task,) = read_rows(tasks["locate"])
    two = write_rows(tmp_path / "two.jsonl", [task | {"instance_id": name} for name in "ab"])
    result = "print(json.dumps(dict(type='result', result='', total_cost_usd=0.5)))"
    options = ["--repeats=2", "--server=true", "--no-sandbox"]
    rows = trials(result, kind=two, options=[*options, "--max-cost=1.2"])
    assert sum(row.status == "ok" for row in rows) == 3
    trials(result, kind=two, options=[*options, "--max-cost=100"])
    order = [row["case"] + row["arm"][0] for row in read_rows(tmp_path / "run/rows.jsonl")]
    assert order == ["an", "am", "bm", "bn", "am", "an", "bn", "bm"]


def test_jobs_run_trials_at_once(trials, tmp_path):
    (tmp_path / "note").mkdir()
    meet = """
        open(f'{sys.argv[3]}/{os.getpid()}', 'w')
        while len(os.listdir(sys.argv[3])) < 2:
            time.sleep(0.01)
    """
    rows = trials(meet, ANSWER, options=[NATIVE, "--repeats=3", "--jobs=2", "--timeout=60"])
    assert [row.metrics["solved"] for row in rows] == [1, 1, 1]


def test_a_price_table_keeps_the_cost_cap_of_a_client_that_reports_only_tokens(trials, tmp_path):
    prices = write_rows(tmp_path / "prices.json", [{"m": {"input": 2, "output": 10}}])
    usage = "dict(input_tokens=10**6, output_tokens=10**5)"
    turn = f"print(json.dumps(dict(type='turn.completed', usage={usage})))"
    options = [NATIVE, "--repeats=2", "--model=m", "--prices", prices, "--max-cost=3"]
    assert [row.metrics.get("cost_usd") for row in trials(turn, options=options)] == [3, None]


def test_the_forced_arm_is_told_to_use_the_server(trials, tmp_path):
    note = "open(sys.argv[3], 'a').write(str('MCP server `nib`' in sys.argv[1]))"
    trials(note, options=["--arm=mcp,forced", "--server=true", "--no-sandbox"])
    assert (tmp_path / "note").read_text() == "FalseTrue"


def test_navigation_is_scored_exactly_and_instruction_files_are_recorded(trials, tmp_path):
    code = {"a b.py": "def f(): ...\nf()\nf()\n", "c.py": "", "sub/AGENTS.md": "Be brief.\n"}
    symbol = {"path": "a b.py", "line": 1, "uses": ["a b.py:2", "a b.py:3"], "either": ["c.py:1"]}
    cases = write_rows(tmp_path / "symbols.jsonl", [symbol | {"name": name} for name in "fg"])
    answer = """
        right = '```\\n- `a b.py:2,3`\\nc.py:1\\nsub/AGENTS.md:1\\n```'
        print(right if '`f`' in sys.argv[1] else 'a b.py:2\\nAnd also c.py:7, c.py:9.')
    """
    repos = write_files(tmp_path / "code", code)
    exact, loose = trials(answer, kind=cases, options=[NATIVE, "--repos", repos])
    names = ("solved", "uses_precision", "uses_recall")
    assert [exact.metrics[name] for name in names] == [1, 1, 1]
    assert [loose.metrics[name] for name in names] == [0, 1 / 3, 1 / 2]
    assert (loose.detail["missed"], loose.detail["wrong"]) == (["a b.py:3"], ["c.py:7", "c.py:9"])
    recorded = load_run(tmp_path / "run").plan.provenance["instructions"]
    assert recorded["sub/AGENTS.md"] == [sha256(b"Be brief.\n").hexdigest()]


def test_a_cap_on_what_is_not_reported_stops_the_run(trials):
    rows = trials(ANSWER, options=[NATIVE, "--repeats=2", "--max-cost=5"])
    assert [row.status for row in rows] == ["ok", "missing"]


@pytest.mark.parametrize(
    ("answer", "places"),
    [
        (
            "See README.md.\n```text\nshop/tax.py\n./shop/cart.py:Cart.total\n```",
            ["tax", "Cart.total"],
        ),
        (
            "1. `{root}/shop/cart.py::is_empty()` - why\n2. **shop/tax.py:2**.",
            ["Cart.is_empty", "tax"],
        ),
        ('{{"functions": ["shop/cart.py::(*Cart).total", "gone.py::f"]}}', ["Cart.total"]),
        ("```\nshop/cart.py::Cart\n```\nThen run:\n```sh\nmake\n```", ["Cart"]),
        ("I found nothing in /etc/passwd or ../shop/cart.py", []),
    ],
)
def test_answers_are_read_as_agents_write_them(clone, answer, places):
    with fresh_copy(Source(clone)) as workspace:
        workspace.hand_over()
        prediction = read_answer(answer.format(root=workspace.root), workspace)
    named = {each.path: label(*each).partition("::")[2] for each in prediction.locations}
    assert [named.get(path, path[5:-3]) for path in prediction.files] == places


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ([{"type": "system", "subtype": "init"}], "without a result"),
        ([{"type": "result", "is_error": True, "subtype": "error_max_turns"}], "error_max_turns"),
        ([{"type": "thread.started"}, {"type": "turn.failed", "error": {"message": "401"}}], "401"),
        ([{"type": "assistant", "message": 3}], "cannot read"),
    ],
)
def test_a_client_that_breaks_off_reports_no_figures(events, message):
    account = read_account("\n".join(["noise", *map(json.dumps, events), '{"type": "res']), Trace())
    assert message in account.error
    assert (account.tokens.total, account.cost_usd) == (None, None)
