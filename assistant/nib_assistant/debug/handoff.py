"""What one role passes on to the next. Each starts with a context of its own."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from nib_providers.core.result import Excerpt, Hit, Part, Result

MAX_OBSERVATIONS = 24


class Sort(IntEnum):
    """In the order in which observations are kept."""

    SOURCE = 0
    LOG = 1
    HITS = 2


class Observation(NamedTuple):
    sort: Sort
    text: str


class Handoff:
    def __init__(self, report: str) -> None:
        self._report = report
        self._observations: list[Observation] = []
        self._notes: list[str] = []

    def add_reply(self, call: str, reply: str) -> None:
        """Each excerpt of a search tool's reply is one observation, and the rest is another."""
        rest: list[Part] = []
        for block in _blocks(reply):
            if len(block) > 1:
                self._add(Observation(Sort.SOURCE, "\n".join(map(str, block))))
            else:
                rest += block
        if any(isinstance(part, Hit) for part in rest):
            self._add(Observation(Sort.HITS, "\n".join([call, *map(str, rest)])))

    def add_log(self, call: str, reply: str) -> None:
        self._add(Observation(Sort.LOG, f"{call}\n{reply}"))

    def add_note(self, role: str, note: str) -> None:
        if note.strip():
            self._notes.append(f"From the {role} role: {note.strip()}")

    def kept(self) -> list[Observation]:
        """Within a sort the latest are kept, since a search narrows as it goes."""
        kept: list[Observation] = []
        for sort in Sort:
            if room := MAX_OBSERVATIONS - len(kept):
                kept += [each for each in self._observations if each.sort == sort][-room:]
        return kept

    def briefing(self) -> str:
        kept = [observation.text for observation in self.kept()]
        sections = {
            "Bug report": [self._report],
            f"Observations so far ({len(kept)} of {len(self._observations)})": kept,
            "Notes, which are opinions and no evidence": self._notes,
        }
        return "\n\n".join(
            "\n\n".join([f"# {title}", *texts]) for title, texts in sections.items() if texts
        )

    def _add(self, observation: Observation) -> None:
        if observation in self._observations:
            self._observations.remove(observation)
        self._observations.append(observation)


def _blocks(reply: str) -> Iterator[list[Part]]:
    """Yield each line that is not source, with the source lines that follow it."""
    block: list[Part] = []
    for part in Result.read(reply).parts:
        if block and not isinstance(part, Excerpt):
            yield block
            block = []
        block.append(part)
    yield block
