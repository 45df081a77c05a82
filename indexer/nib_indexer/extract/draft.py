"""Facts while they are being gathered, and their packing."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import itemgetter
from typing import Any

import msgpack

from nib_indexer.base.table import pack_strings, pack_table
from nib_indexer.model.facts import Facts, Import, Symbol
from nib_indexer.model.skeleton import Span

Rows = list[tuple[int, ...]]


@dataclass
class Draft:
    """Rows follow the named tuples of `model/skeleton.py`, and may come in any order."""

    has_errors: bool = False
    package: str = ""
    namespaces: list[tuple[int, int, str]] = field(default_factory=list)
    link_keys: set[str] = field(default_factory=set)
    symbols: list[Symbol] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    bound_names: list[str] = field(default_factory=list)
    bindings: Rows = field(default_factory=list)
    scopes: Rows = field(default_factory=list)
    names: list[Span] = field(default_factory=list)
    prose_borders: list[int] = field(default_factory=list)
    type_names: list[int] = field(default_factory=list)
    members: Rows = field(default_factory=list)
    labels: Rows = field(default_factory=list)
    branches: Rows = field(default_factory=list)
    bases: Rows = field(default_factory=list)
    returns: Rows = field(default_factory=list)
    yields: Rows = field(default_factory=list)
    decorators: list[Span] = field(default_factory=list)
    import_spans: list[Span] = field(default_factory=list)
    regions: list[Span] = field(default_factory=list)
    expressions: list[tuple[int, int, str, list[Span], int]] = field(default_factory=list)
    """End, start, operator, operands, and where the name of the callee ends if there is one."""

    def add_expression(self, operator: str, span: Span, operands: list[Span]) -> None:
        self.expressions.append((span[1], span[0], operator, operands, 0))

    def name_tables(self) -> dict[str, Any]:
        """Pack what says where names stand. Of rows for one place the last counts."""
        # A name of no length is one that the parser made up to recover from an error.
        names = [row for row in self.names if row[0] < row[1]]
        tables: dict[str, Sequence[tuple[int, ...]]] = {
            "names": names,
            "members": self.members,
            "labels": self.labels,
        }
        packed = {
            part: pack_table({row[0]: row for row in sorted(rows)}.values())
            for part, rows in tables.items()
            if rows
        }
        return packed | {"prose_borders": pack_table(list(zip(sorted(self.prose_borders))))}

    def finish(self, path: str, name_tables: dict[str, Any]) -> Facts:
        words: dict[str, int] = {}
        tables: dict[str, Collection[Sequence[int]]] = {
            "symbols": [_symbol_row(each, words) for each in self.symbols],
            "bindings": self.bindings,
            "binding_places": sorted(zip(map(itemgetter(0), self.bindings), count())),
            "scopes": self.scopes,
            "type_names": list(zip(sorted(self.type_names))),
            "branches": sorted(set(self.branches)),
            "bases": self.bases,
            "returns": self.returns,
            "yields": self.yields,
            "decorators": sorted(self.decorators),
            "import_spans": self.import_spans,
            "regions": sorted(self.regions),
            **self._expression_tables(words),
        }
        parts = {
            "has_errors": self.has_errors,
            "package": self.package,
            "namespaces": self.namespaces,
            "words": tuple(words),
            "bound_names": pack_strings(self.bound_names),
            "qualified_names": pack_strings([symbol.qualified for symbol in self.symbols]),
            "imports": msgpack.packb(self.imports),
            "link_keys": msgpack.packb(sorted(self.link_keys)),
            **name_tables,
            **{part: pack_table(rows) for part, rows in tables.items() if rows},
        }
        facts = Facts(path, parts)
        facts.symbols, facts.imports = self.symbols, self.imports
        return facts

    def _expression_tables(self, words: dict[str, int]) -> dict[str, Sequence[Sequence[int]]]:
        rows: Rows = []
        operands: list[Span] = []
        callees: dict[int, int] = {}
        self.expressions.sort(key=itemgetter(0, 1))
        for end, start, operator, spans, callee_end in self.expressions:
            if callee_end:
                callees.setdefault(callee_end, len(rows))
            rows.append((end, start, words.setdefault(operator, len(words)), len(operands)))
            operands += spans
        return {"expressions": rows, "operands": operands, "callees": sorted(callees.items())}


def _symbol_row(symbol: Symbol, words: dict[str, int]) -> tuple[int, ...]:
    kind = words.setdefault(symbol.kind, len(words))
    modifiers = words.setdefault(" ".join(sorted(symbol.modifiers)), len(words))
    # A table holds no negative number, or it would need cells of twice the size.
    return kind, modifiers, symbol.parent + 1, *symbol[5:8], *symbol[9:16]
