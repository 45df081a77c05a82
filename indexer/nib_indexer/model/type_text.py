"""Reads types as they are written, in any language: `Optional["a.B"]`, `*pkg.T`, `&mut Vec<T>`.

The grammars differ widely here and the text hardly at all, so one reader serves them all.
"""

from __future__ import annotations

import re
from typing import NamedTuple

_NOISE = re.compile(
    r"""^(?:[\s:*&?"]|->|'\w+\s|'|\.\.\.|@\w+|(?:const|volatile|mut|dyn|impl|final|readonly|typeof
        |typename|struct|class|enum|union|extends|public|protected|private|virtual)\b(?!\.))+
      | (?:[\s*&?!"']|\bconst\b)+$""",
    re.VERBOSE,
)
_PATH = re.compile(r"[\w$]+(?:\s*(?:\.|::|\\)\s*[\w$]+)*")
_NAME = re.compile(r"[\w$]+")
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>(?=::)")
_LEADING_COLLECTION = re.compile(r"(?:map)?\[[^\]]*\](?=.)|chan\s")
_ABSENT = frozenset({"None", "null", "undefined"})
_MAX_CHARS = 400


class WrittenType(NamedTuple):
    path: list[str]
    """The parts of its dotted name; none for a built-in collection such as `T[]`."""
    arguments: list[str]


def read_type(text: str) -> WrittenType | None:
    """Return the one type that `text` names, absent values aside, or None if it is not so plain."""
    if len(text) > _MAX_CHARS:
        return None
    choices = present(split_top_level(_NOISE.sub("", text), "|"))
    if len(choices) != 1:
        return None
    text = _TEMPLATE_ARGUMENTS.sub("", _NOISE.sub("", choices[0]))
    if text.endswith("[]"):
        return WrittenType([], [text[:-2]])
    if leading := _LEADING_COLLECTION.match(text):
        return WrittenType([], [text[leading.end() :]])
    if text.startswith("[") and text.endswith("]") and "," not in text:
        return WrittenType([], [text[1:-1].partition(";")[0]])
    if not (path := _PATH.match(text)):
        return None
    rest = text[path.end() :].strip().removeprefix("::")
    if rest and not rest.startswith("+") and (rest[0], rest[-1]) not in (("<", ">"), ("[", "]")):
        return None
    arguments = split_top_level(rest[1:-1], ",") if rest[:1] in ("<", "[") else []
    return WrittenType(_NAME.findall(path[0]), [a for a in arguments if not _is_lifetime(a)])


def type_path(text: str) -> list[str]:
    """Return the parts of the dotted name with which a type or a base expression starts."""
    path = _PATH.search(_TEMPLATE_ARGUMENTS.sub("", _NOISE.sub("", text[:_MAX_CHARS])))
    return _NAME.findall(path[0]) if path else []


def last_name(text: str) -> str:
    return "".join(type_path(text)[-1:])


def present(types: list[str]) -> list[str]:
    return [each for each in types if each not in _ABSENT]


def split_top_level(text: str, separator: str) -> list[str]:
    """Split at the separators that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for position, character in enumerate(text):
        if character in "([{<":
            depth += 1
        elif character in ")]}>" and text[position - 1 : position + 1] not in ("->", "=>"):
            depth -= 1
        elif character == separator and depth == 0:
            parts.append(text[start:position])
            start = position + 1
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def _is_lifetime(text: str) -> bool:
    return text.startswith("'") and not text.endswith("'")
