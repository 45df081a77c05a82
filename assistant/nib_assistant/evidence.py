"""The source lines that a run was shown, and the citations in its answer."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import language_of

if TYPE_CHECKING:
    from nib_indexer import Snapshot

HIT = re.compile(
    r"(?P<path>\S.*?):(?P<line>\d+)(?P<end>-\d+)? (?P<kind>[a-z_]+)(?: .*?)??(?: \| (?P<text>.*))?"
)
"""A hit line of the nib set."""

_SOURCE_LINE = re.compile(r" +(\d+)\| ?(.*)")
_SPAN = r"L?(\d{1,9})(?: ?[-\u2013] ?L?(\d{1,9}))?"
# `:12`, `:12-30` or `#L12-L30`, and any further spans in a list such as `[a.py:3, 40-50]`.
_CITED_LINES = re.compile(rf"(?::|#(?=L)){_SPAN}(?:, ?{_SPAN}(?=[],`)]))*")
_WORD_BEFORE = re.compile(r"[^\s\[\](){}<>`'\"*,;]*\Z")
_MAX_PATH_CHARS = 400


class Citation(NamedTuple):
    path: str
    start: int
    end: int


class Evidence:
    def __init__(self) -> None:
        self._shown: defaultdict[str, dict[int, str]] = defaultdict(dict)

    def add(self, reply: str) -> None:
        """Keep the numbered source lines of a reply, and the line that a one-line hit quotes."""
        path = ""
        for line in reply.split("\n"):
            if source := _SOURCE_LINE.fullmatch(line):
                self._shown[path][int(source[1])] = source[2]
            elif not line.startswith("Note: ") and (hit := HIT.fullmatch(line)):
                path = hit["path"]
                if hit["text"] and not hit["end"]:
                    self._shown[path].setdefault(int(hit["line"]), hit["text"])

    def citations(self, snapshot: Snapshot, answer: str) -> Iterator[Citation]:
        """Yield whatever an answer writes like a place in a file, read or not, real or not."""
        for match in _CITED_LINES.finditer(answer):
            before = answer[max(match.start() - _MAX_PATH_CHARS, 0) : match.start()]
            if path := self._path_ending(snapshot, before):
                for first, last in re.findall(_SPAN, match[0]):
                    yield Citation(path, int(first), int(last or first))

    def supports(self, snapshot: Snapshot, citation: Citation) -> bool:
        """Whether each cited line was shown in full, and still reads the same."""
        if citation.path not in snapshot:
            return False
        shown, lines = self._shown.get(citation.path, {}), snapshot.file(citation.path).lines
        return 1 <= citation.start <= citation.end <= len(lines) and all(
            number in shown and shown[number].strip() == lines[number - 1].strip()
            for number in range(citation.start, citation.end + 1)
        )

    def _path_ending(self, snapshot: Snapshot, text: str) -> str | None:
        """The path that a text ends in. A slice, a time of day or a URL's port follows none."""
        word = _WORD_BEFORE.findall(text)[0].removeprefix("./")
        # A path with a space or a bracket in it reaches back further than its last word.
        longer = (path for path in self._shown if len(path) > len(word) and text.endswith(path))
        path = max(longer, key=len, default=word)
        is_path = path in snapshot or language_of(path) or "/" in path
        return path if is_path and "://" not in path else None
