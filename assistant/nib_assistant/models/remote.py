"""A model's server: its address, its key, and what to tell the user when it fails."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from nib_assistant.models.chat import ModelTimeoutError
from nib_assistant.redaction import without_secrets
from nib_indexer import NibError

Body = TypeVar("Body", bound=BaseModel)

CONNECT_SECONDS = 5
NO_KEY = "none"
"""The SDKs insist on a key; local servers ignore it."""

_MAX_ERROR_CHARS = 300
_ADVICE = {
    401: "Set {key} to a key that it accepts.",
    403: "Set {key} to a key that may use this model.",
    404: "Check --model, and that --base-url is the API's root.",
    429: "Wait, or allow more retries with --option retries=N.",
}


class Remote:
    def __init__(self, base_url: str, key_variable: str) -> None:
        self.host = host_of(base_url)
        self.key = os.environ.get(key_variable, "").strip()
        self._key_variable = key_variable
        if not (self.key.isascii() and self.key.isprintable()):
            raise NibError(f"{key_variable} holds a character that no key has. Set it again.")

    @contextmanager
    def explaining(self, sdk: ModuleType) -> Iterator[None]:
        """Turn an SDK's failures into advice. OpenAI's and Anthropic's name theirs alike."""
        try:
            yield
        except sdk.APITimeoutError:
            raise ModelTimeoutError(self.host) from None
        except sdk.APIStatusError as error:
            advice = _ADVICE.get(error.status_code, "Check --model and the endpoint's own log.")
            said = self._quote(_message_in(error.body))
            problem = f"{self.host} answered {error.status_code}: {said}"
            raise NibError(f"{problem}. {advice.format(key=self._key_variable)}") from None
        except sdk.APIError as error:
            problem = f"Cannot reach {self.host}: {self._quote(error.__cause__)}"
            raise NibError(f"{problem}. Check --base-url and that it is running.") from None

    def parse(self, body: str, shape: type[Body], what: str) -> Body:
        try:
            return shape.model_validate_json(without_secrets(body))
        except ValidationError:
            problem = f"{self.host} sent no {what}: {self._quote(body)}"
            raise NibError(f"{problem}. Check --base-url.") from None

    def _quote(self, said: object) -> str:
        """An endpoint may repeat the key that it refuses."""
        text = str(said)
        return quote(text.replace(self.key, f"[{self._key_variable}]") if self.key else text)


def quote(said: str) -> str:
    """Fit another program's complaint into a sentence of ours."""
    return " ".join(without_secrets(said).split())[:_MAX_ERROR_CHARS].rstrip(".")


def host_of(base_url: str) -> str:
    """The part of an address that is safe to print: it holds no password and no query."""
    try:
        parts = urlsplit(base_url)
        if parts.scheme in ("http", "https") and parts.hostname and base_url.isprintable():
            return f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
    except ValueError:
        pass
    raise NibError("--base-url must be an http:// or https:// address, such as https://HOST/v1.")


def _message_in(body: object) -> object:
    if not isinstance(body, dict):
        return body
    return _message_in(body["error"]) if "error" in body else body.get("message", body)
