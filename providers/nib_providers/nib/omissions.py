"""What a relation cannot list although the code shows it, as a sentence or else ""."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from nib_providers.nib.links import Links
from nib_providers.nib.reply import counted, quoted, some
from nib_providers.nib.subject import path_of

if TYPE_CHECKING:
    from nib_indexer import Symbol
    from nib_providers.nib.subject import Node

_NAMES = 20


def _outside_imports(links: Links, nodes: list[Node]) -> str:
    found = [each for node in nodes for each in links.graph.imports(path_of(node))]
    outside = list(dict.fromkeys(each.module for each, paths in found if not paths))
    return f"also imported, but not in the index: {some(outside, _NAMES)}." if outside else ""


def _outside_bases(links: Links, nodes: list[Node]) -> str:
    for symbol in _the_symbol(nodes):
        file = links.snapshot.file(symbol.path)
        if len(file.base_spans(symbol)) > len(links.bases(symbol)):
            return f"some bases are not in the index: {quoted(file.signature(symbol))}."
    return ""


def _uses_without_a_call(links: Links, nodes: list[Node]) -> str:
    if any(map(_is_named_after_its_type, nodes)):
        return (
            "a constructor also runs where its name is not called, as in `Type x(1)` or "
            "`super(1)`; see the type's references and subclasses."
        )
    for symbol in _the_symbol(nodes):
        uses = {step for step in links.references(symbol) if step.kind == "use" and step.certain}
        if others := uses.difference(links.callers(symbol)):
            return f"it also has {counted(len(others), 'use')} without a call; see references."
    return ""


def _vague_calls(links: Links, nodes: list[Node]) -> str:
    for symbol in _the_symbol(nodes):
        file = links.snapshot.file(symbol.path)
        listed = {link.symbol.name for link in links.graph.callees(symbol)}
        vague = {
            use.name: None
            for use in file.calls_in(symbol.start, symbol.end)
            if use.name not in listed
            and links.snapshot.files_defining(use.name)
            and not links.graph.definition(file, use).certain
        }
        if vague:
            return f"it also calls {some(list(vague), _NAMES)}, on receivers of unknown type."
    return ""


def _is_named_after_its_type(node: Node) -> bool:
    if isinstance(node, str) or node.kind != "method":
        return False
    return node.qualified.split(".")[-2:] == [node.name, node.name]


def _the_symbol(nodes: list[Node]) -> list[Symbol]:
    """Of a whole file or class, such details would be too many to help."""
    return [node for node in nodes if len(nodes) == 1 and not isinstance(node, str)]


OMISSIONS: dict[str, Callable[[Links, list[Node]], str]] = {
    "imports": _outside_imports,
    "bases": _outside_bases,
    "callers": _uses_without_a_call,
    "callees": _vague_calls,
}
