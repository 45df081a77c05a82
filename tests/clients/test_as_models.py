"""Codex and Claude Code serve `debug` as bare models, with no shell and no way to read a file."""

import json
import re

import pytest

from nib_harness.scripted import Script, ToolCall, Turn, Usage
from nib_harness.scripted.isolation import MODEL_URL

READ = {"name": "read_code", "arguments": json.dumps({"targets": ["ring_up"]})}
REPLIES = {
    "price * 2": {"text": "It doubles the price [src/till.py:2].", "calls": []},
    "Bug report": {"text": "", "calls": [READ]},
}
USAGE = Usage(input=60, cached=40, output=10)


def codex_turn(reply):
    return Turn(json.dumps(reply), usage=USAGE)


def claude_turn(reply):
    return Turn(calls=(ToolCall("StructuredOutput", reply),), usage=USAGE)


@pytest.mark.parametrize(
    ("provider", "url", "turn", "own_tool"),
    [
        ("codex", f"{MODEL_URL}/v1", codex_turn, "apply_patch"),
        ("claude-code", MODEL_URL, claude_turn, "StructuredOutput"),
    ],
)
def test_a_command_diagnoses_through_our_tools(isolated, provider, url, turn, own_tool):
    scripts = [Script((turn(reply),), when=(cue,)) for cue, reply in REPLIES.items()]
    model = ("--provider", provider, "--base-url", url, "--workflow", "single")
    outcome = isolated(
        "mcp-nib", "debug", "Prices are too high.", "--json", *model, scripts=scripts
    )
    response = json.loads(outcome.stdout)
    assert response["citations"] == ["src/till.py:2"]
    assert response["usage"] == {
        "model_calls": 2,
        "tool_calls": 1,
        "input_tokens": 200,
        "output_tokens": 20,
    }
    request = outcome.exchanges[0].request
    # Codex lists its tools in an input item, and those of its code mode under headings there.
    listing = json.dumps(request.get("tools") or request["input"][0])
    offered = set(re.findall(r'(?:"name": "|### `?)(\w+)', listing))
    assert own_tool in offered
    assert offered.isdisjoint(
        {"Bash", "Read", "exec_command", "shell", "view_image", "spawn_agent"}
    )
