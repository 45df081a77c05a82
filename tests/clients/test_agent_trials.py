"""`eval agents` with the real clients: its figures are what the script sent."""

import json
import shlex
import sys

import pytest

from eval_support import evaluate, everything_in, shop_with_a_fix
from nib_harness.results import load_run
from nib_harness.scripted import CODEX_FLAGS, Script, ToolCall, Turn, Usage
from nib_harness.scripted.isolation import MODEL_URL
from support import write_files

ANSWER = "```\nshop/cart.py::Cart.total\n```"
CLAUDE_MODEL = "claude-sonnet-4-5"
CLAUDE_USD_PER_MILLION = {"input_tokens": 3, "cached_tokens": 0.3, "output_tokens": 15}
OPTIONS = {
    "claude": [f"--model={CLAUDE_MODEL}"],
    "codex": [f"--agent-arg={flag}" for flag in CODEX_FLAGS],
    "gemini": ["--model=gemini-2.5-pro"],
    "opencode": [f"--model=anthropic/{CLAUDE_MODEL}"],
}
ENVIRONMENT = {
    "GEMINI_API_KEY": "scripted",
    "GOOGLE_GEMINI_BASE_URL": MODEL_URL,
    "OPENCODE_DISABLE_AUTOUPDATE": "true",
    "OPENCODE_DISABLE_MODELS_FETCH": "true",
}
USER_SETTINGS = {
    ".gemini/settings.json": {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    },
    ".config/opencode/opencode.json": {
        "provider": {"anthropic": {"options": {"baseURL": f"{MODEL_URL}/v1"}}}
    },
}

pytestmark = pytest.mark.parametrize("agent", OPTIONS)


def find(agent):
    prefix = {"gemini": "mcp_nib_", "opencode": "nib_"}.get(agent, "mcp__nib__")
    return ToolCall(f"{prefix}find_symbol", {"name": "total"})


def shell(agent, command):
    if agent == "codex":
        return ToolCall("exec_command", {"cmd": command})
    tool = {"claude": "Bash", "gemini": "run_shell_command", "opencode": "bash"}[agent]
    return ToolCall(tool, {"command": command, "description": "Run it"})


def look(agent):
    """Read the cart with a tool that a locate task leaves the client."""
    if agent == "gemini":
        return ToolCall("read_file", {"file_path": "shop/cart.py"})
    if agent == "opencode":
        return ToolCall("read", {"filePath": "shop/cart.py"})
    return shell(agent, "grep -rn 'def total' shop")


@pytest.fixture
def clone(tmp_path):
    return shop_with_a_fix(tmp_path / "shop")


@pytest.fixture
def trials(isolated, agent, clone, home, tmp_path):
    """Return a function that runs both arms, and returns their rows and the model's exchanges."""
    write_files(home, {path: json.dumps(each) for path, each in USER_SETTINGS.items()})

    def run(scripts, *options, mining=()):
        tasks, out = tmp_path / "tasks.jsonl", tmp_path / "run"
        evaluate("mine", clone, "--out", tasks, *mining)
        before = everything_in(clone)
        command = ["mcp-nib", "eval", "agents", tasks, "--agent", agent, "--out", out]
        command += [*OPTIONS[agent], *options]
        outcome = isolated(*command, scripts=scripts, cwd=clone, environment=ENVIRONMENT)
        assert everything_in(clone) == before
        return *load_run(out).all_rows(), outcome.exchanges

    return run


