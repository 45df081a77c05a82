"""One case's run. Every tool call and model call passes here, to be logged and recorded."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from nib_assistant.models.chat import Answer, Json, Model, Request
from nib_harness.policies.recording import Exchange, Observation, Prompt, Recorder, Replay, Timeout
from nib_harness.results import Trace
from nib_harness.results.flags import CUT_FOR_LENGTH
from nib_harness.surfaces import Reply, Surface
from nib_indexer.base.errors import NibError
from nib_indexer.workspace.repository import Repository


@dataclass
class Episode:
    surface: Surface
    repository: Repository
    """For reading the model's answer. What the model sees comes from the surface alone."""
    model: Model | Replay
    recorder: Recorder
    trace: Trace
    temperature: float | None = None
    """Replaces the policy's own, if set."""
    max_tokens: int | None = None
    """For the requests on which the policy sets no limit."""
    _last_messages: Sequence[Json] = field(default=(), init=False)

    def schemas(self, *names: str) -> list[Json]:
        """Describe the named tools of the surface, or all of them."""
        # MCP reorders keys, and the model must read the same text on every surface.
        schemas = json.loads(json.dumps(self.surface.schemas(), sort_keys=True))
        return [each for each in schemas if not names or each["function"]["name"] in names]

    def call(self, tool: str, arguments: Json) -> Reply:
        started = time.monotonic()
        reply = self.surface.call(tool, arguments)
        seconds = time.monotonic() - started
        self.trace.tool_call(tool, seconds, len(reply.text), failed=reply.is_error)
        seen = Observation(tool=tool, arguments=arguments, **reply._asdict())
        self.trace.say("call", seen.title)
        self.trace.say("result", reply.text)
        self.recorder.add(seen)
        if isinstance(self.model, Replay):
            self.model.check(seen)
        return reply

    def read(self, tool: str, **arguments: Any) -> str:
        """Make a call of the policy's own, which it cannot go on without."""
        reply = self.call(tool, arguments)
        if reply.is_error:
            raise NibError(f"{tool} failed on the {self.surface.name} surface: {reply.text}")
        return reply.text

    def read_json(self, tool: str, **arguments: Any) -> Any:
        """The value on a reply's first line. Notes on the state of the index may follow it."""
        return json.loads(self.read(tool, **arguments).partition("\n")[0])

    def ask(self, prompt: str, *, temperature: float = 0, max_tokens: int | None = None) -> str:
        """Put one question, without tools or history."""
        messages = [{"role": "user", "content": prompt}]
        return self.complete(Request(messages, temperature, max_tokens)).text

    def complete(self, request: Request) -> Answer:
        if self.temperature is not None:
            request = replace(request, temperature=self.temperature)
        prompt = self._prompt(request)
        started = time.monotonic()
        if isinstance(self.model, Replay):
            answer = self.model.answer(prompt)
        else:
            try:
                limit = request.max_tokens or self.max_tokens
                answer = self.model.complete(replace(request, max_tokens=limit))
            except NibError:
                seconds = round(time.monotonic() - started, 4)
                self.trace.event("model", seconds=seconds, outcome="error")
                raise
        self.trace.model_call(time.monotonic() - started, answer.input_tokens, answer.output_tokens)
        if answer.is_cut:
            self.trace.flag(CUT_FOR_LENGTH)
        if answer.text:
            self.trace.say("assistant", answer.text)
        self.recorder.add(Exchange(prompt=prompt, answer=answer))
        return answer

    def is_past(self, deadline: float) -> bool:
        """Whether the monotonic clock is past `deadline`, or was at this point of the recording."""
        if isinstance(self.model, Replay):
            past = self.model.timed_out()
        else:
            past = time.monotonic() > deadline
        if past:
            self.recorder.add(Timeout())
        return past

    def _prompt(self, request: Request) -> Prompt:
        pairs = zip(self._last_messages, request.messages, strict=False)
        repeated = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        self._last_messages = tuple(request.messages)
        messages = list(request.messages[repeated:])
        for message in messages:
            if message["role"] in ("system", "user"):
                self.trace.say(message["role"], message["content"])
        return Prompt(
            repeated_messages=repeated,
            messages=messages,
            tools=[tool["function"]["name"] for tool in request.tools if request.may_call],
            temperature=request.temperature,
            max_tokens=request.max_tokens,
        )
