"""Builds a result within a budget of characters."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from nib_providers.core.result import Excerpt, Hit, More, Note, Part, Result, shorten

if TYPE_CHECKING:
    from nib_indexer import SourceFile
    from nib_providers.core.call import Call

T = TypeVar("T")

# Kept free for the notes that say what did not fit.
_CLOSING_CHARS = 240
# A cut that saves no more than this costs the reader a call, and spares it nothing.
_NOT_WORTH_A_CUT = 3


class Reply:
    """Collects parts while there is room for them, with paths as the caller should read them."""

    def __init__(self, call: Call) -> None:
        self._view, max_chars = call.snapshot, call.max_chars
        self._headnotes: list[Note] = []
        self._body: list[Part] = []
        self._footnotes: list[Note] = []
        self._last_words: list[Note] = []
        self.room = max_chars - min(_CLOSING_CHARS, max_chars // 2) if max_chars else sys.maxsize

    def result(self) -> Result:
        return Result((*self._headnotes, *self._body, *self._footnotes, *self._last_words))

    @property
    def used(self) -> int:
        return sum(map(size, self.result().parts))

    def hit(self, hit: Hit) -> bool:
        """Add a hit if it fits, and say whether it did."""
        if fits := size(self._shown(hit)) <= self.room:
            self._add_hit(hit)
        return fits

    def source(self, excerpt: Excerpt, spare: int = 0) -> int:
        """Add as many lines as fit, or all if `spare` more characters do; return how many."""
        if size(excerpt) > self.room + spare:
            room, count = self.room, 0
            for number, text in enumerate(excerpt.lines, excerpt.first):
                if (room := room - size(Excerpt(excerpt.path, number, (text,)))) < 0:
                    break
                count += 1
            excerpt = excerpt._replace(lines=excerpt.lines[:count])
        if excerpt.lines:
            self._add(excerpt._replace(path=self._view.shown(excerpt.path)))
        return len(excerpt.lines)

    def excerpt(self, file: SourceFile, first: int, last: int, max_lines: int = 0) -> None:
        """Add a range of a file, or else its start and the address of the rest."""
        is_long = max_lines and last - first >= max_lines + _NOT_WORTH_A_CUT
        lines = file.lines[first - 1 : first + max_lines - 1 if is_long else last]
        shown = self._view.shown(file.path)
        spare = 0 if is_long else size(_rest_note(shown, last, last))
        rest = first + self.source(Excerpt(file.path, first, tuple(lines)), spare)
        if rest == first and lines and self.room > _CLOSING_CHARS:
            # Or a caller that follows the note would be sent to the same line for ever.
            start = lines[0][: self.room - size(Excerpt(file.path, first, ("",)))]
            rest += self.source(Excerpt(file.path, first, (start,)))
            self.note(f"line {first} is cut; raise --max-chars to read all of it.")
        if rest <= min(last, len(file.lines)):
            self._add(_rest_note(shown, rest, last))

    def parts(self, file: SourceFile, first: int, last: int, shown: Sequence[range]) -> None:
        """Add some parts of a range of a file, and the address of what they leave out."""
        if len(shown) == 1 and shown[0].start == first:
            self.excerpt(file, first, last, len(shown[0]))
            return
        for part in shown:
            self.lines(file, part)
        self.note(f"only parts; read_code {Hit(file.path, first, last, '').location} has all.")

    def lines(self, file: SourceFile, numbers: range) -> None:
        """Add as many of these lines as fit."""
        lines = file.lines[numbers.start - 1 : numbers.stop - 1]
        self.source(Excerpt(file.path, numbers.start, tuple(lines)))

    def headnote(self, text: str) -> None:
        """Add a note that changes how the whole reply reads, and so comes first."""
        self._add_once(self._headnotes, Note(self._view.retold(text)))

    def note(self, text: str) -> None:
        """Add a note at this point."""
        self._add(Note(self._view.retold(text)))

    def footnote(self, text: str) -> None:
        """Add a note to the end. Its room is taken now, so that hits cannot crowd it out."""
        self._add_once(self._footnotes, Note(self._view.retold(text)))

    def last_word(self, text: str) -> None:
        """Add a note that ends the reply, with its paths as they are written."""
        self._add_once(self._last_words, Note(text))

    def fitting(self, items: Iterable[T], as_hit: Callable[[T], Hit]) -> int:
        """Return how many of the first items `hits` would add."""
        return len(self._that_fit(map(as_hit, items)))

    def hits(self, items: Iterable[T], as_hit: Callable[[T], Hit]) -> int:
        """Add hits for as long as they fit; return how many did."""
        for hit in (hits := self._that_fit(map(as_hit, items))):
            self._add_hit(hit)
        return len(hits)

    def page(self, items: Sequence[T], as_hit: Callable[[T], Hit], limit: int, offset: int) -> None:
        """Add one page of hits, and say how to go on. Only the items shown are made into hits."""
        shown = self.hits(items[offset : offset + limit], as_hit)
        total = len(items)
        if offset + shown < total:
            self._add(More(shown, total, offset + shown))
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

    def _that_fit(self, hits: Iterable[Hit]) -> list[Hit]:
        room, kept = self.room, list[Hit]()
        for hit in hits:
            # The first is kept whatever the room, or paging could never move on.
            if (room := room - size(self._shown(hit))) < 0 and kept:
                break
            kept.append(hit)
        return kept

    def _shown(self, hit: Hit) -> Hit:
        remarks = tuple(map(self._view.retold, hit.remarks))
        return hit._replace(path=self._view.shown(hit.path), remarks=remarks)

    def _add_hit(self, hit: Hit) -> None:
        self._add(self._shown(hit))
        if package := self._view.package_of(hit.path):
            self.footnote(f"{package.path} is the installed dependency {package.dependency}.")

    def _add(self, part: Part) -> None:
        self._body.append(part)
        self.room -= size(part)

    def _add_once(self, notes: list[Note], note: Note) -> None:
        if note not in notes:
            notes.append(note)
            self.room -= size(note)


def size(part: Part) -> int:
    """Return the room that a part takes, with its line end."""
    return len(str(part)) + 1


def _rest_note(path: str, first: int, last: int) -> Note:
    return Note(f"cut; read_code {Hit(path, first, last, '').location} has the rest.")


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
