"""`mcp-nib eval definitions`."""

from __future__ import annotations

from contextlib import closing
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from nib_harness.definitions.cases import Case, read_cases, write_cases
from nib_harness.definitions.judge import METRICS, judge
from nib_harness.definitions.sample import draw, label
from nib_harness.jsonl import digest
from nib_harness.results import Plan, Row, out_option, save_run
from nib_indexer.base.errors import NibError
from nib_indexer.languages import LANGUAGES
from nib_indexer.workspace.build import build_index
from nib_indexer.workspace.repository import Repository
from nib_providers.lsp import Bridge

_FILE = click.Path(dir_okay=False, path_type=Path)
_TITLES = {
    "right": "first hit is right",
    "calls_right": "  of calls alone",
    "certain": "answered with certainty",
    "certain_right": "certain hits that are right",
    "guess_right": "guesses that are right",
    "outside_right": "outside names with no certain hit",
}


@click.command("definitions")
@click.argument("repo", required=False, type=click.Path(path_type=Path))
@click.option("--sample", type=click.IntRange(1), default=500, show_default=True, help="Uses.")
@click.option("--seed", default=0, show_default=True, help="Seed of the sample.")
@click.option(
    "--language",
    "languages",
    multiple=True,
    type=click.Choice([language.name for language in LANGUAGES]),
    help="Sample this language; may be repeated.  [default: the one with most code]",
)
@click.option("--calls", is_flag=True, help="Sample calls only.")
@click.option("--save", type=_FILE, help="Write the server's answers here, for --cases.")
@click.option("--cases", "cases_file", type=_FILE, help="Use these cases instead of a sample.")
@click.option(
    "--lsp",
    type=click.Choice(["off", "auto"]),
    default="off",
    show_default=True,
    help="With --cases: whether the bridge may help the index.",
)
@click.option("--show-misses", is_flag=True, help="List each wrong answer.")
@out_option
def command(
    repo: Path | None,
    sample: int,
    seed: int,
    languages: tuple[str, ...],
    calls: bool,
    save: Path | None,
    cases_file: Path | None,
    lsp: str,
    show_misses: bool,
    out: Path | None,
) -> None:
    """Compare the index's definitions with a language server's, on a sample of uses."""
    if lsp == "auto" and cases_file is None:
        raise click.UsageError("--lsp auto needs --cases: a server cannot be its own judge.")
    cases = read_cases(cases_file) if cases_file else None
    with Repository.open(repo) as repository, closing(Bridge(repository.root)) as bridge:
        build_index(repository.root)
        if cases is None:
            cases, origin = _ask_server(repository, bridge, languages, sample, seed, calls)
        else:
            origin = f"{len(cases)} cases from {cases_file}."
        if save:
            write_cases(save, cases)
        arm, helper = ("bridge", bridge) if lsp == "auto" else ("index", None)
        rows = [repository.read(partial(judge, case, arm, helper)) for case in cases]
    if show_misses:
        _show_misses(rows)
    click.echo(origin)
    _show_rates(rows)
    plan = Plan(
        kind="definitions",
        arms=[arm],
        cases=[case.id for case in cases],
        options={"repo": repository.root.name},
        cases_digest=digest([case.model_dump() for case in cases]),
        notes=[origin],
        metrics=METRICS,
    )
    click.echo(f"Results: {save_run(out, plan, rows).folder}", err=True)


def _ask_server(
    repository: Repository,
    bridge: Bridge,
    languages: tuple[str, ...],
    count: int,
    seed: int,
    calls: bool,
) -> tuple[list[Case], str]:
    uses = draw(repository, languages, count, seed, calls)
    console = Console(stderr=True)
    shown = track(uses, "Asking", console=console, transient=True, disable=not console.is_terminal)
    sample = label(repository, bridge, shown)
    servers = " and ".join(sorted(sample.servers))
    inside = sum(bool(case.places) for case in sample.cases)
    if not inside:
        raise NibError(f"{servers} placed none of {len(uses)} uses. Check the project's set-up.")
    return sample.cases, (
        f"{len(uses)} uses, seed {seed}. {servers} placed {inside} in the repository and "
        f"{len(sample.cases) - inside} outside, and had no answer for {sample.unresolved}."
    )


def _show_rates(rows: list[Row]) -> None:
    for name, title in _TITLES.items():
        scores = [row.metrics[name] for row in rows if name in row.metrics]
        hits = sum(map(bool, scores))
        share = f"{hits / len(scores):.1%}" if scores else "-"
        click.echo(f"{title:<34}{share:>7}  {hits} of {len(scores)}")
    if failed := [row for row in rows if row.status == "failed"]:
        click.echo(
            f"{len(failed)} could not be asked, and count as wrong. "
            f"The first is {failed[0].case}: {failed[0].error}"
        )


def _show_misses(rows: list[Row]) -> None:
    for row in rows:
        if row.status == "failed":
            click.echo(f"{row.case}: {row.error}")
        elif 0 in (row.metrics.get("right"), row.metrics.get("certain_right")):
            click.echo(f"{row.case} | {row.detail['source']}")
            click.echo(f"    expected {row.detail['expected']}; got {row.detail['got']}")
