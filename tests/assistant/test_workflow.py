"""Roles, routing, budgets, and the repairs of an answer."""

import json

import pytest

from assistant.scripts import COUNT, DIAGNOSIS, FIX, READ, Listening, call, edit, proposing
from nib_assistant.debug.events import RunLog
from nib_assistant.debug.findings import findings_in, traces_in
from nib_assistant.debug.handoff import Handoff, Sort
from nib_assistant.debug.run import debug
from nib_assistant.debug.settings import Calls, Settings
from nib_assistant.debug.suite import Testing
from nib_assistant.execution.executors import Local
from nib_assistant.models.chat import Answer
from nib_assistant.runners.shell import ShellCommand

STALE = proposing(FIX).replace(" def page_count", " def pages")


def running(command):
    return Testing(Local(), ShellCommand(command))


def roles(events):
    return [event["role"] for event in events if event["event"] == "route"]


def test_without_an_executor_no_role_can_run_tests(debugged):
    response, model, events = debugged([READ, call("run_tests"), "Found.", proposing(FIX)])
    assert roles(events) == ["search", "synthesis"]
    assert "There is no tool 'run_tests'" in model.heard(2)
    assert (response.diagnosis, response.citations) == (DIAGNOSIS, [f"{COUNT}:3"])
    assert (response.patch_applies, response.patch_verified, response.test_runs) == (
        True,
        False,
        [],
    )


@pytest.mark.parametrize(("code", "again"), [(0, []), (1, ["search"])])
def test_a_failure_leads_to_a_second_search(debugged, code, again):
    turns = [READ, "Found.", call("run_tests"), call("inspect_logs", text="boom"), "Ran."]
    testing = running(f"echo BOOM; seq 200; exit {code}")
    _, model, events = debugged([*turns, *again, DIAGNOSIS], testing=testing)
    assert roles(events) == ["search", "test", *again, "synthesis"]
    assert model.requests[2][1] == ["read_code", "run_tests", "inspect_logs"]
    assert "BOOM" not in model.heard(3)
    (_, briefing), tools = model.requests[-1]
    assert tools == ["read_code"]
    assert briefing.index("3|     return max") < briefing.index("1: BOOM") < briefing.index("Ran.")


@pytest.mark.parametrize("workflow", ["roles", "single"])
@pytest.mark.parametrize("budget", [Calls(18, 18), Calls(1, 1), Calls(2, 5), Calls(7, 2)])
def test_a_model_that_never_stops_is_held_to_the_budget(codebase, tmp_path, workflow, budget):
    model = Listening([call("read_code", times=2, targets=[COUNT])] * 40)
    settings = Settings(workflow, budget, testing=running("true"))
    response = debug("Why?", codebase, model, settings, RunLog(tmp_path))
    assert len(model.requests) == response.usage.model_calls <= budget.model
    assert response.usage.tool_calls <= budget.tool
    assert response.status == "insufficient_evidence"


def test_a_handoff_keeps_source_before_logs_before_hits():
    handoff = Handoff("Report")
    for number in range(22):
        handoff.add_reply("explore", f"b.py:{number} call\na.py:1-2 lines\n  {number}| x")
    handoff.add_log("run_tests", "FAILED")
    kept = handoff.kept()
    assert [each.sort for each in kept] == [Sort.SOURCE] * 22 + [Sort.LOG, Sort.HITS]
    assert kept[-1].text == "explore\nb.py:21 call"


def test_a_citation_is_mended_and_the_patch_kept(debugged):
    careless = proposing(FIX, diagnosis="count.py:3 rounds down, as paging/footer.py:5 shows.")
    response, model, _ = debugged([READ, careless, "count.py:3 rounds down."], workflow="single")
    assert "not read: paging/footer.py:5." in model.heard(2)
    assert (response.citations, response.patch_applies) == ([f"{COUNT}:3"], True)


def test_a_claim_that_stays_bare_is_dropped(debugged):
    answer = f"## Cause\n\n- {DIAGNOSIS}\n- The cache is stale too."
    response, model, _ = debugged([READ, answer, answer], workflow="single")
    assert "no citation: '- The cache is stale too.'" in model.heard(2)
    assert response.diagnosis == f"## Cause\n\n- {DIAGNOSIS}"


@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        ([proposing(FIX, diagnosis="[paging/footer.py:5]")] * 2, "not read: paging/footer.py:5"),
        ([Answer(text=proposing(FIX), is_cut=True)] * 2, "cut for length"),
        (["insufficient_evidence: no input is given."], "no input is given."),
    ],
)
def test_too_little_evidence_gives_no_patch(debugged, turns, reason):
    response = debugged([READ, *turns], workflow="single").response
    assert (response.status, response.patch, response.citations) == (
        "insufficient_evidence",
        None,
        [],
    )
    assert reason in response.diagnosis


def test_a_patch_is_repaired_twice_and_no_more(debugged):
    assert debugged([READ, STALE, STALE, proposing(FIX)], workflow="single").response.patch_applies

    unread = proposing(edit("paging/footer.py", "Page", "Side"))
    response = debugged([READ, STALE, STALE, unread], workflow="single").response
    assert (response.status, response.patch, response.patch_applies) == ("diagnosed", None, False)
    assert "paging/footer.py, which was not read" in response.verification.reason


def test_events_show_what_went_wrong_and_hold_no_text(debugged, tmp_path):
    turns = [
        call("search_text", pattern="SECRET_WORD"),
        call("outline", path="SECRET_WORD.py"),
        call("SECRET_WORD"),
        call("run_tests"),
        READ.model_copy(update={"is_cut": True}),
        READ,
        "SECRET_WORD.py:1",
        DIAGNOSIS,
    ]
    testing = Testing(Local(), ShellCommand("sleep 60"), timeout=0.1)
    _, _, events = debugged(turns, report="SECRET_WORD", workflow="single", testing=testing)
    assert not any(text in json.dumps(events) for text in ("SECRET_WORD", "per_page"))

    (trace,) = traces_in(tmp_path)
    trace.write_text(trace.read_text()[:-20])
    assert [finding.trouble for finding in findings_in(trace)] == [
        *("empty_search", "tool_error", "tool_error", "timeout", "cut_reply", "tool_error"),
        *("invalid_synthesis", "unreadable", "unfinished"),
    ]
