"""Recordings, and their replay on another surface or another tree."""

import json
import os
import subprocess

import pytest

from nib_harness.localize.localizer import Location, Region
from nib_harness.results import Trace
from nib_indexer.base.errors import NibError
from policies.scripts import ISSUE, SCRIPTS, TAX
from scripted_chat import calls
from support import FIXTURES, MCP_NIB

SHIPPED = FIXTURES / "replay" / "cosil" / "unknown-region.jsonl"


def difference(trace):
    assert trace.flags == ["replay_differs"]
    return trace.events[-1]["text"]


@pytest.mark.parametrize("policy", SCRIPTS)
def test_a_direct_run_replays_over_mcp_without_the_model(run, tmp_path, policy):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    live = run(policy, SCRIPTS[policy], trace=Trace(first))
    assert live.prediction.locations == [Location(TAX, "Rates", "lookup")]
    assert live.prediction.regions == [Region(TAX, 24, 26)]
    assert live.trace.total("input_tokens") == 100 * len(SCRIPTS[policy])

    replayed = run(policy, [], surface="mcp", trace=Trace(second, replay=first))
    assert replayed.chat.requests == []
    assert replayed.prediction == live.prediction
    assert second.read_bytes() == first.read_bytes()


def test_the_first_differing_observation_is_shown(run, copy_fixture):
    root = copy_fixture("shop")
    for path in (root / TAX, root / "shop/cart.py"):
        path.write_text(path.read_text().replace(".get(", ".pop("))
    trace = Trace(replay=SHIPPED)
    with pytest.raises(NibError, match="the observation of get_code_of_class_function"):
        run("cosil", [], root=root, trace=trace)
    assert "\n-        return self.table.get(" in difference(trace)
    assert "\n+        return self.table.pop(" in difference(trace)
    assert "self.items" not in difference(trace)

    trace = run("cosil", [], root=root, trace=Trace(replay=SHIPPED), keep_going=True).trace
    shown = [event["text"] for event in trace.events if event["event"] == "replay_difference"]
    assert ["self.items" in text for text in shown] == [False, True]
    assert trace.flags == ["replay_differs"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [({"issue": "Another issue."}, "the prompt differs"), ({"prune": False}, "has a model step")],
)
def test_answers_to_other_questions_are_not_replayed(run, change, problem):
    trace = Trace(replay=SHIPPED)
    with pytest.raises(NibError, match=problem):
        run("cosil", [], trace=trace, **change)
    assert problem in difference(trace)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: lines[:-1], "the recording has ended"),
        (lambda lines: [*lines, lines[-1]], "has 1 more"),
        (lambda lines: lines[1:], "not a recording"),
        (lambda lines: [lines[0], '{"kind": "tool"}'], "line 2"),
        (lambda lines: [lines[0].replace(": 1,", ": 2,")], "newer mcp-nib"),
        (lambda lines: [lines[0].replace("cosil", "cited")], "records the policy cited"),
    ],
)
def test_a_damaged_recording_is_refused(run, tmp_path, damage, message):
    path = tmp_path / "damaged.jsonl"
    path.write_text("\n".join(damage(SHIPPED.read_text().splitlines())))
    with pytest.raises(NibError, match=message):
        run("cosil", [], trace=Trace(replay=path))


def test_a_replay_runs_out_of_time_where_the_recording_did(run, tmp_path):
    path = tmp_path / "late.jsonl"
    search = calls(("get_entity_contents", {"entity_names": [TAX]}))
    run("locagent", [search], trace=Trace(path), samples=1, seconds=1e-9)
    assert run("locagent", [], trace=Trace(replay=path), samples=1).trace.flags == []


def test_the_shipped_recording_is_what_the_script_makes(run, tmp_path):
    """After a change to the policy, run this with UPDATE_RECORDING=1."""
    path = SHIPPED if os.environ.get("UPDATE_RECORDING") else tmp_path / "fresh.jsonl"
    run("cosil", SCRIPTS["cosil"], trace=Trace(path))
    assert path.read_text() == SHIPPED.read_text()


def test_the_shipped_recording_gives_a_paired_run_that_is_labelled_as_scripted(shop, tmp_path):
    cases = FIXTURES / "replay" / "cases.jsonl"
    assert json.loads(cases.read_text())["issue"] == ISSUE
    options = ["--policy", "cosil", "--surface", "direct", "--surface", "mcp"]
    paths = ["--repos", shop.parent, "--replay", SHIPPED.parent, "--out", tmp_path / "run"]
    command = [*MCP_NIB, "eval", "localize", cases, *options, *paths]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for word in ("direct", "mcp", "script"):
        assert word in done.stdout
