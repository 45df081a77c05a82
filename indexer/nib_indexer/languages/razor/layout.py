"""Razor has no grammar here. Blocks of members are parsed, and other code is scanned for names."""

from __future__ import annotations

import re

from nib_indexer.extract.regions import Layout, Region

_CODE = re.compile(
    rb"""@\*.*?(?:\*@|\Z) | @@ | <(?P<raw>style)\b.*?(?:</style|\Z)
       | @(?:code|functions)\s*(?P<members>\{)
       | @(?:model|inject|using(?![ ]*\()|inherits|implements|layout|attribute|typeparam)[ ]
         (?P<line>[^\n]*)
       | (?:@(?:on\w+|bind[-\w]*|ref|key)|asp-(?:for|action|page-handler|items|validation-for))
         ="(?P<attribute>[^"]*)"
       | <(?P<tag>[A-Z][\w.]*)
       | (?:@|\belse\s+)(?:if|for|foreach|while|switch|using|lock)\s*(?P<head>\()
       | (?<!\w)@(?:await\s+)?(?P<chain>[A-Za-z_(])
       | ^[ \t]*+(?P<statement>(?![<@]|&\w+;)[^\n<@]*+(?:<\w[^\n@]*)?(?<=[;{])(?=[ \t]*$))""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_LINK = re.compile(rb"[A-Za-z_]\w*|[?!]?\.[A-Za-z_]\w*|[(\[]")
_BRACKET = re.compile(rb""""(?:\\.|[^"\\\n])*"|'\\?.'|//[^\n]*|([(\[{])|([)\]}])""")
_CLASS = b"class _"


def razor(data: bytes) -> Layout:
    layout, position = Layout(), 0
    while found := _CODE.search(data, position):
        position, part = found.end(), found.lastgroup or "raw"
        start = found.start(part)
        if part == "members":
            position = _closed(data, start)
            # The name of this class falls on a blank, so that it makes no symbol.
            opener = _CLASS if start >= len(_CLASS) and data[start - 1 : start].isspace() else b""
            layout.scripts.append(Region(start, position, opener, b""))
        elif part == "tag":
            layout.tags.append(found.span(part))
        elif part != "raw":
            if part in ("head", "chain"):
                position = _closed(data, start) if part == "head" else _chain_end(data, start)
            layout.tokens.append((start, position if part != "attribute" else found.end(part)))
    return layout


def _chain_end(data: bytes, position: int) -> int:
    """Return the end of an expression such as `Model.Lines[0].Total()`."""
    while link := _LINK.match(data, position):
        position = _closed(data, position) if link[0] in (b"(", b"[") else link.end()
    return position


def _closed(data: bytes, start: int) -> int:
    """Return the end of the bracket that opens at a byte."""
    depth = 0
    for token in _BRACKET.finditer(data, start):
        depth += bool(token[1]) - bool(token[2])
        if depth == 0:
            return token.end()
    return len(data)
