"""SWE-Explore's rows seldom hold their issue and commit: those come from other files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, get_args

from nib_harness.cases.fields import Commit, Identified, RelativePath, Text
from nib_harness.cases.rows import Dataset, SweExploreRow
from nib_harness.datasets import read_dataset
from nib_harness.jsonl import Record


class Issue(Identified):
    """Without a repository and a commit, the code is the folder that the row itself names."""

    problem_statement: Text
    repo: RelativePath = ""
    base_commit: Commit = ""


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
            for record in _source_rows(Path(path if is_named else each).expanduser()):
                stated = dataset if is_named else record.fields.get("dataset")
                self._rows[_key(record.parse(Identified))].append(_SourceRow(stated, record))

    def issue_of(self, row: SweExploreRow, record: Record) -> Issue:
        found = self._rows.get(_key(row))
        if not found and "problem_statement" in record.fields:
            return record.parse(Issue)
        if not found:
            option = f"{row.dataset}=FILE" if row.dataset else "FILE"
            raise record.error(
                f"no source row has the id {row.instance_id!r}. "
                f"Pass its SWE-bench data set, or a map of ids to issues, as --source {option}."
            )
        issues = [each.record.parse(Issue) for each in found]
        issues = [issue.model_copy(update={"instance_id": row.instance_id}) for issue in issues]
        if any(issue != issues[0] for issue in issues):
            places = " and ".join(each.record.where for each in found)
            raise record.error(f"its source rows conflict ({places}). Keep one of them.")
        if row.dataset and not any(each.dataset in (None, row.dataset) for each in found):
            raise record.error(
                f"its dataset is {row.dataset!r}, but its source row ({found[0].record.where}) "
                f"is from {found[0].dataset!r}. Check the --source options."
            )
        return issues[0]


def _source_rows(path: Path) -> list[Record]:
    """Read SWE-bench rows, or SWE-Explore's `issue_map.json`: the text of each issue by its id."""
    records = read_dataset(path)
    if len(records) != 1 or "instance_id" in records[0].fields:
        return records
    return [
        Record(f"{path}, {case!r}", {"instance_id": case, "problem_statement": text})
        for case, text in records[0].fields.items()
    ]


def _key(row: Identified) -> str:
    return row.instance_id.removeprefix("instance_")
