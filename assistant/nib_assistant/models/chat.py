"""Requests and answers of the chat completions API, the form in which every model is asked."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from operator import not_
from typing import Any, Protocol

from pydantic import BaseModel, ConfigDict, Field, field_validator

from nib_indexer import NibError

Json = dict[str, Any]

_CHARS_PER_TOKEN = 4


class ModelTimeoutError(NibError):
    def __init__(self, who: str) -> None:
        super().__init__(f"{who} did not answer in time. Allow more with --option timeout=SECONDS.")


@dataclass(frozen=True)
class Request:
    messages: Sequence[Json]
    temperature: float | None = None
    max_tokens: int | None = None
    tools: Sequence[Json] = ()
    may_call: bool = True
    """If false, the tools only explain the calls earlier in the conversation."""

    def call_id(self, number: int) -> str:
        """Name a call in the answer, for a model that does not."""
        return f"call_{len(self.messages)}_{number}"


class Function(BaseModel):
    name: str
    arguments: str = ""

    @field_validator("arguments", mode="before")
    @classmethod
    def _as_json_text(cls, value: object) -> object:
        """Some servers send the object itself, or null."""
        return value if isinstance(value, str) else json.dumps(value or {})


class ToolCall(BaseModel):
    # Some servers sign a call in a field of their own, and want it sent back.
    model_config = ConfigDict(extra="allow")

    id: str | None = None
    type: str = "function"
    function: Function


class Answer(BaseModel):
    """One reply of the model."""

    text: str = ""
    calls: list[ToolCall] = []
    input_tokens: int | None = None
    output_tokens: int | None = None
    is_cut: bool = Field(default=False, exclude_if=not_)
    """Whether the reply ended at the limit on its length, and not where the model meant it to."""
    reasoning: Json = Field(default={}, exclude_if=not_)
    """The fields in which a provider keeps the model's thinking, which it wants sent back."""

    def calls_tool(self, name: str) -> bool:
        return any(call.function.name == name for call in self.calls)

    def as_message(self) -> Json:
        calls = {"tool_calls": [call.model_dump() for call in self.calls]} if self.calls else {}
        return {"role": "assistant", "content": self.text, **calls, **self.reasoning}


class Model(Protocol):
    name: str

    def complete(self, request: Request) -> Answer: ...

    def close(self) -> None: ...


def estimated_tokens(text: str) -> int:
    """Budgets must not depend on a tokenizer, as the endpoint may serve any model."""
    return len(text) // _CHARS_PER_TOKEN
