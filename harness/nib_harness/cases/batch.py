"""The cases that one command runs, and the folder that their results go to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from nib_harness.cases.selection import Selection, share_of
from nib_harness.cases.tasks import Entry, Task, digest_of, load_task
from nib_harness.results import Cell, Plan, RunWriter, Shard, run_to_resume
from nib_indexer.base.errors import NibError

_PROBLEMS_SHOWN = 5


@dataclass(frozen=True)
class Batch:
    tasks: dict[str, Task]
    """Those of all shards, since the shards of a run have one plan."""
    selection: Selection = field(default_factory=Selection)
    shard: Shard = field(default_factory=Shard)
    out: Path | None = None
    retry_failed: bool = False
    keep_going: bool = False
    repeats: int = 1
    jobs: int = 1
    name: str | None = None

    @classmethod
    def from_options(cls, entries: Sequence[Entry], options: dict[str, Any]) -> Batch:
        """Take the values of `batch_options` out of a command's `options`."""
        selection = Selection(*map(options.pop, Selection._fields))
        repos = options.pop("repos")
        chosen = selection.apply(entries)
        click.echo(f"Reading the gold of {len(chosen)} of {len(entries)} cases", err=True)
        tasks = {entry.id: load_task(entry, repos) for entry in chosen}
        rest = ("shard", "out", "retry_failed", "keep_going", "repeats", "jobs", "name")
        return cls(tasks, selection, **{name: options.pop(name) for name in rest})

    @property
    def own_cases(self) -> Sequence[str]:
        return share_of(list(self.tasks), self.shard)

    def plan(self, *, options: dict[str, Any], notes: Sequence[str] = (), **fields: Any) -> Plan:
        """Bind the cases, and how they were chosen, into a plan."""
        bound = options | self.selection._asdict()
        crowded = f"Up to {self.jobs} cells ran at once, which their seconds may show."
        return Plan(
            name=self.name,
            repeats=self.repeats,
            notes=[*notes, crowded] if self.jobs > 1 else list(notes),
            cases=list(self.tasks),
            titles={case: task.entry.title for case, task in self.tasks.items()},
            cases_digest=digest_of([task.entry for task in self.tasks.values()]),
            options={name: value for name, value in bound.items() if value},
            **fields,
        )

    def pending(self, plan: Plan, order: Iterable[Cell]) -> list[Cell]:
        """Keep the cells of this shard that have yet to run. Refuses to resume another plan."""
        earlier = run_to_resume(self.out, plan)
        done = earlier.done(retry_failed=self.retry_failed) if earlier else set()
        own = set(self.own_cases)
        return [cell for cell in order if cell.case in own and cell not in done]

    def tasks_of(self, cells: Iterable[Cell]) -> list[Task]:
        return [self.tasks[case] for case in dict.fromkeys(cell.case for cell in cells)]

    def check_runnable(self, pending: Sequence[Task], *, costs_money: bool) -> None:
        """Stop if no case can run or, short of --keep-going, if a paid run would have gaps."""
        broken = [task for task in pending if task.problem]
        if not broken:
            return
        problem = f"{len(broken)} of {len(self.tasks)} cases cannot run"
        examples = "".join(f"\n  {task.id}: {task.problem}" for task in broken[:_PROBLEMS_SHOWN])
        if len(broken) == len(self.tasks):
            raise NibError(f"{problem}:{examples}")
        if costs_money and not self.keep_going:
            advice = "Mend that, or pass --keep-going to count them as failed"
            raise NibError(f"{problem}. {advice}:{examples}")
        click.echo(f"Warning: {problem}, and will count as failed:{examples}", err=True)

    def writer(self, plan: Plan) -> RunWriter:
        return RunWriter(self.out, plan, self.shard)
