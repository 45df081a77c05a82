"""What the decorators and modifiers of a symbol say about it."""

from __future__ import annotations

import re

from nib_indexer.model.facts import Symbol
from nib_indexer.model.source import SourceFile

_SET_UP_NAME = re.compile(r"(async)?set_?up", re.IGNORECASE)
_SET_UP_DECORATOR = re.compile(r"fixture$|(^|\.)Before\w*$")


def is_set_up(file: SourceFile, symbol: Symbol) -> bool:
    """Whether a test runner calls this before tests that never name it."""
    is_marked = any(map(_SET_UP_DECORATOR.search, file.decorators(symbol)))
    return is_marked or _SET_UP_NAME.match(symbol.name) is not None


def is_exported(symbol: Symbol) -> bool:
    return not symbol.modifiers.isdisjoint(("exported", "public"))
