"""A Jupyter notebook as a script: each line of a cell at the line that holds it in the JSON."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import Any


class _Located(str):
    offset: int


def as_script(text: str) -> str | None:
    """Return the cells in the percent format, and no output. None if the text is no notebook.

    Lines that share a line of the JSON are joined by CR, which ends no line of ours.
    """
    try:
        notebook = _parse(text)
        rows = defaultdict(list, {0: [f"# {_language(notebook)} notebook"]})
        row = counted = 0
        for cell in notebook.get("cells") or notebook.get("worksheets", [notebook])[0]["cells"]:
            for position, (offset, line) in enumerate(_lines(cell)):
                row += text.count("\n", counted, offset)
                counted = offset
                if position == 0:
                    kind = "" if cell["cell_type"] == "code" else f" [{cell['cell_type']}]"
                    rows[row if row in rows else row - 1].append(f"# %%{kind}")
                rows[row].append(line)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return "".join("\r".join(rows.get(each, ())) + "\n" for each in range(row + 1))


def _parse(text: str) -> Any:
    def located(text: str, start: int, is_strict: bool) -> tuple[str, int]:
        value, end = scanstring(text, start, is_strict)
        string = _Located(value)
        string.offset = start
        return string, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_string = located
    decoder.scan_once = py_make_scanner(decoder)  # The one in C has no such hook.
    return decoder.decode(text)


def _language(notebook: Any) -> str:
    metadata = notebook.get("metadata", {})
    named = metadata.get("kernelspec", {}).get("language")
    return str(named or metadata.get("language_info", {}).get("name", "python")).split()[0].lower()


def _lines(cell: Any) -> Iterator[tuple[int, str]]:
    source = cell.get("source", cell.get("input", []))
    prefix = "" if cell["cell_type"] == "code" else "# "
    for string in [source] if isinstance(source, _Located) else source:
        for line in string.removesuffix("\n").split("\n"):
            yield string.offset, prefix + line.replace("\r", "")
