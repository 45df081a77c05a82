"""A server as the benchmark sees it: its commands, and which tool answers each question."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from nib_assistant.validation import describe_invalid
from nib_indexer.base.errors import NibError

FORMAT = 1
OURS = "mcp-nib"
SHIPPED = Path(__file__).parent / "servers"

Question = Literal[
    "find_symbol",
    "read_code",
    "outline",
    "definition",
    "references",
    "next_page",
    "callers",
    "search_text",
    "explore_phrase",
    "explore_issue",
]
Values = Mapping[str, str | int]

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class ToolCall(BaseModel, extra="forbid"):
    tool: str
    arguments: dict[str, Any] = {}


class Server(BaseModel, extra="forbid"):
    format: int = FORMAT
    name: str
    serve: list[str] = Field(min_length=1)
    index: list[str] = []
    """Builds the index. Without it, the first start counts as the cold index."""
    unfinished: str | None = None
    """Set for a server that answers before its index is built: what marks a partial reply."""
    env: dict[str, str] = {}
    files: dict[str, str] = {}
    """Settings to write under the server's scratch home before it first runs."""
    calls: dict[Question, ToolCall] = Field(min_length=1)


def load_server(name_or_path: str) -> Server:
    """Read a mapping file, or one of those that ship with mcp-nib by its name."""
    shipped = {path.stem: path for path in SHIPPED.glob("*.toml")}
    path = shipped.get(name_or_path, Path(name_or_path))
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        choices = ", ".join(sorted(shipped.keys() - {OURS}))
        raise NibError(
            f"Cannot read {path}: {error.strerror}. Pass a mapping file, or one of: {choices}."
        ) from None
    except ValueError as error:
        raise NibError(f"{path} is not TOML in UTF-8: {error}.") from None
    if str(fields.get("format", FORMAT)) != str(FORMAT):
        raise NibError(f"{path} has format {fields['format']}, not {FORMAT}. Upgrade mcp-nib.")
    try:
        return Server.model_validate(fields)
    except ValidationError as error:
        raise NibError(f"{path}: {describe_invalid(error)}. See docs/performance.md.") from None


def fill(template: Any, values: Values) -> Any:
    """Replace each `{name}` that has a value. One that stands alone keeps its value's type."""
    if isinstance(template, dict):
        return {key: fill(each, values) for key, each in template.items()}
    if isinstance(template, list):
        return [fill(each, values) for each in template]
    if not isinstance(template, str):
        return template
    if whole := _PLACEHOLDER.fullmatch(template):
        return values.get(whole[1], template)
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), template)
