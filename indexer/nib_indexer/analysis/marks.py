"""What the decorators, attributes and keywords before a symbol's name say about it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile

_ACCESSOR = re.compile(rb"property\b|\.setter\b|\b[gs]et\s+$")
_SET_UP_NAME = re.compile(r"(async)?set_?up", re.IGNORECASE)
_SET_UP = re.compile(rb"fixture\b|@Before")
_TEST = re.compile(rb"#\[[\w:]*test\b|#\[cfg\(test\)\]|@Test\b|\bTEST(_[FP])?\(")
_EXPORTED = re.compile(rb"\b(?:export|public|pub(?!\())\b")
_DECORATOR = re.compile(r"^\s*(?:@|#?\[)([\w.:]+)", re.MULTILINE)


def is_accessor(file: SourceFile, symbol: Symbol) -> bool:
    return symbol.kind == "method" and _has(file, symbol, _ACCESSOR)


def is_test(file: SourceFile, symbol: Symbol) -> bool:
    return _has(file, symbol, _TEST)


def is_set_up(file: SourceFile, symbol: Symbol) -> bool:
    """Whether a test runner calls this before tests that never name it."""
    return bool(_SET_UP_NAME.match(symbol.name)) or _has(file, symbol, _SET_UP)


def is_exported(file: SourceFile, symbol: Symbol) -> bool:
    return _has(file, symbol, _EXPORTED)


def decorators(file: SourceFile, symbol: Symbol) -> list[str]:
    return _DECORATOR.findall(file.span(symbol.start, symbol.name_start))


def _has(file: SourceFile, symbol: Symbol, mark: re.Pattern[bytes]) -> bool:
    return mark.search(file.data, symbol.start, symbol.name_start) is not None
