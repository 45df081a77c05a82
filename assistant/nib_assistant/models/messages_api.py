"""A model behind Anthropic's Messages API. Anthropic's SDK does the retries."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from itertools import groupby

import anthropic
from pydantic import BaseModel

from nib_assistant.models.chat import Answer, Function, Json, Request, ToolCall
from nib_assistant.models.remote import CONNECT_SECONDS, NO_KEY, Remote
from nib_indexer import NibError

KEY_VARIABLE = "ANTHROPIC_API_KEY"
URL_VARIABLE = "ANTHROPIC_BASE_URL"

_DEFAULT_URL = "https://api.anthropic.com"
_DEFAULT_MAX_TOKENS = 16_000  # The API demands a limit.
_CUT_REASONS = ("max_tokens", "model_context_window_exceeded")
_THINKING_TYPES = ("thinking", "redacted_thinking")
_SIGNED_BLOCKS = "signed_blocks"


class _Usage(BaseModel):
    input_tokens: int
    output_tokens: int
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None


class _Message(BaseModel):
    content: list[Json]
    stop_reason: str | None = None
    usage: _Usage


class MessagesApi:
    def __init__(
        self, model: str | None, base_url: str | None, *, timeout: float, retries: int
    ) -> None:
        if not model:
            raise NibError("Pass --model with the name of one of Anthropic's models.")
        base_url = base_url or os.environ.get(URL_VARIABLE)
        self.name = model
        self._remote = Remote(base_url or _DEFAULT_URL, KEY_VARIABLE)
        if not base_url and not self._remote.key:
            raise NibError(f"Set {KEY_VARIABLE}, or use a signed-in command: claude-code.")
        self._client = anthropic.Anthropic(
            base_url=base_url or _DEFAULT_URL,
            api_key=self._remote.key or NO_KEY,
            timeout=anthropic.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            max_retries=retries,
        )

    def complete(self, request: Request) -> Answer:
        with self._remote.explaining(anthropic):
            body = self._client.post("/v1/messages", body=self._body(request), cast_to=str)
        return _answer(self._remote.parse(body, _Message, "message"))

    def close(self) -> None:
        self._client.close()

    def _body(self, request: Request) -> Json:
        body: Json = {
            "model": self.name,
            "max_tokens": request.max_tokens or _DEFAULT_MAX_TOKENS,
            "messages": list(_turns(each for each in request.messages if each["role"] != "system")),
        }
        if system := [each["content"] for each in request.messages if each["role"] == "system"]:
            body["system"] = "\n\n".join(system)
        if request.temperature is not None:
            body["temperature"] = request.temperature
        if request.tools:
            body["tools"] = [_tool(**each["function"]) for each in request.tools]
            if not request.may_call:
                body["tool_choice"] = {"type": "none"}
        return body


def _tool(name: str, description: str, parameters: Json) -> Json:
    return {"name": name, "description": description, "input_schema": parameters}


def _turns(messages: Iterable[Json]) -> Iterator[Json]:
    """The results of an assistant's calls, and whatever is said after them, are one user turn."""
    for is_own, run in groupby(messages, key=lambda message: message["role"] == "assistant"):
        if blocks := [block for message in run for block in _blocks(message)]:
            yield {"role": "assistant" if is_own else "user", "content": blocks}


def _blocks(message: Json) -> Iterator[Json]:
    if _SIGNED_BLOCKS in message:
        yield from message[_SIGNED_BLOCKS]
    elif message["role"] == "tool":
        call_id = message["tool_call_id"]
        yield {"type": "tool_result", "tool_use_id": call_id, "content": message["content"]}
    else:
        if message["content"].strip():  # The API refuses a blank block.
            yield {"type": "text", "text": message["content"]}
        for call in message.get("tool_calls", ()):
            name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
            yield {"type": "tool_use", "id": call["id"], "name": name, "input": arguments}


def _answer(message: _Message) -> Answer:
    blocks, usage = message.content, message.usage
    cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
    has_thinking = any(block["type"] in _THINKING_TYPES for block in blocks)
    return Answer(
        text="".join(block["text"] for block in blocks if block["type"] == "text"),
        calls=[
            ToolCall(id=each["id"], function=Function(name=each["name"], arguments=each["input"]))
            for each in blocks
            if each["type"] == "tool_use"
        ],
        input_tokens=usage.input_tokens + cached,
        output_tokens=usage.output_tokens,
        is_cut=message.stop_reason in _CUT_REASONS,
        # Thinking is signed, and must come back unchanged and in its place among the blocks.
        reasoning={_SIGNED_BLOCKS: blocks} if has_thinking else {},
    )
