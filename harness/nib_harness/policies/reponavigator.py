"""RepoNavigator: reason and `jump`. It has no search, so `explore` gives it a file to start in."""

from __future__ import annotations

import re
from dataclasses import replace

from pydantic import PositiveInt

from nib_assistant.conversation import Conversation
from nib_harness.localize.localizer import Prediction
from nib_harness.policies.answers import LOCATION_FORMAT, read_locagent_answer
from nib_harness.policies.episode import Episode
from nib_harness.policies.policy import Options, Policy
from nib_providers.core.result import Result

_INSTRUCTIONS = f"""\
You find the code in a Python repository that has to change to resolve an issue. You are given one
file to start from. Your only tool, `jump`, shows the definition of a name that a file uses. Follow
the flow of execution with it until you reach the cause, then reply without a tool call.

{LOCATION_FORMAT}"""
_ADVICE = re.compile(r"^Note: .*\bread_code\b.*$", re.MULTILINE)


class RepoNavigatorOptions(Options):
    rounds: PositiveInt = 12


def localize(episode: Episode, issue: str, options: RepoNavigatorOptions) -> Prediction:
    hits = Result.read(episode.read("explore", query=issue, limit=1)).hits
    start = next((hit.path for hit in hits if hit.kind == "file"), None)
    if start is None:
        return Prediction(locagent_answer=True, detail={"start": None})
    source = _without_advice(episode.read("read_code", targets=[start]))
    task = f"The issue:\n{issue}\n\nStart from {start}:\n{source}"
    conversation = Conversation(episode, episode.schemas("jump")).start(_INSTRUCTIONS, task)
    text = conversation.conclude(options.rounds)
    prediction = episode.repository.read(lambda snapshot: read_locagent_answer(snapshot, text))
    return replace(prediction, detail={"start": start})


def _without_advice(reply: str) -> str:
    """A long file's last note points to a tool that the model does not have."""
    return _ADVICE.sub("Note: cut here; `jump` reaches the definitions further down.", reply)


POLICY = Policy(localize, RepoNavigatorOptions, tools="reponavigator,nib", has_upstream=False)
