"""A tool is one function. Its schema, validation and reference page come from its signature."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from nib_indexer import NibError
from nib_providers.core.result import Result

MAX_ARGUMENT_CHARS = 1_000_000

_REPO = inspect.Parameter(
    "repo",
    inspect.Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[str | None, Field(description="Another work tree or served repository")],
)


class ToolError(NibError):
    """A call that could not be answered. The message is meant for the model."""


@dataclass(frozen=True)
class Tool:
    """A function `(call, **arguments) -> Result` whose docstring describes it to the model.

    A contract's function returns the very text that the contract fixes.
    """

    function: Callable[..., Result | str]
    when_cut: str = "Ask for a smaller part"
    """How a caller gets the rest of a reply that was too long."""
    max_chars: int | None = None
    """The contract's own cap on a reply, if it has one."""
    refusal_prefix: str | None = None
    """Set if the contract reports failures as ordinary replies that start with this."""
    asks_servers: Literal["lookup", "list"] | None = None
    """If language servers settle what the index cannot: for one name, or for a list of hits."""
    takes_repo: bool = False
    """Whether it sees the whole workspace, and so has the argument `repo`. A contract does not."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        paragraphs = (inspect.getdoc(self.function) or "").split("\n\n")
        return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    @cached_property
    def signature(self) -> inspect.Signature:
        """The signature as callers see it, without the leading `call`."""
        hints = get_type_hints(self.function, include_extras=True)
        _, *parameters = inspect.signature(self.function).parameters.values()
        typed = [parameter.replace(annotation=hints[parameter.name]) for parameter in parameters]
        return inspect.Signature(
            [*typed, _REPO] if self.takes_repo else typed, return_annotation=str
        )

    @cached_property
    def _model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in self.signature.parameters.items()
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return create_model(self.name, __config__=config, **fields)

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        schema = self._model.model_json_schema()
        properties = {name: _flatten(field) for name, field in schema["properties"].items()}
        required = {"required": schema["required"]} if "required" in schema else {}
        return {
            "type": "object",
            "properties": properties,
            **required,
            "additionalProperties": False,
        }

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Return the arguments typed and with defaults, or raise a `ToolError` that explains."""
        if not isinstance(arguments, Mapping):
            raise ToolError(f"The arguments of {self.name} must be a JSON object. {self._usage}")
        if len(repr(arguments)) > MAX_ARGUMENT_CHARS:
            raise ToolError(f"The arguments exceed {MAX_ARGUMENT_CHARS:,} characters. Send less.")
        given = {name: self._as_meant(name, value) for name, value in arguments.items()}
        try:
            return dict(self._model.model_validate(given))
        except ValidationError as error:
            problems = "; ".join(_explain(problem) for problem in error.errors()[:5])
            raise ToolError(f"Bad arguments for {self.name}: {problems}. {self._usage}") from None

    def _as_meant(self, name: str, value: Any) -> Any:
        """Undo what clients do to values: lists and objects as JSON text, one item for a list."""
        expected = self.input_schema["properties"].get(name, {}).get("type")
        if expected == "integer" and isinstance(value, bool):
            raise ToolError(f"Bad arguments for {self.name}: {name} must be an integer.")
        if expected in ("array", "object") and isinstance(value, str):
            try:
                decoded = json.loads(value)
            except (ValueError, RecursionError):
                decoded = value
            value = decoded if decoded is None or isinstance(decoded, list | dict) else value
        if expected == "array" and isinstance(value, str | int):
            value = [value]
        if not _is_plain_text(value):
            raise ToolError(f"Bad arguments for {self.name}: {name} is not valid Unicode text.")
        return value

    @property
    def _usage(self) -> str:
        names = [
            name if parameter.default is parameter.empty else f"[{name}]"
            for name, parameter in self.signature.parameters.items()
        ]
        return f"It takes: {', '.join(names) or 'no arguments'}."


@dataclass(frozen=True)
class ToolSet:
    """Tools that are published together, under the name that `--tools` takes."""

    name: str
    summary: str
    tools: tuple[Tool, ...]
    instructions: str = ""
    """What the server tells a client about this set."""


def _flatten(field: dict[str, Any]) -> dict[str, Any]:
    """Drop titles and nullability, which several clients mishandle. Null is still accepted."""
    flat = {key: value for key, value in field.items() if key != "title" and value is not None}
    choices = [choice for choice in flat.get("anyOf", ()) if choice != {"type": "null"}]
    if len(choices) == 1:
        del flat["anyOf"]
        return choices[0] | flat  # type: ignore[no-any-return]
    return flat


def _is_plain_text(value: Any) -> bool:
    """JSON can carry lone surrogates, which neither a file nor the wire can."""
    try:
        json.dumps(value, ensure_ascii=False, default=str).encode()
    except (UnicodeEncodeError, RecursionError):
        return False
    return True


def _explain(problem: Mapping[str, Any]) -> str:
    where = ".".join(str(part) for part in problem["loc"])[:80]
    if problem["type"] == "extra_forbidden":
        return f"unknown argument {where!r}"
    if problem["type"] == "missing":
        return f"{where} is required"
    return f"{where}: {problem['msg']}"
