"""One run's model and tools. Every call passes here, to be counted, logged and remembered."""

from __future__ import annotations

import json
import time
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from nib_assistant.codebase import Codebase
from nib_assistant.conversation import Conversation, Reply
from nib_assistant.debug import suite_tools
from nib_assistant.debug.events import Kind, RunLog
from nib_assistant.debug.handoff import Handoff
from nib_assistant.debug.response import Usage
from nib_assistant.debug.roles import Role
from nib_assistant.debug.settings import Calls, Settings
from nib_assistant.debug.suite import Suite
from nib_assistant.evidence import Evidence
from nib_assistant.models.chat import Answer, Json, Model, ModelTimeoutError, Request
from nib_indexer import NibError
from nib_providers.core.result import Result


class _Turn(NamedTuple):
    role: str
    last_tool_call: int
    """The count of the whole run's tool calls at which this role has had its share."""


@dataclass
class Investigation:
    model: Model
    codebase: Codebase
    suite: Suite | None
    settings: Settings
    log: RunLog
    handoff: Handoff
    evidence: Evidence
    usage: Usage = field(default_factory=Usage)
    _turn: _Turn = field(default=_Turn("", 0), init=False)

    @property
    def left(self) -> Calls:
        budget = self.settings.budget
        return Calls(budget.model - self.usage.model_calls, budget.tool - self.usage.tool_calls)

    @property
    def may_call_tools(self) -> bool:
        return self.usage.tool_calls < self._turn.last_tool_call

    def begin(self, role: Role, reason: str, share: Calls) -> Conversation:
        """Give a role its turn, in a new conversation that starts from the hand-off."""
        self._turn = _Turn(role.name, self.usage.tool_calls + share.tool)
        self.log.add(Kind.ROUTE, role=role.name, reason=reason)
        offered = [*self.codebase.schemas(), *(suite_tools.schemas() if self.suite else ())]
        tools = [tool for tool in offered if tool["function"]["name"] in role.tools]
        limits = f"You have at most {share.model} replies and {share.tool} tool calls."
        task = f"{self.handoff.briefing()}\n\n# Your turn\n\nWhy: {reason}. {limits}"
        temperature = self.settings.options.temperature
        conversation = Conversation(self, tools, temperature, on_mistake=self._log_mistake)
        return conversation.start(role.instructions, task)

    def complete(self, request: Request) -> Answer:
        self.usage.model_calls += 1
        started, role = time.monotonic(), self._turn.role
        try:
            answer = self.model.complete(
                replace(request, max_tokens=self.settings.options.max_tokens)
            )
        except NibError as error:
            outcome = "timeout" if isinstance(error, ModelTimeoutError) else "error"
            self.log.add(Kind.MODEL, since=started, role=role, outcome=outcome)
            raise
        self.usage.input_tokens = _sum(self.usage.input_tokens, answer.input_tokens)
        self.usage.output_tokens = _sum(self.usage.output_tokens, answer.output_tokens)
        tokens = answer.model_dump(include={"input_tokens", "output_tokens"})
        outcome = "cut" if answer.is_cut else "ok"
        self.log.add(Kind.MODEL, since=started, role=role, outcome=outcome, **tokens)
        return answer

    def call(self, tool: str, arguments: Json) -> Reply:
        if not self.may_call_tools:
            self.log.add(Kind.TOOL, role=self._turn.role, tool=tool, outcome="over_budget")
            return Reply("Your tool calls are used up, so this one was not run.", is_error=True)
        self.usage.tool_calls += 1
        started, title = time.monotonic(), f"{tool} {json.dumps(arguments)[:200]}"
        if self.suite and tool in suite_tools.TOOLS:
            reply, outcome = suite_tools.call(self.suite, tool, arguments), "ok"
            if not reply.is_error:
                self.handoff.add_log(title, reply.text)
        else:
            reply = self.codebase.call(tool, arguments)
            outcome = "ok" if Result.read(reply.text).hits else "empty"
            if not reply.is_error:
                self.evidence.add(reply.text)
                self.handoff.add_reply(title, reply.text)
        self.log.add(
            Kind.TOOL,
            since=started,
            role=self._turn.role,
            tool=tool,
            outcome="error" if reply.is_error else outcome,
            chars=len(reply.text),
        )
        return reply

    def _log_mistake(self) -> None:
        self.log.add(Kind.TOOL, role=self._turn.role, outcome="error", reason="a malformed call")


def _sum(total: int | None, count: int | None) -> int | None:
    return None if total is None or count is None else total + count
