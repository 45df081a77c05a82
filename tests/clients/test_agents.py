"""Claude Code and Codex finish turns in which our tools' text reaches a scripted model."""

import json
import sys

import pytest

from nib_harness.scripted import CODEX_FLAGS, Script, ToolCall, Turn
from nib_providers.core.toolsets import SET_NAMES, load_tool_sets
from support import write_files

COMMANDS = {
    "claude": ("claude", "-p", "Where is ring_up?"),
    "codex": ("codex", "exec", *CODEX_FLAGS, "--skip-git-repo-check", "Where is ring_up?"),
}
SETTINGS = {"claude": ".claude.json", "codex": ".codex/config.toml"}
FIND = ToolCall("mcp__nib__find_symbol", {"name": "ring_up"})
PATIENT = {"MCP_CONNECT_TIMEOUT_MS": "60000"}
"""Else, on a busy machine, Claude Code starts the turn without us after 5 s."""
HIT = "src/till.py:1-2 function ring_up"

each_agent = pytest.mark.parametrize("agent", COMMANDS)


@pytest.fixture
def turn(isolated):
    """Return a function that has an agent make some calls, and returns its model requests."""

    def run(agent, *calls, **where):
        script = Script((*([Turn(calls=calls)] if calls else []), Turn("That is all.")))
        outcome = isolated(*COMMANDS[agent], scripts=[script], **where)
        assert "That is all." in outcome.stdout
        return outcome.exchanges

    return run


def offered(exchange):
    """Our tools' schemas as the model gets them, leaving out any that it must search for."""
    if exchange.api == "messages":
        return {
            tool["name"].removeprefix("mcp__nib__"): tool["input_schema"]
            for tool in exchange.request["tools"]
            if tool["name"].startswith("mcp__nib__") and not tool.get("defer_loading")
        }
    return {
        tool["name"]: tool["parameters"]
        for holder in (exchange.request, *exchange.request["input"])
        for namespace in holder.get("tools", ())
        if namespace.get("name") == "mcp__nib"
        for tool in namespace["tools"]
        if not tool.get("defer_loading")
    }


@each_agent
def test_install_then_a_turn_on_a_repository_with_no_index(isolated, turn, agent):
    isolated("mcp-nib", "install", agent)
    first, last = turn(agent, FIND)

    (nib,) = load_tool_sets("nib")
    assert set(offered(first)) == {tool.name for tool in nib.tools}
    assert json.dumps(nib.instructions[:60])[1:-1] in json.dumps(first.request)
    assert HIT in last.tool_results[0]


@each_agent
def test_uninstall_after_the_client_has_used_its_settings(isolated, turn, agent):
    isolated("mcp-nib", "install", agent)
    assert offered(turn(agent)[0])
    isolated("mcp-nib", "uninstall", agent)
    assert not offered(turn(agent)[0])


@each_agent
def test_project_scope(isolated, turn, agent, home, project):
    isolated("mcp-nib", "install", agent, "--scope", "project")
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(f'[projects."{project}"]\ntrust_level = "trusted"\n')
    assert HIT in turn(agent, FIND)[-1].tool_results[0]


@each_agent
def test_started_in_a_subfolder_it_serves_a_repository(isolated, turn, agent, project):
    isolated("mcp-nib", "install", agent)
    assert "till.py:1-2" in turn(agent, FIND, cwd=project / "src")[-1].tool_results[0]


@each_agent
def test_in_the_home_folder_the_client_runs_and_the_reply_explains(isolated, turn, agent, home):
    isolated("mcp-nib", "install", agent)
    assert "home folder" in turn(agent, FIND, cwd=home)[-1].tool_results[0]


@each_agent
def test_the_client_uses_the_same_index_folder_as_the_shell(isolated, turn, agent, tmp_path):
    isolated("mcp-nib", "install", agent)
    turn(agent, FIND, environment={"MCP_NIB_HOME": str(tmp_path / "moved")})
    assert list(tmp_path.glob("moved/**/repo_manifest.json"))


@each_agent
def test_every_schema_of_every_set_reaches_the_model(isolated, turn, agent, home):
    isolated("mcp-nib", "install", agent)
    settings = home / SETTINGS[agent]
    before, _, after = settings.read_text().partition('"--tools"')
    every_set = after.replace('"nib"', json.dumps(",".join(SET_NAMES)), 1)
    settings.write_text(f'{before}"--tools"{every_set}')

    schemas = offered(turn(agent)[0])

    declared = {tool.name: tool for each in load_tool_sets(SET_NAMES) for tool in each.tools}
    assert set(schemas) == set(declared)
    for name, tool in declared.items():
        assert _shape(schemas[name]) == _shape(tool.input_schema), name


def test_claude_in_a_subfolder_gets_the_uses_above_it(isolated, turn, project):
    files = {"src/__init__.py": "", "main.py": "from src.till import ring_up\n\nring_up(1)\n"}
    write_files(project, files)
    isolated("mcp-nib", "install", "claude", "--instructions")
    uses = ToolCall("mcp__nib__references", {"symbol": "till.py::ring_up"})

    first, last = turn("claude", FIND, uses, cwd=project / "src", environment=PATIENT)

    assert "pass its folder as `repo`.\\n" in json.dumps(first.request["messages"])
    assert last.tool_results[0].startswith("till.py:1-2 function ring_up")
    assert f"{project}/main.py:3 call | ring_up(1)" in last.tool_results[1]


def test_claude_moves_into_a_work_tree(isolated, project):
    tree = project / ".claude/worktrees/w"
    find = {"name": "refund"}
    calls = (
        ToolCall("EnterWorktree", {"name": "w"}),
        ToolCall("Write", {"file_path": f"{tree}/src/new.py", "content": "def refund(): ...\n"}),
        ToolCall("mcp__nib__find_symbol", find),
        ToolCall("mcp__nib__find_symbol", {**find, "repo": str(tree)}),
    )
    script = Script((*(Turn(calls=(call,)) for call in calls), Turn("That is all.")))
    isolated("mcp-nib", "install", "claude")

    allowed = ("--allowedTools", "EnterWorktree,Write")
    outcome = isolated(*COMMANDS["claude"], *allowed, scripts=[script], environment=PATIENT)

    *_, unasked, asked = outcome.exchanges[-1].tool_results
    hit = "src/new.py:1 function refund"
    # Whether its roots follow it is the client's choice.
    assert unasked.startswith(hit) or f"the work tree {tree} has newer edits" in unasked
    assert asked.startswith(hit)


def test_doctor_passes_after_install(isolated):
    isolated("mcp-nib", "install")
    report = isolated(sys.executable, "-m", "nib_server", "doctor").stdout
    assert "ok    Claude Code" in report
    assert "ok    Codex" in report


def _shape(schema):
    fields = {
        name: (field.get("type"), field.get("description"), field.get("enum"))
        for name, field in schema["properties"].items()
    }
    return fields, set(schema.get("required", ()))
