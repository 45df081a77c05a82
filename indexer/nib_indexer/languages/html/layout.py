"""A script is raw text up to its end tag, so finding it takes no parse of the page."""

from __future__ import annotations

import re

from nib_indexer.extract.regions import Layout, Region

_MINIFIED_LINE_BYTES = 300
_CODE = re.compile(
    rb"""<!--.*?(?:-->|\Z)
       | <script\b(?P<attributes>[^>]*+)>(?P<script>.*?)(?:</script|\Z)
       | \son[a-z]+=(?P<quote>["'])(?P<handler>.*?)(?:(?P=quote)|\Z)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_OTHER_TYPE = re.compile(
    rb"""\stype\s*=\s*+["']?+(?!module|\w+/(?:java|ecma)script|text/babel|["'])""", re.IGNORECASE
)
_TEMPLATE_TAG = re.compile(rb"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}")


def html(data: bytes) -> Layout:
    layout = Layout()
    for found in _CODE.finditer(data):
        if found["handler"]:
            layout.expressions.append(Region(*found.span("handler"), closer=b";"))
        elif found["script"] and _is_written_code(found["script"], found["attributes"]):
            layout.scripts += _around_template_tags(data, *found.span("script"))
    return layout


def _is_written_code(script: bytes, attributes: bytes) -> bool:
    """Saved and generated pages are full of data and of minified code."""
    is_minified = len(script) > _MINIFIED_LINE_BYTES * (script.count(b"\n") + 1)
    return not (is_minified or _OTHER_TYPE.search(attributes))


def _around_template_tags(data: bytes, start: int, end: int) -> list[Region]:
    """What a server fills in is read as a number, and its other tags as nothing."""
    regions = []
    for tag in _TEMPLATE_TAG.finditer(data, start, end):
        regions.append(Region(start, tag.start(), closer=b"0" if tag[0][:2] == b"{{" else b" "))
        start = tag.end()
    return [*regions, Region(start, end)]