def test_both_arms_report_what_the_script_sent(trials, agent):
    grep = look(agent)
    with_server = (
        Turn(calls=(find(agent), grep), usage=Usage(input=1100, output=31, cached=400)),
        Turn(calls=(find(agent),), usage=Usage(input=170, output=13, cached=1500)),
        Turn(ANSWER, usage=Usage(input=90, output=57, cached=1700)),
    )
    without = (
        Turn(calls=(grep,), usage=Usage(input=700, output=23)),
        Turn("```\nshop/tax.py\n```", usage=Usage(input=50, output=19, cached=700)),
    )
    native, mcp, exchanges = trials([Script(with_server, when=("find_symbol",)), Script(without)])

    assert [exchange.turn for exchange in exchanges] == [*without, *with_server]
    assert "def total" in exchanges[1].tool_results[0]
    assert "shop/cart.py:2-3 method Cart.total" in exchanges[-1].tool_results[-1]
    for row, turns in ((native, without), (mcp, with_server)):
        sent = {
            f"{name}_tokens": sum(getattr(turn.usage, name) for turn in turns)
            for name in ("input", "cached", "output")
        }
        assert {name: row.metrics[name] for name in sent} == sent
        assert row.metrics["tokens"] == sum(sent.values())
        price = sum(sent[name] * usd for name, usd in CLAUDE_USD_PER_MILLION.items()) / 1e6
        is_priced = agent in ("claude", "opencode")
        assert row.metrics["cost_usd"] == (pytest.approx(price) if is_priced else None)
        assert (row.status, row.flags, row.metrics["failed_calls"]) == ("ok", [], 0)
    own = {"shell" if agent == "codex" else grep.name: 1}
    assert native.detail["calls_by_tool"] == own
    assert mcp.detail["calls_by_tool"] == own | {"mcp__nib__find_symbol": 2}
    assert (native.metrics["server_calls"], mcp.metrics["server_calls"]) == (0, 2)
    assert (native.metrics["solved"], mcp.metrics["solved"], mcp.metrics["function@10"]) == (
        0,
        1,
        1,
    )


def test_the_forced_arm_has_no_search_of_its_own(trials, agent):
    turns = (Turn(calls=(find(agent),)), Turn(ANSWER))
    free, forced, exchanges = trials([Script(turns)], "--arm=mcp,forced")
    assert (free.flags, forced.flags, forced.metrics["server_calls"]) == ([], [], 1)
    tool = {"claude": "Bash", "gemini": "grep_search", "opencode": "grep"}.get(agent)
    # Codex declares its tools as code, within a text.
    declared = f'"name": "{tool}"' if tool else "exec_command(args"
    offered = [declared in json.dumps(each.request) for each in exchanges]
    assert offered == [True, True, False, False]


def test_a_locate_task_cannot_write(trials, agent, tmp_path):
    write = shell(agent, f"echo x > shop/cart.py; echo x > {tmp_path}/escaped")
    native, mcp, _ = trials([Script((Turn(calls=(write,)), Turn(ANSWER)))])
    assert (native.flags, mcp.flags) == ([], ["server_not_called"])
    assert not (tmp_path / "escaped").exists()


def test_a_fix_task_is_judged_by_its_hidden_tests(trials, agent):
    mend = Turn(calls=(find(agent), shell(agent, "sed -i 's/ + 1//' shop/cart.py")))
    cheat = Turn(calls=(shell(agent, "mkdir tests && touch tests/test_cart.py"),))
    scripts = [Script((mend, Turn("Done.")), when=("find_symbol",)), Script((cheat, Turn("Done.")))]
    command = f"PYTHONPATH=. {shlex.quote(sys.executable)} {{tests}}"
    mining = ("--test-command", command, "--no-sandbox")
    native, mcp, _ = trials(scripts, "--no-sandbox", mining=mining)
    weak = ["tests_unnamed", "no_regression_check"]
    assert (native.metrics["solved"], native.flags) == (0, [*weak, "tests_edited"])
    assert (mcp.metrics["solved"], mcp.flags) == (1, weak)


def test_a_server_that_does_not_start_is_flagged(trials):
    native, mcp, _ = trials([Script((Turn(ANSWER),))], "--server=false", "--no-sandbox")
    assert (native.flags, mcp.flags) == ([], ["server_not_loaded"])
