"""Read a model's answer: fenced blocks, location lines, and the code that they name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from nib_harness.localize.localizer import Location, Prediction, Region
from nib_harness.localize.naming import location_of, symbols_by_line
from nib_harness.scoring.ranked import distinct
from nib_providers.agentless.files import find_file

if TYPE_CHECKING:
    from nib_indexer.workspace.snapshot import Snapshot

LOCATION_FORMAT = """\
Give the answer in one fenced block, most likely first: each file's path from the repository root,
and under it the places in that file. For example:
```
pkg/first.py
function: Parser.feed
line: 42

pkg/second.py
class: Reader
function: open_stream
```"""


def fenced_lines(text: str) -> list[str]:
    """The lines inside a text's fences. A block that the output limit cut short counts too."""
    return [line for block in text.split("```")[1::2] for line in block.splitlines()]


def by_file(lines: Iterable[str], labels: tuple[str, ...]) -> dict[str, list[str]]:
    """Group the lines that start with a label under the last line that ended in `.py`."""
    groups: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if line.strip().endswith(".py"):
            current = groups.setdefault(line.strip(), [])
        elif line.startswith(labels):
            current.append(line.rstrip())
    return groups


def read_locagent_answer(snapshot: Snapshot, text: str) -> Prediction:
    """Read an answer in LocAgent's format. Unknown files and names are dropped."""
    lines = (line.strip() for line in fenced_lines(text) or text.splitlines())
    groups = by_file(lines, ("class:", "function:", "method:", "line:", "lines:"))
    known = {path: named for path, named in groups.items() if path in snapshot}
    return Prediction(list(known), locations_named(snapshot, known), locagent_answer=True)


def locations_named(snapshot: Snapshot, groups: Mapping[str, Sequence[str]]) -> list[Location]:
    """The classes and functions that each file's location lines stand for, in order."""
    paths = ((find_file(snapshot, name), lines) for name, lines in groups.items())
    files = ((snapshot.file(path), lines) for path, lines in paths if path)
    return distinct(
        location_of(file, symbol)
        for file, lines in files
        for symbols in symbols_by_line(file, lines)
        for symbol in symbols
    )


def completed(snapshot: Snapshot, prediction: Prediction) -> Prediction:
    """Give root files their true paths, and locations their line ranges."""

    def true_path(path: str) -> str:
        return find_file(snapshot, path) or path

    locations = [each._replace(path=true_path(each.path)) for each in prediction.locations]
    regions = prediction.regions or [
        Region(each.path, symbol.start_line, symbol.end_line)
        for each in locations
        if each.path in snapshot
        for symbol in snapshot.facts(each.path).symbols
        if symbol.qualified == ".".join(filter(None, (each.class_name, each.function)))
    ]
    files = distinct(map(true_path, prediction.files))
    return replace(prediction, files=files, locations=locations, regions=regions)
