"""The final answer: a diagnosis whose every claim is cited, and a patch that applies."""

from __future__ import annotations

import re
from typing import NamedTuple

from nib_assistant.cited import Flaw, Review, review
from nib_assistant.conversation import Conversation
from nib_assistant.debug.events import Kind
from nib_assistant.debug.investigation import Investigation
from nib_assistant.debug.patch import Patch, PatchError, read_patch
from nib_assistant.evidence import Evidence
from nib_assistant.models.chat import Answer

_DIAGNOSIS_REPAIRS = 1
_PATCH_REPAIRS = 2

# The closing fence is as indented as the opening one; a fence in a diff's context is one deeper.
_FENCED = re.compile(r"^( *)(`{3,}) *(\w*).*\n((?:.*\n)*?)\1\2 *$", re.MULTILINE)
_DIFF_START = re.compile(r"^(?:diff --git |--- .+\n\+\+\+ )", re.MULTILINE)
_CLAIM_BREAK = re.compile(r"\n\s*\n|\n(?=(?:[-*+]|\d+[.)]) )")
_HEADING = re.compile(r"#+ .*|\*\*[^*\n]+\*\*|[-*_]{3,}|.*:\**")
_QUOTED_CHARS = 60


class Synthesis(NamedTuple):
    diagnosis: Review
    patch: Patch | None = None
    patch_problem: str = "no patch was proposed"


def synthesize(investigation: Investigation, conversation: Conversation) -> Synthesis:
    spare = investigation.left.model - 1
    rounds = max(spare - _DIAGNOSIS_REPAIRS - _PATCH_REPAIRS, min(spare, 1))
    diagnosis, diff = _read(conversation.last_word(rounds), investigation)
    for _ in range(_DIAGNOSIS_REPAIRS):
        if diagnosis.objection and investigation.left.model:
            mended = _ask_again(investigation, conversation, diagnosis.objection)
            diagnosis, new_diff = _read(mended, investigation)
            diff = new_diff or diff
    if diagnosis.flaw == Flaw.UNBACKED:
        diagnosis = _backed_part(diagnosis, investigation.evidence)
    if diagnosis.flaw or diff is None:
        return Synthesis(diagnosis)
    try:
        return Synthesis(diagnosis, _settle_patch(diff, investigation, conversation))
    except PatchError as error:
        return Synthesis(diagnosis, patch_problem=f"the proposed patch was refused: {error}")


def _read(answer: Answer, investigation: Investigation) -> tuple[Review, str | None]:
    prose, diff = _split(answer.text)
    verdict = review(answer.model_copy(update={"text": prose}), investigation.evidence)
    if not verdict.flaw and (bare := _unbacked(prose, investigation.evidence)):
        quotes = [repr(claim[:_QUOTED_CHARS]) for claim in bare]
        verdict = verdict._replace(flaw=Flaw.UNBACKED, culprits=quotes)
    outcome = "invalid" if verdict.objection else "ok"
    investigation.log.add(Kind.SYNTHESIS, outcome=outcome, reason=verdict.flaw)
    return verdict, None if answer.is_cut else diff


def _settle_patch(diff: str, investigation: Investigation, conversation: Conversation) -> Patch:
    root, repairs = investigation.codebase.repository.root, _PATCH_REPAIRS
    while True:
        try:
            patch = read_patch(diff, root, investigation.evidence.has_read)
        except PatchError as error:
            investigation.log.add(Kind.PATCH, outcome="invalid", reason="it cannot be applied")
            if not (repairs and investigation.left.model):
                raise
            repairs -= 1
            objection = (
                f"The diagnosis stands, but not the patch: {error}. Send the whole diff again."
            )
            answer = _ask_again(investigation, conversation, objection)
            diff = diff if answer.is_cut else _split(answer.text)[1] or diff
        else:
            investigation.log.add(Kind.PATCH, outcome="ok")
            return patch


def _ask_again(investigation: Investigation, conversation: Conversation, objection: str) -> Answer:
    """A repair may begin with one round of reading, if there are calls to spare."""
    conversation.say(objection)
    return conversation.last_word(min(investigation.left.model - 1, 1))


def _split(reply: str) -> tuple[str, str | None]:
    """Part a reply into its prose and its diff, which may come in several blocks or in none."""
    diffs = []

    def take_diff(block: re.Match[str]) -> str:
        indent, _, language, body = block.groups()
        body = re.sub(f"(?m)^{indent}", "", body)
        if language not in ("diff", "patch") and not _DIFF_START.search(body):
            return block[0]
        diffs.append(body)
        return ""

    prose = _FENCED.sub(take_diff, reply.replace("\r\n", "\n"))
    if bare := _DIFF_START.search(prose):
        diffs.append(prose[bare.start() :])
        prose = prose[: bare.start()].rstrip().removesuffix("```diff")
    return _without_last_heading(prose), "".join(diffs) or None


def _without_last_heading(prose: str) -> str:
    """Drop the words that led up to the diff."""
    rest, _, last = prose.strip().rpartition("\n")
    is_heading = _HEADING.fullmatch(last) and not re.search(r":\d", last)
    return _without_last_heading(rest) if rest and is_heading else prose.strip()


def _unbacked(prose: str, evidence: Evidence) -> list[str]:
    """The paragraphs and list items that cite nothing. Headings and code claim nothing."""
    parts = (part.strip() for part in _CLAIM_BREAK.split(_FENCED.sub("\n", prose)))
    claims = (part for part in parts if part and not _HEADING.fullmatch(part))
    return [claim for claim in claims if not evidence.citations(claim)]


def _backed_part(diagnosis: Review, evidence: Evidence) -> Review:
    """A claim that is still bare after its repair is dropped, and those with citations stand."""
    text = diagnosis.text
    for claim in _unbacked(text, evidence):
        text = re.sub(rf"(?m)^ *{re.escape(claim)} *$\n*", "", text)
    return Review(text.strip(), diagnosis.citations)
