"""`mcp-nib logs`."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

import click

from nib_assistant.cli.text import harmless
from nib_assistant.debug.events import default_logs
from nib_assistant.debug.findings import findings_in, traces_in


@click.command("logs")
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def command(folder: Path | None, as_json: bool) -> None:
    """Find what went wrong in the runs of `debug` under DIR.

    That is: empty searches, errors of tools and models, timeouts, replies cut for length, invalid
    syntheses and unfinished traces. DIR defaults to where `debug` writes.
    """
    traces = traces_in(folder or default_logs())
    findings = [finding for trace in traces for finding in findings_in(trace)]
    counts = Counter(finding.trouble for finding in findings)
    if as_json:
        found = [finding._asdict() for finding in findings]
        summary = {"runs": len(traces), "counts": counts, "findings": found}
        click.echo(json.dumps(summary, indent=2, default=str))
        return
    for file, line, trouble, detail in findings:
        click.echo(harmless(f"{file}:{line} {trouble} | {detail}"))
    totals = ", ".join(f"{count} {trouble}" for trouble, count in counts.most_common())
    click.echo(f"{len(traces)} run{'s' * (len(traces) != 1)}: {totals or 'nothing went wrong'}.")
