"""Patterns in gitignore syntax, matched as git matches them: against one entry of a walk.

Libraries for this syntax also match a pattern against an entry's ancestors, which lets `!folder`
bring back files that git still ignores.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from nib_indexer.base.errors import NibError

_TOKEN = re.compile(r"\\.|\[[!^]?+\]?+(?:\[:\w+:\]|\\.|[^\]\\])*+\]|\*+|.", re.DOTALL)
_MEMBER = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_NAMED_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_NEVER = "(?!)"
_MAX_ALTERNATIVES = 64


class Pattern(NamedTuple):
    text: str
    negated: bool
    only_folders: bool
    anchored: bool
    regex: re.Pattern[str]


class Patterns:
    """The patterns of one ignore file or option."""

    def __init__(self, lines: Iterable[str], source: str, *, ignore_case: bool = False) -> None:
        self.source = source
        flags = re.DOTALL | (re.IGNORECASE if ignore_case else 0)
        parsed = (_parse(line, flags) for line in lines)
        self._last_first = [pattern for pattern in parsed if pattern][::-1]
        # Nearly every path matches nothing, which two searches can tell.
        self._any_name, self._any_path = (
            re.compile(self._union(anchored), flags) for anchored in (False, True)
        )

    def __bool__(self) -> bool:
        return bool(self._last_first)

    def match(self, path: str, is_folder: bool) -> Pattern | None:
        """Return the last pattern that matches `path`, given relative to the patterns' folder."""
        name = path.rpartition("/")[2]
        if not self._any_name.fullmatch(name) and not self._any_path.fullmatch(path):
            return None
        for pattern in self._last_first:
            subject = path if pattern.anchored else name
            if (is_folder or not pattern.only_folders) and pattern.regex.fullmatch(subject):
                return pattern
        return None

    def _union(self, anchored: bool) -> str:
        chosen = (each.regex.pattern for each in self._last_first if each.anchored == anchored)
        return "|".join(chosen) or _NEVER


def glob_matcher(*globs: str) -> Callable[[str], bool]:
    """Return a test of whether a file, or a folder above it, matches any of the globs."""
    patterns = Patterns((re.sub(r"^[!#]", r"\\\g<0>", glob) for glob in globs), "a filter")

    @lru_cache(maxsize=1024)
    def holds(folder: str) -> bool:
        return bool(folder and (patterns.match(folder, True) or holds(folder.rpartition("/")[0])))

    return lambda path: bool(patterns.match(path, False)) or holds(path.rpartition("/")[0])


def expand_braces(typed: str) -> list[str]:
    """Turn `*.{c,h}` into `*.c` and `*.h`. A backslash separates folders, and escapes nothing."""
    import bracex  # Few calls need it, and every worker imports this module.

    try:
        return bracex.expand(typed.replace("\\", "/"), limit=_MAX_ALTERNATIVES)
    except (bracex.ExpansionLimitException, RecursionError):
        raise NibError(f"A path may have {_MAX_ALTERNATIVES} alternatives at most.") from None


def _parse(line: str, flags: int) -> Pattern | None:
    text = line.rstrip(" ")
    if text != line and (len(text) - len(text.rstrip("\\"))) % 2:
        text += " "
    body = text.removeprefix("!").removesuffix("/")
    if not body or text.startswith("#"):
        return None
    regex = re.compile(_translate(body.removeprefix("/")), flags)
    return Pattern(text, text.startswith("!"), text.endswith("/"), "/" in body, regex)


def _translate(glob: str) -> str:
    """Translate a glob. Wildcards commit to their first match, so none can backtrack for long."""
    runs = [""]
    *folders, name = glob.split("/")
    for folder in folders:
        if _is_globstar(folder):
            runs.append("")
        else:
            runs[-1] += _translate_name(folder) + "/"
    runs[-1] += ".+" if _is_globstar(name) else _translate_name(name)
    return _join(runs, "(?:[^/]+/)*")


def _is_globstar(name: str) -> bool:
    return len(name) > 1 and not name.strip("*")


def _translate_name(glob: str) -> str:
    runs = [""]
    for token in _TOKEN.findall(glob):
        if token[0] == "*":
            runs.append("")
        elif token in ("[", "\\"):
            return _NEVER
        elif token[0] == "[":
            runs[-1] += _translate_class(token[1:-1])
        else:
            runs[-1] += "[^/]" if token == "?" else re.escape(token[-1])
    return _join(runs, "[^/]*")


def _join(runs: list[str], wildcard: str) -> str:
    if len(runs) == 1:
        return runs[0]
    first, *middle, last = runs
    return first + "".join(f"(?>{wildcard}?{run})" for run in middle) + wildcard + last


def _translate_class(members: str) -> str:
    negated = members[0] in "!^"
    parts = []
    for name, low, high in _MEMBER.findall(members[negated:]):
        if name and name not in _NAMED_CLASSES:
            return _NEVER
        if name:
            parts.append(_NAMED_CLASSES[name])
        else:
            parts.append(re.escape(low) + (f"-{re.escape(high)}" if high > low else ""))
    return f"(?!/)[{'^' * negated}{''.join(parts)}]"
