"""Converts between our byte offsets and the protocol's URIs and positions, once, at the edge."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from nib_indexer import byte_column, column_after, path_of_uri


class Place(NamedTuple):
    """A position that a server gave."""

    path: Path | None
    """None for what is not a file, such as a class inside an archive."""
    line: int
    """Counted from 1."""
    character: int
    encoding: str
    is_whole_file: bool
    """Whether the range is not a name but, as for a module, the file or its very start."""

    def byte_column(self, text: str) -> int:
        """Return this place's offset in the UTF-8 form of `text`, which is its line."""
        return byte_column(text, self.character, self.encoding)


def position_of(data: bytes, offset: int, encoding: str) -> dict[str, int]:
    """Return the protocol's position for an offset in UTF-8 text with LF line ends."""
    before = data[data.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="ignore")
    return {"line": data.count(b"\n", 0, offset), "character": column_after(before, encoding)}


def places_in(result: Any, encoding: str) -> tuple[Place, ...]:
    """Read the reply to a definition request: null, a location, or a list of locations or links."""
    locations = [result] if isinstance(result, dict) else result or []
    return tuple(dict.fromkeys(_place(location, encoding) for location in locations))


def _place(location: dict[str, Any], encoding: str) -> Place:
    path = path_of_uri(location.get("targetUri") or location["uri"])
    span = location.get("targetSelectionRange") or location["range"]
    start, end = span["start"], span["end"]
    line, character = max(int(start["line"]), 0), max(int(start["character"]), 0)
    is_whole_file = line == character == 0 and (end == start or end["line"] > 0)
    real = path and Path(os.path.realpath(path))
    return Place(real, line + 1, character, encoding, is_whole_file)
