"""Whole words in a text, as `grep -w` finds them."""

import re
from collections.abc import Iterator
from functools import lru_cache

_LONGEST_CHARACTER = 4


def whole_words(data: bytes, word: str) -> Iterator[tuple[int, int]]:
    """Yield the line and byte of each match that no letter, digit or underscore touches."""
    line, counted, size = 1, 0, len(word.encode())
    for found in _pattern(word).finditer(data) if word else ():
        start, end = found.start(), found.start() + size
        before = data[max(start - _LONGEST_CHARACTER, 0) : start].decode(errors="ignore")[-1:]
        after = data[end : end + _LONGEST_CHARACTER].decode(errors="ignore")[:1]
        if not (before.isalnum() or after.isalnum()):
            line += data.count(b"\n", counted, start)
            counted = start
            yield line, start


def count_lines(data: bytes, word: str) -> int:
    """Count the lines of `whole_words`. In ASCII, no Python code need run for each."""
    if word and data.isascii():
        return len(_pattern(word, to_line_end=True).findall(data))
    return len({line for line, _ in whole_words(data, word)})


@lru_cache(maxsize=16)
def _pattern(word: str, to_line_end: bool = False) -> re.Pattern[bytes]:
    # The word comes first, since `re` can skip ahead only to a literal that starts a pattern.
    literal = re.escape(word.encode())
    return re.compile(rb"%b(?<!\w%b)(?!\w)%b" % (literal, literal, rb".*" if to_line_end else b""))
