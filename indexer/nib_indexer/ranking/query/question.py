"""Reads a query: its shape, its title, and the paths, names and stack frames in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from nib_indexer.ranking.index.roles import Role

MAX_CHARS = 24_000

_LONGEST_TITLE = 300
_NAME = re.compile(r"[\w$@/\\-]+(?:(?:\.|::?|#|->)[\w$/\\-]+)*[?!]?(?:\(\))?")
_WORD = re.compile(r"\w+")
_HIDDEN = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
_PATH = re.compile(
    r"""(?<![\w./\\-])(?P<path>[\w./\\-]*\w\.[A-Za-z]\w{0,5})(?![\w/\\]|\.\w)
        (?: (?:["']?,?\ line\ | :line\ | : | \((?=\d+[,)])) (?P<line>\d{1,7})
          | (?P<within>"?\ in\ \w+) )?""",
    re.VERBOSE,
)
_DOTTED = re.compile(r"(?<!\w)[^\W\d]\w*(?:(?:\.|::|->|#)[^\W\d]\w*)*")
_SEPARATOR = re.compile(r"\.|::|->|#")
_SPELT_AS_CODE = re.compile(r"[_.:#>]|[^\W\d_][A-Z]")
_OUTERMOST_FIRST = re.compile(r'most recent call last|File "|:\d+: in ')
_FAILURE = re.compile(r"(?:Error|Exception|Warning|panic(?:ked)?)\b[: ]")
_FENCED = re.compile(r"```.*?```", re.DOTALL)
_BACKTICKED = re.compile(r"(?<!`)`([^`\n]+)`")
_FAILING = re.compile(r"\b(?:fail|br[eo]a?k|crash)", re.IGNORECASE)
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]+[,.]?(?!\S)")
_TESTS = r"(?:tests?|specs?|test ?cases?)"
_ASKS_FOR = {
    Role.TEST: re.compile(
        rf"""\b(?:which|what|any|flaky|failing|missing|existing|unit)\ (?:\w+\ )?{_TESTS}\b
          | \b{_TESTS}\ (?:for|of|on|about|that|which|cover\w*|check\w*|exercis\w+)\b
          | \b{_TESTS}\W*$ | \btested\b | (?<![\w.])test_\w""",
        re.IGNORECASE | re.VERBOSE,
    ),
    Role.OTHER: re.compile(
        r"\b(?:where .*documented|(?:docs?|documentation|tutorial) (?:for|of|on|about)|readme)\b",
        re.IGNORECASE,
    ),
}
_REQUEST = re.compile(
    rf"\W*(?:(?:which|what|where|find|list|flaky|missing|(?:add|write) (?:a )?{_TESTS})\b|test_)",
    re.IGNORECASE,
)
_ASKS_HOW = re.compile(
    r"""^\W*(?:how\ (?!many|much)|what\ happens|trace\b|walk\ me|explain\b)
      | \b(?:call\ (?:path|chain)|(?:flow|path|route)\ (?:from|of)|reach(?:es)?)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ENDS = re.compile(
    r"""\b(?:does|from|can)\ `?([\w.:\#]+)[`()]*
        \ (?:to|reach|call|invoke|trigger|(?:get|lead)\ to|end\ up\ \w+)
        \ `?([\w.:\#]*\w)[`()?.]*$""",
    re.IGNORECASE | re.VERBOSE,
)
_URL = re.compile(r"(?:^|\s|`)(?:https?://\S+|/[\w{:<][^\s.]*(?!\S))")
_ASKING_WORDS = re.compile(
    rf"\b(?:{_TESTS}|tested|cover(?:s|ed|ing)?|docs?|document(?:ed|ation))\b", re.IGNORECASE
)
_FLOW_WORDS = re.compile(
    r"\b(?:gets?(?= \w+(?:ed|en)\b)|happens?|works?(?=\W*$)|becomes?|ends? up|reach(?:es)?)\b",
    re.IGNORECASE,
)
_TOUCHES_ON = {
    Role.TEST: re.compile(rf"\b(?:{_TESTS}|testing|fixtures?)\b", re.IGNORECASE),
    Role.OTHER: re.compile(
        r"\b(?:docs?|documentation|tutorials?|changelog|examples?|benchmarks?|config\w*)\b",
        re.IGNORECASE,
    ),
}


class Shape(StrEnum):
    NAME = auto()
    PHRASE = auto()
    FLOW = auto()
    TRACEBACK = auto()
    ISSUE = auto()


class Frame(NamedTuple):
    path: str
    line: int
    context: str
    """The text around the path, which names the function in most formats."""


class Mention(NamedTuple):
    parts: tuple[str, ...]
    """`a.b.c` or `a::b::c`, split."""
    in_title: bool
    is_code: bool
    """Whether its spelling, quoting or a call sets it apart from an ordinary word."""


@dataclass(frozen=True)
class Question:
    text: str

    @classmethod
    def read(cls, query: str) -> Question:
        """Drop what an issue template hides, and the middle of a very long text."""
        text = query.replace("\r\n", "\n").strip("\ufeff \t\r\n")
        if len(text) > MAX_CHARS:
            text = f"{text[: MAX_CHARS // 2]}\n{text[-MAX_CHARS // 2 :]}"
        return cls(_HIDDEN.sub("", text).strip() or text)

    @cached_property
    def shape(self) -> Shape:
        first, _, rest = self.text.partition("\n")
        if not rest and len(first) <= _LONGEST_TITLE:
            if self.frames:
                return Shape.TRACEBACK
            if _NAME.fullmatch(first.strip("`")):
                return Shape.NAME
            asks_for_a_role = any(pattern.search(first) for pattern in _ASKS_FOR.values())
            return Shape.FLOW if _ASKS_HOW.search(first) and not asks_for_a_role else Shape.PHRASE
        opens_with_trace = (
            _OUTERMOST_FIRST.search(first)
            or any(_frames_in([first]))
            or (_FAILURE.search(first) and not any(map(_is_prose, rest.split("\n"))))
        )
        return Shape.TRACEBACK if self.frames and opens_with_trace else Shape.ISSUE

    @cached_property
    def title(self) -> str:
        """The line that says most: the first, or in a bare traceback the error message."""
        lines = self.text.split("\n")
        if self.shape is Shape.TRACEBACK:
            lines = [line for line in reversed(lines) if _FAILURE.search(line)] or lines[-1:]
        return lines[0][:_LONGEST_TITLE]

    @cached_property
    def frames(self) -> list[Frame]:
        """Stack frames and compiler messages in any common format, innermost first."""
        frames = list(_frames_in(self.text.split("\n")))
        return frames[::-1] if _OUTERMOST_FIRST.search(self.text) else frames

    @cached_property
    def paths(self) -> list[str]:
        """What may be the path of a file, outside of frames."""
        found = (match for match in _PATH.finditer(self.text) if not _is_frame(match))
        return list(dict.fromkeys(match["path"].replace("\\", "/") for match in found))

    @cached_property
    def mentions(self) -> list[Mention]:
        """What may be the name of a symbol or a module, in order of first appearance."""
        in_title = set(_DOTTED.findall(self.title))
        is_code: dict[str, bool] = {}
        for match in _DOTTED.finditer(self.text):
            is_code[match[0]] = is_code.get(match[0]) or _reads_as_code(match)
        return [
            Mention(tuple(_SEPARATOR.split(name)), name in in_title, code)
            for name, code in is_code.items()
        ]

    @cached_property
    def prose(self) -> str:
        """The sentences, without code samples, logs and lists of versions."""
        lines = _FENCED.sub("", self.text).split("\n")
        return "\n".join(filter(_is_prose, lines))

    @cached_property
    def prose_words(self) -> set[str]:
        """The words of the title and the sentences, as they are spelt."""
        return set(_WORD.findall(f"{self.title} {self.prose}"))

    @property
    def backticked(self) -> str:
        """The code that the author set off within sentences."""
        return " ".join(_BACKTICKED.findall(self.text))

    @property
    def reports_failure(self) -> bool:
        return self.shape is not Shape.NAME and bool(_FAILING.search(self.title))

    @property
    def is_short(self) -> bool:
        return self.shape in (Shape.NAME, Shape.PHRASE, Shape.FLOW)

    @property
    def is_url(self) -> bool:
        return self.is_short and bool(_URL.search(self.text))

    @cached_property
    def waypoints(self) -> list[tuple[str, ...]]:
        """The names that a one-line question sets side by side, in its order."""
        if self.shape not in (Shape.PHRASE, Shape.FLOW):
            return []
        if ends := _ENDS.search(self.text):
            return [tuple(_SEPARATOR.split(end)) for end in ends.groups()]
        return [mention.parts for mention in self.mentions if mention.is_code]

    @cached_property
    def subject(self) -> str:
        """The text to search for: of "tests that cover the cart", only the cart."""
        if self.shape is Shape.FLOW:
            return _FLOW_WORDS.sub("", self.text)
        if self.shape is Shape.PHRASE and any(map(self.asks_for, Role)):
            return _ASKING_WORDS.sub("", self.text).strip() or self.text
        return self.text

    def asks_for(self, role: Role) -> bool:
        """Whether the query wants tests, say, rather than the code that they test."""
        # An issue of a test runner is full of tests without wanting any.
        may_ask = self.shape is not Shape.ISSUE or _REQUEST.match(self.title)
        return bool(may_ask and role in _ASKS_FOR and _ASKS_FOR[role].search(self.title))

    def touches_on(self, role: Role) -> bool:
        """Whether a short query names tests, say, and so may mean either."""
        return self.is_short and role in _TOUCHES_ON and bool(_TOUCHES_ON[role].search(self.title))


def _is_prose(line: str) -> bool:
    return len(_PLAIN_WORD.findall(line)) >= max(4, len(line.split()) / 2)


def _frames_in(lines: list[str]) -> Iterator[Frame]:
    for above, line in zip(["", *lines], lines, strict=False):
        for match in filter(_is_frame, _PATH.finditer(line)):
            # Go and Rust name the function on the line above the path.
            context = f"{line[: match.start()]} {line[match.end('path') :]}"
            if not re.search(r"\bin \W?\w|\w ?\(", context):
                context = above
            yield Frame(match["path"].replace("\\", "/"), int(match["line"] or 0), context)


def _is_frame(match: re.Match[str]) -> bool:
    return bool(match["line"] or (match["within"] and "/" in match["path"].replace("\\", "/")))


def _reads_as_code(match: re.Match[str]) -> bool:
    following = match.string[match.end() : match.end() + 1]
    return following in ("(", "`") or bool(_SPELT_AS_CODE.search(match[0]))
