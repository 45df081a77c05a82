"""The models that can be asked, behind one interface."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat

from nib_assistant.models.chat import Model

ProviderName = Literal["openai", "anthropic", "codex", "claude-code"]


class ModelOptions(BaseModel):
    """The `--option` keys of every command that asks a model."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    provider: ProviderName = "openai"
    timeout: PositiveFloat = 600
    retries: NonNegativeInt = 2
    temperature: float | None = Field(default=None, ge=0, le=2)


def open_model(name: str | None, base_url: str | None, options: ModelOptions) -> Model:
    """Connect to a model. The SDKs are slow to import, so only the chosen one is."""
    match options.provider:
        case "openai":
            from nib_assistant.models.endpoint import Endpoint

            return Endpoint(name, base_url, timeout=options.timeout, retries=options.retries)
        case "anthropic":
            from nib_assistant.models.messages_api import MessagesApi

            return MessagesApi(name, base_url, timeout=options.timeout, retries=options.retries)
        case "codex" | "claude-code":
            from nib_assistant.models.commands import ClaudeCode, Codex

            command = Codex if options.provider == "codex" else ClaudeCode
            return command(name, base_url, timeout=options.timeout)
