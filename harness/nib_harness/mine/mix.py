"""The kind, area and size of a change, and samples that keep a history's mix of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from nib_harness.cases.gold import FileChange

_KINDS = {
    "fix": r"fix\w*|bug\w*|hotfix|correct\w*|handle\w*|prevent\w*|avoid\w*|resolve\w*|crash\w*"
    r"|regression|wrong\w*|incorrect\w*|broken|fail\w*",
    "feature": r"feat\w*|add\w*|support\w*|implement\w*|allow\w*|introduc\w*|enabl\w*|new",
    "refactor": r"refactor\w*|perf\w*|renam\w*|mov\w+|remov\w*|simplif\w*|clean\w*|deprecat\w*"
    r"|drop\w*|typ(e|es|ing)|speed",
}
_KIND = re.compile(
    "|".join(rf"\b(?P<{kind}>{words})\b" for kind, words in _KINDS.items()), re.IGNORECASE
)
_MOST_LINES = {"small": 10, "medium": 50}
_AREA_DEPTH = 2


class Traits(NamedTuple):
    kind: str
    area: str
    size: str


def traits_of(message: str, changes: Sequence[FileChange]) -> Traits:
    """The first telling word gives the kind, and the file that changes most the area."""
    lines = {change.path: sum(map(len, change.changed_lines())) for change in changes}
    told = _KIND.search(message)
    folders = PurePosixPath(max(lines, key=lines.__getitem__)).parts[:-1]
    return Traits(
        kind=(told and told.lastgroup) or "other",
        area="/".join(folders[:_AREA_DEPTH]) or ".",
        size=next(
            (name for name, most in _MOST_LINES.items() if sum(lines.values()) <= most), "large"
        ),
    )


class Mix:
    """How many changes have each kind, each area and each size."""

    def __init__(self, changes: Iterable[Traits] = ()) -> None:
        self.count = 0
        self._tally: Counter[tuple[str, str]] = Counter()
        for traits in changes:
            self.add(traits)

    def add(self, traits: Traits) -> None:
        self.count += 1
        self._tally.update(traits._asdict().items())

    def share(self, trait: str, value: str) -> float:
        return self._tally[trait, value] / max(self.count, 1)

    def values(self, trait: str) -> list[str]:
        """The commonest first."""
        return [value for (name, value), _ in self._tally.most_common() if name == trait]

    def shortfall(self, traits: Traits, goal: Mix) -> float:
        """How far this mix would be behind `goal` in such changes, were it one change larger."""
        return sum(
            goal.share(*trait) * (self.count + 1) - self._tally[trait]
            for trait in traits._asdict().items()
        )
