"""Filling in a run's cells in a way that can be watched, interrupted and resumed."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import takewhile

import click

from nib_harness.parallel import as_finished
from nib_harness.results.records import Cell, Plan, Row
from nib_harness.results.store import RunWriter
from nib_harness.results.trace import Trace
from nib_indexer.base.errors import NibError

RunCell = Callable[[Cell, Trace], Row]


def fill(
    writer: RunWriter,
    cells: Sequence[Cell],
    workers: Sequence[RunCell],
    reason_to_stop: Callable[[], str | None] = lambda: None,
) -> None:
    """Run and store each cell, as many at once as there are workers."""
    run = writer.run
    resume = f"Repeat the command with --out {run.folder} to resume."
    resumed = f" (resumed: {len(run.rows)} cells were there)" if run.rows else ""
    click.echo(f"Results: {run.folder}{resumed}", err=True)

    def may_start(_: Cell) -> bool:
        if reason := reason_to_stop():
            click.echo(f"Stopped: {reason} {resume}", err=True)
        return not reason

    guarded = [partial(_outcome, run.plan, worker) for worker in workers]
    with interruptible(f"Finished cells are kept. {resume}"):
        for number, (row, trace) in enumerate(as_finished(guarded, takewhile(may_start, cells)), 1):
            writer.add(row, trace)
            click.echo(f"[{number}/{len(cells)}] {_describe(run.rows[row.cell])}", err=True)


def _outcome(plan: Plan, run_cell: RunCell, cell: Cell) -> tuple[Row, Trace]:
    """A cell that raises has failed, and the run goes on."""
    trace = Trace()
    try:
        row = run_cell(cell, trace)
    except Exception as error:
        row = plan.failed_row(cell, error)
    row.flags += trace.flags
    return row, trace


def _describe(row: Row) -> str:
    first = next(
        (f"{name}={value:g}" for name, value in row.metrics.items() if value is not None), ""
    )
    outcome = first if row.status == "ok" else f"failed: {row.error}"
    return printable(" ".join([row.case, row.arm, outcome, *(f"[{flag}]" for flag in row.flags)]))


def printable(text: str) -> str:
    """Keep foreign text on one line, and from steering the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


@contextmanager
def interruptible(advice: str) -> Iterator[None]:
    """Let SIGTERM unwind like Ctrl-C, so that children and scratch folders are cleaned up."""
    is_main = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler) if is_main else None
    try:
        yield
    except KeyboardInterrupt:
        raise NibError(f"Interrupted. {advice}") from None
    finally:
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)
