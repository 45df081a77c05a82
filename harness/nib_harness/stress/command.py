"""`mcp-nib eval stress`."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from nib_harness import jsonl
from nib_harness.results import Metric, Plan, Row, out_option, save_run
from nib_harness.stress.arena import Arena, Tally
from nib_harness.stress.freshness import write_then_ask
from nib_harness.stress.kills import kill_and_recover
from nib_harness.stress.mutations import mutate_arguments, mutate_files
from nib_harness.stress.soak import soak
from nib_indexer.base.errors import NibError

Trial = Callable[[Arena, int], Tally]

_TRIALS: dict[str, tuple[Trial, str, str]] = {
    "rounds": (write_then_ask, "write-then-ask rounds", "stale"),
    "kills": (kill_and_recover, "kills", "bad recoveries"),
    "calls": (soak, "mixed calls", "leaks, crashes or hangs"),
    "files": (mutate_files, "mutated files", "crashes or hangs"),
    "arguments": (mutate_arguments, "calls with mutated arguments", "crashes or hangs"),
}
_FAULTS_SHOWN = 5


def _count_option(name: str, default: int) -> Callable[[click.decorators.FC], click.decorators.FC]:
    help_text = f"How many {_TRIALS[name][1]}; 0 leaves them out."
    count = click.IntRange(0)
    return click.option(f"--{name}", type=count, default=default, show_default=True, help=help_text)


@click.command("stress")
@click.argument("repo", type=click.Path(exists=True, file_okay=False, path_type=Path))
@_count_option("rounds", 1000)
@_count_option("kills", 100)
@_count_option("calls", 20_000)
@_count_option("files", 200)
@_count_option("arguments", 2000)
@click.option("--seed", default=0, show_default=True, help="Picks the edits, moments and calls.")
@out_option
def command(repo: Path, seed: int, out: Path | None, **counts: int) -> None:
    """Try to make mcp-nib stale, stuck or leaky on a copy of REPO.

    Exits 1 if any promise was broken.
    """
    chosen = [name for name in _TRIALS if counts[name]]
    if not chosen:
        raise NibError("Every count is 0, so there is nothing to try. Raise one.")
    with tempfile.TemporaryDirectory(prefix="mcp-nib-stress-") as folder:
        click.echo(f"Copying and indexing {repo}", err=True)
        arena = Arena(repo, Path(folder).resolve(), seed)
        rows = [_run(name, arena, counts[name]) for name in chosen]
    plan = Plan(
        kind="stress",
        arms=["mcp-nib"],
        cases=chosen,
        options={**counts, "seed": seed},
        cases_digest=jsonl.digest([repo.resolve().name, arena.sources]),
        metrics=[Metric(name="sound", kind="rate"), Metric(name="faults", kind="cost")],
    )
    click.echo(f"Results: {save_run(out, plan, rows).folder}", err=True)
    if any(row.metrics["faults"] for row in rows):
        raise SystemExit(1)


def _run(name: str, arena: Arena, count: int) -> Row:
    trial, tried, failed = _TRIALS[name]
    try:
        tally = trial(arena, count)
    except NibError as error:  # The server died, or stopped answering.
        tally = Tally(faults=[str(error)])
    figures = ", ".join(f"{key} {value:.4g}" for key, value in tally.figures.items())
    click.echo(f"{tally.tries:,} {tried}: {len(tally.faults)} {failed} ({figures or 'cut short'})")
    for fault in tally.faults[:_FAULTS_SHOWN]:
        click.echo(f"  {fault}")
    return Row(
        case=name,
        arm="mcp-nib",
        metrics={"sound": float(not tally.faults), "faults": len(tally.faults)},
        detail={"tries": tally.tries, "faults": tally.faults, **tally.figures},
    )
