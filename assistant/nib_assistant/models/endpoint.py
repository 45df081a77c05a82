"""A model at any OpenAI-compatible endpoint. OpenAI's SDK does the retries."""

from __future__ import annotations

import os

from pydantic import BaseModel, Field

from nib_assistant.models.chat import Answer, Json, Request, ToolCall
from nib_assistant.models.remote import CONNECT_SECONDS, NO_KEY, Remote
from nib_indexer import NibError

KEY_VARIABLE = "OPENAI_API_KEY"
URL_VARIABLE = "OPENAI_BASE_URL"

_REASONING_FIELDS = {"reasoning_content", "reasoning_details"}


class _Message(BaseModel):
    content: str | list[Json] | None = None
    tool_calls: list[ToolCall] | None = None
    reasoning_content: str | None = None
    reasoning_details: list[Json] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Endpoint:
    """There is no default address: source code goes only where it is sent."""

    def __init__(
        self, model: str | None, base_url: str | None, *, timeout: float, retries: int
    ) -> None:
        base_url = base_url or os.environ.get(URL_VARIABLE)
        if not model or not base_url:
            raise NibError(
                f"Pass --model and --base-url (or set {URL_VARIABLE}), or choose another provider."
            )
        self.name = model
        self._remote = Remote(base_url, KEY_VARIABLE)
        self._length_field = "max_tokens"

        import openai  # slow to import, and a replay does without it

        self._sdk = openai
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=self._remote.key or NO_KEY,
            timeout=openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            max_retries=retries,
        )

    def complete(self, request: Request) -> Answer:
        with self._remote.explaining(self._sdk):
            try:
                body = self._client.post("/chat/completions", body=self._body(request), cast_to=str)
            except self._sdk.APIError as error:
                # OpenAI's newer models refuse the field that most other servers still need.
                if error.param == self._length_field == "max_tokens":
                    self._length_field = "max_completion_tokens"
                    return self.complete(request)
                raise
        return _answer(self._remote.parse(body, _Completion, "chat completion"), request)

    def close(self) -> None:
        self._client.close()

    def _body(self, request: Request) -> Json:
        body: Json = {"model": self.name, "messages": request.messages}
        if request.temperature is not None:
            body["temperature"] = request.temperature
        if request.max_tokens:
            body[self._length_field] = request.max_tokens
        if request.tools:
            body["tools"] = request.tools
            if not request.may_call:
                body["tool_choice"] = "none"
        return body


def _answer(completion: _Completion, request: Request) -> Answer:
    choice, usage = completion.choices[0], completion.usage or _Usage()
    message = choice.message
    parts = message.content if isinstance(message.content, list) else [{"text": message.content}]
    calls = message.tool_calls or []
    for number, call in enumerate(calls):
        call.id = call.id or request.call_id(number)
    return Answer(
        text="".join(str(part.get("text") or "") for part in parts),
        calls=calls,
        input_tokens=usage.prompt_tokens,
        output_tokens=usage.completion_tokens,
        is_cut=choice.finish_reason == "length",
        reasoning=message.model_dump(include=_REASONING_FIELDS, exclude_none=True),
    )
