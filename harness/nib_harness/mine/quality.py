"""How well a task is stated. The grade counts signs in its text; no model or person has read it."""

from __future__ import annotations

import re

from nib_harness.cases.rows import Grade
from nib_harness.mine.messages import word_count

_TERSE, _FULL = 8, 25
_BEHAVIOUR = re.compile(
    r"""\b(should\w*|expect\w*|instead|when|whenever|if|unless|must|but|because|so\ that|without
        |no\ longer|doesn't|does\ not|cannot|can't|fail\w*|crash\w*|rais\w+|throw\w*|return\w*
        |wrong\w*|incorrect\w*|\w*error|\w*exception)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_CODE = re.compile(r"`.+`|```|Traceback|\w\(.*\)|[A-Za-z]_[A-Za-z]|[a-z][A-Z]|\s--\w|^ {4}\S", re.M)


def graded(text: str) -> tuple[Grade, list[str]]:
    """Return the grade, and what the text lacks."""
    words = word_count(text)
    signs = {
        "length": words >= _FULL,
        "behaviour": _BEHAVIOUR.search(text),
        "specifics": _CODE.search(text),
    }
    lacks = [name for name, is_there in signs.items() if not is_there]
    if not lacks:
        return "good", lacks
    return "poor" if len(lacks) >= (2 if words < _TERSE else 3) else "fair", lacks
