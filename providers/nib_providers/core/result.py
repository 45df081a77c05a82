"""What a tool answers: hits, excerpts and notes. It becomes text only at the edge."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

MAX_TEXT_CHARS = 200
_MAX_REMARK_CHARS = 100
# What some reader takes for the end of a line, and what would steer a terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\x85\u2028\u2029]")
_HIT = re.compile(r"(\S.*?):(\d+)(?:-(\d+))? ([a-z_]+)(?: (.+?))??( \[guess\])?(?: \| (.*))?")
_MORE = re.compile(r"Note: (\d+) of (\d+) shown; pass offset=(\d+) for more\.")
_SOURCE_LINE = re.compile(r"  (\d+)\| ?(.*)")


class Hit(NamedTuple):
    """One line of a reply: `path:start-end kind name [guess] | (remark) text`."""

    path: str
    start: int
    end: int
    kind: str
    name: str = ""
    text: str = ""
    guess: bool = False
    remarks: tuple[str, ...] = ()
    """Such as how it was reached, and why it is a guess."""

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
        remarks = "".join(f"({shorten(each, _MAX_REMARK_CHARS)}) " for each in self.remarks)
        if detail := shorten(remarks + self.text.strip()):
            parts += "|", detail
        return " ".join(parts)


class Excerpt(NamedTuple):
    """Lines of a file, as they stand."""

    path: str
    first: int
    lines: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join(f"  {n}| {text}" for n, text in enumerate(self.lines, self.first))


class Note(NamedTuple):
    text: str

    def __str__(self) -> str:
        return f"Note: {_CONTROLS.sub(' ', self.text)}"


class More(NamedTuple):
    """The note that ends a page which is not the last."""

    shown: int
    total: int
    offset: int

    def __str__(self) -> str:
        return f"Note: {self.shown} of {self.total} shown; pass offset={self.offset} for more."


Part = Hit | Excerpt | Note | More | str
"""A string is text whose form a contract fixes."""


@dataclass(frozen=True)
class Result:
    parts: tuple[Part, ...]

    @classmethod
    def read(cls, text: str) -> Result:
        """Read back a result that has crossed a wire as text. Remarks stay in a hit's text."""
        parts: list[Part] = []
        path = ""
        for line in text.split("\n"):
            if more := _MORE.fullmatch(line):
                parts.append(More(*map(int, more.groups())))
            elif line.startswith("Note: "):
                parts.append(Note(line.removeprefix("Note: ")))
            elif source := _SOURCE_LINE.fullmatch(line):
                parts.append(Excerpt(path, int(source[1]), (source[2],)))
            elif hit := _HIT.fullmatch(line):
                path, start, end, kind, name, guess, detail = hit.groups("")
                parts.append(
                    Hit(path, int(start), int(end or start), kind, name, detail, bool(guess))
                )
            else:
                parts.append(line)
        return cls(tuple(parts))

    @property
    def hits(self) -> list[Hit]:
        return [part for part in self.parts if isinstance(part, Hit)]

    @property
    def excerpts(self) -> list[Excerpt]:
        return [part for part in self.parts if isinstance(part, Excerpt)]

    @property
    def next_offset(self) -> int | None:
        """Where the next page starts, if there is one."""
        return next((part.offset for part in self.parts if isinstance(part, More)), None)

    def __str__(self) -> str:
        return "\n".join(map(str, self.parts))


def shorten(text: str, max_chars: int = MAX_TEXT_CHARS) -> str:
    """Make text fit on part of one line."""
    text = text.strip()
    if len(text) > max_chars:
        text = text[: max_chars - 1] + "…"
    return _CONTROLS.sub(" ", text)
