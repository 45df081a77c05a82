"""Uses in text that the grammar leaves unparsed: the bodies and arguments of macros."""

from __future__ import annotations

import re

from nib_indexer.extract.draft import Draft
from nib_indexer.model.skeleton import CALL, TOKENS

_TOKEN = re.compile(
    rb"""(?P<skip>\s+|//[^\n]*|/\*.*?\*/|\\\n)
       | (?P<name>(?<![$'\#])[A-Za-z_\x80-\xff][\w\x80-\xff]*)
       | (?P<access>(?<!\.)\.(?!\.)|->|::)
       | (?P<open>!?\() | (?P<close>\))
       | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])' | \w+ | .""",
    re.VERBOSE | re.DOTALL,
)
_PLACEHOLDER = re.compile(rb"\{\{|\\u\{|\{([A-Za-z_]\w*)(?=[:}])")


def names_in_format(data: bytes, start: int, end: int) -> list[tuple[int, int]]:
    """Return the spans of the names in a format string such as `"{total:>8}"`."""
    return [found.span(1) for found in _PLACEHOLDER.finditer(data, start, end) if found[1]]


def scan_tokens(data: bytes, start: int, end: int, draft: Draft) -> None:
    """Add the names of a span, and those chains of members and calls that are plain to see."""
    draft.add_expression(TOKENS, (start, end), [])
    chain: tuple[int, int] | None = None
    previous, access = None, start
    callees: list[tuple[int, int] | None] = []
    for token in _TOKEN.finditer(data, start, end):
        kind = token.lastgroup
        if kind == "skip":
            continue
        if kind == "name":
            draft.names.append(token.span())
            if previous == "access":
                receiver = chain or (access, access + 1)
                draft.members.append((token.start(), *receiver))
                chain = receiver[0], token.end()
            else:
                chain = token.span()
        elif kind == "access":
            access = token.start()
        elif kind == "open":
            callees.append(chain)
            chain = None
        elif kind == "close" and callees and (callee := callees.pop()):
            chain = callee[0], token.end()
            # Its arguments stay unread, as if they were spread from a list.
            arguments = callee[1], token.end()
            draft.add_expression("spread", arguments, [])
            draft.expressions.append((token.end(), callee[0], CALL, [callee, arguments], callee[1]))
        else:
            chain = None
        previous = kind
