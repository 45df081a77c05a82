"""Which role works when. Fixed rules decide, and no model does."""

from __future__ import annotations

import math

from nib_assistant.conversation import Conversation
from nib_assistant.debug.investigation import Investigation
from nib_assistant.debug.response import RunStatus
from nib_assistant.debug.roles import SEARCH, SINGLE, SYNTHESIS, TEST, Role
from nib_assistant.debug.settings import Calls

# Enough to read once, answer, and make every repair.
_KEPT_FOR_SYNTHESIS = Calls(model=5, tool=2)


def gather(investigation: Investigation) -> Conversation:
    """Collect evidence, and return the conversation that is to give the answer."""
    if investigation.settings.workflow == "single":
        return investigation.begin(SINGLE, "one conversation does all", investigation.left)
    suite = investigation.suite
    _take_turn(investigation, SEARCH, "a run starts by searching", 0.45 if suite else 1)
    if suite is None:
        reason = "the search has ended, and tests may not be run"
        return investigation.begin(SYNTHESIS, reason, investigation.left)
    _take_turn(investigation, TEST, "tests may be run", 0.5)
    if all(run.summary.status == RunStatus.PASSED for run in suite.runs):
        reason = "no test failed" if suite.runs else "no test was run"
        return investigation.begin(SYNTHESIS, reason, investigation.left)
    _take_turn(investigation, SEARCH, "a test run failed, and its output may lead further", 1)
    return investigation.begin(SYNTHESIS, "the failure was followed up", investigation.left)


def _take_turn(investigation: Investigation, role: Role, reason: str, part: float) -> None:
    """Let a role spend a part of the calls that synthesis can spare. What it saves is passed on."""
    limits = zip(
        investigation.left, investigation.settings.budget, _KEPT_FOR_SYNTHESIS, strict=True
    )
    spare = (left - min(kept, math.ceil(budget / 3)) for left, budget, kept in limits)
    share = Calls(*(math.ceil(calls * part) for calls in spare))
    if min(share) < 1:
        return
    for answer in investigation.begin(role, reason, share).rounds(share.model):
        if not answer.calls and not answer.is_cut:
            investigation.handoff.add_note(role.name, answer.text)
        if not answer.calls or not investigation.may_call_tools:
            return
