"""A case's exchanges as JSON Lines: a header, then every tool call and model call in order."""

from __future__ import annotations

import difflib
import json
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal, NoReturn, TypeVar

from pydantic import BaseModel, Field, RootModel

from nib_assistant.models.chat import Answer, Json
from nib_assistant.redaction import without_secrets
from nib_harness.jsonl import read_records
from nib_harness.results import Trace
from nib_indexer.base.errors import NibError

FORMAT = "mcp-nib-recording"
FORMAT_VERSION = 1

_DIFFERS = "replay_differs"
_MAX_DIFF_LINES = 40
_MAX_LINE_CHARS = 240


class Header(BaseModel):
    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    policy: str
    model: str


class Observation(BaseModel):
    kind: Literal["tool"] = "tool"
    tool: str
    arguments: Json
    text: str
    is_error: bool

    @property
    def title(self) -> str:
        return f"{self.tool} {json.dumps(self.arguments, ensure_ascii=False)[:_MAX_LINE_CHARS]}"

    def lines(self) -> list[str]:
        call = f"{self.tool} {json.dumps(self.arguments)}"
        return [call, *(["(error)"] if self.is_error else []), *self.text.split("\n")]


class Prompt(BaseModel):
    """A request to the model, less the messages that it shares with the one before."""

    repeated_messages: int
    messages: list[Json]
    tools: list[str]
    temperature: float | None
    max_tokens: int | None

    def lines(self) -> list[str]:
        texts = (f"{each.get('role')}: {each.get('content')}" for each in self.messages)
        return [self.model_dump_json(exclude={"messages"}), *"\n".join(texts).split("\n")]


class Exchange(BaseModel):
    kind: Literal["model"] = "model"
    prompt: Prompt
    answer: Answer


class Timeout(BaseModel):
    """A policy's time ran out here. A replay is much faster, and has to be told."""

    kind: Literal["timeout"] = "timeout"


Step = Observation | Exchange | Timeout
_AnyStep = RootModel[Annotated[Step, Field(discriminator="kind")]]
_Expected = TypeVar("_Expected", Observation, Exchange)


class Recorder:
    """Writes each step as it happens, so that a run that fails keeps what it paid for."""

    def __init__(self, path: Path | None, header: Header) -> None:
        self._path = path
        self._write(header, "w")

    def add(self, step: Step) -> None:
        self._write(step, "a")

    def _write(self, record: BaseModel, mode: str) -> None:
        if self._path is None:
            return
        try:
            with self._path.open(mode, encoding="utf-8", newline="\n") as file:
                file.write(without_secrets(json.dumps(record.model_dump())) + "\n")
        except OSError as error:
            raise NibError(f"Cannot write {self._path}: {error.strerror}.") from None


def read_recording(path: Path) -> tuple[Header, list[Step]]:
    records = read_records(path)
    if not records or records[0].fields.get("format") != FORMAT:
        raise NibError(f"{path} is not a recording. Pass one that an earlier run wrote.")
    if (version := records[0].fields.get("format_version")) != FORMAT_VERSION:
        raise NibError(f"{path} has format version {version!r}. Replay it with a newer mcp-nib.")
    return records[0].parse(Header), [record.parse(_AnyStep).root for record in records[1:]]


class Replay:
    """Stands in for the model for as long as the run sees what the recorded one saw.

    The recorded answers say nothing of what a model would do after a difference, so the run
    ends there unless it is told to keep going.
    """

    def __init__(self, path: Path, policy: str, trace: Trace, *, keep_going: bool) -> None:
        header, self._steps = read_recording(path)
        if header.policy != policy:
            raise NibError(f"{path} records the policy {header.policy}; replay it with that.")
        self.name = header.model
        self._trace = trace
        self._keep_going = keep_going
        self._done = 0

    def check(self, seen: Observation) -> None:
        recorded = self._next(Observation, f"calls {seen.title}")
        if diff := _diff(recorded.lines(), seen.lines()):
            self._differs(f"the observation of {seen.title}", diff)

    def answer(self, prompt: Prompt) -> Answer:
        recorded = self._next(Exchange, "asks the model")
        if prompt.temperature is None:  # Left to the model: whatever was recorded is as good.
            prompt = prompt.model_copy(update={"temperature": recorded.prompt.temperature})
        # Once an observation has differed, the prompts that quote it can only repeat the news.
        in_step = _DIFFERS not in self._trace.flags
        if in_step and (diff := _diff(recorded.prompt.lines(), prompt.lines())):
            self._differs("the prompt", diff)
        return recorded.answer

    def timed_out(self) -> bool:
        timed_out = self._steps[self._done : self._done + 1] == [Timeout()]
        self._done += timed_out
        return timed_out

    def finish(self) -> None:
        if left := len(self._steps) - self._done:
            self._stop(f"the run ends here, but the recording has {left} more")

    def _next(self, kind: type[_Expected], action: str) -> _Expected:
        step = self._steps[self._done] if self._done < len(self._steps) else None
        self._done += 1
        if not isinstance(step, kind):
            recorded = f"has a {step.kind} step" if step else "has ended"
            self._stop(f"the run {action}, but the recording {recorded}")
        return step

    def _stop(self, problem: str) -> NoReturn:
        self._report(problem, [])
        raise NibError(f"Step {self._done} of the replay: {problem}.")

    def _differs(self, what: str, diff: list[str]) -> None:
        self._report(f"{what} differs", diff)
        if not self._keep_going:
            advice = "--option keep_going=true shows the later differences too"
            raise NibError(f"Step {self._done} of the replay: {what} differs. {advice}.")

    def _report(self, problem: str, diff: list[str]) -> None:
        self._trace.flag(_DIFFERS)
        text = "\n".join([f"Step {self._done} of the replay: {problem}.", *diff])
        self._trace.event("replay_difference", text=text)


def _diff(recorded: list[str], seen: list[str]) -> list[str]:
    if recorded == seen:
        return []
    seen = without_secrets("\n".join(seen)).split("\n")
    diff = difflib.unified_diff(recorded, seen, "recorded", "replayed", n=2, lineterm="")
    return [line[:_MAX_LINE_CHARS] for line in islice(diff, _MAX_DIFF_LINES)]
