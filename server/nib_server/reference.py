"""The tool reference, written from the tools' declarations."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from nib_providers.core.tool import Tool, ToolSet

PREFACE = """\
# Tool reference

Generated from the tools' declarations by `make docs`. A model reads the same descriptions.
`--tools SET,...` chooses the sets; `mcp-nib tools --format mcp` prints their schemas."""


def markdown(tool_sets: Iterable[ToolSet]) -> str:
    blocks = [PREFACE]
    for tool_set in tool_sets:
        blocks += [f"## Set `{tool_set.name}`", _escaped(tool_set.summary)]
        for tool in tool_set.tools:
            blocks += [f"### `{tool.name}`", _escaped(tool.description).replace("\n", "\n\n")]
            blocks.append("\n".join(_argument_table(tool)))
    return "\n\n".join(blocks)


def synopsis(tool: Tool) -> str:
    """Return the tool's arguments on one line, the optional ones in brackets."""
    required = tool.input_schema.get("required", ())
    names = tool.input_schema["properties"]
    return " ".join(name if name in required else f"[{name}]" for name in names)


def _argument_table(tool: Tool) -> Iterator[str]:
    schema = tool.input_schema
    if not schema["properties"]:
        yield "No arguments."
        return
    yield "| Argument | Type | Default | Meaning |"
    yield "|---|---|---|---|"
    for name, field in schema["properties"].items():
        default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
        if name in schema.get("required", ()):
            default = "required"
        meaning = _escaped(" ".join(field.get("description", "").split()))
        cells = (f"`{name}`", _type_of(field), default, meaning)
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _type_of(field: dict[str, Any]) -> str:
    if "enum" in field:
        return ", ".join(f"`{choice}`" for choice in field["enum"])
    if "anyOf" in field:
        return " or ".join(map(_type_of, field["anyOf"]))
    kind: str = field.get("type", "any")
    if kind == "array" and field.get("items"):
        return f"list of {_type_of(field['items'])}"
    if "minimum" in field and "maximum" in field:
        return f"{kind}, {field['minimum']} to {field['maximum']}"
    return f"{kind}, from {field['minimum']}" if "minimum" in field else kind


def _escaped(text: str) -> str:
    """Keep Markdown from reading `<name>`, `*.py` or `__init__` as markup, outside code spans."""
    return re.sub(r"(`[^`]*`)|([<*]|\b_)", lambda match: match[1] or "\\" + match[2], text)
