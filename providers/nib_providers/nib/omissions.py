"""What a relation cannot list although the code shows it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nib_indexer import path_of, symbols_among
from nib_providers.nib.reply import counted, quoted, some

if TYPE_CHECKING:
    from nib_indexer import Analysis, Node, Relation, Symbol

_NAMES = 20


def omissions(analysis: Analysis, relation: Relation, nodes: list[Node]) -> Iterator[str]:
    """Yield a sentence for each kind of thing that was left out."""
    symbols = symbols_among(nodes)
    if relation == "imports":
        yield from _imports_not_indexed(analysis, nodes)
    # Of a whole file or class, such details would be too many to help.
    elif len({each.qualified for each in symbols}) != 1:
        return
    elif relation == "bases":
        yield from _bases_not_indexed(analysis, symbols[0])
    elif relation == "callers":
        yield from _uses_without_a_call(analysis, symbols)
    elif relation == "callees":
        yield from _calls_not_followed(analysis, symbols)


def _imports_not_indexed(analysis: Analysis, nodes: list[Node]) -> Iterator[str]:
    found = [each for node in nodes for each in analysis.imports.of(path_of(node))]
    if modules := list(dict.fromkeys(each.module for each, paths in found if not paths)):
        yield f"also imported, but not in the index: {some(modules, _NAMES)}."


def _bases_not_indexed(analysis: Analysis, symbol: Symbol) -> Iterator[str]:
    file = analysis.snapshot.file(symbol.path)
    if len(file.base_spans(symbol)) > len(analysis.hierarchy.bases(symbol)):
        yield f"some bases are not in the index: {quoted(file.signature(symbol))}."


def _uses_without_a_call(analysis: Analysis, symbols: list[Symbol]) -> Iterator[str]:
    symbol, calls = symbols[0], analysis.calls
    if symbol.is_named_after_its_type:
        yield (
            "a constructor also runs where nothing names it, as for a subtype or a conversion; "
            "see the type's references and subclasses."
        )
        return
    callers = set(calls.callers(symbol, symbols))
    others = set(calls.users(symbol, symbols)) - callers
    if proven := sum(step.is_proven for step in others):
        yield f"it also has {counted(proven, 'use')} without a call; see references."
    elif others and not callers:
        yield f"it may have {counted(len(others), 'use')} without a call; see references."


def _calls_not_followed(analysis: Analysis, symbols: list[Symbol]) -> Iterator[str]:
    outgoing = [analysis.calls.outgoing(symbol) for symbol in symbols]
    listed = {
        callee.name for each in outgoing for callee in symbols_among(s.node for s in each.ours)
    }
    if vague := dict.fromkeys(n for each in outgoing for n in each.vague if n not in listed):
        yield f"it also calls {some(list(vague), _NAMES)}, on receivers of unknown type."
    if indirect := dict.fromkeys(name for each in outgoing for name in each.indirect):
        yield f"it also calls what is held in {some(list(indirect), _NAMES)}."
