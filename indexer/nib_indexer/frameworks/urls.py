"""Patterns and URLs in every framework's spelling, and how well one fits another."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

_MAX_UNKNOWN_CHARS = 30
_MAX_SEGMENTS = 40
_MAX_VARIANTS = 32
_SAME_TEXT = 12
_UNKNOWN = "\0"
_REST = "\1"
_ONE = "\2"
_NUMBER = "\3"
_PARAMETER = re.compile(
    r"[$#]?\{(?:[^{}]|\{[^{}]*\})*\}|<[^<>]+>|\[\[?[^\[\]]+\]\]?|\$\w+|%[sdv]|\*+\w*"
    r"|(?<![^/.(-]):[A-Za-z_]\w*(?:\((?![/.])[^()]*\)|\{[^{}]*\})?[?*+]?"
)
_TAKES_THE_REST = re.compile(r"^\{?\*|\.\.\.|^<path:|:path\}|:\s*\.[*+]\}|^:.*[*+]$")
_TAKES_A_NUMBER = re.compile(r"^<int:|:(int|long)\b|[:(]\s*(\\d|\[0-9\])\+[})]")
_IS_OPTIONAL = re.compile(r"\?\}?$|^\[\[|^\{\w+=")
_OPTIONAL_GROUP = re.compile(r"\(([^()]*)\)")


def unknown(expression: str = "") -> str:
    """Spell a part of a path that only the running program knows."""
    words = re.sub(r"[\s{}/|]+", "", expression)
    if len(words) > _MAX_UNKNOWN_CHARS and re.fullmatch(r"[\w.]+", words):
        words = words.rpartition(".")[2]
    return f"{{?{words if len(words) <= _MAX_UNKNOWN_CHARS else ''}}}"


def is_whole(pattern: str) -> bool:
    return "{?" not in pattern


def joined(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if path else prefix


class Kind(Enum):
    LITERAL = auto()
    PARAMETER = auto()
    """It has a parameter, and maybe text around that."""
    REST = auto()
    UNKNOWN = auto()


class Segment(NamedTuple):
    kind: Kind
    text: str = ""


Segments = tuple[Segment, ...]


class Fit(NamedTuple):
    """Greater is better."""

    score: int = 0
    literals: int = 0

    def plus(self, score: int, literals: int = 0) -> Fit:
        return Fit(self.score + score, self.literals + literals)


@lru_cache(maxsize=8192)
def variants(pattern: str) -> tuple[Segments, ...]:
    """Return the segments of a pattern or a URL, with and without each optional part."""
    pending = [_PARAMETER.sub(_mark, pattern.replace("{$}", ""))]
    done: list[Segments] = []
    while pending and len(done) < _MAX_VARIANTS:
        text = pending.pop()
        if group := _OPTIONAL_GROUP.search(text):
            before, after = text[: group.start()], text[group.end() :]
            pending += before + group[1] + after, before + after
        else:
            done.append(_segments(text))
    return tuple(dict.fromkeys(done))


def literal_words(pattern: str) -> list[str]:
    """Return the words that every URL of a pattern has."""
    shortest = min(variants(pattern), key=len)
    return [word for each in shortest for word in re.findall(r"\w+", each.text)]


def fit(pattern: str, url: str, hint: str = "") -> Fit | None:
    """Say how well a URL, which may have parameters of its own, fits a pattern.

    Where the pattern is not known, segments that are words of `hint` count in its favour.
    """
    fits = (_fit(ours, theirs, hint) for ours in variants(pattern) for theirs in variants(url))
    return max((each for each in fits if each is not None), default=None)


def _mark(found: re.Match[str]) -> str:
    parameter = found[0]
    if parameter.startswith("{?"):
        return _UNKNOWN
    if _TAKES_THE_REST.search(parameter):
        return _REST
    mark = _NUMBER if _TAKES_A_NUMBER.search(parameter) else _ONE
    return f"({mark})" if _IS_OPTIONAL.search(parameter) else mark


def _segments(text: str) -> Segments:
    found = []
    for part in filter(None, text.lower().replace(f"/{_UNKNOWN}", f"/{_UNKNOWN}/").split("/")):
        if part == _UNKNOWN or _REST in part:
            found.append(Segment(Kind.UNKNOWN if part == _UNKNOWN else Kind.REST))
        else:
            found.append(Segment(Kind.LITERAL if part.isprintable() else Kind.PARAMETER, part))
    return tuple(found[:_MAX_SEGMENTS])


def _fit(ours: Segments, theirs: Segments, hint: str) -> Fit | None:
    if all(each.kind in (Kind.LITERAL, Kind.PARAMETER) for each in (*ours, *theirs)):
        scores = list(map(_score, ours, theirs)) if len(ours) == len(theirs) else [0]
        return Fit(sum(scores) + 1, sum(s >= _SAME_TEXT for s in scores)) if all(scores) else None
    hinted = set(re.findall(r"\w+", hint.lower()))

    @cache
    def rest(i: int, j: int) -> Fit | None:
        own, other = ours[i : i + 1], theirs[j : j + 1]
        options = [] if own or other else [Fit()]
        if own and own[0].kind in (Kind.REST, Kind.UNKNOWN):
            is_hinted = bool(other) and own[0].kind is Kind.UNKNOWN and other[0].text in hinted
            options += _extended(rest(i + 1, j), 0)
            options += _extended(rest(i, j + 1), _SAME_TEXT * is_hinted) if other else []
        elif other and other[0].kind in (Kind.REST, Kind.UNKNOWN):
            options += _extended(rest(i, j + 1), 0)
            options += _extended(rest(i + 1, j), -1) if own else []
        elif own and other and (score := _score(own[0], other[0])):
            options += _extended(rest(i + 1, j + 1), score)
        return max(options, default=None)

    return rest(0, 0)


def _extended(found: Fit | None, score: int) -> list[Fit]:
    return [] if found is None else [found.plus(score, score >= _SAME_TEXT)]


def _score(own: Segment, other: Segment) -> int:
    """Text beats a parameter that is narrowed, and that beats one that takes anything."""
    if own.kind is Kind.LITERAL:
        if own.text == other.text:
            return _SAME_TEXT + 2
        return _SAME_TEXT if other.text in (f"{own.text}.json", own.text + _ONE) else 0
    is_bare = own.text in (_ONE, _NUMBER)
    if other.kind is Kind.PARAMETER and not is_bare:
        return _SAME_TEXT if own.text.replace(_NUMBER, _ONE) == other.text else 0
    if other.kind is Kind.PARAMETER:
        return 4
    pattern = re.escape(own.text).replace(_NUMBER, r"\d+")
    if not re.fullmatch(re.sub(f"[{_ONE}{_UNKNOWN}]+", ".+", pattern), other.text):
        return 0
    return 4 + (own.text != _ONE) if is_bare else _SAME_TEXT
