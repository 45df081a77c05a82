"""The command line of `mcp-nib eval report`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from nib_harness.jsonl import write_text
from nib_harness.prices import Prices, prices_option
from nib_harness.report.document import render_json
from nib_harness.report.page import render_page
from nib_harness.report.spreadsheet import render_csv
from nib_harness.report.tables import Table, arrange
from nib_harness.report.terminal import show
from nib_harness.results import Run, load_run

_OUTPUT = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
_STDOUT = Path("-")
_RENDERERS: dict[str, Callable[[Sequence[Table]], str]] = {
    "json": render_json,
    "csv": render_csv,
    "html": render_page,
}


@click.command("report")
@click.argument(
    "folders",
    metavar="RUN...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
@click.option("--all", "everything", is_flag=True, help="Print every metric, not the headlines.")
@click.option(
    "--metric",
    "chosen",
    multiple=True,
    help="Give verdicts on this metric, not on the headlines. Repeatable; choose before the run.",
)
@prices_option
@click.option("--json", type=_OUTPUT, help="Write every figure and row as JSON; - is stdout.")
@click.option("--csv", type=_OUTPUT, help="Write a line per cell as CSV.")
@click.option("--html", type=_OUTPUT, help="Write one page with charts and transcripts.")
def command(
    folders: Sequence[Path],
    everything: bool,
    chosen: Sequence[str],
    prices: Prices,
    **outputs: Path | None,
) -> None:
    """Summarise the folders that other `eval` commands wrote.

    Shards are merged. Arms that saw the same cases are ranked, whatever their agent, model or
    server, and compared case by case.
    """
    runs = [prices.applied_to(load_run(folder)) for folder in folders]
    tables = arrange(runs, chosen)
    wanted = {name: path for name, path in outputs.items() if path is not None}
    _check_outputs(list(wanted.values()), runs)
    if _STDOUT not in wanted.values():
        show(runs, everything=everything, chosen=chosen)
    for name, path in wanted.items():
        text = _RENDERERS[name](tables)
        if path == _STDOUT:
            click.echo(text.encode(errors="backslashreplace"), nl=False)
        else:
            write_text(path, text)
            click.echo(f"Wrote {path}", err=True)


def _check_outputs(paths: Sequence[Path], runs: Sequence[Run]) -> None:
    targets = {path.resolve() for path in paths}
    if len(targets) < len(paths):
        raise click.UsageError("Give each format a file of its own.")
    if lost := targets & {file.resolve() for run in runs for file in run.own_files()}:
        raise click.UsageError(f"{lost.pop()} is part of a run. Write the report elsewhere.")
