"""Draws symbols at random, and has a compiler's verdicts turn them into cases."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

from nib_harness.definitions.sample import source_sizes
from nib_harness.references.cases import Line, SymbolRow
from nib_indexer import TYPE_KINDS, Analysis, NibError, Use, family_of
from nib_indexer.analysis.words import whole_words

if TYPE_CHECKING:
    from nib_indexer import Repository, Snapshot, SourceFile, Symbol, Verdict
    from nib_indexer.resolve.protocol import Resolver

Oracle = Callable[["Snapshot"], "Resolver"]

MAX_USES = 200
_MAX_FILES = 300
"""A name that is in more files than this takes too long to label."""
_SHARES = {
    frozenset({"method"}): 0.66,
    frozenset({"function"}): 0.1,
    TYPE_KINDS: 0.12,
    frozenset({"field"}): 0.12,
}


def draw(
    repository: Repository, oracle: Oracle, languages: tuple[str, ...], count: int, seed: int
) -> Iterator[SymbolRow]:
    """Yield symbols with 1 to 200 uses: mostly methods, if the repository has enough."""
    symbols = repository.read(partial(_symbols, languages))
    Random(seed).shuffle(symbols)

    def labelled(kinds: frozenset[str]) -> Iterator[SymbolRow]:
        rows = (repository.read(partial(_label, oracle, s)) for s in symbols if s.kind in kinds)
        return (row for row in rows if row and 1 <= len(row.uses) <= MAX_USES)

    groups = [(labelled(kinds), round(share * count)) for kinds, share in _SHARES.items()]
    left = count
    for rows, quota in [*groups, *((rows, count) for rows, _ in groups)]:
        for row in islice(rows, min(quota, left)):
            left -= 1
            yield row
    if left == count:
        raise NibError(f"No symbol of {repository.root} has a known use. Check --language.")


def _symbols(languages: tuple[str, ...], snapshot: Snapshot) -> list[Symbol]:
    """One of each set of overloads, and no constructor: its uses are those of its type."""
    analysis = Analysis(snapshot)
    symbols = (
        s for path in source_sizes(snapshot, languages) for s in snapshot.facts(path).symbols
    )
    chosen = {
        analysis.identity(symbol).overload_set: symbol
        for symbol in sorted(symbols, key=lambda symbol: not symbol.is_declaration)
        if not analysis.hierarchy.is_constructor(symbol)
    }
    return sorted(chosen.values(), key=lambda symbol: (symbol.path, symbol.start))


def _label(oracle: Oracle, symbol: Symbol, snapshot: Snapshot) -> SymbolRow | None:
    paths = [
        p for p in snapshot.files_with_word(symbol.name) if family_of(p) == family_of(symbol.path)
    ]
    if len(paths) > _MAX_FILES:
        return None
    resolver, labels = oracle(snapshot), _Labels(Analysis(snapshot), symbol)
    for file in map(snapshot.file, paths):
        uses = _occurrences(file, symbol.name)
        for use, verdict in zip(uses, resolver.resolve(file, uses, math.inf), strict=True):
            labels.add(file, use, verdict)
    return SymbolRow(
        repo=snapshot.root.name,
        path=symbol.path,
        line=snapshot.file(symbol.path).line_of(symbol.name_start),
        name=symbol.name,
        kind=symbol.kind,
        uses=tuple(sorted(labels.uses)),
        either=tuple(sorted(labels.either - labels.uses)),
    )


def _occurrences(file: SourceFile, name: str) -> list[Use]:
    """What the index takes for text is asked about too, or its blind spots would not show."""
    aliases = {each.alias for each in file.imports if each.name == name and each.alias}
    in_code = {use.offset: use for word in sorted({name, *aliases}) for use in file.uses_of(word)}
    words = {at: Use(name, at, line, "text", None) for line, at in whole_words(file.data, name)}
    return list((words | in_code).values())


class _Labels:
    def __init__(self, analysis: Analysis, symbol: Symbol) -> None:
        self.uses: set[Line] = set()
        self.either: set[Line] = set()
        self._analysis = analysis
        self._symbol = symbol
        self._relatives = {step.node for step in analysis.hierarchy.overrides(symbol)}

    def add(self, file: SourceFile, use: Use, verdict: Verdict | None) -> None:
        line = Line(file.path, use.line)
        if verdict and any(map(self._is_the_symbol, verdict.symbols)):
            is_use = use.kind not in ("definition", "import") and not _is_comment(file, use)
            (self.uses if is_use else self.either).add(line)
        elif use.kind != "text" and (verdict is None or self._leaves_open(use, verdict)):
            self.either.add(line)

    def _is_the_symbol(self, other: Symbol) -> bool:
        identity, symbol = self._analysis.identity, self._symbol
        if self._analysis.hierarchy.is_constructor(other):
            return other.qualified.rpartition(".")[0] == symbol.qualified
        return identity(other).overload_set == identity(symbol).overload_set

    def _leaves_open(self, use: Use, verdict: Verdict) -> bool:
        """A member's place that is no symbol may be one more assignment to our field."""
        is_placeless = bool(use.receiver and verdict.targets and not verdict.symbols)
        return is_placeless or use.is_label or not self._relatives.isdisjoint(verdict.symbols)


def _is_comment(file: SourceFile, use: Use) -> bool:
    """Some servers follow the links in documentation."""
    marks = "/*", "*", (file.language.comment if file.language else "") or "//"
    return use.kind == "text" and file.line_around(use.offset).lstrip().startswith(marks)
