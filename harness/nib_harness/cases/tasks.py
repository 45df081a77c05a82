"""Reading a case file, whatever its format, into tasks with their code and their gold."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from nib_harness.cases.clones import Clone
from nib_harness.cases.gold import gold_of_change, gold_of_labels
from nib_harness.cases.join import IssueSources
from nib_harness.cases.patches import Patch
from nib_harness.cases.rows import (
    TASK_FORMAT,
    Grade,
    LabelledRow,
    SweBenchFixRow,
    SweBenchRow,
    SweExploreRow,
)
from nib_harness.cases.sources import Origin, Source, find_source
from nib_harness.datasets import read_dataset
from nib_harness.jsonl import Record, digest
from nib_harness.localize.localizer import Case
from nib_harness.references.cases import ReferenceCase, read_cases
from nib_harness.scoring import Gold
from nib_indexer.base.errors import NibError

_LONGEST_TITLE = 120


@dataclass(frozen=True)
class Entry:
    """A checked row. Reading one touches no repository, so a large file is sampled cheaply."""

    row: LabelledRow | SweBenchRow | SweExploreRow | ReferenceCase
    issue: str
    origin: Origin

    @property
    def id(self) -> str:
        return self.origin.case

    @property
    def title(self) -> str:
        return self.issue.strip().splitlines()[0][:_LONGEST_TITLE]

    @property
    def gives_away(self) -> bool:
        return isinstance(self.row, LabelledRow) and bool(self.row.gives_away)

    @property
    def grade(self) -> Grade | None:
        return self.row.grade if isinstance(self.row, LabelledRow) else None

    @property
    def fix(self) -> LabelledRow | SweBenchFixRow | None:
        """The row, if it is a task that tests can judge."""
        if isinstance(self.row, LabelledRow) and self.row.kind == "fix":
            return self.row
        return self.row if isinstance(self.row, SweBenchFixRow) else None

    @property
    def kind(self) -> Literal["locate", "fix", "navigate"]:
        if isinstance(self.row, ReferenceCase):
            return "navigate"
        return "fix" if self.fix else "locate"

    @property
    def project(self) -> str:
        """The repository, whatever its release."""
        package = self.row.package if isinstance(self.row, LabelledRow) else None
        return package or self.origin.repo


@dataclass(frozen=True)
class Task:
    """A case with its gold. If its code was not found, `problem` says why; it still counts."""

    entry: Entry
    gold: Gold
    source: Source | None = None
    problem: str = ""

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def case(self) -> Case:
        return Case(self.id, self.entry.issue)

    def flags(self) -> list[str]:
        """Name what makes this case's score doubtful, whoever answers it."""
        source, row = self.source, self.entry.row
        labelled = row.gold_files if isinstance(row, LabelledRow) else []
        doubts = {
            "gives_away": self.entry.gives_away,
            "gold_not_found": source and None in map(source.read, labelled),
            "commit_unchecked": source and source.commit and not Clone.at(source.folder),
        }
        return [flag for flag, applies in doubts.items() if applies]

    def code(self) -> Source:
        """Return the source, or raise the problem that keeps this case from running."""
        if self.problem or self.source is None:
            raise NibError(self.problem)
        return self.source


def read_entries(path: Path, sources: Iterable[str] = (), *, as_fixes: bool = False) -> list[Entry]:
    """Read and check every row; `sources` are the files to which SWE-Explore rows are joined.

    With `as_fixes`, SWE-bench rows are tasks for their tests to judge.
    """
    records = read_dataset(path, "instance_id", "uses")
    if records and "uses" in records[0].fields and "issue" not in records[0].fields:
        return list(map(_navigation, read_cases(path)))
    issues = IssueSources(sources)
    entries: dict[str, tuple[Entry, Record]] = {}
    for record in records:
        entry = _entry(record, issues, as_fixes)
        if entry.id in entries:
            first = entries[entry.id][1].where
            raise record.error(f"the id {entry.id!r} is a duplicate ({first}). Remove one row.")
        entries[entry.id] = entry, record
    if not entries:
        raise NibError(f"{path} holds no cases. Give it a row for each.")
    return [entry for entry, _ in entries.values()]


def digest_of(entries: Sequence[Entry]) -> str:
    """Digest what the cases say, not how their file was saved or where their clone is."""
    return digest(
        [
            [_content(entry.row), entry.issue, entry.origin[:3]]
            for entry in sorted(entries, key=lambda entry: entry.id)
        ]
    )


def load_task(entry: Entry, repos: Path | None) -> Task:
    """Find a case's code and work out its gold."""
    try:
        source = find_source(entry.origin, repos)
        return Task(entry, _gold(entry, source), source)
    except NibError as error:
        return Task(entry, _gold(entry, None), problem=str(error))


def _entry(record: Record, issues: IssueSources, as_fixes: bool) -> Entry:
    fields = record.fields
    if isinstance(found := fields.get("format"), int) and found > TASK_FORMAT:
        raise record.error(
            f"it has format {found}, and this mcp-nib reads up to {TASK_FORMAT}. Upgrade mcp-nib."
        )
    if "ground_truth" in fields:
        explored = record.parse(SweExploreRow)
        issue = issues.issue_of(explored, record)
        origin = Origin(explored.instance_id, issue.repo, issue.base_commit)
        return Entry(explored, issue.problem_statement, origin._replace(snapshot=explored.repo_dir))
    if "gold_files" not in fields and ("patch" in fields or "problem_statement" in fields):
        row = record.parse(SweBenchFixRow if as_fixes else SweBenchRow)
        return Entry(row, row.problem_statement, row.origin)
    labelled = record.parse(LabelledRow)
    return Entry(labelled, labelled.issue, labelled.origin)


def _navigation(case: ReferenceCase) -> Entry:
    symbol, place = case.symbol, f"{case.symbol.path}:{case.symbol.line}"
    question = f"List every use of the {symbol.kind} `{symbol.name}` that is defined at {place}."
    return Entry(case, question, Origin(case.id, symbol.repo or "", case.repository.commit or ""))


def _content(row: BaseModel | ReferenceCase) -> object:
    if isinstance(row, ReferenceCase):
        return [row.symbol.model_dump(), row.repository.uncovered]
    return row.model_dump(exclude={"repo_path"})


def _gold(entry: Entry, source: Source | None) -> Gold:
    row = entry.row
    if isinstance(row, ReferenceCase):
        return Gold()
    if isinstance(row, SweExploreRow):
        return Gold(regions=row.ground_truth.gold())
    if isinstance(row, LabelledRow):
        read = source.read if source else lambda _: None
        return gold_of_labels(row.gold_files, row.gold_functions, read)
    patch = Patch(row.patch)
    if source is not None:
        return gold_of_change(patch.apply(source.read))
    # Without the code its functions are unknown; a label that nothing matches keeps the case in
    # the denominators of the function metrics.
    unknown = [f"{path}::?" for path in patch.paths]
    return Gold(patch.paths, unknown, unknown, unknown)
