"""The model client, for any OpenAI-compatible endpoint. OpenAI's SDK does the retries."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from nib_assistant.models.chat import Answer, Json, Request, ToolCall
from nib_assistant.redaction import without_secrets
from nib_indexer import NibError

if TYPE_CHECKING:
    from openai import APIError

KEY_VARIABLE = "OPENAI_API_KEY"
URL_VARIABLE = "OPENAI_BASE_URL"

_NO_KEY = "none"  # The SDK insists on a key; local servers ignore it.
_CONNECT_SECONDS = 5
_MAX_ERROR_CHARS = 300
_REASONING_FIELDS = {"reasoning_content", "reasoning_details"}
_ADVICE = {
    401: f"Set {KEY_VARIABLE} to a key that it accepts.",
    403: f"Set {KEY_VARIABLE} to a key that may use this model.",
    404: "Check --model, and that --base-url ends in the API's root, often /v1.",
    429: "Wait, or allow more retries with --option retries=N.",
}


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
    """A live model. There is no default address: source code goes only where it is sent."""

    def __init__(
        self, model: str | None, base_url: str | None, *, timeout: float, retries: int
    ) -> None:
        base_url = base_url or os.environ.get(URL_VARIABLE)
        if not model or not base_url:
            raise NibError(f"Pass --model and --base-url (or set {URL_VARIABLE}), or --replay.")
        self.name = model
        self._host = _host_of(base_url)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise NibError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        self._length_field = "max_tokens"

        import openai  # slow to import, and a replay does without it

        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=self._key or _NO_KEY,
            timeout=openai.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            max_retries=retries,
        )

    def complete(self, request: Request) -> Answer:
        from openai import APIError

        try:
            body = self._client.post("/chat/completions", body=self._body(request), cast_to=str)
        except APIError as error:
            # OpenAI's newer models refuse the field that most other servers still need.
            if error.param == self._length_field == "max_tokens":
                self._length_field = "max_completion_tokens"
                return self.complete(request)
            raise NibError(self._explain(error)) from None
        try:
            return _answer(_Completion.model_validate_json(without_secrets(body)), request)
        except ValidationError:
            problem = f"{self._host} sent no chat completion: {self._quote(body)}"
            raise NibError(f"{problem}. Check --base-url.") from None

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

    def _explain(self, error: APIError) -> str:
        from openai import APIStatusError, APITimeoutError

        if isinstance(error, APITimeoutError):
            return f"{self._host} did not answer in time. Allow more with --option timeout=SECONDS."
        if not isinstance(error, APIStatusError):
            cause = self._quote(error.__cause__)
            return f"Cannot reach {self._host}: {cause}. Check --base-url and that it is running."
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        advice = _ADVICE.get(error.status_code, "Check --model and the endpoint's own log.")
        return f"{self._host} answered {error.status_code}: {self._quote(said)}. {advice}"

    def _quote(self, said: Any) -> str:
        """An endpoint may repeat the key that it refuses."""
        text = without_secrets(str(said))
        if self._key:
            text = text.replace(self._key, f"[{KEY_VARIABLE}]")
        return " ".join(text.split())[:_MAX_ERROR_CHARS].rstrip(".")


def _host_of(base_url: str) -> str:
    """The part of an address that is safe to print: it holds no password and no query."""
    try:
        parts = urlsplit(base_url)
        if parts.scheme in ("http", "https") and parts.hostname and base_url.isprintable():
            return f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
    except ValueError:
        pass
    raise NibError("--base-url must be an http:// or https:// address, such as https://HOST/v1.")


def _answer(completion: _Completion, request: Request) -> Answer:
    choice, usage = completion.choices[0], completion.usage or _Usage()
    message = choice.message
    parts = message.content if isinstance(message.content, list) else [{"text": message.content}]
    calls = message.tool_calls or []
    for number, call in enumerate(calls):
        call.id = call.id or f"call_{len(request.messages)}_{number}"
    return Answer(
        text="".join(str(part.get("text") or "") for part in parts),
        calls=calls,
        input_tokens=usage.prompt_tokens,
        output_tokens=usage.completion_tokens,
        is_cut=choice.finish_reason == "length",
        reasoning=message.model_dump(include=_REASONING_FIELDS, exclude_none=True),
    )
