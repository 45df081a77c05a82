"""ERB, whose tags make up one Ruby program."""

from __future__ import annotations

import re

from nib_indexer.extract.regions import Layout, Region

_TAG = re.compile(rb"<%(?:%|#.*?(?:%>|\Z)|[=-]*+(.*?)(?:-?%>|\Z))", re.DOTALL)


def erb(data: bytes) -> Layout:
    return Layout([Region(*tag.span(1)) for tag in _TAG.finditer(data) if tag[1]])
