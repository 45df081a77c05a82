"""What may reach a symbol where no resolver sees it, so that "none" is never all that is said."""

from __future__ import annotations

from collections.abc import Collection
from itertools import islice
from typing import TYPE_CHECKING

from nib_indexer import Way, everywhere, is_code, is_test_path
from nib_providers.nib import caveats
from nib_providers.nib.reply import Reply, some

if TYPE_CHECKING:
    from nib_indexer import Analysis, Covers, Relation, Snapshot, Step, Symbol, Usage

_MENTIONS = 10
_MAX_SYMBOLS = 200
_ALL_WAYS = frozenset(Way)
_WAYS: dict[Relation, Collection[Way]] = {
    "callers": _ALL_WAYS,
    "tests": _ALL_WAYS - {Way.EXPORTED},
    "subclasses": {Way.EXPORTED},
    "overrides": {Way.FOREIGN_OVERRIDE, Way.EXPORTED},
}


def mentions(analysis: Analysis, symbols: list[Symbol], covers: Covers) -> list[Step]:
    """Return the first few lines that hold the name in text, or in another language."""
    return list(islice(analysis.accounts.mentions(symbols, covers), _MENTIONS))


def may_look_dead(symbol: Symbol, uses: list[Step]) -> bool:
    """Whether nothing is proven to use a symbol, its tests apart."""
    is_test = is_test_path(symbol.path)
    return not any(step.is_proven and (is_test or not is_test_path(step.path)) for step in uses)


def note_exposures(
    reply: Reply, analysis: Analysis, symbols: list[Symbol], ways: Collection[Way] = _ALL_WAYS
) -> None:
    found = (each for symbol in symbols for each in analysis.exposures(symbol) if each.way in ways)
    if clauses := dict.fromkeys(way.value.format(some(names, 3)) for way, names in found):
        reply.footnote(f"{'; '.join(clauses)}.")


def note_taken_for_external(reply: Reply, usage: Usage) -> None:
    """One wrong verdict on an import or a type would hide a use among these."""
    if places := list(dict.fromkeys(f"{step.path}:{step.line}" for step in usage.external)):
        reply.footnote(f"the name was taken for a library's at {some(places, 3)}.")


def instead_of_none(
    reply: Reply, analysis: Analysis, relation: Relation, symbols: list[Symbol], covers: Covers
) -> list[Step]:
    """For a relation that came out empty, note what it may have missed, and return any leads."""
    if relation not in _WAYS or not symbols:
        return []
    if relation == "tests":
        reply.footnote(
            "a test that reaches it by a computed URL, a template or a registry is not found."
        )
    first = symbols[0].qualified
    if not all(f"{each.qualified}.".startswith(f"{first}.") for each in symbols):
        _note_exposed_symbols(reply, analysis, symbols, _WAYS[relation])
        return []
    subject = [each for each in symbols if each.qualified == first]
    note_exposures(reply, analysis, subject, _WAYS[relation])
    if relation == "callers" and not (usage := analysis.references.search(subject)).steps:
        note_taken_for_external(reply, usage)
    could_hold = _where_leads_lie(analysis.snapshot, relation, subject[0])
    return mentions(analysis, subject, lambda path: covers(path) and could_hold(path))


def _note_exposed_symbols(
    reply: Reply, analysis: Analysis, symbols: list[Symbol], ways: Collection[Way]
) -> None:
    names = [
        symbol.qualified
        for symbol in symbols[:_MAX_SYMBOLS]
        if any(each.way in ways for each in analysis.exposures(symbol))
    ]
    if names:
        reply.footnote(f"a framework or outside code may reach {some(names)}; ask about each.")


def _where_leads_lie(snapshot: Snapshot, relation: Relation, symbol: Symbol) -> Covers:
    if relation == "callers":
        return everywhere
    if relation == "tests":
        return is_test_path
    # A subtype that we miss is in a language that we do not follow, and names its base.
    is_member = relation == "overrides" and symbol.kind in ("method", "field")
    base = symbol.qualified.split(".")[-2:][0] if is_member else symbol.name
    holders, family = snapshot.files_with_word(base), snapshot.family_of(symbol.path)
    return {
        path
        for path in holders
        if (is_code(path) and snapshot.family_of(path) != family)
        or caveats.is_unparsed_user(snapshot, symbol, path)
    }.__contains__
