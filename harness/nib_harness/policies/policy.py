"""What a policy's module declares: its tools, its options and its procedure."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from pydantic import PositiveInt, ValidationError

from nib_assistant.models import ModelOptions
from nib_assistant.validation import describe_invalid
from nib_harness.localize.localizer import Prediction
from nib_harness.policies.episode import Episode
from nib_indexer.base.errors import NibError


class Options(ModelOptions):
    """The `--option` keys that every policy takes. A policy adds its budgets."""

    lsp: Literal["auto", "off"] = "auto"
    max_tokens: PositiveInt | None = None
    """The limit on a reply's length, where the policy sets none and the endpoint's is too low."""
    keep_going: bool = False
    """Whether a replay goes on past a difference, to show the later ones too."""


OwnOptions = TypeVar("OwnOptions", bound=Options)


@dataclass(frozen=True)
class Policy(Generic[OwnOptions]):
    run: Callable[[Episode, str, OwnOptions], Prediction]
    """Takes the issue's text to an answer."""
    options: type[OwnOptions]
    tools: str
    """The tool sets that its surface publishes."""
    has_upstream: bool = True

    def read_options(self, name: str, given: Mapping[str, str]) -> OwnOptions:
        try:
            return self.options.model_validate(given)
        except ValidationError as error:
            known = ", ".join(self.options.model_fields)
            problems = describe_invalid(error)
            raise NibError(f"Bad --option for {name}: {problems}. It takes: {known}.") from None
