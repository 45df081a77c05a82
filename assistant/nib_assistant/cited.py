"""Answers that stand only on source that the model has read."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from nib_assistant.conversation import Conversation, Episode, Reply
from nib_assistant.evidence import Citation, Evidence
from nib_assistant.models.chat import Answer, Function, Json
from nib_indexer import Repository

INSUFFICIENT = "insufficient_evidence"

_INSTRUCTIONS = f"""\
You answer a question about a repository, or diagnose an issue in it, from its source alone. Search
with the tools, starting with `explore`, and read the code that matters. Then reply without a tool
call: a short diagnosis, the most important place first.

Back each claim with a citation such as [pkg/parser.py:40-52]. Cite only lines whose text a tool has
shown you, and write no other path with a line number: one citation of unread lines voids the
answer. If what you read does not settle the matter, reply with `{INSUFFICIENT}` and the reason."""


class Flaw(StrEnum):
    """Why an answer does not stand."""

    GAVE_UP = "the model found too little to answer"
    CUT = "the reply was cut for length"
    UNREAD = "the answer cites source that was not read"
    UNCITED = "the answer cites no source"
    UNBACKED = "a claim has no citation"


_REMEDIES = {
    Flaw.CUT: "Be briefer.",
    Flaw.UNREAD: "Read those lines, or leave their numbers out; give each path in full.",
    Flaw.UNCITED: "Back each claim with lines that you read, as [path:40-52].",
    Flaw.UNBACKED: "Back it with lines that you read, or leave it out.",
}


class Review(NamedTuple):
    """An answer, and whether it stands."""

    text: str
    citations: Sequence[Citation] = ()
    flaw: Flaw | None = None
    culprits: Sequence[str] = ()

    @property
    def reason(self) -> str:
        return f"{self.flaw}: {', '.join(self.culprits)}" if self.culprits else f"{self.flaw}"

    @property
    def objection(self) -> str | None:
        """What to tell the model, if it can mend its answer."""
        if self.flaw not in _REMEDIES:
            return None
        return f"That does not stand: {self.reason}. {_REMEDIES[self.flaw]} Answer again, in full."


def review(answer: Answer, evidence: Evidence) -> Review:
    text = answer.text.strip()
    if answer.is_cut:
        return Review(text, flaw=Flaw.CUT)
    if text.lstrip("`*# ").lower().startswith(INSUFFICIENT):
        return Review(text, flaw=Flaw.GAVE_UP)
    citations = evidence.citations(text)
    if unread := [str(each) for each in citations if not evidence.supports(each)]:
        return Review(text, flaw=Flaw.UNREAD, culprits=unread)
    return Review(text, citations, None if citations else Flaw.UNCITED)


def ask(
    episode: Episode, tools: Sequence[Json], repository: Repository, question: str, rounds: int
) -> Review:
    """Have the model search and answer. If the answer is flawed, it may read once and mend it."""
    evidence = Evidence(repository)

    def observe(_: Function, reply: Reply) -> str:
        if not reply.is_error:
            evidence.add(reply.text)
        return reply.text

    conversation = Conversation(episode, tools, temperature=None, observe=observe)
    conversation.start(_INSTRUCTIONS, question)
    verdict = review(conversation.last_word(rounds), evidence)
    if verdict.objection is None:
        return verdict
    conversation.say(verdict.objection)
    return review(conversation.last_word(1), evidence)
