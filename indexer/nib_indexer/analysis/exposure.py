"""How a symbol may be reached although no code names it: why "no uses" is not "dead"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis import marks
from nib_indexer.analysis.steps import is_type
from nib_indexer.base.paths import is_test_path
from nib_indexer.model.facts import CALLABLE_KINDS, TEST

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot

_CALLED_BY_NAME = re.compile(r"__\w+|[mM]ain|init|operator\W.*|~\w+")
_RUN_BY_NAME = re.compile(r"test|benchmark|example|fuzz|(async)?tear_?down|pytest_", re.IGNORECASE)
# These change how a symbol is called, and hand it to nobody.
_INERT = {"staticmethod", "classmethod", "property", "setter", "inline", "Override", "Deprecated"}


class Way(Enum):
    """A value is the words for it, with `{}` for the names."""

    DECORATED = "it is marked with {}, so a framework may call it"
    OWNER_DECORATED = "its type is marked with {}, so a framework may use its members"
    FOREIGN_BASE = "it extends {}, by which a library may find it"
    FOREIGN_OVERRIDE = "it may override a member of {}, which a library would use"
    OVERRIDE = "it overrides {}, whose uses may reach it"
    CONSTRUCTOR = "it also runs wherever a subtype or a framework makes its type"
    SPECIAL_NAME = "the language may call it by its name"
    TEST = "a test runner may call it"
    EXPORTED = "it is exported, so code outside the repository may use it"


class Exposure(NamedTuple):
    way: Way
    names: tuple[str, ...] = ()


def exposures(snapshot: Snapshot, syntax: SyntaxResolver, symbol: Symbol) -> Iterator[Exposure]:
    file = snapshot.file(symbol.path)
    if symbol.kind == TEST or (is_test_path(symbol.path) and _RUN_BY_NAME.match(symbol.name)):
        yield Exposure(Way.TEST)  # That says enough, and a test's bases are slow to follow.
        return
    owner = syntax.owner(symbol)
    named = {
        Way.DECORATED: _active_decorators(snapshot, symbol),
        Way.OWNER_DECORATED: _active_decorators(snapshot, owner) if owner else [],
        Way.FOREIGN_BASE: syntax.foreign_bases(symbol) if is_type(symbol) else [],
        Way.FOREIGN_OVERRIDE: syntax.foreign_bases(owner) if owner else [],
        Way.OVERRIDE: [link.symbol.qualified for link in syntax.overridden(symbol)],
    }
    yield from (Exposure(way, tuple(dict.fromkeys(names))) for way, names in named.items() if names)
    if syntax.is_constructor(symbol):
        yield Exposure(Way.CONSTRUCTOR)
    elif symbol.kind in CALLABLE_KINDS and _CALLED_BY_NAME.fullmatch(symbol.name):
        yield Exposure(Way.SPECIAL_NAME)
    elif is_test_path(symbol.path) and marks.is_set_up(file, symbol):
        yield Exposure(Way.TEST)
    if marks.is_exported(symbol):
        yield Exposure(Way.EXPORTED)


def _active_decorators(snapshot: Snapshot, symbol: Symbol) -> list[str]:
    names = snapshot.file(symbol.path).decorators(symbol)
    return [name for name in names if name.rpartition(".")[2] not in _INERT]
