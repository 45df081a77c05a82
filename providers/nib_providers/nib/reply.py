"""The reply format of the nib set: hit lines, indented source and notes, within a budget."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile, Symbol

T = TypeVar("T")

MAX_TEXT_CHARS = 200
# Kept free for the notes that say what did not fit.
_CLOSING_CHARS = 240
# What some reader takes for the end of a line, and what would steer a terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\x85\u2028\u2029]")


class Hit(NamedTuple):
    """One line of a reply: `path:start-end kind name [guess] | text`."""

    path: str
    start: int
    end: int
    kind: str
    name: str = ""
    text: str = ""
    guess: bool = False

    @property
    def location(self) -> str:
        span = f"{self.start}-{self.end}" if self.end > self.start else self.start
        return f"{self.path}:{span}"

    def __str__(self) -> str:
        parts = [self.location, self.kind]
        if self.name:
            parts.append(shorten(self.name).replace(" | ", " / "))
        if self.guess:
            parts.append("[guess]")
        if text := shorten(self.text):
            parts += "|", text
        return " ".join(parts)


def symbol_hit(file: SourceFile, symbol: Symbol, *, guess: bool = False) -> Hit:
    """A definition, with its signature."""
    span = symbol.start_line, symbol.end_line
    return Hit(file.path, *span, symbol.kind, symbol.qualified, file.signature(symbol), guess)


def line_hit(file: SourceFile, offset: int, kind: str, *, guess: bool = False) -> Hit:
    """The line around a byte, under the name of the symbol that encloses it."""
    owner, line = file.enclosing(offset), file.line_of(offset)
    start = file.data.rfind(b"\n", 0, offset) + 1
    text = file.line_around(offset)
    if len(text.strip()) > MAX_TEXT_CHARS and offset - start > MAX_TEXT_CHARS // 2:
        shown = file.data[offset - MAX_TEXT_CHARS // 3 : offset + 4 * MAX_TEXT_CHARS]
        text = "…" + shown.partition(b"\n")[0].decode(errors="ignore")
    return Hit(file.path, line, line, kind, owner.qualified if owner else "", text, guess)


def file_hit(snapshot: Snapshot, path: str, text: str = "", *, guess: bool = False) -> Hit:
    """A whole file."""
    data = snapshot.data(path)
    line_count = data.count(b"\n") + (not data.endswith(b"\n"))
    return Hit(path, 1, line_count, "file", "", text, guess)


class Reply:
    """Collects lines while there is room for them. `max_chars` of 0 means no limit."""

    def __init__(self, max_chars: int) -> None:
        self._lines: list[str] = []
        self._footnotes: list[str] = []
        self.room = max_chars - min(_CLOSING_CHARS, max_chars // 2) if max_chars else sys.maxsize

    def hit(self, hit: Hit) -> bool:
        """Add a hit if it fits, and say whether it did."""
        return self._fit(str(hit))

    def source(self, lines: Iterable[str], first: int) -> int:
        """Add source lines numbered from `first` for as long as they fit; return how many did."""
        count = 0
        for number, text in enumerate(lines, first):
            if not self._fit(f"  {number}| {text}"):
                break
            count += 1
        return count

    def excerpt(self, file: SourceFile, first: int, last: int, max_lines: int = 0) -> None:
        """Add a range of a file, or else its start and the address of the rest."""
        wanted = min(last, first + max_lines - 1) if max_lines else last
        rest = first + self.source(file.lines[first - 1 : wanted], first)
        if rest == first <= len(file.lines) and self.room > _CLOSING_CHARS:
            # Or a caller that follows the note would be sent to the same line for ever.
            rest += self.source([file.lines[first - 1][: self.room - len(f"  {first}| \n")]], first)
            self.note(f"line {first} is cut; raise --max-chars to read all of it.")
        if rest <= min(last, len(file.lines)):
            address = Hit(file.path, rest, last, "").location
            self.note(f"cut; read_code {address} has the rest.")

    def note(self, text: str) -> None:
        """Add a note at this point."""
        self._lines.append(self._charged_note(text))

    def footnote(self, text: str) -> None:
        """Add a note to the end, once. Its room is taken now, so that hits cannot crowd it out."""
        if f"Note: {text}" not in self._footnotes:
            self._footnotes.append(self._charged_note(text))

    def hits(self, items: Iterable[T], render: Callable[[T], Hit]) -> int:
        """Add hits for as long as they fit; return how many did."""
        count = 0
        for item in items:
            line = str(render(item))
            # The first is added whatever the room, or paging could never move on.
            if count and len(line) >= self.room:
                break
            self._append(line)
            count += 1
        return count

    def page(self, items: Sequence[T], render: Callable[[T], Hit], limit: int, offset: int) -> None:
        """Add one page of hits, and say how to go on. Only the items shown are rendered."""
        shown = self.hits(items[offset : offset + limit], render)
        total = len(items)
        if offset + shown < total:
            self.note(f"{shown} of {total} shown; pass offset={offset + shown} for more.")
        elif offset and shown:
            self.note(f"the last {shown} of {total} shown.")
        elif offset and total:
            self.note(f"offset={offset} is past the end; there are {total} in all.")

    @contextmanager
    def holding_back(self, chars: int) -> Iterator[None]:
        """Keep some of the room for what comes after the block."""
        self.room -= chars
        yield
        self.room += chars

    def __str__(self) -> str:
        return "\n".join(self._lines + self._footnotes)

    def _fit(self, line: str) -> bool:
        if len(line) >= self.room:
            return False
        self._append(line)
        return True

    def _append(self, line: str) -> None:
        self._lines.append(line)
        self.room -= len(line) + 1

    def _charged_note(self, text: str) -> str:
        line = f"Note: {_CONTROLS.sub(' ', text)}"
        self.room -= len(line) + 1
        return line


def shorten(text: str, max_chars: int = MAX_TEXT_CHARS) -> str:
    """Make text fit on part of one line."""
    text = text.strip()
    if len(text) > max_chars:
        text = text[: max_chars - 1] + "…"
    return _CONTROLS.sub(" ", text)


def quoted(text: str) -> str:
    """Echo what a caller sent."""
    return f"`{shorten(text, 120)}`"


def counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith(("s", "ch")) else "s"
    return f"{count} {noun}{'' if count == 1 else plural}"


def some(names: Sequence[str], most: int = 5) -> str:
    """List the first few, and count the others."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(shorten(name) for name in names[:most]) + more
