"""Edits to JSON, with or without comments, that leave every other character where it was."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from nib_indexer import parse_jsonc

Keys = tuple[str | int, ...]

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}]+")


@dataclass
class _Node:
    start: int
    """Where its key starts, if it has one."""
    value_start: int
    end: int
    children: dict[str | int, _Node] = field(default_factory=dict)


def parse(text: str) -> Any:
    """Return the value; a text with none counts as an empty object. Raises `ValueError`."""
    return {} if is_blank(text) else parse_jsonc(text, unique_keys=True)


def is_blank(text: str) -> bool:
    """Whether there is no value, only comments at most."""
    return not _without_comments(text).strip()


def put(text: str, keys: Keys, value: Any) -> str:
    """Set a value whose parent exists. The index after an array's last appends to it."""
    if is_blank(text):
        text += "{}\n" if not text or text.endswith("\n") else "\n{}\n"
    parent = _find(text, keys[:-1])
    old = parent.children.get(keys[-1])
    if old is None:
        return _append(text, parent, keys[-1], value)
    rendered = json.dumps(value, ensure_ascii=False)
    return text[: old.value_start] + rendered + text[old.end :]


def remove(text: str, keys: Keys) -> str:
    """Remove a value with its key and one comma. This undoes `put`."""
    if not keys:
        root = _find(text, ())
        return text[: root.start] + text[root.end :].removeprefix("\n")
    parent = _find(text, keys[:-1])
    node = parent.children[keys[-1]]
    code = _without_comments(text)
    start = _start_with_spacing(text, node)
    before, after = text[:start], text[node.end :]
    if code[node.end :].lstrip().startswith(","):
        comma = code.index(",", node.end)
        after = text[node.end : comma] + text[comma + 1 :]
    elif len(parent.children) > 1:
        comma = code.rindex(",", 0, node.start)
        before = text[:comma] + text[comma + 1 : start]
    elif start == parent.value_start + 1 and after.lstrip()[0] in "]}":
        after = after.lstrip()
    return before + after


def _start_with_spacing(text: str, node: _Node) -> int:
    """The space before a member goes with it, but not a line break that ends a comment in use."""
    start = len(text[: node.start].rstrip(" \t"))
    ends_its_line = re.match(r"[ \t,]*\n", text[node.end :])
    return start - 1 if ends_its_line and text[start - 1] == "\n" else start


def _append(text: str, parent: _Node, key: str | int, value: Any) -> str:
    close = parent.end - 1
    at = len(text[:close].rstrip())
    last = max(parent.children.values(), key=lambda child: child.end, default=None)
    label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    if last and "\n" not in text[parent.value_start : close]:
        member = f" {label}{json.dumps(value, ensure_ascii=False)}"
    else:
        step = _indent_step(text)
        outer = _indent_at(text, parent.start)
        inner = (last and _indent_at(text, last.start)) or outer + step
        lines = f"\n{label}{json.dumps(value, ensure_ascii=False, indent=step)}"
        member = lines.replace("\n", f"\n{inner}")
        if not last and "\n" not in text[at:close]:
            return f"{text[:at]}{member}\n{outer}{text[close:]}"
    if not last:
        return text[:at] + member + text[at:]
    if "," in _without_comments(text)[last.end : close]:
        return f"{text[:at]}{member},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{member}{text[at:]}"


def _find(text: str, keys: Keys) -> _Node:
    tokens = list(_TOKEN.finditer(_without_comments(text)))[::-1]
    node = _read(tokens)
    for key in keys:
        node = node.children[key]
    return node


def _read(tokens: list[re.Match[str]]) -> _Node:
    """Take one value off a reversed list of tokens, which `parse` has found to be sound."""
    first = tokens.pop()
    node = _Node(first.start(), first.start(), first.end())
    if first[0] not in ("{", "["):
        return node
    while tokens[-1][0] not in ("}", "]"):
        start = tokens[-1].start()
        key = json.loads(tokens.pop()[0]) if first[0] == "{" else len(node.children)
        node.children[key] = _read(tokens)
        node.children[key].start = start
    node.end = tokens.pop().end()
    return node


def _without_comments(text: str) -> str:
    """Turn comments into spaces, so that positions stay true."""
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or re.sub(r"\S", " ", match[0]), text)


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip())]


def _indent_step(text: str) -> str:
    first = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return first[1] if first else "  "
