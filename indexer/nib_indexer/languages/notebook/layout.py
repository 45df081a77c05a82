"""Tells a notebook's Python from its magics and shell commands."""

from __future__ import annotations

import re

from nib_indexer.extract.regions import Layout, Region

_LINE = re.compile(rb"[^\r\n]+")
_TIMED = rb"(?:time|timeit|prun|capture|debug|memit)\b"
_OTHER_CELL = re.compile(rb"%%%%(?!%s)" % _TIMED)
_RUNS_PYTHON = re.compile(rb"\s*(?:[\w, ]+=\s*)?(%%%s(?: +-[nrp] *\d+| +-\w+)* +)" % _TIMED)
_ESCAPED = re.compile(rb"\s*(?:\w[\w, ]*=\s*)?(%%?[A-Za-z]|![^=]|\?)")
_HELP = re.compile(rb"\s*[\w.]+(\?+)\s*")


def notebook(data: bytes) -> Layout:
    if not data.startswith(b"# python"):
        return Layout()
    regions, is_python, open_brackets = [], True, 0
    for line in _LINE.finditer(data):
        start, end = line.span()
        if line[0].startswith(b"# %%"):
            is_python, open_brackets = True, 0
        is_python = is_python and not _OTHER_CELL.match(line[0])
        if not is_python:
            continue
        if magic := _RUNS_PYTHON.match(data, start, end):
            regions += [Region(start, magic.start(1), closer=b""), Region(magic.end(), end)]
        elif open_brackets <= 0 and (escape := _ESCAPED.match(data, start, end)):
            regions.append(
                Region(start, escape.start(1), closer=b"0\n")
            )  # It may be a whole block.
        else:
            asked = _HELP.fullmatch(data, start, end)
            regions.append(Region(start, asked.start(1) if asked else end))
            code = line[0].partition(b"#")[0]
            open_brackets += code.count(b"(") - code.count(b")")
    return Layout(regions)
