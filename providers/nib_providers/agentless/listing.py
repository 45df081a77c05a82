"""One file's classes, methods and functions, in the three lists that Agentless and CoSIL keep."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from nib_providers.agentless import syntax

if TYPE_CHECKING:
    from tree_sitter import Node

    from nib_indexer import Snapshot, SourceFile, Symbol

_KINDS = ("class", "function", "method")


class ListedSymbol(NamedTuple):
    name: str
    start: int
    """The `def` or `class` line: decorators are left out."""
    end: int
    is_async: bool = False
    methods: tuple[ListedSymbol, ...] = ()


@dataclass(frozen=True)
class FileListing:
    """Entries are in the breadth-first order of `ast.walk`, repeats included."""

    lines: list[str] = field(default_factory=list)
    classes: list[ListedSymbol] = field(default_factory=list)
    functions: list[ListedSymbol] = field(default_factory=list)

    @staticmethod
    def of(snapshot: Snapshot, path: str) -> FileListing:
        """A file that does not parse has no text and no entries."""
        file = snapshot.file(path)
        return snapshot.cached((FileListing, path), lambda: _list(file))

    def source(self, entry: ListedSymbol) -> str:
        return "\n".join(self.lines[entry.start - 1 : entry.end])


def named(entries: Iterable[ListedSymbol], name: str) -> list[ListedSymbol]:
    """The entries of that name. Upstream has no async ones, which are thus a last resort."""
    matches = [entry for entry in entries if entry.name == name]
    return [entry for entry in matches if not entry.is_async] or matches


def _list(file: SourceFile) -> FileListing:
    module = syntax.parse(file.text)
    if module is None:
        return FileListing()
    listing = FileListing(file.text.splitlines())
    nodes = {
        node.start_point.row + 1: node
        for node in syntax.walk_statements(module)
        if node.type in syntax.DEFINITIONS
    }
    symbols = {each.line: each for each in file.symbols if each.kind in _KINDS}
    plain_methods: set[str] = set()
    all_methods: set[str] = set()
    for line in sorted(symbols.keys() & nodes.keys(), key=lambda at: (syntax.depth(nodes[at]), at)):
        entry = _entry(symbols[line], nodes[line])
        if nodes[line].type == "class_definition":
            members = [each for each in _method_lines(nodes[line]) if each in symbols]
            methods = tuple(_entry(symbols[each], nodes[each]) for each in members)
            listing.classes.append(entry._replace(methods=methods))
            all_methods.update(method.name for method in methods)
            plain_methods.update(method.name for method in methods if not method.is_async)
        # Upstream tells a method from a function by its name alone.
        elif entry.name not in (all_methods if entry.is_async else plain_methods):
            listing.functions.append(entry)
    return listing


def _entry(symbol: Symbol, node: Node) -> ListedSymbol:
    return ListedSymbol(symbol.name, symbol.line, symbol.end_line, node.children[0].type == "async")


def _method_lines(class_node: Node) -> list[int]:
    """The lines of the functions directly in a class body; one under an `if` is no method."""
    body = syntax.code_children(class_node)[-1]
    members = (each.child_by_field_name("definition") or each for each in body.named_children)
    return [each.start_point.row + 1 for each in members if each.type == "function_definition"]
