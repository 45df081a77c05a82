"""`mcp-nib eval speed`."""

from __future__ import annotations

import os
import platform
from dataclasses import asdict
from pathlib import Path

import click

from nib_harness import jsonl
from nib_harness.results import Metric, Plan, Row, out_option, save_run
from nib_harness.speed.bench import Outcome, Settings, run_benchmark
from nib_harness.speed.figures import FIGURES, FLOORS, Arm, Samples, median, p95
from nib_harness.speed.mapping import OURS, load_server
from nib_harness.speed.tables import render
from nib_indexer.base.errors import NibError

_METRICS = ("p50", "p95", "repeat_p50", "repeat_p95", "failures")


@click.command("speed")
@click.argument("repo", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--peer",
    "peers",
    multiple=True,
    metavar="FILE|NAME",
    help="Another server: a TOML file with its command and calls, or jcodemunch or serena.",
)
@click.option(
    "--queries", type=click.IntRange(1), default=40, show_default=True, help="Queries per tool."
)
@click.option(
    "--rounds",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="Times to parse and to index; three starts are timed for each.",
)
@click.option("--seed", default=0, show_default=True, help="Picks the queries.")
@click.option(
    "--scale",
    type=click.IntRange(1, 100),
    default=1,
    metavar="N",
    help="Also measure mcp-nib on N copies of REPO side by side.",
)
@click.option(
    "--edit", metavar="PATH", help="The file to edit in the copy.  [default: the longest]"
)
@click.option(
    "--common",
    metavar="NAME",
    help="The qualified name of a much used symbol.  [default: the name in the most files]",
)
@click.option(
    "--issues",
    type=click.Path(path_type=Path),
    help="JSON Lines with `problem_statement`, for explore.  [default: texts made from REPO]",
)
@out_option
def command(
    repo: Path,
    peers: tuple[str, ...],
    queries: int,
    rounds: int,
    seed: int,
    scale: int,
    edit: str | None,
    common: str | None,
    issues: Path | None,
    out: Path | None,
) -> None:
    """Time mcp-nib over stdio on a copy of REPO, beside the floors, rg and other servers.

    Exits 1 if a server could not be measured.
    """
    servers = [load_server(peer) for peer in peers]
    if len({OURS, "floors", *(server.name for server in servers)}) < len(servers) + 2:
        raise NibError("Two servers have the same name. Change `name` in one mapping file.")
    texts = _issue_texts(issues) if issues else []
    settings = Settings(queries, rounds, seed, scale, edit, common, texts)
    outcome = run_benchmark(repo, servers, settings, lambda step: click.echo(step, err=True))
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    summary = f"{repo.resolve().name}: {outcome.files:,} files; {machine}; seed {seed}."
    click.echo(f"{summary}\n\n{render(outcome)}")
    rows = [_row(arm, name, each) for arm in outcome.arms for name, each in arm.samples.items()]
    run = save_run(out, _plan(outcome, settings, summary), rows)
    click.echo(f"Results: {run.folder}", err=True)
    if any(arm.error for arm in outcome.arms):
        raise SystemExit(1)


def _issue_texts(path: Path) -> list[str]:
    texts = [record.fields.get("problem_statement") for record in jsonl.read_records(path)]
    if found := [text for text in texts if isinstance(text, str) and text.strip()]:
        return found
    raise NibError(f"{path} has no row with a `problem_statement`. Add one, or leave --issues out.")


def _plan(outcome: Outcome, settings: Settings, summary: str) -> Plan:
    return Plan(
        kind="speed",
        arms=[arm.name for arm in outcome.arms],
        cases=list(FIGURES | FLOORS),
        options=asdict(settings) | {"issues": len(settings.issues)},
        cases_digest=jsonl.digest([summary, settings.issues]),
        notes=[summary, "Each case has its own unit, so read the cases and not their mean."],
        metrics=[Metric(name=name, kind="cost") for name in _METRICS],
    )


def _row(arm: Arm, name: str, samples: Samples) -> Row:
    first, repeats = samples.first, samples.repeats
    values = median(first), p95(first), median(repeats), p95(repeats), len(samples.failures)
    return Row(
        case=name,
        arm=arm.name,
        status="ok" if first else "failed",
        error="".join(samples.failures[:1]),
        metrics=dict(zip(_METRICS, values, strict=True)),
        detail={"unit": (FIGURES | FLOORS)[name].unit, **asdict(samples)},
    )
