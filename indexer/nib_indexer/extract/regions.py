"""Code that lives inside a file of another sort: a component, a template or a notebook."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Range

from nib_indexer.extract.draft import Draft
from nib_indexer.extract.tokens import scan_tokens
from nib_indexer.model.skeleton import CALL, Expression, Span


class Region(NamedTuple):
    """The parser reads `opener` and `closer` in place of the bytes on either side of the code."""

    start: int
    end: int
    opener: bytes = b""
    closer: bytes = b"\n"


class MarkupScope(NamedTuple):
    """Variables that markup binds, as a loop does. The first runs over any `items`."""

    span: Span
    names: list[Span]
    items: Span | None = None


@dataclass
class Layout:
    """Where the code of such a file is. A `Language.layout` makes one from the file's bytes."""

    scripts: list[Region] = field(default_factory=list)
    expressions: list[Region] = field(default_factory=list)
    """Parsed apart from the scripts, so that one which we cut out badly costs no symbol."""
    tokens: list[Span] = field(default_factory=list)
    """Code that is only scanned for names."""
    tags: list[Span] = field(default_factory=list)
    """The names of elements that call a component."""
    scopes: list[MarkupScope] = field(default_factory=list)
    notes: list[Expression] = field(default_factory=list)
    """What else the markup says, for the rules of its language."""


def add_markup(layout: Layout, data: bytes, draft: Draft) -> None:
    """Add the facts that need no parse of the code."""
    draft.regions += [(each.start, each.end) for each in layout.scripts]
    for span in layout.tokens:
        scan_tokens(data, *span, draft)
    for operator, span, operands in layout.notes:
        draft.add_expression(operator, span, list(operands))
    for start, end in layout.tags:
        if b"." in data[start:end]:
            scan_tokens(data, start, end, draft)
        else:
            draft.names.append((start, end))
        draft.expressions.append((end, start - 1, CALL, [(start, end)], end))
    for _, names, items in layout.scopes:
        draft.names += names
        if items:
            whole = min(names[0][0], items[0]), max(names[0][1], items[1])
            draft.add_expression("iterate", whole, [names[0], items])


def framed(data: bytes, regions: list[Region]) -> tuple[bytes, list[Range]]:
    """Return the text for the parser, and the ranges of it to read.

    Each range says on which line it starts, so a frame may cover or add a line break.
    """
    text, ranges, row, counted = bytearray(data), [], 0, 0
    for start, end, opener, closer in sorted(regions):
        first, last = start - len(opener), end + len(closer)
        if first < counted:
            first, opener = start, b""
        if first < counted:
            continue
        text[first:start], text[end:last] = opener, closer
        for part_start, part_end in ((first, start), (start, last)):
            if part_start < part_end:
                row += data.count(b"\n", counted, part_start)
                first_row, counted = row, part_end
                row += data.count(b"\n", part_start, part_end)
                # Columns matter to no fact, and finding them would be slow on a long line.
                ranges.append(Range((first_row, 0), (row, 0), part_start, part_end))
    # With no range at all, the parser would read everything.
    return bytes(text), ranges or [Range((0, 0), (0, 0), 0, 0)]


def outside(regions: list[Region], size: int) -> list[Span]:
    """Return the spans of a file that lie in none of its regions."""
    borders = [0, *(border for each in sorted(regions) for border in (each.start, each.end)), size]
    return [span for span in zip(borders[::2], borders[1::2], strict=True) if span[0] < span[1]]
