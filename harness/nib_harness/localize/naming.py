"""From the names and line numbers in an answer to the definitions of a file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from nib_harness.localize.localizer import Location
from nib_harness.scoring.ranked import distinct

if TYPE_CHECKING:
    from nib_indexer import SourceFile, Symbol

_FUNCTIONS = ("function", "method")
_LINES = re.compile(r"(\d{1,9})(?:\s*-\s*(\d{1,9}))?")


def location_of(file: SourceFile, symbol: Symbol) -> Location:
    """Split a qualified name after the classes that it starts with."""
    chain = [symbol]
    while chain[0].parent >= 0:
        chain.insert(0, file.symbols[chain[0].parent])
    names = [each.name for each in chain]
    split = next((at for at, each in enumerate(chain) if each.kind in _FUNCTIONS), len(chain))
    return Location(file.path, ".".join(names[:split]), ".".join(names[split:]))


def functions_at(file: SourceFile, first: int, last: int) -> list[Symbol]:
    """The innermost function of each line in a range."""
    functions = [symbol for symbol in file.symbols if symbol.kind in _FUNCTIONS]
    innermost: dict[int, Symbol] = {}
    for symbol in functions:  # An inner function comes after its outer one, and overwrites it.
        covered = range(max(first, symbol.start_line), min(last, symbol.end_line) + 1)
        innermost.update(dict.fromkeys(covered, symbol))
    return distinct(innermost[line] for line in sorted(innermost))


def symbols_by_line(file: SourceFile, lines: Sequence[str]) -> Iterator[list[Symbol]]:
    """For each line such as `function: Cart.total` or `line: 12`, the definitions that it names."""
    definitions = [each for each in file.symbols if each.kind in ("class", *_FUNCTIONS)]
    last_class = ""
    for line in lines:
        label, _, value = line.partition(":")
        if label in ("line", "lines"):
            ranges = ((int(first), int(last or first)) for first, last in _LINES.findall(value))
            yield [symbol for ends in ranges for symbol in functions_at(file, *ends)]
        elif label == "variable":
            yield []
        else:
            name = re.split(r"[\s(]", value.strip(), maxsplit=1)[0]
            yield _definition(definitions, name, last_class)
            last_class = name if label == "class" and "." not in name else last_class


def _definition(definitions: Sequence[Symbol], name: str, last_class: str) -> list[Symbol]:
    """A top-level symbol; else a member of the last class; else the only one of that name."""
    by_qualified = {each.qualified: each for each in definitions}
    if found := by_qualified.get(name) or by_qualified.get(f"{last_class}.{name}"):
        return [found]
    namesakes = [each for each in by_qualified.values() if each.name == name]
    return namesakes if len(namesakes) == 1 and not last_class else []
