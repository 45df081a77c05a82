"""LocAgent: one tool-calling loop over its graph tools, sampled twice and merged by rank."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from pydantic import PositiveFloat, PositiveInt

from nib_assistant.conversation import Conversation
from nib_harness.localize.localizer import Prediction
from nib_harness.policies.answers import LOCATION_FORMAT, read_locagent_answer
from nib_harness.policies.episode import Episode
from nib_harness.policies.policy import Options, Policy

T = TypeVar("T", bound=Hashable)

_INSTRUCTIONS = f"""\
You find the code in a Python repository that has to change to resolve an issue. Work in this order:
1. Pick the telling words out of the issue: names, messages, options.
2. Find the modules, classes and functions that it mentions.
3. Follow the flow of execution from there, through callers and callees.
4. Decide where the edits belong. Name about 5 files, and leave out tests.

{LOCATION_FORMAT}
When the answer is written, call `finish`."""
_VERIFY = "Check your locations against the code. If they hold, state them and call `finish`."
_DEMAND = "The search has gone on long enough. State your answer now and call `finish`."
_FINISH = {
    "type": "function",
    "function": {
        "name": "finish",
        "description": "End the search. Your answer must be in this message or an earlier one.",
        "parameters": {"type": "object", "properties": {}},
    },
}
# A model that will not call `finish` would otherwise be prompted until the time is up.
_MAX_IDLE_ROUNDS = 3


class LocAgentOptions(Options):
    samples: PositiveInt = 2
    rounds: PositiveInt = 20
    """After this many, an answer is demanded; the loop goes on."""
    max_rounds: PositiveInt = 100
    seconds: PositiveFloat = 900


def localize(episode: Episode, issue: str, options: LocAgentOptions) -> Prediction:
    samples = [_sample(episode, issue, options) for _ in range(options.samples)]
    return Prediction(
        files=_by_reciprocal_rank(sample.files for sample in samples),
        locations=_by_reciprocal_rank(sample.locations for sample in samples),
        locagent_answer=True,
    )


def _sample(episode: Episode, issue: str, options: LocAgentOptions) -> Prediction:
    deadline = time.monotonic() + options.seconds
    conversation = Conversation(
        episode,
        [*episode.schemas(), _FINISH],
        temperature=1,
        observe=lambda _, reply: f"OBSERVATION:\n{reply.text}",
        own_tool="finish",
    ).start(_INSTRUCTIONS, f"The issue:\n{issue}")
    texts: list[str] = []
    idle = 0
    for number, answer in enumerate(conversation.rounds(options.max_rounds), start=1):
        texts.append(answer.text)
        idle = 0 if answer.calls else idle + 1
        if answer.calls_tool("finish") or idle == _MAX_IDLE_ROUNDS or episode.is_past(deadline):
            break
        if number + 1 == options.rounds:
            conversation.say(_DEMAND)
        elif idle:
            conversation.say(_VERIFY)
    answers = episode.repository.read(
        lambda snapshot: [read_locagent_answer(snapshot, text) for text in reversed(texts)]
    )
    return next((each for each in answers if each.files), Prediction())


def _by_reciprocal_rank(rankings: Iterable[Sequence[T]]) -> list[T]:
    scores: defaultdict[T, float] = defaultdict(float)
    for ranking in rankings:
        for rank, item in enumerate(ranking, start=1):
            scores[item] += 1 / rank
    return sorted(scores, key=lambda item: -scores[item])


POLICY = Policy(localize, LocAgentOptions, tools="locagent")
