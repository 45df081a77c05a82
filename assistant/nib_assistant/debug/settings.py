"""What the user decides about a run."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import PositiveInt

from nib_assistant.debug.suite import Testing
from nib_assistant.models import ModelOptions

Workflow = Literal["roles", "single"]


class Calls(NamedTuple):
    model: int
    tool: int


DEFAULT_BUDGET = Calls(model=18, tool=18)


class Options(ModelOptions):
    max_tokens: PositiveInt | None = None
    lsp: Literal["auto", "off"] = "auto"


@dataclass(frozen=True)
class Settings:
    workflow: Workflow = "roles"
    budget: Calls = DEFAULT_BUDGET
    options: Options = field(default_factory=Options)
    testing: Testing | None = None
    """None unless the user has allowed tests to run."""
