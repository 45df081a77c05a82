"""A run on disk: one folder, to which rows are appended, so that it can stop at any moment."""

from __future__ import annotations

import json
import re
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import click
from filelock import FileLock, Timeout

from nib_assistant.redaction import without_secrets
from nib_harness.jsonl import Record, digest, read_records, write_text
from nib_harness.results.provenance import provenance
from nib_harness.results.records import FORMAT, Cell, Plan, Row, Turn
from nib_harness.results.trace import Trace
from nib_indexer.base.errors import NibError
from nib_indexer.files.home import nib_home

PLAN_FILE = "run.json"

out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the results.  [default: a new one in the cache folder]",
)


class Shard(NamedTuple):
    """Part `number` (from 1) of `count` parts of a run's cases."""

    number: int = 1
    of: int = 1

    @property
    def suffix(self) -> str:
        return "" if self.of == 1 else f"-{self.number}-of-{self.of}"


@dataclass
class Run:
    """A plan, and the latest row of each cell that has run."""

    folder: Path
    plan: Plan
    rows: dict[Cell, Row]

    def all_rows(self) -> Iterator[Row]:
        """Yield a row for every planned cell: one that never ran still counts."""
        for cell in self.plan.cells():
            yield self.rows.get(cell) or Row(
                **cell._asdict(), status="missing", metrics=self.plan.missing_scores(cell.case)
            )

    def done(self, *, retry_failed: bool = False) -> set[Cell]:
        """Return the cells that a resumed run skips."""
        return {cell for cell, row in self.rows.items() if row.status == "ok" or not retry_failed}

    def narrowed_to(self, cases: Sequence[str]) -> Run:
        """Return the part of this run that is about `cases`, such as one shard's."""
        return Run(self.folder, self.plan.model_copy(update={"cases": list(cases)}), self.rows)

    def path(self, kind: str, cell: Cell) -> Path:
        """Name a cell's file in `transcripts`, `recordings`, `streams` or `patches`."""
        suffix = "diff" if kind == "patches" else "jsonl"
        repeat = f".{cell.repeat}" if cell.repeat else ""
        return self.folder / kind / file_name(cell.arm) / f"{file_name(cell.case)}{repeat}.{suffix}"

    def own_files(self) -> list[Path]:
        return [
            self.folder / PLAN_FILE,
            *self.folder.rglob("*.jsonl"),
            *self.folder.rglob("*.diff"),
        ]

    def transcript(self, cell: Cell) -> list[Turn]:
        path = self.path("transcripts", cell)
        return [record.parse(Turn) for record in read_records(path)] if path.exists() else []

    def keep_patch(self, cell: Cell, patch: bytes) -> None:
        """Store it byte for byte, whatever the encoding of the files that it changes."""
        path = self.path("patches", cell)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(without_secrets(patch.decode("latin-1")).encode("latin-1"))

    def patch(self, cell: Cell) -> str | None:
        """Return what the agent changed, if this run has kept it."""
        path = self.path("patches", cell)
        return path.read_bytes().decode(errors="replace") if path.exists() else None


class RunWriter:
    """Starts a run, or resumes one with the same plan. Shards may share a folder."""

    def __init__(self, folder: Path | None, plan: Plan, shard: Shard | None = None) -> None:
        folder = folder or _new_folder(plan.kind)
        suffix = shard.suffix if shard else ""
        self._rows = folder / f"rows{suffix}.jsonl"
        self._events = folder / f"events{suffix}.jsonl"
        if run_to_resume(folder, plan) is None:
            stamped = plan.model_copy(update={"provenance": provenance() | plan.provenance})
            write_text(folder / PLAN_FILE, _stored(stamped))
        self._lock = FileLock(folder / f".lock{suffix}")
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise NibError(f"Another process is writing {folder}. Wait for it to end.") from None
        for log in (self._rows, self._events):
            if log.exists():
                with log.open("r+b") as file:
                    file.truncate(len(_whole_lines(log)))
        self.run = load_run(folder)

    def add(self, row: Row, trace: Trace | None = None) -> None:
        """Store a cell's outcome. The row goes last, since it marks the cell as done."""
        if trace is not None and trace.transcript:
            turns = _lines(turn.model_dump() for turn in trace.transcript)
            write_text(self.run.path("transcripts", row.cell), turns)
        cell = row.cell._asdict()
        outcome = {"event": "cell", "time": round(time.time(), 3), "outcome": row.status}
        _append(self._events, (cell | event for event in [*(trace or Trace()).events, outcome]))
        stored = _append(self._rows, [row.model_dump()])
        self.run.rows[row.cell] = Row.model_validate(json.loads(stored))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()


