"""Where a definition starts and ends: with its decorators and `export`, without later comments."""

from __future__ import annotations

import re
from collections import Counter

from tree_sitter import Node

from nib_indexer.extract.grammar import Captures
from nib_indexer.model.language import Language

Offsets = tuple[int, int, int, int]
"""`Symbol.start`, `head`, `body` and `end`."""
Lines = tuple[int, int, int]
"""`Symbol.start_line`, `line` and `end_line`."""


class Extents:
    def __init__(self, language: Language, data: bytes) -> None:
        self._data = data
        self._wrappers = language.wrappers
        self._comment = language.comment.encode()
        self._gap = re.compile(rb"(?:\s|%s.*)*+" % (re.escape(self._comment) or rb"(?!)"))
        self._decorator_before: dict[int, int] = {}
        self._code_after: dict[int, int] = {}
        self._children: dict[int, Counter[str]] = {}

    def add_decorator(self, node: Node) -> None:
        following = self._skip_gap(node.end_byte)
        self._decorator_before[following] = node.start_byte
        self._code_after[node.start_byte] = following

    def of(self, node: Node, captures: Captures) -> tuple[Offsets, Lines]:
        data = self._data
        whole = self._with_wrappers(node) if self._wrappers else node
        first, end = whole.byte_range
        start_line = line = whole.start_point[0] + 1
        end_line = whole.end_point[0] + 1
        if "last" in captures:  # The grammar has no one node for the whole.
            end, end_line = self._code_end(captures["last"][0])
        elif end_line > line:
            end, end_line = self._code_end(whole)
        start = head = first
        if first in self._decorator_before or first in self._code_after:
            while start in self._decorator_before:
                start = self._decorator_before[start]
            while head in self._code_after:
                head = self._code_after[head]
            start_line -= data.count(b"\n", start, first)
            line += data.count(b"\n", first, head)
        body = captures["body"][0] if "body" in captures else node.child_by_field_name("body")
        return (start, head, body.start_byte if body else end, end), (start_line, line, end_line)

    def _code_end(self, node: Node) -> tuple[int, int]:
        last = self._last_code(node)
        end, line = last.end_byte, last.end_point[0] + 1
        if not self._data[end - 1 : end].isspace():
            return end, line
        # Some nodes take in the blank lines after them.
        trimmed = node.start_byte + len(self._data[node.start_byte : end].rstrip())
        return trimmed, line - self._data.count(b"\n", trimmed, end)

    def _skip_gap(self, offset: int) -> int:
        gap = self._gap.match(self._data, offset)
        return gap.end() if gap else offset

    def _with_wrappers(self, node: Node) -> Node:
        while (parent := node.parent) and parent.type in self._wrappers:
            # Counted once, since a group may hold thousands of definitions.
            if (kinds := self._children.get(parent.id)) is None:
                kinds = self._children[parent.id] = Counter(c.type for c in parent.children)
            if "(" in kinds or kinds[node.type] > 1:
                break
            node = parent
        return node

    def _last_code(self, node: Node) -> Node:
        """An indented block keeps the comments that follow its last statement."""
        end = node.end_byte
        last_line = self._data[self._data.rfind(b"\n", 0, end) + 1 : end]
        if not (self._comment and last_line.lstrip().startswith(self._comment)):
            return node
        while code := [child for child in node.children if not child.is_extra]:
            if code[-1].type.endswith("content"):  # The line is inside a string.
                break
            node = code[-1]
        return node
