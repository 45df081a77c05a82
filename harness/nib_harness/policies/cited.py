"""`cited`: search with the nib set, then give a diagnosis that cites only source it has read."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import PositiveInt

from nib_assistant.conversation import Conversation
from nib_assistant.evidence import Citation, Evidence
from nib_assistant.models.chat import Function
from nib_harness.localize.localizer import Prediction, Region
from nib_harness.policies.answers import functions_at, location_of
from nib_harness.policies.episode import Episode
from nib_harness.policies.policy import Options, Policy
from nib_harness.scoring.ranked import distinct
from nib_harness.surfaces import Reply

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

ANSWERED = "answered"
INSUFFICIENT = "insufficient_evidence"

_INSTRUCTIONS = f"""\
You answer a question about a repository, or diagnose an issue in it, from its source alone. Search
with the tools, starting with `explore`, and read the code that matters. Then reply without a tool
call: a short diagnosis, the most important place first.

Back each claim with a citation such as [pkg/parser.py:40-52]. Cite only lines whose text a tool has
shown you, and write no other path with a line number: one citation of unread lines voids the
answer. If what you read does not settle the matter, reply with `{INSUFFICIENT}` and the reason."""


class CitedOptions(Options):
    rounds: PositiveInt = 12


def localize(episode: Episode, issue: str, options: CitedOptions) -> Prediction:
    evidence = Evidence()

    def observe(_: Function, reply: Reply) -> str:
        if not reply.is_error:
            evidence.add(reply.text)
        return reply.text

    conversation = Conversation(episode, episode.schemas(), observe=observe)
    answer = conversation.start(_INSTRUCTIONS, issue).conclude(options.rounds).strip()
    prediction = episode.repository.read(lambda snapshot: _verdict(snapshot, answer, evidence))
    if prediction.detail["status"] == INSUFFICIENT:
        episode.trace.flags.append(INSUFFICIENT)
    return prediction


def _verdict(snapshot: Snapshot, answer: str, evidence: Evidence) -> Prediction:
    citations = distinct(evidence.citations(snapshot, answer))
    unread = [_address(each) for each in citations if not evidence.supports(snapshot, each)]
    if answer.lstrip("`*").lower().startswith(INSUFFICIENT):
        reason = "the model found too little to answer"
    elif unread:
        reason = f"the answer cites source that was not read: {', '.join(unread)}"
    elif not citations:
        reason = "the answer cites no source"
    else:
        detail = {"status": ANSWERED, "answer": answer, "citations": [*map(_address, citations)]}
        return replace(_places(snapshot, citations), detail=detail)
    return Prediction(detail={"status": INSUFFICIENT, "reason": reason})


def _places(snapshot: Snapshot, citations: list[Citation]) -> Prediction:
    locations = distinct(
        location_of(snapshot.file(path), function)
        for path, start, end in citations
        for function in functions_at(snapshot.file(path), start, end)
    )
    return Prediction(
        distinct(each.path for each in citations), locations, [Region(*each) for each in citations]
    )


def _address(region: Citation) -> str:
    return f"{region.path}:{region.start}" + (
        f"-{region.end}" if region.end != region.start else ""
    )


POLICY = Policy(localize, CitedOptions, tools="nib", has_upstream=False)
