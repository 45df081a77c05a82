"""The grammar skips all that stands between `#else` and `#endif`, so it is shown no directives."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nib_indexer.model.skeleton import Span

_DIRECTIVE = re.compile(rb"(?m)^[ \t]*#[ \t]*(if|elif|else|endif)\b.*")
_REMARK = re.compile(rb"(?m)(?:^[ \t]*#|(?<!\S)//).*")
_LOOK_BACK = 2000


def conditional_noise(data: bytes) -> Iterator[Span]:
    """Yield the directives, and the later branches that cannot simply follow the first."""
    open_groups: list[list[re.Match[bytes]]] = []
    for directive in _DIRECTIVE.finditer(data):
        yield directive.span()
        if directive[1] == b"if":
            open_groups.append([directive])
        elif open_groups and directive[1] != b"endif":
            open_groups[-1].append(directive)
        elif open_groups:
            opener, *others = open_groups.pop()
            if others and not _holds_whole_statements(data, opener.start(), others[0].start()):
                yield others[0].end(), directive.start()


def _holds_whole_statements(data: bytes, start: int, end: int) -> bool:
    """Or whole members, attributes or items of a list."""
    before, code = (
        _REMARK.sub(b"", each).rstrip()
        for each in (data[max(start - _LOOK_BACK, 0) : start], data[start:end])
    )
    is_balanced = all(code.count(opener) == code.count(closer) for opener, closer in (b"()", b"{}"))
    return is_balanced and before[-1:] in b";{}]," and code[-1:] in b";}],"
