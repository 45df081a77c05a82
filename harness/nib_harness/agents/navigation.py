"""Navigation tasks: an agent's list of a symbol's uses, against the list that a compiler made."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nib_harness.agents.metrics import PARTIAL_CREDIT, SOLVED, USES_PRECISION, USES_RECALL
from nib_harness.agents.prompts import answer_texts
from nib_harness.references.cases import Line, ReferenceCase
from nib_harness.results import Cell, Row, Scores
from nib_harness.scoring import normal_path
from nib_harness.trials.workspace import Workspace

# `path:12` or `path:12,40`. A path may have spaces only if it starts its line.
_NUMBERS = r":L?(\d{1,9}(?:, ?\d{1,9}\b(?![\w./]))*)"
_AT_START = re.compile(rf"\s*(?:(?:[-*]|\d+[.)])\s+)?[`*]*([^:`]+){_NUMBERS}")
_ANYWHERE = re.compile(rf"([^\s:`'\"*,;()\[\]]+){_NUMBERS}")


def scored_uses(cell: Cell, case: ReferenceCase, answer: str, workspace: Workspace) -> Row:
    """Solved means exact: every use, and no line that is known to be none."""
    lists = (set(_lines(text, workspace)) for text in answer_texts(answer, workspace))
    listed = case.scored(next(filter(None, lists), ()))
    found = len(listed & case.uses)
    is_exact = listed == case.uses
    metrics: Scores = {
        SOLVED.name: float(is_exact),
        PARTIAL_CREDIT.name: 1.0 if is_exact else 2 * found / (len(listed) + len(case.uses)),
        USES_PRECISION.name: found / len(listed) if listed else float(is_exact),
        USES_RECALL.name: found / len(case.uses) if case.uses else 1.0,
    }
    detail = {
        "gold": {"uses": _written(case.uses)},
        "missed": _written(case.uses - listed),
        "wrong": _written(listed - case.uses),
    }
    return Row(**cell._asdict(), metrics=metrics, detail=detail)


def _lines(text: str, workspace: Workspace) -> Iterator[Line]:
    for line in text.splitlines():
        start = _AT_START.match(line)
        for written, numbers in [*([start.groups()] if start else []), *_ANYWHERE.findall(line)]:
            if (path := normal_path(written)) and workspace.has_file(path):
                yield from (Line(path, int(number)) for number in numbers.split(","))


def _written(lines: Iterable[Line]) -> list[str]:
    return list(map(str, sorted(lines)))
