"""The text that an expression stands for, with marks for the parts that cannot be known."""

from __future__ import annotations

import re
from itertools import islice, product

from nib_indexer.frameworks.code import LISTS, STRINGS, SUMS, Code
from nib_indexer.frameworks.flow import Flow
from nib_indexer.frameworks.urls import unknown

_MAX_DEPTH = 12
_MAX_ALTERNATIVES = 64
_DELIMITER = re.compile(r"_(start|end|brace|quote)$|^format_specifier$")
_FRAGMENT = re.compile(r"(_content|_fragment|^escape_sequence)$")
_PLACEHOLDERS = ("interpolation", "template_substitution")
_FORMATTERS = ("Sprintf", "format", "formatted")
_SLOT = re.compile(r"%[sv]|(?<!\{)\{\d*\}(?!\})")


def texts(flow: Flow, code: Code, depth: int = _MAX_DEPTH) -> list[str]:
    """Return each value that it may have, or each item if it is a list."""
    code = code.bare
    if not depth:
        return [unknown(code.text)]
    if code.type in LISTS:
        return [text for item in code.positional for text in texts(flow, item, depth - 1)]
    if pieces := _pieces(flow, code, depth - 1):
        return list(map("".join, islice(product(*pieces), _MAX_ALTERNATIVES)))
    found = [text for each in flow.sources(code) for text in texts(flow, each, depth - 1)]
    # The name at hand says more than the expression at which the trail ends.
    named = (unknown(code.text) if re.fullmatch(r"\{\?[^{}]*\}", e) else e for e in found)
    return list(dict.fromkeys(named))[:_MAX_ALTERNATIVES] or [unknown(code.text)]


def _pieces(flow: Flow, code: Code, depth: int) -> list[list[str]]:
    """Return the alternatives for each part of a string, in order; nothing if it is no string."""
    if _FRAGMENT.search(code.type):
        has_escapes = any(each.type == "escape_interpolation" for each in code.parts)
        text = code.text.replace("\\\\", "\\")
        return [[text.replace("{{", "{").replace("}}", "}") if has_escapes else text]]
    if code.type in STRINGS or code.type in _PLACEHOLDERS:
        if not code.parts:  # A symbol, or a string that the grammar does not take apart.
            return [[code.text.removeprefix("@").strip("\"'`:")]]
        parts = [each for each in code.parts if not _DELIMITER.search(each.type)]
        return [[""], *(texts(flow, each, depth) for each in parts)]
    if code.type in SUMS and code.node.children[1].type in ("+", "."):
        return [texts(flow, each, depth) for each in code.parts]
    if code.callee == "nameof":
        return [[each.text.rpartition(".")[2]] for each in code.arguments]
    if code.callee in _FORMATTERS:
        receiver, operands = code.receiver, code.arguments
        if receiver and receiver.type in STRINGS:
            operands.insert(0, receiver)
        return _filled(*(texts(flow, each, depth) for each in operands)) if operands else []
    return []


def _filled(template: list[str], *values: list[str]) -> list[list[str]]:
    first, *fixed = _SLOT.split("".join(template[:1]))
    if len(fixed) != len(values):
        return []
    return [
        [first],
        *(e for value, text in zip(values, fixed, strict=True) for e in (value, [text])),
    ]
