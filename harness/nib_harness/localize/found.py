"""The result files of LocAgent, CoSIL and Agentless, whose fields all start with `found_`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from nib_harness.cases.fields import Identified
from nib_harness.cases.gold import parse
from nib_harness.cases.sources import Source
from nib_harness.datasets import Packed
from nib_harness.localize.localizer import Location, Prediction
from nib_harness.localize.naming import location_of, symbols_by_line
from nib_harness.scoring import split_label
from nib_harness.scoring.ranked import distinct

Ranking = Annotated[tuple[str | list[str], ...], Packed]
"""LocAgent writes a list for each sample, and one list once it has merged them."""


class FoundRow(Identified):
    explorer: str = "predictions"
    found_files: Ranking = ()
    found_modules: Ranking = ()
    found_entities: Ranking = ()
    found_related_locs: Annotated[dict[str, Any] | tuple[Any, ...], Packed] = ()
    """Lines such as `function: Cart.total`: by path or, in early Agentless, in the files' order."""

    def prediction(self, source: Source | None) -> Prediction:
        files = _merged(self.found_files)
        entities = (
            Location.of_function(*split_label(each)) for each in _merged(self.found_entities)
        )
        related = self.found_related_locs
        by_path = (
            related.items() if isinstance(related, dict) else zip(files, related, strict=False)
        )
        locations = [
            *(each for each in entities if each.function),
            *(each for path, texts in by_path for each in _locations(path, _lines(texts), source)),
            *(Location(*split_label(each)) for each in _merged(self.found_modules)),
        ]
        is_locagent = "found_entities" in self.model_fields_set
        return Prediction(files, locations, locagent_answer=is_locagent)


def _merged(ranking: Ranking) -> list[str]:
    """Merge samples as LocAgent does, by summed reciprocal rank."""
    weights: dict[str, float] = defaultdict(float)
    for sample in (each for each in ranking if isinstance(each, list)):
        for rank, item in enumerate(sample, 1):
            weights[item] += 1 / rank
    single = [each for each in ranking if isinstance(each, str)]
    return single or sorted(weights, key=weights.__getitem__, reverse=True)


def _lines(texts: object) -> list[str]:
    if isinstance(texts, list):
        return [line for text in texts for line in _lines(text)]
    return [line.strip() for line in str(texts).splitlines() if line.strip()]


def _locations(path: str, lines: Sequence[str], source: Source | None) -> list[Location]:
    """The code tells a bare method's class. A name that it lacks is wrong, and keeps its rank."""
    file = parse(path, (source and source.read(path)) or b"")
    locations: list[Location] = []
    for line, symbols in zip(lines, symbols_by_line(file, lines), strict=True):
        locations += [location_of(file, symbol) for symbol in symbols] or _as_written(path, line)
    return distinct(locations)


def _as_written(path: str, line: str) -> Iterator[Location]:
    label, _, name = map(str.strip, line.partition(":"))
    if label == "class" and name:
        yield Location(path, name)
    elif label in ("function", "method") and name:
        yield Location.of_function(path, name)
