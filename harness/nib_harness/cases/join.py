"""SWE-Explore's rows hold neither issue nor commit: those come from the SWE-bench data sets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, get_args

from nib_harness.cases.fields import Identified
from nib_harness.cases.rows import Dataset, IssueRow, SweExploreRow
from nib_harness.datasets import read_dataset
from nib_harness.jsonl import Record


class _SourceRow(NamedTuple):
    dataset: str | None
    record: Record


class IssueSources:
    """The rows of the files named as `DATASET=FILE`, or as `FILE`, which serves any data set."""

    def __init__(self, named: Iterable[str]) -> None:
        self._rows: dict[str, list[_SourceRow]] = defaultdict(list)
        for each in named:
            dataset, _, path = each.partition("=")
            is_named = dataset in get_args(Dataset)
            for record in read_dataset(Path(path if is_named else each).expanduser()):
                stated = dataset if is_named else record.fields.get("dataset")
                self._rows[_key(record.parse(Identified))].append(_SourceRow(stated, record))

    def issue_of(self, row: SweExploreRow, record: Record) -> IssueRow:
        found = self._rows.get(_key(row))
        if not found:
            raise record.error(
                f"no source row has the id {row.instance_id!r}. "
                f"Pass that SWE-bench data set as --source {row.dataset}=FILE."
            )
        issues = [each.record.parse(IssueRow) for each in found]
        issues = [issue.model_copy(update={"instance_id": row.instance_id}) for issue in issues]
        if any(issue != issues[0] for issue in issues):
            places = " and ".join(each.record.where for each in found)
            raise record.error(f"its source rows conflict ({places}). Keep one of them.")
        if not any(each.dataset in (None, row.dataset) for each in found):
            raise record.error(
                f"its dataset is {row.dataset!r}, but its source row ({found[0].record.where}) "
                f"is from {found[0].dataset!r}. Check the --source options."
            )
        return issues[0]


def _key(row: Identified) -> str:
    return row.instance_id.removeprefix("instance_")
