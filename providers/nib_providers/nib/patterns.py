"""Search patterns: which files can match one, and which lines of a file do."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable, Iterator
from typing import Protocol

from nib_indexer import NibError
from nib_providers.nib.reply import quoted

REGEX_SECONDS = 10
# One search cannot be interrupted, so this is how long a runaway outlives its caller.
_SEARCH_SECONDS = 2
# The regex package unrolls counted repeats when it compiles, where no time limit applies.
_MAX_REPEATS = 100_000
_TOKEN = re.compile(
    r"""
      (?P<literal> \\[^A-Za-z0-9] | [^\\\[\](){}?*+|.^$] )
    | (?P<optional> [?*][?+]? | \{\d*,?\d*\}[?+]? )
    | (?P<open> \( (?: \?[:=!>] | \?<[=!] | \?P?<\w+> | (?![?*]) ) )
    | (?P<close> \) )
    | (?P<branch> \| )
    | (?P<other> \+[?+]? | [.^$] | \\[bBdDsSwWAZnt] | \[ \^?+ \]?+ (?: \\. | [^\]\[\\] )* \] )
    """,
    re.VERBOSE | re.DOTALL,
)
_IGNORE_CASE = "(?i)"
_FOLDS_TO_ASCII = re.compile("\u0130|\u0131|\u017f|\u212a".encode())
# With these, a line could match alone and yet not as a part of its file.
_SEES_PAST_THE_LINE = re.compile(r"\\[AZzGK]|\(\?(?![:P]|i\))|\(\*|[?*+}]\+")
_LINE_START = re.compile(rb"^(?!\Z)", re.MULTILINE)


class Pattern(Protocol):
    literals: list[str] | None
    """Every match contains one of these. None if nothing is known."""
    folds_case: bool
    """Whether it may do so in another case."""

    def matches(self, data: bytes) -> Iterator[int]:
        """Yield the byte of each line's first match, or raise `TimeoutError` in the end."""


class Literal:
    def __init__(self, text: str) -> None:
        self.literals: list[str] | None = [text]
        self.folds_case = False
        self._needle = text.replace("\r\n", "\n").encode()

    def matches(self, data: bytes) -> Iterator[int]:
        at = data.find(self._needle)
        while at >= 0:
            yield at
            next_line = data.find(b"\n", at) + 1
            at = data.find(self._needle, next_line) if next_line else -1


class Regex:
    """Matches within single lines, as grep does, unless the pattern itself has a line end."""

    def __init__(self, source: str, checkpoint: Callable[[], None]) -> None:
        import regex  # unlike `re`, it can be given a time limit

        if _repeats(source) > _MAX_REPEATS:
            raise NibError("Nothing was searched: the regex repeats too much. Lower its counts.")
        try:
            self._compiled = regex.compile(source, regex.MULTILINE)
            if self._compiled.flags & regex.REVERSE:
                raise ValueError("searching backwards is not supported")
        except (regex.error, RecursionError, ValueError, KeyError, OverflowError) as error:
            raise NibError(
                f"Nothing was searched: {quoted(source)} is not a valid regex ({error}). "
                "Mend it, or pass regex=false to search for it as text."
            ) from None
        self.folds_case = source.startswith(_IGNORE_CASE) and source.isascii()
        self.literals = required_literals(
            source[len(_IGNORE_CASE) :] if self.folds_case else source
        )
        self._spans_lines = bool(re.search(r"\n|(?<![\\^])\\n", source))
        self._checkpoint = checkpoint
        self._deadline = time.monotonic() + REGEX_SECONDS

    def matches(self, data: bytes) -> Iterator[int]:
        if self._spans_lines:
            yield from self._across_lines(data.decode(errors="replace"))
            return
        for start in self._lines_to_try(data):
            end = data.find(b"\n", start)
            line = data[start : end if end >= 0 else None].decode(errors="replace")
            if found := self._compiled.search(line, timeout=self._time_left()):
                yield start + len(line[: found.start()].encode())

    def _lines_to_try(self, data: bytes) -> list[int]:
        """Where they start."""
        needles = self.literals
        if needles is None or (self.folds_case and _FOLDS_TO_ASCII.search(data)):
            if _SEES_PAST_THE_LINE.search(self._compiled.pattern):
                return [found.start() for found in _LINE_START.finditer(data)]
            places = self._across_lines(data.decode(errors="replace"))
        else:
            haystack = data.lower() if self.folds_case else data
            literals = [Literal(text.lower() if self.folds_case else text) for text in needles]
            places = (at for literal in literals for at in literal.matches(haystack))
        return sorted({data.rfind(b"\n", 0, at) + 1 for at in places})

    def _across_lines(self, text: str) -> Iterator[int]:
        position = offset = counted_to = 0
        while found := self._compiled.search(text, position, timeout=self._time_left()):
            if position == len(text) or (found.start() == len(text) and text.endswith("\n")):
                return
            offset += len(text[counted_to : found.start()].encode())
            counted_to = found.start()
            yield offset
            position = text.find("\n", found.start()) + 1 or len(text)

    def _time_left(self) -> float:
        self._checkpoint()
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return min(left, _SEARCH_SECONDS)


def required_literals(source: str) -> list[str] | None:
    """The longest plain text of each top-level branch, or None if some branch has none.

    Syntax that is not understood gives None as well: a wrong literal would hide matches.
    """
    branches = [[""]]
    depth = position = 0
    while position < len(source):
        token = _TOKEN.match(source, position)
        if not token:
            return None
        position, runs = token.end(), branches[-1]
        if depth == 0 and token.lastgroup == "literal":
            runs[-1] += token[0][-1]
        elif depth == 0 and token.lastgroup == "branch":
            branches.append([""])
        else:
            if token.lastgroup == "optional":
                runs[-1] = runs[-1][:-1]
            depth += (token.lastgroup == "open") - (token.lastgroup == "close")
            runs.append("")
    longest = [max(runs, key=len) for runs in branches]
    return longest if all(longest) else None


def _repeats(source: str) -> int:
    """An upper bound on how many times counted repeats copy any one part of a regex."""
    repeats = re.findall(r"(\)?)\s*\{\s*(\d{1,18})", source)
    of_groups = math.prod(max(int(count), 1) for group, count in repeats if group)
    return of_groups * max([1, *(int(count) for group, count in repeats if not group)])
