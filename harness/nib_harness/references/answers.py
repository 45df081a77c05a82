"""What `references` lists for a case, and what `grep -w` would."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from nib_harness.references.cases import Line, SymbolRow
from nib_indexer import NibError
from nib_indexer.analysis.words import whole_words
from nib_providers.core.result import Result

if TYPE_CHECKING:
    from nib_indexer import Snapshot, Symbol
    from nib_providers import Provider

_PAGE = 1000
_ATTEMPTS = 10
_UNFINISHED = re.compile(r"^Note: (partial answer: out of time|.* still open:)", re.MULTILINE)
_AMBIGUOUS = "is ambiguous. Call again"


class Listing(NamedTuple):
    plain: set[Line]
    guesses: dict[Line, str]
    """With the text of each hit, which begins with its reason."""


def ask_references(provider: Provider, row: SymbolRow) -> Listing:
    """Ask as an agent would: by name, and by lines if the name is ambiguous."""
    definitions = provider.repository.read(partial(_definitions, row))
    replies = list(_pages(provider, f"{row.path}::{definitions[0].qualified}"))
    if _AMBIGUOUS in replies[0]:
        addresses = [f"{row.path}:{each.start_line}-{each.end_line}" for each in definitions]
        replies = [page for address in addresses for page in _pages(provider, address)]
    listing = Listing(set(), {})
    for hit in Result.read("\n".join(replies)).hits:
        line = Line(hit.path, hit.start)
        if not hit.guess:
            listing.plain.add(line)
        elif hit.kind != "text":
            listing.guesses[line] = hit.text
    for line in listing.plain:
        listing.guesses.pop(line, None)
    return listing


def grep(name: str, snapshot: Snapshot) -> Listing:
    paths = snapshot.files_with_word(name)
    found = ((path, whole_words(snapshot.data(path), name)) for path in paths)
    return Listing({Line(path, line) for path, words in found for line, _ in words}, {})


def _definitions(row: SymbolRow, snapshot: Snapshot) -> list[Symbol]:
    """The symbol of that name nearest to the row's line, with its overloads."""
    named = snapshot.facts(row.path).symbols_named(row.name)
    if not named:
        raise NibError(f"the index has no symbol {row.name} in {row.path}")
    file = snapshot.file(row.path)
    meant = min(named, key=lambda symbol: abs(file.line_of(symbol.name_start) - row.line))
    return [each for each in named if (each.qualified, each.kind) == (meant.qualified, meant.kind)]


def _pages(provider: Provider, address: str) -> Iterator[str]:
    offset: int | None = 0
    while offset is not None:
        yield (page := _whole_page(provider, address, offset))
        offset = Result.read(page).next_offset


def _whole_page(provider: Provider, address: str, offset: int) -> str:
    """Ask again where a reply says to, so that a busy machine does not pass for a wrong answer."""
    arguments = {"symbol": address, "limit": _PAGE, "offset": offset}
    for _ in range(_ATTEMPTS):
        if not _UNFINISHED.search(page := provider.dispatch("references", arguments)):
            return page
    raise NibError(f"the answer was still partial after {_ATTEMPTS} calls")
