"""The streaming model APIs, as far as the real clients need them."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from nib_harness.scripted.script import ToolCall, Turn

Json = dict[str, Any]


@dataclass(frozen=True)
class Api:
    name: str
    tool_results: Callable[[Json], list[str]]
    events: Callable[[Turn, Json, str], Iterator[Json]]
    """Streams a turn, given the request and an id that no other reply has."""


def _text_of(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if "text" in part)


def _messages_results(request: Json) -> list[str]:
    return [
        _text_of(block.get("content", ""))
        for message in request["messages"]
        if isinstance(message["content"], list)
        for block in message["content"]
        if block["type"] == "tool_result"
    ]


def _messages_events(turn: Turn, request: Json, reply_id: str) -> Iterator[Json]:
    usage = {
        "input_tokens": turn.usage.input,
        "cache_read_input_tokens": turn.usage.cached,
        "cache_creation_input_tokens": 0,
        "output_tokens": 0,
    }
    message = {"id": f"msg_{reply_id}", "type": "message", "role": "assistant", "content": []}
    yield {
        "type": "message_start",
        "message": message | {"model": request["model"], "stop_reason": None, "usage": usage},
    }
    for index, (start, delta) in enumerate(_messages_blocks(turn, reply_id)):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if turn.calls else "end_turn", "stop_sequence": None},
        "usage": {"output_tokens": turn.usage.output},
    }
    yield {"type": "message_stop"}


def _messages_blocks(turn: Turn, reply_id: str) -> Iterator[tuple[Json, Json]]:
    if turn.text:
        yield {"type": "text", "text": ""}, {"type": "text_delta", "text": turn.text}
    for number, call in enumerate(turn.calls):
        start = {"type": "tool_use", "id": f"toolu_{reply_id}_{number}", "name": call.name}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        yield start | {"input": {}}, delta


def _responses_results(request: Json) -> list[str]:
    return [
        _text_of(item["output"])
        for item in request["input"]
        if item.get("type") == "function_call_output"
    ]


def _responses_events(turn: Turn, _: Json, reply_id: str) -> Iterator[Json]:
    response = {"id": f"resp_{reply_id}"}
    yield {"type": "response.created", "response": response}
    if turn.text:
        content = [{"type": "output_text", "text": turn.text}]
        item = {"type": "message", "id": f"msg_{reply_id}", "role": "assistant", "content": content}
        yield {"type": "response.output_item.done", "item": item}
    for number, call in enumerate(turn.calls):
        item = _function_call(call, f"call_{reply_id}_{number}")
        yield {"type": "response.output_item.done", "item": item}
    prompt = turn.usage.input + turn.usage.cached
    usage = {
        "input_tokens": prompt,
        "input_tokens_details": {"cached_tokens": turn.usage.cached},
        "output_tokens": turn.usage.output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": prompt + turn.usage.output,
    }
    yield {"type": "response.completed", "response": response | {"usage": usage}}


def _function_call(call: ToolCall, call_id: str) -> Json:
    namespace, _, name = call.name.rpartition("__")
    item = {"type": "function_call", "call_id": call_id, "name": name}
    item["arguments"] = json.dumps(call.arguments)
    return item | {"namespace": namespace} if namespace else item


def _gemini_results(request: Json) -> list[str]:
    parts = (part for content in request["contents"] for part in content["parts"])
    replies = (part["functionResponse"]["response"] for part in parts if "functionResponse" in part)
    return [str(reply.get("output", reply)) for reply in replies]


def _gemini_events(turn: Turn, *_: object) -> Iterator[Json]:
    calls = [{"functionCall": {"name": call.name, "args": call.arguments}} for call in turn.calls]
    parts = [{"text": turn.text}, *calls] if turn.text else calls
    prompt = turn.usage.input + turn.usage.cached
    usage = {
        "promptTokenCount": prompt,
        "cachedContentTokenCount": turn.usage.cached,
        "candidatesTokenCount": turn.usage.output,
        "totalTokenCount": prompt + turn.usage.output,
    }
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    yield {"candidates": [candidate], "usageMetadata": usage}


# By the end of the request's path.
APIS = {
    "/v1/messages": Api("messages", _messages_results, _messages_events),
    "/v1/responses": Api("responses", _responses_results, _responses_events),
    ":streamGenerateContent": Api("gemini", _gemini_results, _gemini_events),
}
