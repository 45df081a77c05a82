"""The tool-calling loop that every agent here runs on."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from nib_assistant.models.chat import Answer, Function, Json, Request

_OUT_OF_ROUNDS = "No tool calls are left. Give your final answer now, in the format asked for."
_CUT_CALL = "Your reply was cut for length in this call, so it was not run."


class Reply(NamedTuple):
    """What a tool answered."""

    text: str
    is_error: bool = False


class Episode(Protocol):
    """The model and the tools of one run."""

    def complete(self, request: Request) -> Answer: ...

    def call(self, tool: str, arguments: Json) -> Reply: ...


def as_it_is(function: Function, reply: Reply) -> str:
    return reply.text


@dataclass
class Conversation:
    episode: Episode
    tools: Sequence[Json]
    temperature: float | None = 0
    observe: Callable[[Function, Reply], str] = as_it_is
    """Turns a tool's reply into what the model is shown."""
    own_tool: str | None = None
    """A tool that only signals to the policy, and is never sent to the surface."""
    on_mistake: Callable[[], None] | None = None
    """Hears of each call that is too malformed to be run."""
    messages: list[Json] = field(default_factory=list)

    def start(self, instructions: str, task: str) -> Conversation:
        self.messages = [{"role": "system", "content": instructions}]
        self.say(task)
        return self

    def say(self, text: str) -> None:
        self.messages.append({"role": "user", "content": text})

    def rounds(self, limit: int) -> Iterator[Answer]:
        """Yield each answer once its calls have run. The caller may speak up or stop in between."""
        for _ in range(limit):
            answer = self._reply(may_call=True)
            for call in answer.calls:
                is_whole = not (answer.is_cut and call is answer.calls[-1])
                reply = self._run(call.function) if is_whole else self._refuse(_CUT_CALL)
                shown = self.observe(call.function, reply)
                self.messages.append({"role": "tool", "tool_call_id": call.id, "content": shown})
            yield answer

    def conclude(self, limit: int) -> str:
        return self.last_word(limit).text

    def last_word(self, limit: int) -> Answer:
        """Return the first reply without a call; after `limit` rounds, demand one."""
        for answer in self.rounds(limit):
            if not answer.calls:
                return answer
        self.say(_OUT_OF_ROUNDS)
        answer = self._reply(may_call=False)
        if answer.calls:  # They are not run, and no provider takes a call without a result.
            self.messages[-1] = {"role": "assistant", "content": answer.text}
        return answer

    def _reply(self, *, may_call: bool) -> Answer:
        request = Request(self.messages, self.temperature, tools=self.tools, may_call=may_call)
        answer = self.episode.complete(request)
        self.messages.append(answer.as_message())
        return answer

    def _run(self, function: Function) -> Reply:
        offered = [tool["function"]["name"] for tool in self.tools]
        if function.name not in offered:
            return self._refuse(f"There is no tool {function.name!r}. Use: {', '.join(offered)}.")
        if function.name == self.own_tool:
            return Reply("")
        try:
            arguments = json.loads(function.arguments.strip() or "{}")
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            return self._refuse(f"The arguments of {function.name} must be one JSON object.")
        return self.episode.call(function.name, arguments)

    def _refuse(self, mistake: str) -> Reply:
        """A model's mistake is an observation, which it can learn from."""
        if self.on_mistake:
            self.on_mistake()
        return Reply(mistake, is_error=True)
