"""The source lines that a run was shown, and the citations in its answer."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath, PureWindowsPath
from typing import NamedTuple

from nib_assistant.codebase import lines_of
from nib_indexer import Repository, language_of
from nib_providers.core.result import Result

_SPAN = r"L?(\d{1,9})(?: ?[-\u2013] ?L?(\d{1,9}))?"
# `:12`, `:12-30` or `#L12-L30`, and any further spans in a list such as `[a.py:3, 40-50]`.
_CITED_LINES = re.compile(rf"(?::|#(?=L)){_SPAN}(?:, ?{_SPAN}(?=[],`)]))*")
_WORD_BEFORE = re.compile(r"[^\s\[\](){}<>`'\"*,;]*\Z")
_MAX_PATH_CHARS = 400


class Citation(NamedTuple):
    path: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.path}:{self.start}" + (f"-{self.end}" if self.end != self.start else "")


class Evidence:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._shown: defaultdict[str, dict[int, str]] = defaultdict(dict)

    def add(self, reply: str) -> None:
        """Keep the numbered source lines of a reply, and the line that a one-line hit quotes."""
        result = Result.read(reply)
        for path, first, lines in result.excerpts:
            self._shown[path].update(enumerate(lines, first))
        for hit in result.hits:
            if hit.text and hit.start == hit.end:
                self._shown[hit.path].setdefault(hit.start, hit.text)

    def has_read(self, path: str) -> bool:
        return path in self._shown

    def citations(self, answer: str) -> list[Citation]:
        """List whatever an answer writes like a place in a file, read or not, real or not."""
        return list(dict.fromkeys(map(self._in_full, self._as_written(answer))))

    def supports(self, citation: Citation) -> bool:
        """Whether each cited line was shown in full, and still reads the same."""
        shown = self._shown.get(citation.path, {})
        lines = lines_of(self._repository, citation.path) or ()
        return 1 <= citation.start <= citation.end <= len(lines) and all(
            number in shown and _shows(shown[number].strip(), lines[number - 1].strip())
            for number in range(citation.start, citation.end + 1)
        )

    def _as_written(self, answer: str) -> Iterator[Citation]:
        for match in _CITED_LINES.finditer(answer):
            before = answer[max(match.start() - _MAX_PATH_CHARS, 0) : match.start()]
            if path := self._path_ending(before):
                for first, last in re.findall(_SPAN, match[0]):
                    yield Citation(path, int(first), int(last or first))

    def _path_ending(self, text: str) -> str | None:
        """The path that a text ends in. A slice, a time of day or a URL's port follows none."""
        word = _WORD_BEFORE.findall(text)[0].removeprefix("./")
        # A path with a space or a bracket in it reaches back further than its last word.
        longer = (path for path in self._shown if len(path) > len(word) and text.endswith(path))
        path = max(longer, key=len, default=word)
        is_path = language_of(path) or "/" in path or self._exists(path) or self._meant_by(path)
        return path if is_path and "://" not in path else None

    def _in_full(self, citation: Citation) -> Citation:
        """Complete a shortened path, or a traceback's absolute one, if only one file fits."""
        if self._exists(citation.path):
            return citation
        meant = [citation._replace(path=path) for path in self._meant_by(citation.path)]
        fitting = list(filter(self.supports, meant)) or meant
        return fitting[0] if len(fitting) == 1 else citation

    def _meant_by(self, written: str) -> list[str]:
        """The files that were read and that `written` may stand for."""
        if not (PurePosixPath(written).is_absolute() or PureWindowsPath(written).is_absolute()):
            return [path for path in self._shown if path.endswith(f"/{written}")]
        parts = PureWindowsPath(written).parts  # It takes either slash.
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return [tail for tail in tails if self._exists(tail)][:1]

    def _exists(self, path: str) -> bool:
        return lines_of(self._repository, path) is not None


def _shows(text: str, line: str) -> bool:
    """A hit may put remarks, in brackets, before the line that it quotes."""
    return text == line or (text.startswith("(") and text.endswith(f") {line}"))