def save_run(folder: Path | None, plan: Plan, rows: Iterable[Row]) -> Run:
    """Store a run that was measured in one go. Rows of an earlier, like run are superseded."""
    with RunWriter(folder, plan) as writer:
        for row in rows:
            writer.add(row)
        return writer.run


def run_to_resume(folder: Path | None, plan: Plan) -> Run | None:
    """Return the run in `folder`, if there is one. One with another plan is refused."""
    if folder is None or not any([*folder.glob(PLAN_FILE), *folder.glob("rows*.jsonl")]):
        return None
    run = load_run(folder)
    if differences := run.plan.differences(Plan(**json.loads(_stored(plan)))):
        raise NibError(
            f"{folder} holds a run that differs in: {'; '.join(differences)}. "
            "Repeat its command to resume it, or choose another --out."
        )
    return run


def load_run(path: Path) -> Run:
    """Read a run from its folder, which may also be named by a file in it."""
    folder = path.parent if path.is_file() else path
    plan = _read_plan(folder)
    logs = sorted(folder.glob("rows*.jsonl"), key=lambda log: log.stat().st_mtime_ns)
    return Run(folder, plan, {row.cell: row for log in logs for row in _read_rows(log)})


def file_name(name: str) -> str:
    """Turn any id into a file name of its own."""
    safe = re.sub(r"[^\w.@-]|^\.", "_", name, flags=re.ASCII)[:200]
    return safe if safe == name else f"{safe}-{digest(name)[:8]}"


def _new_folder(kind: str) -> Path:
    runs = nib_home() / "runs"
    runs.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=f"{kind}-{time.strftime('%Y%m%d-%H%M%S')}-", dir=runs))


def _stored(plan: Plan) -> str:
    return without_secrets(json.dumps(plan.model_dump(), indent=1, default=str)) + "\n"


def _read_plan(folder: Path) -> Plan:
    path = folder / PLAN_FILE
    records = read_records(path) if path.is_file() else []
    if len(records) != 1:
        raise NibError(f"{folder} is not a run: it has no usable {PLAN_FILE}. Name a run's folder.")
    found = records[0].fields.get("format")
    if isinstance(found, int) and found > FORMAT:
        raise NibError(
            f"{path} has format {found}, and this mcp-nib reads up to {FORMAT}. Upgrade mcp-nib."
        )
    return records[0].parse(Plan)


def _read_rows(log: Path) -> Iterator[Row]:
    for number, line in enumerate(_whole_lines(log).splitlines(), 1):
        if not line.strip():
            continue
        where = f"{log}, line {number}"
        try:
            fields = json.loads(line)
        except ValueError:
            raise NibError(f"{where}: not valid JSON. Remove the line, and resume.") from None
        yield Record(where, fields).parse(Row)


def _whole_lines(log: Path) -> bytes:
    """Leave out a last line that a crash cut short."""
    data = log.read_bytes()
    return data[: data.rfind(b"\n") + 1]


def _lines(records: Iterable[dict[str, Any]]) -> str:
    return without_secrets("".join(json.dumps(record, default=str) + "\n" for record in records))


def _append(log: Path, records: Iterable[dict[str, Any]]) -> str:
    text = _lines(records)
    with log.open("a", encoding="utf-8", newline="") as file:
        file.write(text)
    return text
