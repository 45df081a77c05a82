"""Merge conflicts, whose two sides are alternatives and seldom parse one after the other."""

from __future__ import annotations

import re
from collections.abc import Callable

from nib_indexer.model.skeleton import Span

_MAX_TRIALS = 20
_MARKER = re.compile(rb"^([<|=>])\1{6}(?: .*)?$", re.MULTILINE)


def conflict_noise(data: bytes, parses_without: Callable[[list[Span]], bool]) -> list[Span]:
    """Return what to hide: markers, bases, and each second side that cannot follow its first."""
    markers, second_sides = [], []
    seen: dict[bytes, re.Match[bytes]] = {}
    for marker in _MARKER.finditer(data) if b"<<<<<<<" in data else ():
        if marker[1] == b"<":
            seen.clear()
        seen[marker[1]] = marker
        if marker[1] == b">" and b"<" in seen and b"=" in seen:
            middle = seen[b"="]
            markers += [seen[b"<"].span(), (seen.get(b"|", middle).start(), middle.end())]
            markers.append(marker.span())
            second_sides.append((middle.end(), marker.start()))
            seen.clear()
    hidden = markers + second_sides
    for side in second_sides[:_MAX_TRIALS]:
        if parses_without(fewer := [each for each in hidden if each != side]):
            hidden = fewer
    return hidden
