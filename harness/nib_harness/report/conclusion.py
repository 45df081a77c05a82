"""How a command that ran cases ends."""

from __future__ import annotations

from collections.abc import Sequence

import click

from nib_harness.jsonl import write_text
from nib_harness.report.document import render_json
from nib_harness.report.tables import arrange
from nib_harness.report.terminal import show
from nib_harness.results import Run, load_run
from nib_indexer.base.errors import NibError


def store_summary(run: Run) -> str:
    summary = render_json(arrange([run]), with_rows=False)
    write_text(run.folder / "summary.json", summary)
    return summary


def conclude(run: Run, own_cases: Sequence[str]) -> None:
    """Store the run's summary and print this shard's. Fails if each cell that ran has failed."""
    whole = load_run(run.folder)  # Other shards may have added to it.
    store_summary(whole)
    own = whole.narrowed_to(own_cases)
    show([own])
    if len(own_cases) < len(run.plan.cases):
        click.echo(f"Note: this shard holds {len(own_cases)} of {len(run.plan.cases)} cases.")
    click.echo(f"Every metric: mcp-nib eval report --all {run.folder}")
    ran = [row for row in own.all_rows() if row.status != "missing"]
    if ran and all(row.status == "failed" for row in ran):
        raise NibError(f"Every cell failed; mend the cause and add --retry-failed. {ran[0].error}")
