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


def conclude(run: Run, own_cases: Sequence[str]) -> None:
    """Store the run's summary and print this shard's. Fails if each cell that ran has failed."""
    whole = load_run(run.folder)  # Other shards may have added to it.
    write_text(run.folder / "summary.json", render_json(arrange([whole]), with_rows=False))
    own = whole.narrowed_to(own_cases)
    show([own])
    if len(own_cases) < len(run.plan.cases):
        click.echo(f"Note: this shard holds {len(own_cases)} of {len(run.plan.cases)} cases.")
    click.echo(f"Every metric: mcp-nib eval report --all {run.folder}")
    ran = [row for row in own.all_rows() if row.status != "missing"]
    if ran and all(row.status == "failed" for row in ran):
        raise NibError(f"Every cell failed; mend the cause and add --retry-failed. {ran[0].error}")
