"""Turn Agentless's location lines, such as `function: Cart.total`, into line ranges."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from nib_providers.agentless import syntax
from nib_providers.agentless.listing import FileListing, ListedSymbol, named

if TYPE_CHECKING:
    from tree_sitter import Node

Span = tuple[int, int]

_SEQUENCES = ("pattern_list", "tuple_pattern", "list_pattern")


class Locator:
    """Resolves location lines in one file. What does not resolve is passed over."""

    def __init__(self, listing: FileListing) -> None:
        self._listing = listing

    def spans(self, locations: Iterable[str]) -> Iterator[Span]:
        """Each item may hold several lines; a `class:` line scopes the rest of its item."""
        for item in locations:
            current: ListedSymbol | None = None
            for line in item.splitlines():
                value = line.partition(":")[2].strip() if ":" in line else line.strip()
                found: list[ListedSymbol] = []
                if "." in line:
                    found = self._dotted(value, current)
                elif line.startswith("class: "):
                    found = named(self._listing.classes, value)[:1]
                    current = found[0] if found else current
                elif line.startswith("function: "):
                    found = self._function(value, current)
                elif line.startswith("line: "):
                    yield from _numbered(value)
                elif line.startswith("variable:"):
                    yield from filter(None, map(self._variables.get, value.split()))
                yield from ((entry.start, entry.end) for entry in found)

    def _dotted(self, value: str, current: ListedSymbol | None) -> list[ListedSymbol]:
        if "." not in value:  # The dot came before the colon.
            return self._function(value, current)
        class_name, method_name, *_ = value.split(".")
        classes = named(self._listing.classes, class_name)
        return named(classes[0].methods, method_name)[:1] if classes else []

    def _function(self, name: str, current: ListedSymbol | None) -> list[ListedSymbol]:
        owners = [current] if current else self._listing.classes
        methods = named((method for owner in owners for method in owner.methods), name)
        if current is None and len(methods) > 1:
            methods = []
        return named([*named(self._listing.functions, name), *methods], name)[:1]

    @cached_property
    def _variables(self) -> dict[str, Span]:
        """The last top-level plain assignment of each name."""
        module = syntax.parse("\n".join(self._listing.lines))
        return {
            name: (line[0].start_point.row + 1, line[-1].end_point.row + 1)
            for line in (syntax.logical_lines(module) if module else [])
            if syntax.is_assignment(line[0])
            for statement in filter(syntax.is_assignment, line)
            for name in _assigned_names(statement)
        }


def _numbered(value: str) -> list[Span]:
    try:
        number = int(value.split()[0])
    except (IndexError, ValueError):
        return []
    return [(number, number)]


def _assigned_names(assignment: Node) -> list[str]:
    """The names in an assignment's first target; none if it unpacks at two levels."""
    target = assignment.named_children[0]
    parts = syntax.code_children(target) if target.type in _SEQUENCES else [target]
    if any(part.type in _SEQUENCES for part in parts):
        return []
    names = (syntax.text_of(part).lstrip("* ") for part in parts)
    return [name for name in names if name.isidentifier()]
