"""From a change to its gold labels, in any language that has a parser.

A definition has changed if its own lines differ between the two versions of its file. Unlike the
line numbers of a diff, that does not depend on where the diff chose to put a hunk's edges.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from nib_harness.scoring import Gold, label, split_label
from nib_harness.scoring.ranked import distinct
from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.files.decoding import decode
from nib_indexer.languages import language_of
from nib_indexer.model.facts import Facts, Symbol
from nib_indexer.model.source import SourceFile

Reader = Callable[[str], bytes | None]
"""The content of a file before the change; None if there is no such file."""

FUNCTION_KINDS = ("function", "method")
TYPE_KINDS = ("class", "interface", "struct", "enum", "trait", "type")


class FileChange(NamedTuple):
    """A file that is created or deleted is empty on the other side."""

    path: str
    before: bytes
    after: bytes

    def changed_lines(self) -> tuple[list[bytes], list[bytes]]:
        """Return the lines that are removed and those that are added. One that moves is neither."""
        before, after = Counter(self.before.splitlines()), Counter(self.after.splitlines())
        return list((before - after).elements()), list((after - before).elements())


class _Place(NamedTuple):
    """The definitions around some lines of a file, outermost first."""

    path: str
    nesting: list[Symbol]


def gold_of_change(changes: Sequence[FileChange]) -> Gold:
    """Label the files, and the functions that were there before and are changed or deleted."""
    places = [place for change in changes for place in _changed_places(change)]
    return Gold(
        files=distinct(change.path for change in changes),
        functions=_labels(places, lambda nesting: _first_function(reversed(nesting))),
        outer_functions=_labels(places, _first_function),
        orcaloca_functions=_labels(places, _orcaloca_owner),
    )


def gold_of_labels(files: Sequence[str], functions: Sequence[str], read: Reader) -> Gold:
    """Take labels as given. Only the source can tell OrcaLoca's `C.m` from its `outer.inner`."""
    owners = (owner for function in functions if (owner := _orcaloca_label(function, read)))
    return Gold(distinct(files), distinct(functions), distinct(functions), distinct(owners))


def _orcaloca_label(function: str, read: Reader) -> str | None:
    path, name = split_label(function)
    file = parse(path, (read(path) if "." in name else None) or b"")
    symbol = next((each for each in _definitions(file) if each.qualified == name), None)
    if symbol is None:
        return function
    owner = _orcaloca_owner(_nesting(file, symbol))
    return owner and label(path, owner.qualified)


def _changed_places(change: FileChange) -> Iterator[_Place]:
    before, after = parse(change.path, change.before), parse(change.path, change.after)
    known = {symbol.qualified for symbol in _definitions(before)}
    # Counted, since overloads share a name.
    kept = Counter((symbol.qualified, text) for symbol, text in _own_texts(after, known))
    for symbol, text in _own_texts(before, known):
        if kept[symbol.qualified, text]:
            kept[symbol.qualified, text] -= 1
        else:
            yield _Place(change.path, _nesting(before, symbol))


def _own_texts(file: SourceFile, known: set[str]) -> Iterator[tuple[Symbol, tuple[str, ...]]]:
    """Give each line to the innermost known definition: a new one is a change to its parent."""
    symbols = [symbol for symbol in _definitions(file) if symbol.qualified in known]
    children: dict[int, list[Symbol]] = {symbol.number: [] for symbol in symbols}
    for symbol in symbols:
        for outer in _nesting(file, symbol)[:-1]:
            children.get(outer.number, []).append(symbol)
    for symbol in symbols:
        inner = {number for child in children[symbol.number] for number in _lines(child)}
        own = (file.lines[number - 1] for number in _lines(symbol) if number not in inner)
        yield symbol, tuple(own)


def _lines(symbol: Symbol) -> range:
    return range(symbol.start_line, symbol.end_line + 1)


def parse(path: str, raw: bytes) -> SourceFile:
    """Find a file's definitions, with no index. A file with no parser has none."""
    from nib_indexer.extract import extract  # tree-sitter is slow to import

    language = language_of(path)
    if language is not None and 0 < len(raw) <= limits.MAX_FILE_BYTES:
        try:
            data = decode(raw, path)
        except NibError:
            pass  # Not text, whatever its name says: it has no functions.
        else:
            return SourceFile(path, data, extract(language, path, data), language)
    return SourceFile(path, b"", Facts.empty(path), None)


def _definitions(file: SourceFile) -> list[Symbol]:
    return [symbol for symbol in file.symbols if symbol.kind in FUNCTION_KINDS + TYPE_KINDS]


def _nesting(file: SourceFile, symbol: Symbol) -> list[Symbol]:
    outer = _nesting(file, file.symbols[symbol.parent]) if symbol.parent >= 0 else []
    return [*outer, symbol] if symbol.kind in FUNCTION_KINDS + TYPE_KINDS else outer


def _labels(places: list[_Place], choose: Callable[[list[Symbol]], Symbol | None]) -> list[str]:
    chosen = ((path, choose(nesting)) for path, nesting in places)
    return distinct(label(path, symbol.qualified) for path, symbol in chosen if symbol)


def _first_function(nesting: Iterable[Symbol]) -> Symbol | None:
    return next((symbol for symbol in nesting if symbol.kind in FUNCTION_KINDS), None)


def _orcaloca_owner(nesting: list[Symbol]) -> Symbol | None:
    outermost, *inner = nesting
    if outermost.kind in FUNCTION_KINDS or not inner:
        return outermost
    return _first_function(inner[:1])
